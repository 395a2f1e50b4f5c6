PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint requirements.txt --editable
PYTEST = $(BIN)/pytest --numprocesses 2 --dist loadfile

.PHONY: demo test test-wheel lint messages

demo: .venv/.runs
	@KHENCHE_HOME=$${KHENCHE_HOME:-.demo} $(BIN)/khenche demo --port $(PORT)

test: lint
	$(PYTEST)
	KHENCHE_TEST_DATABASE=postgresql $(PYTEST) tests/reviews

test-wheel: .venv/.develops
	$(BIN)/pytest tests/wheel/check_install.py

lint: .venv/.develops
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# After changing text on a page: run it, translate what is new in django.po, and run it again.
messages: .venv/.runs
	$(BIN)/khenche makemessages --locale vi --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore benchmarks --ignore docs
	msgfmt --check -o reviews/locale/vi/LC_MESSAGES/django.mo reviews/locale/vi/LC_MESSAGES/django.po

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/.develops: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) '.[torch,dev]'
	@touch $@ .venv/.runs
