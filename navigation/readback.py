"""Did a field take what was typed? Android reports success either way."""

from navigation.secrets import MASK
from viewtree.screen.controls import Control
from viewtree.screen.refs import find_again, refs_of
from viewtree.screen.screen import Screen


def took_text(field: Control, before: Screen, after: Screen, text: str) -> bool:
    was, now = ([c for c in screen.controls if c.kind == "field"] for screen in (before, after))
    # A field with no id and no hint is known by its text, which has just changed; its place among the fields has not.
    in_place = now[was.index(field)] if len(now) == len(was) and field in was else None
    found = in_place or find_again(refs_of([field])[0], now)
    if found is None:
        return not now or after.title != before.title  # a code field can move on by itself when it is full
    if found.password:
        return True
    if not text:
        return found.node.text in ("", found.node.hint) or found.node.text != field.node.text
    return _essence(found.node.text) == _essence(text) and (bool(_essence(text)) or found.node.text != field.node.text)


def _essence(text: str) -> str:
    """Fields space out phone numbers and change case, and dumps turn emoji into dots."""
    return "".join(char for char in text.casefold() if char.isalnum() or char == MASK[0])
