"""The user's `--avoid` and `--allow` rules, and the rule that names a given control.

A rule is a target string, or `icon=N` for the Nth control without words. `@row=`, `@nth=` and `@title=` may follow.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from schemas.config import Rule
from schemas.errors import InputError
from viewtree.safety.policy import Place
from viewtree.screen.controls import Control
from viewtree.screen.roles import label_of
from viewtree.screen.screen import Screen
from viewtree.screen.tabs import first_words
from viewtree.targets.queries import path_of
from viewtree.targets.strings import TargetString, parse_target
from viewtree.text.phrases import UNSPACED, plain
from viewtree.text.words import as_read, fold, id_words, without_running

_QUALIFIER = re.compile(r"\s+@(row|nth|title)=")
_QUOTED = re.compile(r"""["'“‘„«「](.+)["'”’“»」]""")
_SHORT = 40  # characters that a printed rule keeps of a long text, before its …


@dataclass(frozen=True)
class _Parsed:
    target: TargetString | None  # None for `icon=`
    row: str = ""
    nth: int = 0
    title: str = ""


class Rules:
    """Rules of one kind. `strict` ones, as of `--allow`, match whole labels; the others match any part of one."""

    def __init__(self, rules: Sequence[Rule | str], strict: bool) -> None:
        given = (Rule(target=rule) if isinstance(rule, str) else rule for rule in rules)
        self._rules, self._strict = {rule: _parse(rule.target) for rule in given}, strict
        self._used: set[Rule] = set()
        self._named = lru_cache(maxsize=4 * len(self._rules))(_named)

    @property
    def unused(self) -> list[Rule]:
        return [rule for rule in self._rules if rule not in self._used]

    def matching(self, control: Control, screen: Screen, place: Place) -> Rule | None:
        """Return the first rule that names the control."""
        here = (rule for rule in self._rules if _holds(rule, screen, place))
        found = [rule for rule in here if control in self._named(self._rules[rule], screen, self._strict)]
        self._used.update(found)
        return next(iter(found), None)


def target_for(control: Control, screen: Screen) -> str:
    """Return a short rule with which `--allow` names this control of the screen and no other.

    A label that other screens may have too, such as OK or Delete, is tied to the screen's title.
    """
    label = _label(control, screen)
    telling = len(label.split()) > 1 or len(UNSPACED.findall(label)) > 3
    tied = screen.title and (screen.shape == "dialog" or not telling)
    title = f" @title={_shortened(screen.title)}" if tied else ""
    for target in _candidates(control, screen):
        rule = target + title
        if rule.isprintable() and _names_only(rule, control, screen):
            return rule
    return f"xpath={path_of(control.node, screen)}"


def _candidates(control: Control, screen: Screen) -> Iterator[str]:
    """Yield rules that may name the control, those that still hold after scrolling first."""
    label, own_id = _label(control, screen), control.node.own_id
    bases = [f"text={_shortened(label)}"] * bool(label) + [f"id={own_id}"] * bool(own_id)
    row = _row_of(control, screen)
    in_row = f" @row={_shortened(row)}" if row else ""
    yield from (base + in_row for base in bases if not label)  # an icon's id is that of every row's icon
    yield from bases
    yield from (base + in_row for base in bases)
    for base in (bases[0] if bases else "icon=1",):
        rule = _parse(base + in_row) if not _QUALIFIER.search(base + row) else None
        alike = _named(_Parsed(rule.target, rule.row), screen, True) if rule else []
        if control in alike:
            nth = alike.index(control) + 1
            yield f"{base}{in_row} @nth={nth}" if bases else f"icon={nth}{in_row}"


def _names_only(rule: str, control: Control, screen: Screen) -> bool:
    try:
        return _named(_parse(rule), screen, True) == [control]
    except InputError:  # the app's own words hold something that reads as a qualifier
        return False


@lru_cache(maxsize=256)
def _parse(text: str) -> _Parsed:
    first, *rest = _QUALIFIER.split(_unquoted(text))
    more = dict(zip(rest[::2], map(_unquoted, rest[1::2]), strict=True))
    icon = first.startswith("icon=")
    nth = first.removeprefix("icon=") if icon else more.get("nth")
    if nth is not None and not re.fullmatch(r"[1-9][0-9]{0,3}", nth):
        raise InputError(
            f"The rule {text!r} needs a number from 1 after icon= or @nth=, but has {nth!r}.",
            "`tapatlas explain VIEW.xml` prints a rule for each control.",
        )
    return _Parsed(None if icon else parse_target(first), more.get("row", ""), int(nth or 0), more.get("title", ""))


def _named(rule: _Parsed, screen: Screen, strict: bool) -> list[Control]:
    """Return the controls that a rule names, in document order."""
    if rule.title and not _is(without_running(rule.title), without_running(screen.title), rule.title, screen.title):
        return []
    if rule.target is None:  # those outside lists come first, so that scrolling does not renumber them
        found = sorted((c for c in screen.controls if not _label(c, screen)), key=lambda c: c.container is not None)
    else:
        found = _by_target(rule.target, screen, strict)
    if rule.row:
        found = [control for control in found if _is_whole(rule.row, _row_of(control, screen))]
    return found[rule.nth - 1 : rule.nth] if rule.nth else found


def _by_target(target: TargetString, screen: Screen, strict: bool) -> list[Control]:
    by_words = target.kind in ("text", "accessibility")
    if strict and by_words:
        return [c for c in screen.controls if any(_is_whole(target.value, line) for line in _lines(c, screen))]
    owners = [(node, screen.control_of(node)) for node in target.find(screen)]
    if strict:
        return [control for control in screen.controls if any(owner is control for _, owner in owners)]
    value = _unquoted(target.value).removesuffix("…")
    wanted = plain(value) or fold(value)

    def matches(control: Control) -> bool:
        if any(owner is control or (owner is None and node.contains(control.node)) for node, owner in owners):
            return True
        if target.kind == "id":
            return any(fold(value) in (fold(node.rid), fold(node.short_id)) for node in control.node.walk())
        lines = (" ".join(_lines(control, screen)), id_words(control.node.own_id) * (target.kind != "text"))
        return by_words and any(wanted in plain(line) or wanted in fold(line) for line in lines)

    return list(filter(matches, screen.controls))


def _is_whole(written: str, line: str) -> bool:
    """Return True if a rule's words are the whole line, in quotes or not."""
    return fold(written) == fold(line) or _is(fold(_unquoted(written)), fold(line), written, line)


def _is(wanted: str, found: str, written: str, line: str) -> bool:
    shortened = len(written) > _SHORT and written.endswith("…")
    return wanted == found or (shortened and fold(line).startswith(fold(written[:-1])))


def _shortened(text: str) -> str:
    text = as_read(text)
    return text if len(text) <= _SHORT else f"{text[:_SHORT]}…"


def _unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return (quoted[1] if quoted else text).strip()


def _label(control: Control, screen: Screen) -> str:
    return control.label or label_of(control, screen)


def _lines(control: Control, screen: Screen) -> tuple[str, ...]:
    return control.words or (label_of(control, screen),)


def _row_of(control: Control, screen: Screen) -> str:
    """Return the first words of the list's row that the control is a part of, or nothing."""
    row = next((node for node in control.node.ancestors() if node.parent is control.container), None)
    return first_words(row) if row and control.container and screen.scrolls_away(row) else ""


def _holds(rule: Rule, screen: Screen, place: Place) -> bool:
    here = rule.activity is None or f".{place.activity}".endswith(f".{rule.activity.lstrip('.')}")
    return here and (rule.title is None or fold(rule.title) == fold(screen.title))
