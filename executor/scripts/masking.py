"""Changes every string of a step or a result: to fill in variables, or to mask secrets before it is written."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from navigation.secrets import Secrets

T = TypeVar("T")

# A result's own words and paths. A secret such as `ok` or `1` must not change them.
_NOT_APP_TEXT = frozenset(
    [
        "run_id",
        "file",
        "platform",
        "device",
        "started_at",
        "ended_at",
        "status",
        "artifacts",
        "determinism_signature",
        "folder",
        "directory",
        "map",
        "id",
        "command",
        "type",
        "code",
        "step",
        "check",
        "kind",
        "page",
        "outcome",
        "found_by",
        "screenshot",
        "last_screenshot",
        "tree",
        "action",
        "path",
        "operation",
        "place",
        "change",
    ]
)
# In these, even an `id` is the app's.
_TARGETS = ("target", "write_instead", "selector", "was", "value")


def masked(record: T, secrets: Secrets) -> T:
    """Return a result, or a part of one, with its secrets masked."""
    return with_strings(record, secrets.mask, _NOT_APP_TEXT)


def with_strings(data: T, change: Callable[[str], str], kept: Collection[str] = ()) -> T:
    """Return a copy in which `change` has been made to each string, but for those under the keys in `kept`."""

    def changed(value: Any, key: str = "") -> Any:
        if key in kept:
            return value
        if kept and key in _TARGETS:
            return with_strings(value, change)
        if isinstance(value, BaseModel):
            return value.model_copy(update={k: changed(getattr(value, k), k) for k in value.model_fields_set})
        if isinstance(value, dict):
            return {name: changed(item, name) for name, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(changed, value))
        return change(value) if isinstance(value, str) else value

    copy: T = changed(data)
    return copy
