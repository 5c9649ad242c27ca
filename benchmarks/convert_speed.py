"""Times `tapatlas convert`, as a new process, and reads its peak memory. Needs Linux or macOS.

    python benchmarks/convert_speed.py [--pages 500 5000] [--untitled]
    python benchmarks/convert_speed.py --controls 1000 10000
    python benchmarks/convert_speed.py --pages 2000 --trees DUMP --against "node convert_to_ui_elements.ts"

The dumps have HomeTrans's layout and no journal, so every page must be compared with the others. A made-up page has
about 70 nodes and 14 controls, every fifth is in Chinese, and every tenth is a near-duplicate.
"""

import argparse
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
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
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


def copy_dump(dump: Path, pages: int, source: Path) -> None:
    """Repeat a real dump's pages. Each round adds its own word to every text, so that its pages are new ones."""
    folders = sorted(source.glob("page_*"))
    for number in range(pages):
        turn, place = divmod(number, len(folders))
        name = f"page_{number + 1:04}_{folders[place].name.split('_', 2)[2]}"
        (dump / name).mkdir(parents=True)
        marked = rf"\g<0> {words(turn * 5 + 1, 0).split()[0]}"
        for file, pattern in (("view.xml", r' (?:text|content-desc)="[^"]+'), ("meta.json", META_WORDS)):
            content = (folders[place] / file).read_text("utf-8").replace(folders[place].name, name)
            (dump / name / file).write_text(re.sub(pattern, marked, content), "utf-8")


def measure(command: list[str], dump: Path) -> tuple[float, float, float, int, int]:
    """Return seconds by the clock and of CPU, peak megabytes of the largest process, and the pages and flows."""
    copy = shutil.copytree(dump, dump.with_name("copy"))  # so that no run finds another's output
    began = time.perf_counter()
    arguments = [*command, "--dump", str(copy), "--out", str(copy / "map.json")]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status:
        sys.exit(f"{shlex.join(arguments)} failed.")
    # Counted without parsing: a process starts with its parent's peak memory.
    with (copy / "map.json").open("rb") as file:
        keys = Counter(line.partition(b":")[0].strip() for line in file if b"_id" in line and b"element" not in line)
    shutil.rmtree(copy)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return seconds, usage.ru_utime + usage.ru_stime, megabytes, keys[b'"page_id"'], keys[b'"flow_id"']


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
    print(f"| converter | {unit} | pages | flows | seconds | CPU seconds | peak MB |\n|{' --- |' * 7}")
    for size in options.controls or options.pages:
        with tempfile.TemporaryDirectory() as scratch:
            dump = Path(scratch) / "dump"
            if options.trees:
                copy_dump(dump, size, options.trees)
            else:
                pages, rows = (1, size) if options.controls else (size, ROWS)
                # In another process, which keeps this one small.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(write_dump, dump, pages, not options.untitled, rows).result()
            runs = [[measure(command, dump) for command in commands.values()] for _ in range(options.runs)]
        for name, own in zip(commands, zip(*runs, strict=True), strict=True):
            seconds, cpu, megabytes, pages, flows = map(statistics.median, zip(*own, strict=True))
            print(f"| {name} | {size} | {pages:.0f} | {flows:.0f} | {seconds:.2f} | {cpu:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
