"""Healing on real releases: the selector that `locate` gives in an old tree, looked for in the next release's tree.

    python benchmarks/healing.py [--show tuning|held-out]

The pairs are in ../shared/releases. Every third app, in order of name, is held out: its cases were not looked at
while the mechanism was tuned. A control that people marked as gone counts only as a possible wrong pick.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tapatlas.locating import locate_on
from viewtree.geometry import Box
from viewtree.screen.screen import Screen
from viewtree.selectors.building import selector_for_node

RELEASES = Path(__file__).resolve().parents[2] / "shared" / "releases"


def box_of(bounds: str) -> Box:
    return Box(*map(int, re.findall(r"-?\d+", bounds)))


def judge(old: Screen, new: Screen, case: dict[str, Any]) -> tuple[str, str]:
    """Return the outcome of one case, and a line about it."""
    nodes = [node for node in old.nodes if node.box == box_of(case["old"]) and node.cls == case["old_class"]]
    if not nodes:
        return "refused" if case["new"] else "gone, refused", "it is not on show in the old tree"
    selector = selector_for_node(nodes[-1], old)
    location = locate_on(new, selector)
    said = selector.model_dump_json(exclude_none=True)
    if location.status != "found":
        return "refused" if case["new"] else "gone, refused", f"{said}\n      expected {case['new']}"
    match = location.matches[0]
    # People marked a control, or a label inside it. It is found if a tap there reaches what was matched.
    marked = [node for node in new.nodes if case["new"] and node.box == box_of(case["new"])]
    same = any(match.subject in (node, (c := new.control_of(node)) and c.node) for node in marked)
    right = same or (bool(case["new"]) and box_of(case["new"]).holds(match.point))
    return "found" if right else "wrong", f"{said}\n      took {match.subject}, expected {case['new'] or 'none'}"


def outcomes(file: Path) -> Iterator[tuple[str, str]]:
    for pair in json.loads(gzip.decompress(file.read_bytes())):
        old, new = Screen.parse(pair["old"]), Screen.parse(pair["new"])
        for case in pair["cases"]:
            # GuiEvo's "gone" can mean only that a control looks different.
            if case["new"] or not any(label.startswith("GuiEvo") for label in case["labels"]):
                yield judge(old, new, case)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", choices=["tuning", "held-out"], help="list the misses of these apps")
    show = parser.parse_args().show
    totals: dict[str, Counter[str]] = {"tuning": Counter(), "held-out": Counter()}
    files = sorted(RELEASES.glob("*.json.gz"), key=lambda file: file.name.lower())
    if not files:
        parser.error(f"there is no release pair in {RELEASES}")
    for place, file in enumerate(files):
        group = "held-out" if place % 3 == 2 else "tuning"
        for outcome, line in outcomes(file):
            totals[group][outcome] += 1
            if group == show and outcome in ("refused", "wrong"):
                print(f"{file.name} {outcome}: {line}")
    print("| apps | found | refused | wrong | gone, and refused |\n| --- | --- | --- | --- | --- |")
    for group, n in {**totals, "all": totals["tuning"] + totals["held-out"]}.items():
        share = n["found"] / (n["found"] + n["refused"] + n["wrong"])
        print(f"| {group} | {n['found']} ({share:.0%}) | {n['refused']} | {n['wrong']} | {n['gone, refused']} |")


if __name__ == "__main__":
    main()
