# Checks the scripts that run in a page, with the console's tools. The Makefile includes this.

PAGE_SCRIPTS := src/browse/page/scripts
PAGE_COPY := build/page-lint
PAGE_PRETTIER := prettier --log-level warn --print-width 100 "$(PAGE_SCRIPTS)/*.js"

.PHONY: page-lint page-format

# All but causes.js share one scope, so they are checked as one file.
page-lint: console-tools
	@rm -rf $(PAGE_COPY) && mkdir -p $(PAGE_COPY)
	@cp $(PAGE_SCRIPTS)/causes.js $(PAGE_SCRIPTS)/*.d.ts console/eslint.config.mjs $(PAGE_COPY)
	@cat $(filter-out %/causes.js,$(wildcard $(PAGE_SCRIPTS)/*.js)) >$(PAGE_COPY)/world.js
	@ln -s $(CONSOLE_TOOLS) $(PAGE_COPY)/node_modules
	@$(CONSOLE_PATH); $(PAGE_PRETTIER) --check
	@$(CONSOLE_PATH); cd $(PAGE_COPY) && \
		eslint --max-warnings 0 --rule 'no-restricted-properties: off' *.js && \
		tsc --noEmit --allowJs --checkJs --target esnext --moduleDetection force \
			--skipLibCheck --typeRoots none *.js *.d.ts

page-format: console-tools
	@$(CONSOLE_PATH); $(PAGE_PRETTIER) --write
