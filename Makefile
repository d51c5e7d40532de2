# The one entry point; `make help` lists the targets. Each folder brings its own fragment.

.DEFAULT_GOAL := help
include mk/common.mk mk/setup.mk

# `make setup GOAL...` reads the fragments in a second make, once their tools exist.
ifeq ($(GOALS_AFTER_SETUP),)
include rtl/configs.mk mk/config.mk
FRAGMENTS := $(sort $(wildcard $(foreach d,constraints model rtl sim sw tb,$d/*.mk $d/*/*.mk)))
include $(filter-out rtl/configs.mk,$(FRAGMENTS))
include $(filter-out $(MAKEFILE_LIST),$(sort $(wildcard mk/*.mk)))
endif
