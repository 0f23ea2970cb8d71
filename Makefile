PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo sample-leaderboards test test-slow test-packages test-versions test-windows lint

demo: .venv/.installed
	$(BIN)/arena run configs/gofish.yaml

# In a folder of its own, because a checkout may hold other bots.
sample-leaderboards: .venv/.installed
	set -e; folder=$$(mktemp -d); trap 'rm -rf "$$folder"' EXIT; $(BIN)/arena init "$$folder" >/dev/null; \
	for config in "$$folder"/configs/*.yaml; do \
		name=$$(basename "$$config" .yaml); \
		$(BIN)/arena run "$$config" --seed 2026 >/dev/null; \
		cp "$$folder/leaderboards/$$name/leaderboard.md" docs/leaderboards/$$name.md; \
	done

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow and not packages and not windows"

test-slow: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow

test-packages: .venv-packages/.installed
	.venv-packages/bin/pytest -n auto tests/test_packages.py

test-versions: .venv/.installed-dev
	.ci/versions

test-windows: .venv/.installed-dev
	.ci/windows

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --follow-imports silent --cache-dir .mypy_cache/windows arena/sandbox/windows/*.py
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

# Apart from .venv, so that no other test can depend on these large packages.
.venv-packages/.installed: pyproject.toml .ci/packages.txt
	$(PYTHON) -m venv .venv-packages
	.venv-packages/bin/pip install --quiet --editable . hatchling httpx hypothesis pytest-xdist -r .ci/packages.txt
	@touch $@
