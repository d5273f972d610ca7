# Needs only Python 3.11 or later and make. Another Python: `make test PYTHON=python3.13` in a fresh clone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.has-product
	$(BIN)/csrl demo $(ARGS)

test: .venv/.has-tools
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.has-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint warehouse/demo benchmarks

# The peers need an older pandas than the tests use, so they get an environment of their own.
bench: .venv-bench/.has-peers
	.venv-bench/bin/python -m benchmarks.peers $(ARGS)

.venv/bin/uv .venv-bench/bin/uv: %/bin/uv:
	$(PYTHON) -m venv $*
	$*/bin/pip install --quiet uv

INSTALL = $(@D)/bin/uv pip install --quiet --compile-bytecode --python $(@D)/bin/python --editable

.venv/.has-product: pyproject.toml | .venv/bin/uv
	$(INSTALL) .
	touch $@

.venv/.has-tools: pyproject.toml | .venv/bin/uv
	$(INSTALL) '.[dev,postgres,dask,dbt]'
	touch $@

.venv-bench/.has-peers: pyproject.toml | .venv-bench/bin/uv
	$(INSTALL) '.[bench]'
	touch $@
