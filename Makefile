PYTHON ?= python3
PORT ?= 8765
BIN := .venv/bin

.PHONY: run test endurance lint gpu requirements

run: .venv/.installed
	@exec $(BIN)/kikkake serve --port $(PORT)

test: .venv/.dev-installed tests/node/node_modules/.package-lock.json
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

endurance: .venv/.dev-installed
	$(BIN)/pytest -s tests/endurance/*.py

lint: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# faiss-cpu and faiss-gpu share an import name, so one has to go first.
gpu: .venv/.dev-installed
	$(BIN)/pip uninstall -qy faiss-cpu
	$(BIN)/pip install -q faiss-gpu

# Pins what pyproject.toml resolves to in an empty environment.
requirements:
	rm -rf build/pin && $(PYTHON) -m venv build/pin && build/pin/bin/pip install -q .
	build/pin/bin/pip freeze --exclude kikkake | sed 's/+cpu$$//; s/^xgboost-cpu.*/&; sys_platform != "darwin"/' \
		| grep -viE '^(nvidia-|cuda-|triton)' > requirements.txt

.venv/.installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	@touch $@

.venv/.dev-installed: .venv/.installed
	$(BIN)/pip install -q -c requirements.txt -e '.[dev]'
	@touch $@

# The checks that use Node.js are skipped where there is no npm.
tests/node/node_modules/.package-lock.json: tests/node/package.json
	@if command -v npm >/dev/null; then cd tests/node && npm install --ignore-scripts --no-audit --no-fund --silent; fi
