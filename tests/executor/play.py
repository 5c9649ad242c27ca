"""Runs a scenario that is given as data on a virtual phone."""

import json
import tempfile
from pathlib import Path

from executor.context import HealingOptions
from executor.job import prepare
from executor.runner import run_job
from executor.scripts.loading import load
from navigation.session import DeviceSession
from viewtree.selectors.building import selector_for

VISOR_SIGNATURE = "f05837537d79624d762f3006d90abad01cbb5b94b472362d688cb24ebe16ca28"
VISOR_SCENARIO = {
    "meta": {"name": "open settings", "version": "1", "platform": "android"},
    "config": {"seed": 1},
    "steps": [
        {"id": "s1", "command": "wait", "args": {"ms": 2500}},
        {"id": "s2", "command": "tap", "args": {"target": "Open drawer"}},
        {"id": "s3", "command": "wait", "args": {"ms": 500}},
        {"id": "s4", "command": "tap", "args": {"target": "text=Settings"}},
        {"id": "s5", "command": "wait", "args": {"ms": 500}},
    ],
    "assertions": [{"id": "a1", "type": "visible", "target": "text=Appearance"}],
}


def step(command, **args):
    return {"command": command, "args": args}


def tap(target, **keys):
    return step("tap", target=target) | keys


def type_in(target, value):
    return step("act", name="type", target=target, value=value)


def check(kind, target, **keys):
    return {"type": kind, "target": target, **keys}


def write(file, steps, assertions=(), controls=(), **config):
    meta = {"name": file.stem, "package": "org.example.app"}
    file.write_text(
        json.dumps(
            {"meta": meta, "config": config, "steps": steps, "assertions": assertions}
            | ({"controls": controls} if controls else {})
        ),
        "utf-8",
    )
    return file


def play(device, steps, assertions=(), config=None, inputs=None, environment=None, output=None, controls=(), **healing):
    with tempfile.TemporaryDirectory() as folder:
        script = load(write(Path(folder, "test.json"), steps, assertions, controls, **config or {}))
    return run_job(
        prepare(script, inputs or {}, environment or {}, HealingOptions(**healing), output), DeviceSession(device)
    )


def recorded(device, label):
    """The full selector of a control on the start screen, as a crawl would have saved it."""
    screen = DeviceSession(device).launch().screen
    control = next(control for control in screen.controls if control.label == label)
    return selector_for(control, screen).model_dump(mode="json", exclude_none=True)


def tapped(device):
    return [control for _, control in device.phone.taps]
