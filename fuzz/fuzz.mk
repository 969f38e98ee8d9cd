# The fuzz targets. The Makefile includes this.

# `make fuzz FUZZ=shell FUZZ_SECONDS=3600` runs one target for longer.
FUZZ ?=
FUZZ_SECONDS ?= 300

.PHONY: fuzzers fuzz fuzz-test

fuzzers:
	@scripts/install-packages fuzz
	@$(MAKE) --no-print-directory build/fuzz/build.ninja
	@cmake --build build/fuzz --target fuzzers

fuzz: fuzzers
	python3 fuzz/run.py --seconds $(FUZZ_SECONDS) $(FUZZ)

fuzz-test: fuzzers
	python3 fuzz/run.py --runs 10000 $(FUZZ)

build/fuzz/build.ninja:
	cmake -S . -B build/fuzz -G Ninja -DCMAKE_C_COMPILER=clang-14 -DWARRANT_CHECKED=ON -DWARRANT_FUZZ=ON
