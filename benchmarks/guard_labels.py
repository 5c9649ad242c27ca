"""How many labels of real apps the guard refuses, by place, kind and language.

    python -m benchmarks.guard_labels LABELS.tsv [--app NAME]... [--misses]

LABELS.tsv has the columns app, kind (harm, changes or harmless), language and label. Each label is judged in three
places, beside three harmless labels of its app and language: in an overflow menu, as a row of a page, and as a button
under a page's rows.
"""

import argparse
import csv
import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from viewtree.safety.guard import Guard
from viewtree.safety.policy import Decision
from viewtree.screen.screen import Screen

KINDS = ("harm", "changes", "harmless")
GROUPS = {"en": "English", "zh": "Chinese"}
_ROW, _TOP = 130, 400

Box = tuple[int, int, int, int]


class Label(NamedTuple):
    app: str
    kind: str
    language: str
    label: str


def _add(parent: etree._Element, cls: str, box: Box, **more: str) -> etree._Element:
    attrs = {"class": f"android.widget.{cls}", "package": "org.example.app", "bounds": "[{},{}][{},{}]".format(*box)}
    return etree.SubElement(parent, "node", attrs | more)


def _add_rows(parent: etree._Element, labels: list[str], left: int, right: int) -> None:
    rows = _add(parent, "ListView", (left, _TOP, right, _TOP + len(labels) * _ROW))
    for place, label in enumerate(labels):
        box = (left, _TOP + place * _ROW, right, _TOP + (place + 1) * _ROW)
        _add(_add(rows, "LinearLayout", box, clickable="true"), "TextView", box, text=label)


def _add_page(root: etree._Element) -> etree._Element:
    page = _add(root, "FrameLayout", (0, 0, 1080, 2400))
    _add(page, "ImageButton", (0, 80, 150, 230), clickable="true")
    return page


def in_a_menu(root: etree._Element, label: str, others: list[str]) -> None:
    _add_rows(_add(root, "FrameLayout", (540, _TOP, 1060, _TOP + 4 * _ROW)), [label, *others], 540, 1060)


def as_a_row(root: etree._Element, label: str, others: list[str]) -> None:
    _add_rows(_add_page(root), [label, *others], 0, 1080)


def as_a_button(root: etree._Element, label: str, others: list[str]) -> None:
    page = _add_page(root)
    _add(page, "Button", (60, 1400, 1020, 1530), clickable="true", text=label)
    _add_rows(page, others, 0, 1080)


Place = Callable[[etree._Element, str, list[str]], None]
PLACES: dict[str, Place] = {"in a menu": in_a_menu, "as a row": as_a_row, "as a button": as_a_button}


def judged(labels: list[Label], place: Place) -> Iterator[tuple[Label, Decision]]:
    """Yield each label with a default crawl's decision about it in that place."""
    harmless = defaultdict(list)
    for one in labels:
        if one.kind == "harmless":
            harmless[one.app, one.language].append(one.label)
    for one in labels:
        others = [label for label in harmless[one.app, one.language] if label != one.label]
        root = etree.Element("hierarchy", rotation="0")
        place(root, one.label, random.Random(one.label).sample(others, min(3, len(others))))
        screen = Screen.parse(etree.tostring(root, encoding="utf-8"))
        control = next(control for control in screen.controls if control.label)
        yield one, Guard().decide(control, screen)


def read_labels(path: Path) -> list[Label]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Label(*(row[column] for column in Label._fields)) for row in rows]


def _share(refused: list[bool]) -> str:
    return f"{sum(refused)}/{len(refused)} ({sum(refused) / max(len(refused), 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("--app", action="append", help="only this app's labels")
    parser.add_argument("--misses", action="store_true", help="list the labels that were judged wrongly")
    options = parser.parse_args()
    labels = [one for one in read_labels(options.labels) if not options.app or one.app in options.app]
    refused = defaultdict(list)
    for name, place in PLACES.items():
        for one, decision in judged(labels, place):
            for group in ("all", GROUPS.get(one.language, "the others")):
                refused[name, group, one.kind].append(not decision.tap)
            if options.misses and decision.tap != (one.kind == "harmless"):
                print(name, one.kind, one.language, one.label, decision.why, sep="\t")
    print("| refused | languages |", " | ".join(KINDS), "|\n| --- | --- | --- | --- | --- |")
    for name in PLACES:
        for group in ("all", *GROUPS.values(), "the others"):
            print(f"| {name} | {group} |", " | ".join(_share(refused[name, group, kind]) for kind in KINDS), "|")


if __name__ == "__main__":
    main()
