"""The user's `--avoid` and `--allow` rules, and the rule that names a given control.

A rule is a target string, or `icon=N` for the Nth control without words. `@text=`, `@row=`, `@nth=` and
`@title=` may follow.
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
from viewtree.text.words import as_read, fold, has_letters, id_words, without_running

_QUALIFIER = re.compile(r"\s+@(text|row|nth|title)=")
_QUOTED = re.compile(r"""["'“‘„«「](.+)["'”’“»」]""")
_SHORT = 40  # characters that a printed rule keeps of a long text, before its …


@dataclass(frozen=True)
class _Parsed:
    target: TargetString | None  # None for `icon=`
    row: str = ""
    nth: int = 0
    title: str = ""
    text: str = ""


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

    A rule that other screens may fit too, by an id or by a label such as OK, is tied to the screen's title.
    """
    label, heading = _label(control, screen), _heading(screen)
    telling = screen.shape != "dialog" and (len(label.split()) > 1 or len(UNSPACED.findall(label)) > 3)
    for target in _candidates(control, screen):
        stands_alone = telling and target.startswith("text=") and "@nth=" not in target
        rule = target if stands_alone or not heading else f"{target} @title={_shortened(heading)}"
        if rule.isprintable() and _names_only(rule, control, screen):
            return rule
    return f"xpath={path_of(control.node, screen)}"


def _candidates(control: Control, screen: Screen) -> Iterator[str]:
    """Yield rules that may name the control, those that still hold after scrolling first."""
    label, own_id, row = _label(control, screen), control.node.own_id, _row_of(control, screen)
    # The rows that are out of view have the same buttons, with the same ids.
    in_row = f" @row={_shortened(row)}" if row and row != label else ""
    bases = [f"text={_shortened(label)}"] if label else []
    if own_id:
        bases.append(f"id={own_id} @text={_shortened(label)}" if label else f"id={own_id}")
    yield from (base + in_row for base in bases)
    if _QUALIFIER.search(f"{label} {row}"):
        return
    rule = _parse((bases[0] if bases else "icon=1") + in_row)
    alike = _named(_Parsed(rule.target, rule.row), screen, True)
    if control in alike:
        nth = alike.index(control) + 1
        yield f"{bases[0]}{in_row} @nth={nth}" if bases else f"icon={nth}{in_row}"


def _heading(screen: Screen) -> str:
    """Return what `@title=` names: the title, else the selected tab, else the first line that does not scroll away."""
    tabs = (words for words, _ in screen.selected_tabs)
    fixed = (line for line, node in screen.texts if has_letters(line) and not screen.scrolls_away(node))
    return screen.title or next(tabs, "") or next(fixed, "")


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
    target = None if icon else parse_target(first)
    return _Parsed(target, more.get("row", ""), int(nth or 0), more.get("title", ""), more.get("text", ""))


def _named(rule: _Parsed, screen: Screen, strict: bool) -> list[Control]:
    """Return the controls that a rule names, in document order."""
    heading = _heading(screen) if rule.title else ""
    if not _is(without_running(rule.title), without_running(heading), rule.title, heading):
        return []
    if rule.target is None:  # those outside lists come first, so that scrolling does not renumber them
        found = sorted((c for c in screen.controls if not _label(c, screen)), key=lambda c: c.container is not None)
    else:
        found = _by_target(rule.target, screen, strict)
    if rule.text:
        found = [control for control in found if _is_whole(rule.text, _label(control, screen))]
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
        lines = [" ".join(_lines(control, screen))]
        if target.kind != "text":
            lines.append(id_words(control.node.own_id))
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
    if row is None or not screen.scrolls_away(row):
        return ""
    words = first_words(row)
    return "" if words == screen.title or row.box.height * 3 > 2 * screen.frame.height else words  # a whole section


def _holds(rule: Rule, screen: Screen, place: Place) -> bool:
    here = rule.activity is None or f".{place.activity}".endswith(f".{rule.activity.lstrip('.')}")
    return here and (rule.title is None or fold(rule.title) == fold(screen.title))
