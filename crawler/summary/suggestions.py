"""The options that would let a crawl map more, for its summary. No I/O."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler.model.graph import PageGraph
from crawler.summary.gaps import Gap
from schemas.config import CrawlConfig
from schemas.dump import Suggestion
from viewtree.screen.forms import is_sign_in

_SUGGESTIONS = 4
# How many pages each is likely to lead to. A form that is sent leads on, whereas most that changes something stays.
_PAGES_BEHIND_A_FORM, _PAGES_BEHIND_UNKNOWN, _PAGES_BEHIND_CHANGE = 2.0, 0.5, 0.1


class _Gain(NamedTuple):
    option: str
    controls: int
    pages: float
    note: str = ""
    signs_in: bool = False


def would_open(graph: PageGraph, gaps: Sequence[Gap], reason: str, config: CrawlConfig) -> list[Suggestion]:
    """Return the options that are likely to add most pages, a sign-in first. None of them deletes, pays or sends."""
    open_gaps = [gap for gap in gaps if gap.may_hide_pages]
    by_option: defaultdict[str, list[_Gain]] = defaultdict(list)
    for gain in (*_forms(open_gaps), *_budgets(graph, open_gaps, reason, config), *_skipped(open_gaps)):
        by_option[gain.option].append(gain)
    ranked = sorted(by_option.values(), key=lambda gains: (not gains[0].signs_in, -sum(one.pages for one in gains)))
    return [
        Suggestion(option=gains[0].option, note=gains[0].note, controls=sum(one.controls for one in gains))
        for gains in ranked[:_SUGGESTIONS]
    ]


def _forms(gaps: Sequence[Gap]) -> Iterator[_Gain]:
    """Yield the `--input`s of each page's empty fields as one option, since a form needs them all."""
    inputs = defaultdict(list)
    for gap in gaps:
        if gap.page and gap.skip and gap.skip.remedy.startswith("--input"):
            inputs[gap.page].append(gap.skip.remedy)
    for page, options in inputs.items():
        signs_in = is_sign_in(page.screen)
        note = "to sign in; a value may be env:NAME" if signs_in else f"for the form on “{page.label}”"
        yield _Gain(" ".join(dict.fromkeys(options)), len(options), _PAGES_BEHIND_A_FORM, note, signs_in)


def _budgets(graph: PageGraph, gaps: Sequence[Gap], reason: str, config: CrawlConfig) -> Iterator[_Gain]:
    """Yield a larger budget for each page that one cut short. Its controls should find pages at this crawl's rate."""
    rate = len(graph) / max(len(graph.history.moves), len(graph), 1)
    for gap in gaps:
        if gap.type == "budget_reached":
            option, controls = _larger_budget(gap, reason, config), max(gap.untried, 1)
            yield _Gain(option, controls, rate * controls, "" if option else "the same command again")


def _skipped(gaps: Sequence[Gap]) -> Iterator[_Gain]:
    for skip in (gap.skip for gap in gaps if gap.skip and gap.skip.may):
        if skip.may == "change":
            yield _Gain("--may change", 1, _PAGES_BEHIND_CHANGE)
        elif skip.effect == "unknown":
            yield _Gain(skip.remedy, 1, _PAGES_BEHIND_UNKNOWN, "if it only opens something")


def _larger_budget(gap: Gap, reason: str, config: CrawlConfig) -> str:
    if gap.page and gap.page.depth >= config.max_depth:
        return f"--max-depth {2 * config.max_depth}"
    if reason == "normal":
        return f"--max-scrolls {2 * max(config.max_scrolls, 1)}"
    return f"--max-pages {2 * config.max_pages}" if reason == "max_pages" else ""


def remedies(gaps: Sequence[Gap]) -> list[str]:
    """Return the `--allow` of each skipped control that could lead on, the least harmful first."""
    skips = [gap.skip for gap in gaps if gap.may_hide_pages and gap.skip and gap.skip.remedy.startswith("--allow")]
    return list(dict.fromkeys(skip.remedy for skip in sorted(skips, key=lambda skip: skip.effect == "commits")))
