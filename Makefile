# Each target does all of its own set-up, from Python 3.11 or later, git and make.
#
#   make run [HOST=0.0.0.0] [PORT=8000] [ARGS=--no-worker]
#   make test [ARGS='-k waterfall']
#   make bench [NAME=client] [ARGS=--help]    a module of benchmarks/; speed by default
#   make chaos [ROUNDS=200] [SEED=7]          kill its processes and fill its disk, under load
#   make fuzz [EFFORT=50] [SEED=7]            bad input for every parser, field and route, and each limit
#   make schema          write graphql/schema.graphql from the code
#   make constraints     pin the versions that .venv holds now

# Set here so that only the command line counts: shells and compilers export a HOST of their own.
HOST :=
PORT :=
ARGS :=
NAME := speed
ROUNDS := 200
SEED :=
EFFORT := 50

BIN := .venv/bin
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON := $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python $(NEW_ENOUGH) 2>/dev/null && echo $$python && break; done)

.PHONY: run test pages lint bench chaos fuzz schema constraints python environment tools

# Without bytecode, each run would compile the code and rewrite the tests' assertions again.
unexport PYTHONDONTWRITEBYTECODE

# Two installs into one .venv would collide. The checks of `test` share theirs.
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif

run: environment
	@$(BIN)/python -m scripts.web
	@exec $(BIN)/mindscape serve --demo $(if $(HOST),--host '$(HOST)') $(if $(PORT),--port '$(PORT)') $(ARGS)

test: tools
	@$(MAKE) --no-print-directory --jobs 2 SIDE_BY_SIDE=yes lint pages
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

pages: tools
	$(BIN)/python -m scripts.web lint typecheck test
	$(BIN)/python -m scripts.subscriber
	@$(BIN)/python -m scripts.browser

lint: tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy examples
	$(BIN)/lint-imports

bench: tools
	@exec $(BIN)/python -m benchmarks.$(NAME) $(ARGS)

chaos: tools
	@exec $(BIN)/python -m tests.chaos --rounds '$(ROUNDS)' $(if $(SEED),--seed '$(SEED)') $(ARGS)

fuzz: tools
	@FUZZ_ROUNDS='$(EFFORT)' FUZZ_SEED='$(SEED)' exec $(BIN)/pytest tests/robustness --timeout 0 $(ARGS)

# By way of a draft, so that a failure leaves the committed schema as it was.
schema: environment
	$(BIN)/python -m mindscape.graphql.export > .venv/schema.graphql
	@mv .venv/schema.graphql graphql/schema.graphql

constraints: tools
	$(BIN)/python -m pip freeze --exclude-editable --exclude mindscape > .venv/constraints.txt
	@sed 's/+cpu$$//' .venv/constraints.txt > constraints.txt

environment: python
	@$(PYTHON) -m scripts.environment

tools: python
	@$(PYTHON) -m scripts.environment dev

python:
	@$(or $(PYTHON),false) $(NEW_ENOUGH) 2>/dev/null || { \
		echo "Mindscape needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python3" >&2; \
		exit 1; }
