# Each target installs what it needs. System packages come from apt, through sudo if need be.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH):/usr/sbin

VENV := $(shell $(PYTHON) -c 'import ensurepip' 2>/dev/null || echo python3-venv)
SANDBOX := ca-certificates bubblewrap python3 gawk jq ripgrep bsdextrautils file
# Playwright's driver needs libatomic1.
TESTS := docker.io:dockerd mmdebstrap debian-archive-keyring procps python3-pandas git chromium:chromium libatomic1

.PHONY: install demo test lint benchmark test-tools packages
.NOTPARALLEL:

install: packages .venv/installed .venv/bin/kubectl

demo: install
	rm -rf runs/demo
	"$(BIN)/rootbench" run --agent oracle --agent rules --agent alerting --agent last-change \
		--repeats 1 --sandbox bubblewrap --out runs/demo >/dev/null
	"$(BIN)/rootbench" compare runs/demo
	"$(BIN)/rootbench" report runs/demo --out runs/demo/report.html

test: test-tools lint
	"$(BIN)/python" scripts/with_docker.py pytest --quiet --numprocesses 4 --dist loadfile

lint: .venv/installed
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

benchmark: test-tools
	"$(BIN)/python" scripts/with_docker.py python -m benchmarks.overhead

test-tools: WANTED := $(TESTS)
test-tools: install
	@scripts/install-harbor
	@if [ "$$(id -u)" = 0 ]; then lab/install.sh; else echo "The tests that boot a cluster need root."; fi

# All at once, so that whoever has no sudo asks an administrator only once.
packages:
	@scripts/apt-install $(VENV) $(SANDBOX) $(WANTED)

.venv/bin/uv:
	@scripts/apt-install $(VENV)
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Name a Python from 3.11 to 3.14, as in: make demo PYTHON=python3.13")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | .venv/bin/uv
	.venv/bin/uv pip install --quiet --compile-bytecode --python .venv --editable '.[dev]'
	@touch $@

# Debian 12's own kubectl is too old.
.venv/bin/kubectl: | .venv/installed
	.venv/bin/python scripts/conda_install.py "$(CURDIR)/.venv/kubectl" kubernetes-client=1.34
	ln -sf ../kubectl/bin/kubectl $@
