PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-reference lint constraints

run: .venv/installed-server
	$(BIN)/enface serve $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest -m "not reference" $(ARGS)

test-reference: .venv/installed-test .venv/installed-reference
	$(BIN)/pytest -m reference $(ARGS)

lint: .venv/installed-test .venv/installed-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

# Pins what is installed in .venv now. TensorFlow has another name off x86 Linux.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed -e 's/+cpu$$//' -e '/^tensorflow[-_]cpu==/{p;s/[-_]cpu//;}' > constraints.txt

# Not bin/python, which a failed attempt leaves behind, as on Debian without python3-venv.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Enface needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed-server: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Enface in .venv. The first time, this takes a few minutes."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@

node_modules: package.json package-lock.json
	npm ci
	touch $@
