# The Linux driver. sim/linux has its test.

KERNEL ?= /lib/modules/$(shell uname -r)/build
LINUX_SOURCES := $(addprefix sw/linux/,Kbuild LICENSE.GPL-2.0) $(wildcard sw/linux/*.[ch]) \
  $(shell grep -l 'SPDX.*GPL' sw/driver/*.[ch])

# $(call kernel_module,FOLDER,HEADERS,SOURCES[,FLAGS]). kbuild writes beside the sources, so it gets
# a copy. Of our command line it gets only the variables that are meant for it.
define kernel_module
@[[ -f $2/Makefile ]] || { echo "$2 holds no kernel headers: $(or $5,set KERNEL=)" >&2; exit 1; }
@mkdir -p $1 && cp --preserve=timestamps $3 $1
@env -u MAKEFLAGS -u CFLAGS -u LDFLAGS make --silent -C $2 M=$(abspath $1) $4 modules 2>&1 | \
  sed '/^Skipping BTF generation/d'
endef

.PHONY: linux-module
linux-module: ## Build build/linux-module/sonde.ko for KERNEL=folder, with ARCH= and CROSS_COMPILE=
	$(call kernel_module,$(BUILD)/linux-module,$(KERNEL),$(LINUX_SOURCES))
	@echo $(BUILD)/linux-module/sonde.ko
