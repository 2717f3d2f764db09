"""List the benchmarks, or run one.

python -m benchmarks [NAME [ARGUMENT...]]
"""

import ast
import runpy
import sys
from pathlib import Path

NAMES = ["overhead", "commands", "concurrency", "scaling", "staging", "analysis", "oracle", "kubectl", "pods"]


def summary(name):
    """Read, not imported: some need parts that the others do not."""
    source = Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
    return ast.get_docstring(ast.parse(source)).splitlines()[0]


def main():
    name = sys.argv.pop(1) if sys.argv[1:] else "--help"
    if name in NAMES:
        runpy.run_module(f"benchmarks.{name}", run_name="__main__", alter_sys=True)
        return 0
    asked = name in ("-h", "--help")
    lines = [__doc__ if asked else f"There is no benchmark {name!r}.\n", *(f"{n:<13}{summary(n)}" for n in NAMES)]
    print(*lines, "\nEach exits with 1 if it misses a target.", sep="\n", file=sys.stdout if asked else sys.stderr)
    return 0 if asked else 2


if __name__ == "__main__":
    sys.exit(main())
