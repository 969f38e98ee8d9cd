# The SDKs' packages, checks and tests. The Makefile includes this.
#
# Both are built from copies under build/, so that no tool writes among the sources, and the tests
# use the installed packages.

SDK_VENV := build/sdk-venv
SDK_WHEEL := build/sdk/python
SDK_NODE := build/node/sdk/typescript
SDK_IN_NODE = PATH="$(CURDIR)/build/node/bin:$(CURDIR)/$(SDK_NODE)/node_modules/.bin:$$PATH"; \
	cd $(SDK_NODE)

.PHONY: sdk sdk-python sdk-typescript sdk-lint sdk-test

sdk: sdk-python sdk-typescript

sdk-python: all build/sdk-tools/installed
	@cmake --build build --target warrant-embedded
	@rm -rf $(SDK_WHEEL) build/sdk/*.whl && mkdir -p $(SDK_WHEEL)
	@cp -R sdk/python/pyproject.toml sdk/python/src LICENSE $(SDK_WHEEL)
	@cp build/libwarrant-embedded.so $(SDK_WHEEL)/src/warrant
	@build/sdk-tools/bin/pip wheel --quiet --no-deps --no-build-isolation --no-index \
		--wheel-dir build/sdk $(SDK_WHEEL)
	@build/sdk-tools/bin/wheel tags --remove --platform-tag "linux_$$(uname -m)" build/sdk/*.whl

sdk-typescript:
	@scripts/install-node sdk/typescript
	@rm -rf $(SDK_NODE)/src $(SDK_NODE)/dist build/sdk/*.tgz && mkdir -p build/sdk
	@cp -R sdk/typescript/. LICENSE $(SDK_NODE)
	@$(SDK_IN_NODE) && tsc
	@cd $(SDK_NODE) && npm pack --silent --pack-destination "$(CURDIR)/build/sdk"

sdk-lint: sdk-typescript $(SDK_VENV)/installed
	$(SDK_VENV)/bin/mypy --strict --cache-dir build/sdk/mypy sdk/python/src examples/sdk
	@echo eslint
	@$(SDK_IN_NODE) && eslint --max-warnings 0 src

sdk-test: sdk sdk-lint
	@$(SDK_VENV)/bin/pip install --quiet --no-deps --no-index --force-reinstall build/sdk/*.whl
	$(SDK_VENV)/bin/pytest tests/sdk
	WARRANT_TEST_STORE=postgres $(SDK_VENV)/bin/pytest tests/sdk

build/sdk-tools/installed: sdk/python/build-requirements.txt
	@python3 -m venv $(@D)
	@$(@D)/bin/pip install --quiet --requirement $<
	@touch $@

$(SDK_VENV)/installed: tests/sdk/requirements.txt
	@echo "Installing the SDK tests' packages into $(SDK_VENV)"
	@python3 -m venv $(SDK_VENV)
	@$(SDK_VENV)/bin/pip install --quiet --requirement $<
	@touch $@
