# `make setup`, alone or before other goals.

.PHONY: setup
setup: ## Install the missing Debian packages and the pinned Python tools
	@mk/setup.sh mk/debian-packages.txt mk/requirements.txt $(VENV)

GOALS_AFTER_SETUP := $(if $(filter setup,$(MAKECMDGOALS)),$(filter-out setup,$(MAKECMDGOALS)))
ifneq ($(GOALS_AFTER_SETUP),)
.PHONY: after-setup $(GOALS_AFTER_SETUP)
$(GOALS_AFTER_SETUP): after-setup
	@:
after-setup: setup
	@$(MAKE) $(GOALS_AFTER_SETUP)
endif
