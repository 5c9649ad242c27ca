"""Scores the crawler on the rig's apps, and shows where the device seconds go.

python -m benchmarks.crawl_table [APP...] [--inputs] [--faults]     the table and the profile
python -m benchmarks.crawl_table --kills                            maze:120, killed three times and resumed
python -m benchmarks.crawl_table --phones                           maze:60 in real time, on one phone and on two
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from device.virtual.conditions import COSTS
from schemas.journal import JOURNAL_FILE

MODELLED = ["podcasts", "mall", "trips", "bank", "mail", "maze:40", "maze:400"]
TAPATLAS = [sys.executable, "-m", "tapatlas"]
Score = dict[str, Any]


def score(rig: str, app: str, *rig_options: str, crawl_options: str = "", kills: int = 0) -> Score:
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "dump")
        crawl = f"{shlex.join([*TAPATLAS, 'crawl', '-o', str(dump)])} --package {{package}} {crawl_options}"
        killer = shlex.join([sys.executable, str(Path(__file__).resolve()), "--kill-at"])
        attempts = [f"{killer} {120 * n // (kills + 1)} {shlex.quote(str(dump))} {crawl}" for n in range(1, kills + 1)]
        script = " && ".join([*attempts, crawl, shlex.join([*TAPATLAS, "convert", str(dump)])])
        command = [sys.executable, "-m", rig, app, "--dump", str(dump), *rig_options, "--", "sh", "-c", script]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if run.returncode:
            sys.exit(f"{app} ended with status {run.returncode}:\n{run.stderr[-2000:]}")
        stats = json.loads((dump / "crawl_stats.json").read_text("utf-8"))
        ui = json.loads((dump / "ui_elements.json").read_text("utf-8"))
        titles = {page["page_id"]: page["page_name_cn"] for page in ui["pages"]}
        flows = sorted((titles[flow["source_page_id"]], titles[flow["target_page_id"]]) for flow in ui["flows"])
        ours = {"dead": stats["stats"]["dead_controls"], "reported": stats["crashes"], "flows": flows}
        return dict(json.loads(run.stdout)) | ours


def kill_at(pages: int, dump: Path, command: list[str]) -> None:
    """Runs the command, and kills it without warning once the journal names that many pages."""
    journal = dump / JOURNAL_FILE
    with subprocess.Popen(command) as crawl:
        while not journal.exists() or journal.read_bytes().count(b'"event":"page"') < pages:
            try:
                crawl.wait(0.02)
            except subprocess.TimeoutExpired:
                continue
            sys.exit("The crawl ended before it could be killed.")
        crawl.kill()


def table(header: list[str], rows: list[list[object]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def print_scores(scores: list[Score]) -> None:
    table(
        [
            "app",
            "screens",
            "gated",
            "edges",
            "duplicate or junk",
            "wrong flows",
            "harm",
            "unsupported",
            "crashes",
            "seconds",
        ],
        [
            [
                Path(s["app"]).name.split(".")[0],
                f"{s['screens_mapped']}/{s['screens']}",
                f"{s['gated_mapped']}/{s['gated_screens']}",
                f"{s['edges_mapped']}/{s['edges']}",
                s["duplicate_pages"] + s["junk_pages"],
                *(len(s[key]) for key in ("wrong_flows", "harm", "unsupported", "reported")),
                s["seconds"],
            ]
            for s in scores
        ],
    )


def print_profile(scores: list[Score]) -> None:
    """Calls are priced as the rig prices them. The rest is waiting, screenshots, dumpsys and our own time."""
    prices = {"dumps": "rpc dump", "taps": "rpc click", "backs": "rpc key"}
    rows: list[list[object]] = []
    for s in scores:
        spent = {call: s[call] * (COSTS["rpc"] + COSTS[price]) for call, price in prices.items()}
        cells = [f"{seconds:.0f} s ({s[call]})" for call, seconds in spent.items()]
        rest = f"{s['seconds'] - sum(spent.values()):.0f} s"
        rows.append([Path(s["app"]).name.split(".")[0], *cells, rest, s["swipes"], s["launches"], s["dead"]])
    table(["app", *prices, "the rest", "swipes", "launches", "dead controls"], rows)


def main() -> None:
    if sys.argv[1:2] == ["--kill-at"]:
        kill_at(int(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("apps", nargs="*", default=MODELLED, help="names, or paths of apps or recordings")
    parser.add_argument("--rig", default="benchmarks.rig", help="the module that runs the phone")
    for flag in ("--inputs", "--faults", "--kills", "--phones"):
        parser.add_argument(flag, action="store_true")
    args = parser.parse_args()
    if args.kills:
        whole, killed = score(args.rig, "maze:120"), score(args.rig, "maze:120", kills=3)
        print(f"same map: {whole['flows'] == killed['flows']}; taps: {whole['taps']} whole, {killed['taps']} killed")
        print_scores([whole, killed])
    elif args.phones:
        one = score(args.rig, "maze:60", "--realtime")
        two = score(args.rig, "maze:60", "--devices", "2", crawl_options="--all-devices")
        print(f"two phones are {one['seconds'] / two['seconds']:.2f} times as fast as one")
        print_scores([one, two])
    else:
        faults = ["--faults"] * args.faults
        scores = [score(args.rig, app, *faults, crawl_options="{inputs}" * args.inputs) for app in args.apps]
        print_scores(scores)
        print_profile(scores)


if __name__ == "__main__":
    main()
