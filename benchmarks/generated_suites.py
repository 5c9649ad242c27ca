"""Crawls each rig app, generates its suite, and runs every scenario on a freshly installed phone of its own.

    python benchmarks/generated_suites.py                      every app and every part
    python benchmarks/generated_suites.py mall --parts same    one app, on the edition that was crawled

Parts: `same` runs the default suite; `flows` runs the suite that covers every flow; `pytest`
runs that export; `visor` validates that export with the program given as --visor; `diff` compares crawls.
regressions.py runs the default suite on changed apps.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MODELLED = ("podcasts", "mall", "trips")
RECORDED = ("calendar", "musicplayer")
PARTS = ("same", "flows", "pytest", "visor", "diff")
BIN = Path(sys.executable).parent
TAPATLAS = str(BIN / "tapatlas")


class Bench:
    def __init__(self, app: str, options: argparse.Namespace) -> None:
        self.app, self.options, self.home = app, options, options.work / Path(app).name.split(".")[0]
        self.home.mkdir(parents=True, exist_ok=True)
        self.dump = self.home / "dump"
        self.screens = self.crawl(self.dump, edition=1)

    def rig(self, name: str, flags: list[str], command: list[str]) -> dict:
        score = self.home / "logs" / f"{name}.json"
        score.parent.mkdir(exist_ok=True)
        score.unlink(missing_ok=True)
        rig = [sys.executable, "-m", self.options.rig, self.app, "--trace", "--score", str(score), *flags]
        with score.with_suffix(".log").open("wb") as log:
            subprocess.run([*rig, "--", *command], stdout=log, stderr=log, check=False)
        return json.loads(score.read_text("utf-8"))

    def crawl(self, dump: Path, edition: int) -> dict[str, str]:
        """Each page's true screen. A dump that is there already is used again."""
        known, probe = dump.with_suffix(".screens.json"), dump.with_suffix(".probe")
        if not known.exists():
            crawl = f"{shlex.join([TAPATLAS, 'crawl', '--fresh', '-o', str(dump)])} --package {{package}} {{inputs}}"
            after = shlex.join([sys.executable, __file__, "--probe", str(dump), str(probe)])
            flags = ["--edition", str(edition), "--dump", str(probe)]
            score = self.rig(dump.name, flags, ["sh", "-c", f"{crawl} && {after}"])
            named = (re.fullmatch(r"(.*) -\[(.*)\]-> .*", line) for line in score["wrong_flows"])
            known.write_text(json.dumps({found[2]: found[1] for found in named if found}), "utf-8")
        return json.loads(known.read_text("utf-8"))

    def generate(self, name: str, *flags: str) -> list[Path]:
        command = [TAPATLAS, "generate", str(self.dump), "--out", str(self.home / name), "--force", "--json", *flags]
        files = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["scenarios"]
        return [Path(file) for file in files if re.search(self.options.only, Path(file).name)]

    def run_each(self, part: str, files: list[Path], command: list[str]) -> dict:
        result: dict = {"scenarios": len(files), "passed": 0, "failed": [], "wrong_page": [], "harm": []}
        for file in files:
            score = self.rig(f"{part}_{file.stem}", [], [*command, str(file), "{inputs}"])
            screen = self.screens.get(file.name.partition("_")[0])
            result["harm"] += score["harm"]
            if score["exit_status"] != 0:
                result["failed"].append(file.name)
            elif score["ended_on"] != screen:
                result["wrong_page"].append(f"{file.name} ended on {score['ended_on']!r}, not {screen!r}")
            else:
                result["passed"] += 1
        return result

    def measure(self, part: str) -> dict:
        run = [TAPATLAS, "run", "--output", str(self.home / "results")]
        run += [] if self.options.no_map else ["--map", str(self.dump)]
        if part == "same":
            return self.run_each(part, self.generate("suite"), run)
        if part == "flows":
            return self.run_each(part, self.generate("flows", "--cover", "flows"), run)
        if part == "pytest":
            files = self.generate("pytest", "--format", "pytest")
            return self.run_each(part, files, [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"])
        if part == "visor":
            files = self.generate("visor", "--format", "visor")
            checks = [
                subprocess.run([self.options.visor, "validate", f], capture_output=True, check=False) for f in files
            ]
            return {"scenarios": len(files), "valid": sum(check.returncode == 0 for check in checks)}
        self.crawl(self.home / "again", edition=1)
        self.crawl(self.home / "next", edition=2)
        return {name: self.diff(self.home / name) for name in ("again", "next")}

    def diff(self, other: Path) -> dict:
        command = [TAPATLAS, "diff", str(self.dump), str(other), "--json"]
        diff = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        controls = [control for page in diff["pages"] for control in page["controls"]]
        lost = {
            change: [(c["old"] or c["new"])["name"] for c in controls if c["change"] == change]
            for change in ("removed", "added")
        }
        return {"counts": diff["counts"], **lost}


def write_probe(dump: Path, probe: Path) -> None:
    """A map with one false flow from each page, named after it. The rig's score names both ends of a false flow."""
    subprocess.run([TAPATLAS, "convert", str(dump)], check=True)
    pages = json.loads((dump / "ui_elements.json").read_text("utf-8"))["pages"]
    flows = []
    for page, other in zip(pages, [*pages[1:], pages[0]], strict=True):
        # The rig reads only folders inside the dump that it scores.
        shutil.copytree(dump / page["page_name"], probe / page["page_name"], dirs_exist_ok=True)
        page["elements"] = [{"element_id": "probe", "element_name": page["page_id"]}]
        trigger = {"event_type": "CLICK", "target_element_id": "probe"}
        flows += [
            {"source_page_id": page["page_id"], "target_page_id": target["page_id"], "trigger_event": trigger}
            for target in (other, pages[0])
        ]
    (probe / "ui_elements.json").write_text(json.dumps({"pages": pages, "flows": flows}), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apps", nargs="*", default=list(MODELLED), help="modelled apps, or recordings")
    parser.add_argument("--rig", default="benchmarks.rig", help="the rig's module")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--work", type=Path, help="keep the dumps, suites and logs here, and reuse its dumps")
    parser.add_argument("--only", default="", help="run only the files whose names match this pattern")
    parser.add_argument("--no-map", action="store_true", help="run the scenarios without --map")
    parser.add_argument("--visor", help="the visor program; without it that part is left out")
    parser.add_argument("--probe", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.probe:
        write_probe(*options.probe)
        return
    with tempfile.TemporaryDirectory() as scratch:
        options.work = (options.work or Path(scratch)).resolve()
        for app in options.apps:
            bench = Bench(app, options)
            for part in options.parts:
                # A recording has no second edition.
                if (part != "visor" or options.visor) and not (app in RECORDED and part == "diff"):
                    print(json.dumps({"app": app, "part": part, **bench.measure(part)}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
