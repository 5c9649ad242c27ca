"""Shows how CPU time and peak memory grow with the input, for convert, diff and generate. Needs Linux or macOS.

    python -m benchmarks.growth [convert] [diff] [generate]

Each command runs as a new process, on an input and on one ten times as large. Both figures include Python's start.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.convert_speed import node, row_box, tree, words, write_dump


def write_page(dump: Path, number: int, view: str, click_path: list[dict]) -> None:
    folder = dump / f"page_{number:04}_MainActivity"
    folder.mkdir(parents=True)
    (folder / "view.xml").write_text(view, "utf-8")
    (folder / "meta.json").write_text(json.dumps({"click_path": click_path}), "utf-8")


def one_large_page(folder: Path, controls: int) -> list:
    write_dump(folder / "dump", 1, True, controls)
    return ["convert", folder / "dump", "--out", folder / "out/map.json"]


def controls_with_one_label(folder: Path, controls: int) -> list:
    for name, count in (("old", controls), ("new", controls - 1)):
        buttons = (node("android.widget.Button", row_box(place), text="Open", tap=True) for place in range(count))
        title = node("android.widget.TextView", (180, 120, 780, 200), text="Doors")
        root = node("android.widget.FrameLayout", (0, 0, 1080, row_box(controls)[1]), title, *buttons)
        write_page(folder / name, 1, f"<hierarchy>{root}</hierarchy>", [])
    return ["diff", folder / "old", folder / "new"]


def chain_of_taps(folder: Path, taps: int) -> list:
    """Each page's scenario repeats the whole way to it, so the output grows with the square of the chain."""
    path: list[dict] = []
    for number in range(1, taps + 2):
        write_page(folder / "dump", number, tree(number, True, 2), path)
        label, box = words(number, 0), row_box(0)
        path.append({"element": label, "text": label, "bounds": "[{},{}][{},{}]".format(*box)})
    return ["generate", folder / "dump", "--out", folder / "out"]


ROWS = {
    "convert": ("controls on one page", one_large_page, 1000),
    "diff": ("controls with one label", controls_with_one_label, 1000),
    "generate": ("taps in a chain", chain_of_taps, 30),
}


def measure(arguments: list, out: Path) -> tuple[float, float, float]:
    """Return seconds of CPU, peak megabytes, and megabytes written."""
    with subprocess.Popen([sys.executable, "-m", "tapatlas", *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tapatlas {arguments[0]} failed.")
    written = sum(file.stat().st_size for file in out.glob("*"))
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), written / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs="*", default=list(ROWS))
    print("| command | input | CPU seconds | peak MB | MB written |\n| --- | --- | --- | --- | --- |")
    for command in parser.parse_args().commands:
        what, prepare, size = ROWS[command]
        figures = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as scratch:
                figures.append(measure(prepare(Path(scratch), count), Path(scratch, "out")))
        cells = (f"{small:.1f} and {large:.1f}" for small, large in zip(*figures, strict=True))
        print(f"| `{command}` | {size:,} and {10 * size:,} {what} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
