"""How many labels of real apps the guard refuses, by kind and language.

    python benchmarks/guard_labels.py LABELS.tsv [--app NAME]... [--misses]

LABELS.tsv has the columns app, kind (harm, changes or harmless), language and label. Each label is put in an overflow
menu beside three harmless labels of its app and language, and `tapatlas explain` is asked about the menu.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from lxml import etree

KINDS = ("harm", "changes", "harmless")
_ROW, _TOP, _FILES_A_CALL = 130, 200, 200


def menu(labels: list[str]) -> bytes:
    """Return the tree of an Android overflow menu."""

    def add(parent: etree._Element, cls: str, top: int, rows: int, **more: str) -> etree._Element:
        bounds = f"[540,{top}][1060,{top + rows * _ROW}]"
        attrs = {"class": f"android.widget.{cls}", "package": "org.example.app", "bounds": bounds, **more}
        return etree.SubElement(parent, "node", attrs)

    root = etree.Element("hierarchy", rotation="0")
    rows = add(add(root, "FrameLayout", _TOP, len(labels)), "ListView", _TOP, len(labels))
    for place, label in enumerate(labels):
        top = _TOP + place * _ROW
        add(add(rows, "LinearLayout", top, 1, clickable="true"), "TextView", top, 1, text=label)
    return etree.tostring(root, encoding="utf-8")


def explained(menus: list[list[str]], *options: str) -> list[dict]:
    """Return what `tapatlas explain` says of each menu."""
    screens = []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.xml") for number in range(len(menus))]
        for file, labels in zip(files, menus, strict=True):
            file.write_bytes(menu(labels))
        for start in range(0, len(files), _FILES_A_CALL):
            command = [sys.executable, "-m", "tapatlas", "explain", "--json", *options]
            done = subprocess.run([*command, *files[start : start + _FILES_A_CALL]], stdout=subprocess.PIPE, check=True)
            screens += json.loads(done.stdout)["screens"]
    return screens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("--app", action="append", help="only this app's labels")
    parser.add_argument("--misses", action="store_true", help="list the labels that were judged wrongly")
    options = parser.parse_args()
    with options.labels.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if not options.app or row["app"] in options.app]
    harmless = defaultdict(list)
    for row in rows:
        if row["kind"] == "harmless":
            harmless[row["app"], row["language"]].append(row["label"])
    menus = []
    for row in rows:
        others = [label for label in harmless[row["app"], row["language"]] if label != row["label"]]
        menus.append([row["label"], *random.Random(row["label"]).sample(others, min(3, len(others)))])
    refused = defaultdict(list)
    for row, screen in zip(rows, explained(menus), strict=True):
        control = screen["controls"][0]
        group = {"en": "English", "zh": "Chinese"}.get(row["language"], "the others")
        refused[group, row["kind"]].append(not control["tap"])
        if options.misses and control["tap"] != (row["kind"] == "harmless"):
            print(row["kind"], row["language"], row["label"], f"({screen['language']}: {control['why']})", sep="\t")
    print("| refused |", " | ".join(KINDS), "|\n| --- | --- | --- | --- |")
    for group in ("English", "Chinese", "the others"):
        cells = (refused[group, kind] for kind in KINDS)
        print(f"| {group} |", " | ".join(f"{sum(c)}/{len(c)} ({sum(c) / max(len(c), 1):.0%})" for c in cells), "|")


if __name__ == "__main__":
    main()
