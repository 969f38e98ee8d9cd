# A front for CMake. `make` only builds; demo, test and bench first install what they lack.

VENV := build/venv
C_FILES = $(shell find $(wildcard include src tests examples fuzz man bench) -name '*.[ch]')
SHELL_FILES = .ci/run scripts/install-packages scripts/install-node src/browse/page/janitor.sh

# One more than there are cores, since many tests wait for a server or a browser.
WORKERS = $(shell expr $$(nproc) + 1)

.PHONY: all checked demo test quick lint tidy format clean
.NOTPARALLEL:

all: build/build.ninja
	@cmake --build build

checked: build/checked/build.ninja
	@cmake --build build/checked

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	@build/warrant demo

test:
	@scripts/install-packages test
	@scripts/install-node tests/mcp tests/browse
	@$(MAKE) --no-print-directory all checked lint tidy
	ctest --test-dir build/checked --output-on-failure
	$(VENV)/bin/pytest --numprocesses $(WORKERS)
	WARRANT_TEST_STORE=postgres $(VENV)/bin/pytest --numprocesses $(WORKERS)
	@printf '%s\n' sdk-test 'fuzz-test package-test' | xargs -P 2 -L 1 $(MAKE) --no-print-directory

# The edit loop: no linters and no slow tests. `make quick K=redeem` picks tests by name.
quick: all checked $(VENV)/installed console-tools
	@scripts/install-node tests/mcp tests/browse
	ctest --test-dir build/checked --output-on-failure --progress
	$(VENV)/bin/pytest --numprocesses $(WORKERS) --quiet -m 'not slow' -k '$(K)'

lint: $(VENV)/installed console-lint page-lint
	@echo clang-format
	@clang-format-14 --dry-run --Werror $(C_FILES)
	$(VENV)/bin/python scripts/check_layers.py src
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/ruff check .
	$(VENV)/bin/mypy
	shellcheck $(SHELL_FILES)
	cd tests/interop && go vet . && test -z "$$(gofmt -l .)"

tidy: build/checked/build.ninja
	@echo clang-tidy
	@printf '%s\n' $(filter-out fuzz/%,$(filter %.c,$(C_FILES))) | xargs -P "$$(nproc)" -n 4 \
		clang-tidy-14 --quiet -p build/checked --extra-arg=-fno-caret-diagnostics

format: $(VENV)/installed console-format page-format
	@clang-format-14 -i $(C_FILES)
	$(VENV)/bin/ruff check --quiet --fix-only --select I .
	$(VENV)/bin/ruff format .

# These two run a test of the suite for longer.
.PHONY: tsan schemathesis
tsan: $(VENV)/installed
	cmake -S . -B build/tsan -G Ninja -DWARRANT_TSAN=ON
	cmake --build build/tsan --target warrant
	LOAD_BINARY=$(CURDIR)/build/tsan/warrant LOAD_ROUNDS=10 \
		$(VENV)/bin/pytest tests/serve/test_serve_mixed_load.py

schemathesis: checked $(VENV)/installed
	FUZZ_EXAMPLES=20 \
		$(VENV)/bin/pytest --capture=no tests/serve/test_serve_schemathesis.py

.PHONY: bench-agentdojo
bench-agentdojo:
	@scripts/install-packages agentdojo
	@$(MAKE) --no-print-directory all build/agentdojo-venv/installed
	build/agentdojo-venv/bin/python bench/agentdojo/dojo_bench.py

build/agentdojo-venv/installed: bench/agentdojo/requirements.txt
	@echo "Installing AgentDojo into $(@D)"
	@python3 -m venv $(@D)
	@$(@D)/bin/pip install --quiet --requirement $<
	@touch $@

clean:
	rm -rf build

build/build.ninja:
	cmake -S . -B build -G Ninja

build/checked/build.ninja:
	cmake -S . -B build/checked -G Ninja -DWARRANT_CHECKED=ON

$(VENV)/installed: tests/requirements.txt
	@echo "Installing the Python test tools into $(VENV)"
	@python3 -m venv $(VENV)
	@$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@

include bench/bench.mk
include console/console.mk
include fuzz/fuzz.mk
include packaging/packaging.mk
include sdk/sdk.mk
include src/browse/page/scripts/scripts.mk
include tests/browse/llama.mk
