PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.plain
	$(BIN)/tropism sim lamp boxes --robot reference --self-stop --seed 2 --out out/lamp.svg
	$(BIN)/tropism sim maze maze --robot reference --self-stop --seed 2 --out out/maze.svg

test: .venv/.test
	$(BIN)/pytest -q -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# DATA is a folder that holds mazes/ and barn/. See docs/results.md.
bench: .venv/.test
	$(BIN)/python benchmarks/scores.py $(DATA)
	PYTHONPATH=tests $(BIN)/python benchmarks/timing.py

# On a Pi, lgpio comes from apt, so the environment must see the system's packages.
$(BIN)/python:
	$(PYTHON) -m venv $(if $(wildcard /usr/lib/python3/dist-packages/lgpio.py),--system-site-packages) .venv

.venv/.plain: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	@touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[$*]"
	@touch $@
