# The benchmarks. The Makefile includes this.
#
# `make bench` runs the comparisons that have targets, and those with other products.
# `make bench-features` times single features. BENCH=NAME picks scripts: `make bench BENCH=actions`.

BENCH_VENV := build/bench-venv
OPA_VERSION := 1.17.0
OPA_RELEASE := https://github.com/open-policy-agent/opa/releases/download/v$(OPA_VERSION)
OPA_FILE = opa_linux_$(shell dpkg --print-architecture)_static

.PHONY: bench bench-features bench-tools

bench: BENCH = decisions stateful actions rules_cedar rules_scale hook growth verify gateway \
	disk tenants peers
bench-features: BENCH = budgets rollout views reconcile browse

# A script that misses its target does not keep the rest from running.
bench bench-features: bench-tools
	@failed=; \
	for name in $(BENCH); do \
		echo "== bench/$$name.py"; \
		PYTHONPATH=tests $(BENCH_VENV)/bin/python bench/$$name.py || failed="$$failed $$name"; \
	done; \
	[ -z "$$failed" ] || { echo "Missed a target, or failed:$$failed" >&2; exit 1; }

bench-tools:
	@scripts/install-packages bench
	@$(MAKE) --no-print-directory sdk-python build/opa/bin/opa $(BENCH_VENV)/installed
	@$(BENCH_VENV)/bin/pip install --quiet --no-deps --no-index --force-reinstall build/sdk/*.whl

# Debian has no OPA. It comes from conda-forge where there is micromamba, and else from its makers.
build/opa/bin/opa:
	@echo "Installing OPA $(OPA_VERSION) into build/opa"
ifneq ($(shell command -v micromamba),)
	@micromamba create --yes --quiet --prefix "$(CURDIR)/build/opa" --channel conda-forge \
		opa=$(OPA_VERSION)
else
	@mkdir -p $(@D)
	@cd $(@D) && curl --fail --silent --show-error --location --remote-name-all \
		$(OPA_RELEASE)/$(OPA_FILE) $(OPA_RELEASE)/$(OPA_FILE).sha256
	@cd $(@D) && sha256sum --check --quiet $(OPA_FILE).sha256
	@chmod +x $(@D)/$(OPA_FILE) && mv $(@D)/$(OPA_FILE) $@
endif

$(BENCH_VENV)/installed: bench/requirements.txt
	@echo "Installing the benchmarks' packages into $(BENCH_VENV)"
	@python3 -m venv $(BENCH_VENV)
	@$(BENCH_VENV)/bin/pip install --quiet --requirement $<
	@touch $@
