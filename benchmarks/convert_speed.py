"""Times `tapatlas convert`, as a new process, and reads its peak memory. Needs Linux.

    python benchmarks/convert_speed.py [--pages 500 5000] [--untitled]
    python benchmarks/convert_speed.py --controls 1000 10000
    python benchmarks/convert_speed.py --pages 2000 --trees DUMP --against "node convert_to_ui_elements.ts"

The dumps have HomeTrans's layout and no journal, so every page must be compared with the others. A made-up page has
about 70 nodes and 14 controls, every fifth is in Chinese, and every tenth is a near-duplicate. `--trees` gives two
dumps: plain copies of the real pages, and copies in which each round has other words. Peak memory is that of the
process and its workers together, with shared pages counted once. It is read in a first run, which is not timed.
"""

import argparse
import contextlib
import json
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

PACKAGE = "org.example.large"
ROWS = 11
META_WORDS = r'"(?:text|content-desc|element)": "(?:[^"\\]|\\.)+'
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
FLAGS = (
    "checkable",
    "checked",
    "clickable",
    "focusable",
    "focused",
    "scrollable",
    "long-clickable",
    "password",
    "selected",
)


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    pages: int


def node(cls: str, box: tuple, *children: str, text: str = "", desc: str = "", rid: str = "", tap: bool = False) -> str:
    attrs = {"index": "0", "text": text, "resource-id": rid and f"{PACKAGE}:id/{rid}", "class": cls, "package": PACKAGE}
    attrs |= {"content-desc": desc, **dict.fromkeys(FLAGS, "false"), "enabled": "true", "clickable": str(tap).lower()}
    attrs["bounds"] = "[{},{}][{},{}]".format(*box)
    return f"<node {' '.join(f'{key}={quoteattr(value)}' for key, value in attrs.items())}>{''.join(children)}</node>"


def words(page: int, place: int) -> str:
    dice = random.Random(page * 100 + place)
    if page % 5 == 0:
        return "".join(chr(dice.randrange(0x4E00, 0x6000)) for _ in range(4))
    return " ".join("".join(dice.choices(SYLLABLES, k=3)) for _ in range(2)).capitalize()


def row_box(place: int) -> tuple[int, int, int, int]:
    return 0, 260 + 180 * place, 1080, 440 + 180 * place


def tree(page: int, titled: bool, count: int = ROWS) -> str:
    rows = []
    for place in range(count):
        _, top, _, bottom = box = row_box(place)
        lines = [
            node("android.widget.TextView", (200, top + 30, 900, top + 90), text=words(page, place), rid="title"),
            node(
                "android.widget.TextView", (200, top + 90, 900, top + 150), text=words(page, 50 + place), rid="summary"
            ),
        ]
        icon = node("android.widget.ImageView", (40, top + 30, 160, bottom - 30), rid="icon")
        text = node("android.widget.RelativeLayout", (200, top, 1080, bottom), *lines)
        rows.append(node("android.widget.LinearLayout", box, icon, text, tap=True))
    bar = [
        node("android.widget.ImageButton", (left, 90, left + 140, 230), desc=name, tap=True)
        for left, name in ((0, "Navigate up"), (800, "Search"), (940, "More options"))
    ]
    title = node("android.widget.TextView", (180, 120, 780, 200), text=words(page, 99) if titled else "")
    bottom = max(2400, row_box(count)[1])
    body = node("androidx.recyclerview.widget.RecyclerView", (0, 260, 1080, bottom), *rows, rid="list")
    root = node("android.view.ViewGroup", (0, 80, 1080, 240), title, *bar, rid="toolbar") + body
    for _ in range(8):
        root = node("android.widget.FrameLayout", (0, 0, 1080, bottom), root)
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">{root}</hierarchy>"


def write_dump(dump: Path, pages: int, titled: bool, rows: int = ROWS) -> None:
    paths: dict[int, list[dict]] = {1: []}
    shown = {number: number - 1 if number % 10 == 0 else number for number in range(1, pages + 1)}
    for number, screen in shown.items():
        if number > 1:
            parent, place = (number - 2) // ROWS + 1, (number - 2) % ROWS
            box, label = row_box(place), words(shown[parent], place)
            step = {
                "element": label,
                "text": label,
                "center": [540, box[1] + 90],
                "bounds": "[{},{}][{},{}]".format(*box),
            }
            paths[number] = [*paths[parent], step]
        focus = f"mCurrentFocus=Window{{1a2b u0 {PACKAGE}/.MainActivity}}"
        meta = {"activity_info": {"current_focus": focus}, "click_path": paths[number]}
        folder = dump / f"page_{number:04}_MainActivity"
        folder.mkdir(parents=True)
        (folder / "view.xml").write_text(tree(screen, titled, rows), "utf-8")
        (folder / "meta.json").write_text(json.dumps(meta, ensure_ascii=False, indent=2), "utf-8")


def copy_dump(dump: Path, pages: int, source: Path, reworded: bool) -> None:
    """Repeat a real dump's pages. With `reworded`, each round adds its own word to every text."""
    folders = sorted(source.glob("page_*"))
    for number in range(pages):
        turn, place = divmod(number, len(folders))
        name = f"page_{number + 1:04}_{folders[place].name.split('_', 2)[2]}"
        (dump / name).mkdir(parents=True)
        marked = rf"\g<0> {words(turn * 5 + 1, 0).split()[0]}" if reworded else r"\g<0>"
        for file, pattern in (("view.xml", r' (?:text|content-desc)="[^"]+'), ("meta.json", META_WORDS)):
            content = (folders[place] / file).read_text("utf-8").replace(folders[place].name, name)
            (dump / name / file).write_text(re.sub(pattern, marked, content), "utf-8")


def megabytes(pid: str) -> float:
    """Return the memory of a process and its descendants now. Each counts its share of the pages that they share."""
    with contextlib.suppress(ProcessLookupError, FileNotFoundError):  # it has just ended
        own = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(map(int, own)) / 1e3 + sum(map(megabytes, children))
    return 0


def measure(command: list[str], dump: Path, watch_memory: bool = False) -> Run:
    copy = shutil.copytree(dump, dump.with_name("copy"))  # so that no run finds another's output
    arguments = [*command, "--dump", str(copy), "--out", str(copy / "map.json")]
    # An installed package has its bytecode, so the first run writes that for the others.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(dump.with_name("bytecode"))}
    before, peak = os.times(), 0.0
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, env=env) as process:
        while watch_memory and process.poll() is None:
            peak = max(peak, megabytes(str(process.pid)))
            time.sleep(0.02)
    *_, user, system, seconds = (now - then for now, then in zip(os.times(), before, strict=True))
    if process.returncode:
        sys.exit(f"{shlex.join(arguments)} failed.")
    pages = len(json.loads((copy / "map.json").read_bytes())["pages"])
    shutil.rmtree(copy)
    return Run(seconds, user + system, peak, pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", nargs="+", type=int, default=[500, 5000])
    parser.add_argument("--untitled", action="store_true", help="no page has a title to tell it by: the worst case")
    parser.add_argument("--controls", nargs="+", type=int, help="one page of so many controls instead")
    parser.add_argument("--trees", type=Path, metavar="DUMP", help="make the pages from this dump's real trees")
    parser.add_argument("--against", metavar="COMMAND", help="another converter, which takes --dump and --out")
    parser.add_argument("--runs", type=int, default=1, help="run the converters in turn so often, and give medians")
    options = parser.parse_args()
    commands = {"tapatlas": [str(Path(sys.executable).with_name("tapatlas")), "convert"]}
    if options.against:
        commands["other"] = shlex.split(options.against)
    unit = "controls" if options.controls else "folders"
    print(f"| converter | dump | {unit} | pages | seconds | CPU seconds | peak MB |\n|{' --- |' * 7}")
    for size, form in product(
        options.controls or options.pages, ["plain", "reworded"] if options.trees else ["made up"]
    ):
        with tempfile.TemporaryDirectory() as scratch:
            dump = Path(scratch) / "dump"
            if options.trees:
                copy_dump(dump, size, options.trees, form == "reworded")
            else:
                pages, rows = (1, size) if options.controls else (size, ROWS)
                write_dump(dump, pages, not options.untitled, rows)
            firsts = [measure(command, dump, watch_memory=True) for command in commands.values()]
            runs = [[measure(command, dump) for command in commands.values()] for _ in range(options.runs)]
        for name, first, own in zip(commands, firsts, zip(*runs, strict=True), strict=True):
            seconds, cpu, *_ = map(statistics.median, zip(*own, strict=True))
            print(f"| {name} | {form} | {size} | {first.pages} | {seconds:.2f} | {cpu:.2f} | {first.megabytes:.0f} |")


if __name__ == "__main__":
    main()
