PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint notebooks benchmarks site

# Options go in ARGS: make lab ARGS="my-folder --port 9000", make test ARGS="-k xor"
lab: .venv/lab
	$(BIN)/perceptron-lab start $(ARGS)

site: .venv/site
	$(BIN)/perceptron-lab site $(or $(DIR),site) $(ARGS)

test: .venv/development
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/development
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

notebooks: .venv/development
	$(BIN)/python tools/refresh_notebooks.py

benchmarks: .venv/development
	for name in training functions sliders site grading marking; do $(BIN)/python -m benchmarks.$$name || exit; done

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/lab: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[fast,paper]'
	touch $@

.venv/site: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[site]'
	touch $@

.venv/development: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable '.[fast,paper,portable,site,test,lint]'
	touch $@ .venv/lab
