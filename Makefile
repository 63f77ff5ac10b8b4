PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint drill install

demo: $(READY)
	@exec $(BIN)/python manage.py demo $(ARGS)

test: $(READY)
	@$(BIN)/python -m docsite.pango
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	export CITEBOUND_DATA_DIR=$$(mktemp -d); trap 'rm -r "$$CITEBOUND_DATA_DIR"' EXIT; \
	$(BIN)/python manage.py makemigrations --check --dry-run && $(BIN)/mypy

install: $(READY)

$(READY): pyproject.toml uv.lock
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Citebound needs Python 3.11 or later: make PYTHON=python3.11")'
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@test -x $(BIN)/uv || $(BIN)/pip install --quiet uv
	$(BIN)/uv sync --quiet --locked --inexact --compile-bytecode --python $(BIN)/python
	@touch $@
