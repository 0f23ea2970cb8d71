PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow test-versions lint

demo: .venv/.installed
	$(BIN)/arena run configs/gofish.yaml

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-slow: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow

test-versions: .venv/.installed-dev
	.ci/versions

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Card Arena needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.installed
