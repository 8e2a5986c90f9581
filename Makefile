PYTHON ?= python3

.PHONY: docs mutants proofs test

# ARGS go to the report, as in: make proofs ARGS="bmsz22/eq --deep"
proofs: .venv/installed
	@.venv/bin/python -m proofs_check $(ARGS)

# ARGS go to pytest.
test: .venv-test/installed
	.venv-test/bin/ruff check
	.venv-test/bin/ruff format --check
	.venv-test/bin/mypy
	.venv-test/bin/lint-imports
	.venv-test/bin/python -m pytest -q -n auto --maxprocesses 4 -rfEs $(ARGS)
	.venv-test/bin/python -m proofs_check

# The manual as a site, in build/site.
docs: .venv-test/installed
	.venv-test/bin/sphinx-build --fail-on-warning --fresh-env --quiet -d build/doctrees docs build/site

# Not part of CI. ARGS name the parts, as in: make mutants ARGS=bounds
mutants: .venv-test/installed
	.venv-test/bin/python -m pip install --quiet --disable-pip-version-check --editable ".[test,mutants]"
	.venv-test/bin/python -m mutation $(ARGS)

.venv/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv-test/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv .venv-test
	.venv-test/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
		--editable ".[test]"
	@touch $@
