"""Times `tapatlas convert`, as a new process, on dumps of 500 and 5,000 pages, and reads its peak memory.

    python benchmarks/convert_speed.py [--pages 500 5000] [--untitled]

The dumps have HomeTrans's layout and no journal, so every page must be compared with the others. A page has about
70 nodes and 14 controls, every fifth is in Chinese, and every tenth is a near-duplicate. Needs Linux or macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import quoteattr

PACKAGE = "org.example.large"
ROWS = 11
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


def tree(page: int, titled: bool) -> str:
    rows = []
    for place in range(ROWS):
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
    body = node("androidx.recyclerview.widget.RecyclerView", (0, 260, 1080, 2400), *rows, rid="list")
    root = node("android.view.ViewGroup", (0, 80, 1080, 240), title, *bar, rid="toolbar") + body
    for _ in range(8):
        root = node("android.widget.FrameLayout", (0, 0, 1080, 2400), root)
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation=\"0\">{root}</hierarchy>"


def write_dump(dump: Path, pages: int, titled: bool) -> None:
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
        (folder / "view.xml").write_text(tree(screen, titled), "utf-8")
        (folder / "meta.json").write_text(json.dumps(meta, ensure_ascii=False, indent=2), "utf-8")


def convert(dump: Path) -> tuple[float, float, float, dict]:
    """Seconds by the clock and of CPU, peak megabytes of the largest process, and the command's summary."""
    began = time.perf_counter()
    command = [str(Path(sys.executable).with_name("tapatlas")), "convert", str(dump), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes, summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", nargs="+", type=int, default=[500, 5000])
    parser.add_argument("--untitled", action="store_true", help="no page has a title to tell it by: the worst case")
    options = parser.parse_args()
    print("| folders | pages | flows | seconds | CPU seconds | peak MB |\n| --- | --- | --- | --- | --- | --- |")
    for pages in options.pages:
        with tempfile.TemporaryDirectory() as scratch:
            write_dump(Path(scratch), pages, not options.untitled)
            seconds, cpu, megabytes, summary = convert(Path(scratch))
        print(f"| {pages} | {summary['pages']} | {summary['flows']} | {seconds:.2f} | {cpu:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
