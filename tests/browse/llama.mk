# `make test-llama`: warrant browse against a real llama.cpp server. The Makefile includes this.
#
# It is apart from `make test`, since it downloads a server and a model. To use a server or a GGUF
# file that you have, give LLAMA_SERVER or LLAMA_MODEL as a path.

LLAMA_SERVER ?= build/llama/bin/llama-server
LLAMA_MODEL ?= build/llama-model.gguf

.PHONY: test-llama

test-llama: $(LLAMA_SERVER) $(LLAMA_MODEL) $(VENV)/installed
	@scripts/install-packages test
	@$(MAKE) --no-print-directory build/checked/build.ninja
	@cmake --build build/checked --target warrant
	LLAMA_SERVER="$(LLAMA_SERVER)" LLAMA_MODEL="$(LLAMA_MODEL)" \
		$(VENV)/bin/pytest --capture=no tests/browse/llama_runs.py

build/llama/bin/llama-server:
	micromamba create --yes --quiet --prefix "$(CURDIR)/build/llama" --channel conda-forge \
		'llama.cpp=*=cpu*'

build/llama-model.gguf: tests/browse/llama_model.py tests/browse/llama_requirements.txt
	@echo "Downloading and converting a small model"
	@python3 -m venv build/llama-venv
	@build/llama-venv/bin/pip install --quiet --requirement tests/browse/llama_requirements.txt
	build/llama-venv/bin/python tests/browse/llama_model.py $@
