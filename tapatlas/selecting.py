"""Chooses which of a suite's scenarios a run takes: by tag, by the latest result, and by shard."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from executor.scripts.loading import Script
from schemas.errors import InputError
from schemas.text import nearest
from tapatlas.results import read_runs


def with_tags(scripts: Sequence[Script], wanted: Collection[str], unwanted: Collection[str]) -> list[Script]:
    """Return the scripts that have any wanted tag, if some are given, and no unwanted one."""
    known = {tag for script in scripts for tag in script.scenario.meta.tags}
    if wanted and known.isdisjoint(wanted):
        tag = next(iter(wanted))
        meant = nearest(tag, known, at_least=0.6)
        advice = f"Did you mean {meant}?" if meant else f"The tags are: {', '.join(sorted(known)) or 'none'}."
        raise InputError(f"No scenario has the tag {tag}.", advice)
    tagged = ((script, set(script.scenario.meta.tags)) for script in scripts)
    kept = [script for script, tags in tagged if (not wanted or tags & set(wanted)) and not tags & set(unwanted)]
    if not kept:
        raise InputError("--exclude-tag leaves no scenario to run.", "Exclude fewer tags.")
    return kept


def that_failed(scripts: Sequence[Script], output: Path) -> list[Script]:
    """Return the scripts that failed in the latest run in `output`, or that its set-up's failure kept from running."""
    runs = (run for run in read_runs(output) if run.status == "fail" or run.lacked_its_setup)
    failed = {Path(run.directory, run.file).resolve() for run in runs}
    return [script for script in scripts if script.file.resolve() in failed]


def in_shard(scripts: Sequence[Script], shard: str) -> list[Script]:
    """Return every Nth script, for a shard such as `1/4`. All shards together take each script once."""
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", shard)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f"--shard cannot be {shard!r}.", "Write this machine's number and the count, as 1/4.")
    return list(scripts[int(found[1]) - 1 :: int(found[2])])
