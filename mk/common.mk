# What every fragment may rely on: the output folder, the C flags and `need`.

SHELL := bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:

VERSION := 1.1.0
BUILD ?= build
VENV ?= build/venv
export PATH := $(abspath $(VENV))/bin:$(PATH)
# Nothing is written outside BUILD.
export PYTHONDONTWRITEBYTECODE := 1

empty :=
space := $(empty) $(empty)
comma := ,

ifneq ($(words $(BUILD)),1)
$(error BUILD must name one folder, without spaces)
endif

# CFLAGS and LDFLAGS are the user's. INSTRUMENT holds sanitizer or coverage flags, which both the
# compiler and the linker need; give it a BUILD of its own.
CFLAGS ?= -O2 -g
INSTRUMENT ?=
WARNINGS := -Wall -Wextra -Werror
SONDE_CFLAGS = -std=c11 $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(INSTRUMENT)
SONDE_LDFLAGS = $(LDFLAGS) $(INSTRUMENT)

# $(call need,TOOL...) is a recipe line that stops with one line if a tool is missing.
need = $(foreach tool,$1,$(if $(shell PATH="$(PATH)" command -v $(tool)),,\
  $(error $(tool) is missing: run `make $(or $2,setup)` to install it)))
need_for_systems = $(call need,$1,setup-systems)
