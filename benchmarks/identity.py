"""Scores "is this the same screen?" on recordings of real apps, by converting a dump of all their states.

python -m benchmarks.identity RECORDING...          the weights that the product uses
python -m benchmarks.identity RECORDING... --fit    also weights fitted on the other apps, one app left out at a time
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from benchmarks.crawl_table import table
from benchmarks.rig import pages
from benchmarks.rig.recorded import RecordedApp
from converter.folders import Folder, find_folders, read_folder
from converter.moves import click_path_moves, mentions
from converter.pages import Collapser
from converter.reading import FolderReader, FolderReading
from schemas.history import History
from viewtree.identity import index, similarity
from viewtree.text.vocabulary import builtin

COSTS = {"lost": 3, "wrong merges": 2, "duplicates": 1}  # a lost screen hides all that lies behind it
Weights = Mapping[str, float]


class Recording:
    """One app's states, read once, so that they can be collapsed again with other weights."""

    def __init__(self, file: Path) -> None:
        app, history = RecordedApp(file), History()
        self.name = file.name.split(".")[0]
        with tempfile.TemporaryDirectory() as scratch:
            dump = Path(scratch)
            pages.write(app, dump)
            self.folders = find_folders(dump, {})
            for folder in self.folders:
                read_folder(dump, folder, True)
            reader = FolderReader(
                dump, history, mentions(list(click_path_moves(self.folders, history)), history), builtin()
            )
            self._readings = {folder.name: reader.read(folder) for folder in self.folders}
        self.screens = {folder: app.states[state].screen for folder, state in pages.state_folders(app).items()}

    def read(self, folder: Folder) -> FolderReading:
        return self._readings[folder.name]

    def score(self, weights: Weights, show: bool = False) -> Counter[str]:
        id_of = Collapser(History(), index.PageIndex(weights)).assign(self.folders, cast(FolderReader, self))
        screen_of = {folder.id: self.screens[folder.name] for folder in self.folders}
        kept = Counter(screen_of[page] for page in set(id_of.values()))
        wrong = {(self.screens[folder], screen_of[page]) for folder, page in id_of.items()}
        wrong = {(screen, taken_for) for screen, taken_for in wrong if screen != taken_for}
        if show:
            print(self.name, "twice:", {screen: n for screen, n in kept.items() if n > 1}, "merged:", sorted(wrong))
        screens, duplicates = len(set(screen_of.values())), kept.total() - len(kept)
        return Counter(
            {"screens": screens, "lost": screens - len(kept), "duplicates": duplicates, "wrong merges": len(wrong)}
        )


def cost(score: Counter[str]) -> int:
    return sum(score[name] * price for name, price in COSTS.items())


def candidates(count: int) -> list[Weights]:
    """Weights of the product's signs, each drawn from between half and twice its size."""
    dice = random.Random(0)
    return [{name: w * 2 ** dice.uniform(-1, 1) for name, w in similarity.WEIGHTS.items()} for _ in range(count)]


def left_out(recordings: Sequence[Recording], count: int) -> Counter[str]:
    """Each app is scored with the candidate weights that do best on all the other apps."""
    scores = [[recording.score(weights) for recording in recordings] for weights in candidates(count)]
    total: Counter[str] = Counter()
    for place in range(len(recordings)):
        total += min(scores, key=lambda row: sum(map(cost, row)) - cost(row[place]))[place]
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--fit", nargs="?", type=int, const=100, metavar="CANDIDATES")
    parser.add_argument("--mistakes", action="store_true", help="name the screens")
    options = parser.parse_args()
    recordings = [Recording(file) for file in options.recordings]
    rows = {recording.name: recording.score(similarity.WEIGHTS, options.mistakes) for recording in recordings}
    rows["all"] = sum(rows.values(), Counter())
    if options.fit:
        rows["all, each left out of a fit"] = left_out(recordings, options.fit)
    table(
        ["app", "screens kept", "duplicates", "wrong merges"],
        [
            [name, f"{s['screens'] - s['lost']}/{s['screens']}", s["duplicates"], s["wrong merges"]]
            for name, s in rows.items()
        ],
    )


if __name__ == "__main__":
    main()
