"""Writes what the crawl did with a record as a scenario's steps, with `{{unique}}` in place of any mark."""

from typing import Any

from schemas.scenario import MARK_VARIABLE, literal
from viewtree.screen.controls import Control
from viewtree.screen.records import is_in_row_of
from viewtree.screen.screen import Screen
from viewtree.selectors.brief import brief_selector
from viewtree.text import marks
from viewtree.text.words import has_figures

Step = dict[str, Any]
_TELLING = ("innerText", "ariaLabel", "id", "dataTestId", "name")


def as_written(text: str) -> str:
    """Return an app's text as a scenario must write it."""
    return marks.MARK.sub(MARK_VARIABLE, literal(text))


def tap(control: Control, screen: Screen, mark: str, writes: bool = False, in_row: bool = False, **args: str) -> Step:
    selector = brief_selector(control, screen, lambda line: not marks.has_mark(line) and not has_figures(line))
    fields = selector.model_dump(exclude_none=True, exclude={"cssSelector", "neighbours"})
    if has_figures(fields.get("id", "")) and not control.node.own_id:
        del fields["id"]
    if in_row and is_in_row_of(control, mark, screen):
        # Another record's row is elsewhere, so a place says nothing.
        kept = {name: value for name, value in fields.items() if name in (*_TELLING, "role")}
        fields = (kept if kept.keys() & set(_TELLING) else {"tagName": control.node.cls}) | {"row": mark}
    elif selector.neighbours:
        fields["neighbours"] = list(selector.neighbours)
    target = {name: as_written(value) if isinstance(value, str) else value for name, value in fields.items()}
    step: Step = {"command": "tap", "writes": True} if writes else {"command": "tap"}
    return step | {"args": {"target": target, **args}}


def enter(command: str, name: str, value: str) -> Step:
    """`value` is as it is to be written."""
    return {"command": command, "args": {"field": literal(name), **({"value": value} if value else {})}}


def check_value(name: str, value: str | None = None) -> Step:
    expected = {} if value is None else {"value": as_written(value)}
    return {"command": "assert", "args": {"type": "value", "target": literal(name), **expected}}


def check_text(text: str) -> Step:
    return {"command": "assert", "args": {"type": "visible", "target": f"text={as_written(text)}"}}


def find(**how: bool) -> Step:
    return {"command": "find", "args": {"text": MARK_VARIABLE, **{name: True for name, is_on in how.items() if is_on}}}
