# `make help` and `make clean`.

.PHONY: help clean
help: ## List the targets
	@echo 'Usage: make TARGET [CONFIG=$(subst $(space),|,$(CONFIGS))] [PARAMS="NAME=VALUE ..."] [BUILD=folder]'
	@echo
	@sed -n 's/^\([a-z][a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | sort -u | \
	  awk -F '\t' '{ printf "  %-16s %s\n", $$1, $$2 }'

clean: ## Remove all output, but keep the Python tools
	@if [ -d $(BUILD) ] && [ "$$(cd $(BUILD) && pwd -P)" = "$$(pwd -P)" ]; then \
	  echo 'BUILD is the source folder; nothing was removed' >&2; exit 1; fi
	rm -rf $(filter-out $(VENV),$(wildcard $(BUILD)/*))
