"""The code that runs inside a sandbox, copied where a sandbox's user can read it."""

import shutil
from pathlib import Path

from rootbench.locations import bundled


def runtime_files() -> list[Path]:
    files = bundled("sandbox").rglob("*")
    return sorted(path for path in files if path.is_file() and "__pycache__" not in path.parts)


def copy_runtime(target: Path) -> None:
    for source in runtime_files():
        copy = target / source.relative_to(bundled("sandbox"))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
        copy.chmod(0o755 if source.parent.name == "bin" else 0o644)
