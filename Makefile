PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench windows wheels

demo: .venv/.product
	$(BIN)/antagonist run coterie-vs-hunters --seed 6

test: .venv/.test
	$(BIN)/pytest -q -rfEs -n auto --maxprocesses 6 --dist loadgroup

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.test
	$(BIN)/python -m benchmarks $(ONLY)

windows: .venv/.dev
	.ci/windows

wheels: .venv/.dev
	.ci/wheels

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Antagonist needs Python 3.11 to 3.14: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.product: pyproject.toml | $(BIN)/python
	@echo "Installing Antagonist into .venv; the first time takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.test .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/.product
