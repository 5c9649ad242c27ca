"""Map an app, generate tests from the map, and run them. This module is the whole public API.

Each name is imported when it is first used, so that the command line starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from schemas.errors import DeviceError, InputError, StorageError, TapatlasError
    from tapatlas.accepting import accept
    from tapatlas.asking import open_map, path
    from tapatlas.building import build
    from tapatlas.converting import convert
    from tapatlas.crawling import crawl
    from tapatlas.diffing import diff
    from tapatlas.driving import LiveApp
    from tapatlas.generating import generate
    from tapatlas.report import write_report
    from tapatlas.running import benchmark, run, run_suite

__all__ = [
    "DeviceError",
    "InputError",
    "LiveApp",
    "StorageError",
    "TapatlasError",
    "accept",
    "benchmark",
    "build",
    "convert",
    "crawl",
    "diff",
    "generate",
    "open_map",
    "path",
    "run",
    "run_suite",
    "write_report",
]

_PACKAGES = ("schemas", "viewtree", "device", "navigation", "converter", "crawler", "executor", "testgen")
_HOMES = {
    "schemas.errors": ("DeviceError", "InputError", "StorageError", "TapatlasError"),
    "tapatlas.accepting": ("accept",),
    "tapatlas.building": ("build",),
    "tapatlas.asking": ("open_map", "path"),
    "tapatlas.converting": ("convert",),
    "tapatlas.crawling": ("crawl",),
    "tapatlas.diffing": ("diff",),
    "tapatlas.driving": ("LiveApp",),
    "tapatlas.generating": ("generate",),
    "tapatlas.report": ("write_report",),
    "tapatlas.running": ("benchmark", "run", "run_suite"),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            _refuse_namesakes()
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'tapatlas' has no attribute {name!r}")


def _refuse_namesakes() -> None:
    """Raise `ImportError` if one of our top-level packages would be taken from somewhere else."""
    for package in _PACKAGES:
        spec = find_spec(package)
        if spec and spec.origin and Path(spec.origin).resolve().parent.parent != Path(__file__).resolve().parent.parent:
            raise ImportError(
                f"tapatlas has a top-level package named {package!r}, but Python finds {spec.origin} first. "
                "Run this script from another folder, or call the `tapatlas` command, or rename that package."
            )


def __dir__() -> list[str]:
    return __all__
