PYTHON ?= python3
BIN := .venv/bin
C_FILES = $(shell find c tests -name '*.[ch]')

.PHONY: demo test lint format module bench fuzz

demo: .venv/has-base
	$(BIN)/wasmhtml tables docs/example.html

test: .venv/has-test
	$(BIN)/python -m pytest

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/black --check --quiet .
	$(BIN)/mypy
	clang-format --dry-run -Werror $(C_FILES)

format: .venv/has-lint
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/black --quiet .
	clang-format -i $(C_FILES)

module:
	wasm/build.sh

bench: .venv/has-bench
	$(BIN)/python -m bench $(SUITE)

fuzz: .venv/has-test
	PYTHONPATH=tests $(BIN)/python -m fuzz.run $(TARGET) $(MINUTES)

.venv/has-base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: .venv/has-base
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
