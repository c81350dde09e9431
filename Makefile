PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# Two workers fill two cores, and further threads would only spin.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile
# Before the environment is made, or a wrong one would stay. pyproject.toml states the same version.
CHECK_PYTHON := $(PYTHON) -c 'import sys; sys.version_info[:2] == (3, 14) or sys.exit( \
	"Marquee needs Python 3.14, since Dagster runs on none newer. Name it: make PYTHON=/path/to/python")'
DEBIAN := chromium postgresql virtuoso-opensource-7-bin
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo install test test-fast test-services lint wheel-check bench docs

demo: .venv/installed
	$(BIN)/marquee demo

install: .venv/installed-dev

test: install
	$(PYTEST) -m "not services"

test-fast: install
	$(PYTEST) -m "not (services or slow or real_data)"

test-services: install
	dpkg -s $(DEBIAN) >/dev/null 2>&1 || { $(SUDO) apt-get update -qq && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(DEBIAN); }
	@# Debian's Compose is too old for the file; conda-forge has a current one.
	docker compose version >/dev/null 2>&1 || test -x .venv/compose/bin/docker-compose || \
		micromamba create -q -y -p "$(CURDIR)/.venv/compose" -c conda-forge docker-compose
	PATH="$(CURDIR)/.venv/compose/bin:$$PATH" $(PYTEST) -m services

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: install
	.ci/check-wheel

bench: install
	$(BIN)/python -m benchmarks $(ONLY)

docs: install
	$(BIN)/python -m marquee.report.dictionary > docs/tables.md

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || { $(CHECK_PYTHON) && $(PYTHON) -m venv .venv; }
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt
	test -x $(BIN)/python || { $(CHECK_PYTHON) && $(PYTHON) -m venv .venv; }
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[dev]"
	touch .venv/installed $@
