"""Finds what has taken the place of a target that is no longer there, so that a failure can name both."""

from typing import NamedTuple

from executor.search.located import Target
from schemas.selector import MAX_INNER_TEXT, Selector
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import reworded
from viewtree.selectors.matching import front_of, has_other_effect
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import wording


class Successor(NamedTuple):
    """A control or a text that reads `new` where a target expects `old`."""

    old: str
    new: str
    match: ControlMatch

    @property
    def is_respelled(self) -> bool:
        """Whether only case, spacing or punctuation differs."""
        return wording(self.old) == wording(self.new)

    def may_be_used(self, target: Target) -> bool:
        """Return True if a step may act on it in the target's place, which needs a tap on it to do the same."""
        return self.match.control is not None and not has_other_effect(_as_selector(target, self.old), self.match)


def words_of(target: Target) -> str:
    """Return the words that a target expects. Empty for an id, a query or any item of a list."""
    if isinstance(target, str):
        parsed = parse_target(target)
        return parsed.value if parsed.kind in ("text", "accessibility") else ""
    return next(iter(target.words), "") if isinstance(target, Selector) else ""


def successor_of(target: Target, screen: Screen) -> Successor | None:
    """Return the one thing on the screen that is the target under other words, if there is one."""
    if not (old := words_of(target)):
        return None
    match = reworded(_as_selector(target, old), front_of(screen))
    return Successor(old, match.label, match) if match and match.label not in ("", old) else None


def _as_selector(target: Target, words: str) -> Selector:
    return target if isinstance(target, Selector) else Selector(innerText=words[:MAX_INNER_TEXT])
