"""The rules that a dump remembers from its earlier runs, so that leaving an option out does not undo it."""

from pathlib import Path
from typing import NamedTuple

from crawler.planning.addresses import check_patterns
from schemas.config import CrawlConfig, Rule
from schemas.errors import InputError
from schemas.history import History, digest
from schemas.journal import JOURNAL_FILE, read_journal
from viewtree.text.vocabulary import Vocabulary


class StandingRules(NamedTuple):
    avoid: tuple[Rule, ...]
    exclude: tuple[str, ...]
    vocabulary: Vocabulary
    baseline: str


def standing_rules(config: CrawlConfig, vocabulary: Vocabulary) -> StandingRules:
    """Return this run's rules together with the dump's own, less those that `drop_avoid` names."""
    if config.url:
        check_patterns("--exclude", config.exclude, config.url)
        check_patterns("--include", config.include, config.url)
    history = _history(config.output, config.fresh)
    started, dropped = history.started, {name.strip() for name in config.drop_avoid}
    given = [Rule(target=rule) if isinstance(rule, str) else rule for rule in config.avoid]
    excluded = started.exclude if started else ()
    known = {*(name.strip() for rule in (*history.avoid, *given) for name in (rule.target, str(rule))), *excluded}
    if (unknown := dropped - known - _dropped_before(history)) and started:
        raise InputError(
            f"--drop-avoid {min(unknown)} names no rule of {config.output}.",
            f"Its rules are: {', '.join(sorted(known))}." if known else "It has none.",
        )
    kept = [rule for rule in (*history.avoid, *given) if dropped.isdisjoint((rule.target.strip(), str(rule).strip()))]
    words = [file for file in (started.vocabulary if started else ()) if file not in vocabulary.added]
    baseline = (
        str(config.baseline.resolve()) if config.baseline else started.baseline if started and not config.fresh else ""
    )
    return StandingRules(
        avoid=tuple(dict.fromkeys(kept)),
        exclude=tuple(dict.fromkeys([*(path for path in excluded if path not in dropped), *config.exclude])),
        vocabulary=vocabulary.extended(words) if words else vocabulary,
        baseline=baseline,
    )


def _dropped_before(history: History) -> set[str]:
    """The same command must resume, although its rule has gone since."""
    return set(history.started.dropped) if history.started else set()


def _history(dump: Path, fresh: bool) -> History:
    try:
        return digest(read_journal(dump / JOURNAL_FILE)) if (dump / JOURNAL_FILE).is_file() else History()
    except InputError:
        if fresh:  # starting again is the way out of a damaged journal
            return History()
        raise
