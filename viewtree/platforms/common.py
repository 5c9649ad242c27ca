"""The attributes that Android's dumps and the web driver's trees write in the same way."""

import re

from viewtree.node import Node

_GENERATED = re.compile(r"[\d=+«]|^:|:$|(?:^|-)(?:_r_|:[rR]\w*:)")
_COUNTER = re.compile(r":[rR]\w*:|«[rR]\w*»|(?<![^\W_])_[rR]_[^\W_]+_")


def read_common(node: Node) -> None:
    get = node.attrs.get
    node.text, node.desc, node.hint = get("text", "").strip(), get("content-desc", "").strip(), get("hint", "").strip()
    node.visible = get("visible-to-user") != "false" and get("displayed") != "false"
    node.enabled = get("enabled") != "false"
    node.clickable = get("clickable") == "true"
    node.long_clickable = get("long-clickable") == "true"
    node.focusable = get("focusable") == "true"
    node.focused = get("focused") == "true"
    node.checkable = get("checkable") == "true"
    node.checked = get("checked") == "true"
    node.selected = get("selected") == "true"
    node.password = get("password") == "true"
    node.scrollable = get("scrollable") == "true"
    node.editable = get("editable") == "true"


def short_id(resource_id: str) -> str:
    """Return an id without the package that Android puts before it."""
    return resource_id.rpartition(":id/")[2]


def is_generated(resource_id: str) -> bool:
    """Return True if code made the id up, as `:r1:` or `mui-27`, so that the next drawing may have another."""
    return ":id/" not in resource_id and _GENERATED.search(resource_id) is not None


def without_counter(resource_id: str) -> str:
    """Return an id less the counter that React puts in it. That is written in letters, and can spell `rm` or `del`."""
    return _COUNTER.sub("", resource_id)


def is_system_id(resource_id: str) -> bool:
    """Return True for an id of Android's own layouts, such as `button1`, which says nothing of the control."""
    return resource_id.startswith("android:id/")


def is_path(activity: str) -> bool:
    """Return True if a page's activity is a URL's path, as on the web."""
    return activity.startswith("/")


def simple_name(activity: str) -> str:
    """Return an activity's class name without its package. A URL's path stays whole."""
    return activity if is_path(activity) else activity.rpartition(".")[2]
