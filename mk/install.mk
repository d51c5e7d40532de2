# `make install`, `make uninstall` and `make dist`.

PREFIX ?= /usr/local
DESTDIR ?=
# The shell reads these from its environment, so that any character in them is safe.
export PREFIX DESTDIR
INSTALL_ROOT := "$$DESTDIR$$PREFIX"

INSTALL_MODEL_SOURCES := $(wildcard model/*.c model/*/*.c)
INSTALL_MODEL_OBJECTS := $(INSTALL_MODEL_SOURCES:%.c=$(BUILD)/install/%.o)
INSTALL_MODEL_HEADERS := $(wildcard model/*.h model/adapters/*.h \
  $(foreach block,bank dma trace,model/*/sonde_model_$(block).h))

# What keeps its place in the source tree, under share/sonde.
INSTALL_SHARED := sonde.core rtl/sonde.f $(RDL_SOURCES) $(RTL_SOURCES) $(RTL_HEADERS) \
  $(RTL_ADAPTERS) $(wildcard sw/driver/*.[ch]) tb/package/sonde_smoke_tb.v \
  $(wildcard constraints/*.sdc constraints/*.xdc)

# The manual brings the sources that it links to, so that its links work where it is installed.
INSTALL_MANUAL = LICENSE README.md $(shell find docs \
  $$(grep -ohP '\]\x28\.\./\K[^\x29\x23]+' docs/*.md | sort -u) -type f)

$(BUILD)/install/%.o: %.c $(wildcard model/*.h model/*/*.h)
	$(call need,$(firstword $(CC)))
	@mkdir -p $(@D)
	@$(CC) $(SONDE_CFLAGS) -fPIC $(addprefix -I,model $(wildcard model/*/)) -c $< -o $@

$(BUILD)/install/libsonde-model.a: $(INSTALL_MODEL_OBJECTS)
	@rm -f $@ && $(AR) rcs $@ $^

# $(call install_pkg_config,NAME,DESCRIPTION,LIBRARIES). pkg-config wants spaces in a path escaped.
install_pkg_config = printf '%s\n' "prefix=$${PREFIX// /\\ }" \
  'rtldir=$${prefix}/share/sonde/rtl' 'driverdir=$${prefix}/share/sonde/sw/driver' '' \
  'Name: $1' 'Description: $2' 'Version: $(VERSION)' \
  'Cflags: -I$${prefix}/include/sonde' 'Libs: -L$${prefix}/lib $(strip -l$1 $3)' | \
  install -D -m 644 /dev/stdin $(INSTALL_ROOT)/lib/pkgconfig/$1.pc

# $(call install_tree,FOLDER,FILES) keeps the files' relative paths.
install_tree = for file in $2; do install -D -m 644 $$file $(INSTALL_ROOT)/$1/$$file || exit; done

check_prefix = [[ $$PREFIX == /* ]] || { echo "PREFIX=$$PREFIX is not an absolute path" >&2; exit 1; }

INSTALL_LIBRARIES := $(LIBSONDE) $(BUILD)/install/libsonde-model.a

.PHONY: install install-build uninstall dist
install-build: $(BUILD)/bin/sonde $(INSTALL_LIBRARIES)

install: install-build ## Install the command, libraries, driver and RTL under PREFIX
	@$(check_prefix)
	@install -D -t $(INSTALL_ROOT)/bin $(BUILD)/bin/sonde
	@install -D -m 644 -t $(INSTALL_ROOT)/share/man/man1 sw/cli/sonde.1
	@install -D -m 644 -t $(INSTALL_ROOT)/lib $(INSTALL_LIBRARIES)
	@install -D -m 644 -t $(INSTALL_ROOT)/include/sonde sw/lib/include/*.h $(INSTALL_MODEL_HEADERS)
	@$(call install_pkg_config,sonde,Decodes captures of the Sonde counter and trace block,$(LIBSONDE_LIBS))
	@$(call install_pkg_config,sonde-model,Cycle-accurate model of the Sonde counter and trace block)
	@$(call install_tree,share/sonde,$(INSTALL_SHARED))
	@$(call install_tree,share/doc/sonde,$(INSTALL_MANUAL))
	@echo "Installed Sonde $(VERSION) in "$(INSTALL_ROOT)

uninstall: ## Remove what `make install` put under PREFIX
	@$(check_prefix)
	@cd $(INSTALL_ROOT) && rm -rf include/sonde share/sonde share/doc/sonde && \
	  rm -f bin/sonde share/man/man1/sonde.1 lib/libsonde{,-model}.a lib/pkgconfig/sonde{,-model}.pc

DIST := sonde-$(VERSION)
DIST_FILES = $(wildcard .clang-format .clang-tidy .gitignore LICENSE Makefile *.md sonde.core) \
  $(SOURCE_FOLDERS)

dist: ## Pack the sources into build/sonde-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/$(DIST).tar.gz --transform 's|^|$(DIST)/|S' \
	  --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ $(DIST_FILES)
	@echo $(BUILD)/$(DIST).tar.gz
