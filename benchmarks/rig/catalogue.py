"""Finds an app by its name or its path."""

import runpy
from pathlib import Path

from benchmarks.rig.editions import next_edition
from benchmarks.rig.recorded import RecordedApp
from device.virtual.app import VirtualApp
from device.virtual.demo import demo_app
from device.virtual.model import ModelApp
from schemas.errors import InputError

APPS = Path(__file__).resolve().parents[1] / "apps"


def load(name: str, edition: int = 1) -> VirtualApp:
    """`demo`, `podcasts`, `maze:200`, the path of a file with a `build()`, or the path of a recording."""
    if name == "demo":
        return ModelApp(demo_app(edition))
    stem, _, size = name.rpartition(":")
    name, arguments = (stem, [int(size)]) if stem and size.isdecimal() else (name, [])
    for file in (APPS / f"{name}.py", Path(name)):
        if file.is_file() and file.suffix == ".gz":
            return RecordedApp(file)
        if file.is_file():
            spec = runpy.run_path(str(file))["build"](*arguments)
            return ModelApp(next_edition(spec) if edition > 1 else spec)
    known = ", ".join(["demo", *sorted(file.stem for file in APPS.glob("*.py"))])
    raise InputError(f"There is no app named {name!r}.", f"Give one of {known}, or the path of an app or a recording.")
