# Python 3.14 if there is one, since Ray has no build for 3.15; otherwise any that is new enough.
# Asked from outside this folder, where .python-version cannot make pyenv insist on a missing 3.14.
PYTHON ?= $(shell cd / && for python in python3.14 python3 python3.15; do \
	$$python -c 'import sys; assert sys.version_info >= (3, 14); print(sys.executable)' 2>/dev/null && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --compile-bytecode

.PHONY: demo test lint docs setup benchmark

demo: .venv/installed
	$(BIN)/kgembed demo

test: lint docs
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/mkdocs build --strict

benchmark: setup
	$(BIN)/python -m benchmarks

setup: .venv/installed-dev

.venv/installed: pyproject.toml
	@test -n "$(PYTHON)" || { echo "kgembed needs Python 3.14 or later; install it, or name it: make PYTHON=..."; exit 1; }
	$(BIN)/python -c 'import sys; assert sys.version_info >= (3, 14)' 2>/dev/null || "$(PYTHON)" -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --upgrade uv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[notebooks]' --group dev
	touch $@
