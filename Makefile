# Needs only Python 3.11 or later and make. Another Python: `make test PYTHON=python3.13` in a fresh clone.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-end-to-end lint bench prior superset

demo: .venv/.has-product
	$(BIN)/csrl demo $(ARGS)

# These run whole jobs, night after night or with servers, a browser or processes of their own.
END_TO_END := tests/warehouse tests/server tests/report tests/cluster tests/examples tests/dirty \
	tests/api/test_dbt.py \
	tests/orders/test_columns_and_units.py tests/orders/test_stores.py tests/orders/test_what_is_on_the_shelf.py \
	tests/orders/test_order_log.py tests/orders/test_planners_edits.py tests/orders/test_stockouts.py tests/orders/test_changes_and_plans.py \
	tests/orders/test_chain_nights.py tests/orders/test_simulated_chains.py \
	tests/pipeline/test_faults.py tests/test_list_of_steps.py tests/test_reference_pages.py tests/test_documentation_examples.py tests/staging/test_own_calendars.py tests/sources/test_busy_postgres.py

test: .venv/.has-tools
	$(BIN)/pytest -n 2 --dist loadfile $(addprefix --ignore ,$(END_TO_END)) $(ARGS)

test-end-to-end: .venv/.has-tools
	$(BIN)/pytest -n 2 --dist loadfile $(END_TO_END) $(ARGS)

lint: .venv/.has-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint warehouse/demo benchmarks

# The peers need an older pandas than the tests use, so they get an environment of their own.
bench: .venv-bench/.has-peers
	.venv-bench/bin/python -m benchmarks.peers $(ARGS)

# Trains the prior on simulated demand, and writes its weights into the package. Only this needs torch.
prior: .venv-prior/.has-torch
	.venv-prior/bin/python -m training.train $(ARGS)

# Imports the dashboard into a real Superset, and looks at it in Chromium. It needs PostgreSQL too.
superset: .venv/.has-tools .venv-superset/.has-superset
	CSRL_REQUIRE_SERVICES=1 $(BIN)/pytest warehouse/superset/check_dashboard.py $(ARGS)

.venv/bin/uv .venv-bench/bin/uv .venv-prior/bin/uv .venv-superset/bin/uv: %/bin/uv:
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

.venv-prior/.has-torch: pyproject.toml | .venv-prior/bin/uv
	$(INSTALL) '.[train]'
	touch $@

# Each check starts from a copy of the empty Superset that this leaves in .venv-superset/home.
.venv-superset/.has-superset: export SUPERSET_HOME = $(CURDIR)/.venv-superset/home
.venv-superset/.has-superset: export SUPERSET_CONFIG_PATH = $(CURDIR)/warehouse/superset/superset_config.py
.venv-superset/.has-superset: warehouse/superset/requirements.txt | .venv-superset/bin/uv
	$(@D)/bin/uv pip install --quiet --python $(@D)/bin/python --requirement $<
	$(@D)/bin/superset db upgrade
	$(@D)/bin/superset init
	touch $@
