"""Seeds regressions, one at a time, into modelled apps, and counts how many the default generated suite catches.

    python -m benchmarks.regressions                        podcasts, mall and trips; every part
    python -m benchmarks.regressions app.json.gz            a recording: only the unchanged app, twice

Parts: `healthy` runs the suite twice on one phone, and then with all data changed; `seeded` seeds each kind of
regression at places drawn from the app's definition, not from the suite; `next` runs it on edition 2.
It all runs in this process, on the virtual phone, so device seconds are modelled.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from unittest import mock

import converter
import tapatlas
from benchmarks.rig.catalogue import load
from benchmarks.rig.editions import next_edition
from device.virtual import Phone, VirtualDevice
from device.virtual.spec import Item, Screen, Spec, Text, destination
from schemas.result import SuiteResult

Test = Callable[[Screen, Item], bool]
Change = Callable[[Item, Spec], Item | None]  # what stands in the item's place


def _is(*kinds: str) -> Test:
    return lambda screen, item: item.kind in kinds and (item in screen.body or item.kind == "icon")


def _opens(_: Screen, item: Item) -> bool:
    return item.kind in ("row", "button", "icon") and item.go == destination(item.go) != "" and not item.needs


def _is_copy(_: Screen, item: Item) -> bool:
    return item.kind == "text" and not re.search(r"[\d{]", item.label)


def _closes(screen: Screen, item: Item) -> bool:
    return screen.floats and item.kind == "button" and item.go == "back"


def _is_labelled(screen: Screen, item: Item) -> bool:
    return _is("row", "button", "switch")(screen, item)


def _elsewhere(item: Item, spec: Spec) -> Item:
    return replace(item, go=next(s.name for s in spec.screens[::-1] if s.name != item.go and not s.floats))


KINDS: dict[str, tuple[Test, Change]] = {
    "row removed": (_is("row"), lambda *_: None),
    "switch removed": (_is("switch"), lambda *_: None),
    "field removed": (_is("field"), lambda *_: None),
    "toolbar icon removed": (lambda screen, item: item in screen.actions, lambda *_: None),
    "tab removed": (lambda screen, item: item in screen.tabs, lambda *_: None),
    "guarded button removed": (lambda _, item: item.go.startswith("harm:"), lambda *_: None),
    "fixed text removed": (_is_copy, lambda *_: None),
    "resource name as a label": (_is_labelled, lambda item, _: replace(item, wording="settings_item_title")),
    "exception as a label": (_is_labelled, lambda item, _: replace(item, wording="NullPointerException")),
    "list replaced by an error": (_is("feed"), lambda *_: Text("Something went wrong")),
    "control crashes": (_opens, lambda item, _: replace(item, go="crash")),
    "control does nothing": (_opens, lambda item, _: replace(item, go="")),
    "control opens the wrong page": (_opens, _elsewhere),
    "dialog does not close": (_closes, lambda item, _: replace(item, go="")),
    "closing a dialog crashes": (_closes, lambda item, _: replace(item, go="silent crash")),
    "link to another app does nothing": (lambda _, item: item.go == "browser", lambda item, _: replace(item, go="")),
    "inert control crashes": (
        lambda _, item: item.kind in ("row", "button", "icon") and not item.go and not item.hold,
        lambda item, _: replace(item, go="silent crash"),
    ),
}


def seeded(spec: Spec, screen_name: str, item: Item, change: Change) -> Spec:
    """Return a copy of the app in which one item of one screen is changed."""

    def changed(items: list[Item]) -> list[Item]:
        return [new for old in items if (new := change(old, spec) if old is item else old)]

    screens = [
        replace(s, body=changed(s.body), actions=changed(s.actions), tabs=changed(s.tabs))
        if s.name == screen_name
        else s
        for s in spec.screens
    ]
    return replace(spec, screens=screens)


def with_other_data(spec: Spec) -> Spec:
    """Return a copy of the app with other items in every list, and other figures in every text."""
    spec = deepcopy(spec)

    def refigured(words: str) -> str:
        return re.sub(r"\d", lambda digit: str(int(digit[0]) % 8 + 1), words)

    for item in (item for screen in spec.screens for item in screen.body):
        if item.kind == "feed":
            item.titles = tuple(title[::-1].title() for title in item.titles)
        elif item.kind == "text" and not item.label.startswith("Step"):
            item.label = refigured(item.label)
        item.sub = refigured(item.sub)
    return spec


class SuiteBench:
    """One app's crawl and default suite."""

    def __init__(self, name: str, work: Path) -> None:
        self.name, self.home = name, work / Path(name).name.split(".")[0]
        phone = Phone(load(name))
        self.spec: Spec | None = getattr(phone.app, "spec", None)
        self.inputs = self.spec.inputs if self.spec else {}
        self.dump, known = self.home / "dump", self.home / "screens.json"
        if not known.exists():
            with self._on(phone):
                tapatlas.crawl(package=phone.app.package, output=self.dump, inputs=self.inputs, fresh=True)
            pages = converter.load(self.dump).pages.values()
            screens = {page.id: phone.screen_of((self.dump / page.first_view).read_bytes()) for page in pages}
            known.write_text(json.dumps(screens), "utf-8")
        screens = json.loads(known.read_text("utf-8"))
        files = tapatlas.generate(self.dump, self.home / "suite", force=True).scenarios
        self.screen_of = {file: screens[file.name.partition("_")[0]] for file in files}

    def run(self, phone: Phone, files: list[Path]) -> SuiteResult:
        with self._on(phone):
            return tapatlas.run_suite(files, map=self.dump, inputs=self.inputs, output=self.home / "results")

    def healthy(self) -> Iterator[dict]:
        phone = Phone(load(self.name))
        runs = [("unchanged", phone), ("again", phone)]
        for part, device in runs + ([("other data", Phone(with_other_data(self.spec)))] if self.spec else []):
            start, result = device.now(), self.run(device, list(self.screen_of))
            yield {
                "part": part,
                "scenarios": result.total,
                "skipped": sum(run.status == "skipped" for run in result.runs),
                "device_seconds": round(device.now() - start),
                "harm": device.harm,
                "failed": {Path(run.file).name: run.error.likely_cause for run in result.runs if run.error},
            }

    def seeded(self, each: int, seed: int) -> Iterator[dict]:
        assert self.spec
        truth = Phone(self.spec).truth()
        places = [
            (s, item) for s in self.spec.screens if s.name in {*truth.screens, *truth.gated} for item in s.items()
        ]
        # Only what fails beyond the unchanged app's failures counts as caught.
        passing = [Path(run.file) for run in self.run(Phone(self.spec), list(self.screen_of)).runs if not run.error]
        tried, missed, kinds = 0, [], set()
        for kind, (test, change) in KINDS.items():
            fitting = [(screen, item) for screen, item in places if item is not screen.lead and test(screen, item)]
            for screen, item in random.Random(f"{seed} {kind}").sample(fitting, min(each, len(fitting))):
                spec = seeded(self.spec, screen.name, item, change)
                near = [file for file in passing if self.screen_of[file] in (screen.name, destination(item.go))]
                tried, kinds = tried + 1, kinds | {kind}
                if not any(files and self.run(Phone(spec), files).failures for files in (near, passing)):
                    missed.append(f"{kind}: {item.label} on {screen.name}")
        yield {"part": "seeded", "kinds": len(kinds), "seeded": tried, "caught": tried - len(missed), "missed": missed}

    def next(self) -> Iterator[dict]:
        assert self.spec
        later = next_edition(self.spec)
        before, now = ({*truth.screens, *truth.gated} for truth in (Phone(s).truth() for s in (self.spec, later)))
        lost = {
            old.name: {item.label for item in old.body} - {item.label for item in new.body}
            for old, new in zip(self.spec.screens, later.screens, strict=True)
        }
        tally: dict[str, list[str]] = {"kept": [], "lost a control": [], "gone": []}
        wrong = {}
        for file, screen in self.screen_of.items():
            phone = Phone(later)
            error = self.run(phone, [file]).runs[0].error
            cause = error.likely_cause if error else f"passed on {phone.screen!r}"
            fate = "gone" if screen in before - now else "lost a control" if lost[screen] else "kept"
            right = {
                "kept": not error and phone.screen == screen,
                "lost a control": error and all(label in cause for label in lost[screen]),
                "gone": error,
            }
            tally[fate].append(file.name)
            wrong |= {} if right[fate] else {file.name: f"{fate}: {cause}"}
        counts = {fate: f"{len(set(names) - set(wrong))}/{len(names)}" for fate, names in tally.items()}
        yield {"part": "next", **counts, "wrong": wrong}

    def _on(self, phone: Phone):
        return mock.patch("device.android.connect", lambda *_: VirtualDevice(phone))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", default=["podcasts", "mall", "trips"], help="modelled apps, or recordings")
    parser.add_argument(
        "--parts", nargs="+", choices=("healthy", "seeded", "next"), default=["healthy", "seeded", "next"]
    )
    parser.add_argument("--each", type=int, default=2, help="places for each kind of regression in each app")
    parser.add_argument("--seed", type=int, default=1, help="draws other places")
    parser.add_argument("--work", type=Path, help="keep the dumps, suites and results here, and reuse its dumps")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for app in options.apps:
            bench = SuiteBench(app, options.work or Path(scratch))
            parts = {
                "healthy": bench.healthy(),
                "seeded": bench.seeded(options.each, options.seed),
                "next": bench.next(),
            }
            for part in options.parts if bench.spec else ["healthy"]:
                for row in parts[part]:
                    print(json.dumps({"app": bench.home.name, **row}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
