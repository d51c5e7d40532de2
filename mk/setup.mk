# `make setup` and `make setup-systems`, alone or before other goals.

SETUP_GOALS := setup setup-systems
.PHONY: $(SETUP_GOALS)
setup: ## Install the missing Debian packages and the pinned Python tools
	@mk/setup.sh mk/debian-packages.txt mk/requirements.txt $(VENV)

setup-systems: setup ## Also install the heavy tools of `make test-systems`
	@mk/setup.sh mk/debian-packages-systems.txt mk/requirements-systems.txt $(VENV)
	@sim/linux/fetch-kernel.sh $(VENV)/kernel

SETUPS_ASKED := $(filter $(SETUP_GOALS),$(MAKECMDGOALS))
GOALS_AFTER_SETUP := $(if $(SETUPS_ASKED),$(filter-out $(SETUP_GOALS),$(MAKECMDGOALS)))
ifneq ($(GOALS_AFTER_SETUP),)
.PHONY: after-setup $(GOALS_AFTER_SETUP)
$(GOALS_AFTER_SETUP): after-setup
	@:
after-setup: $(SETUPS_ASKED)
	@$(MAKE) $(GOALS_AFTER_SETUP)
endif
