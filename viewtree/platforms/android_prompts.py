"""Android's own prompts, known by the ids and packages that the system and its vendors give them."""

import re
from typing import Literal

from viewtree.node import Node

PromptKind = Literal["permission", "crash", "anr", "autofill"]

# The answer to take, narrowest grant first. Vendors change the package before an id, so only its ending counts.
# Limited access to photos is left out: it opens the system's picker instead of returning to the app.
_ANSWERS: dict[str, PromptKind] = {
    "aerr_wait": "anr",
    "aerr_close": "crash",
    "aerr_restart": "crash",
    "autofill_save_no": "autofill",  # "Save password?", after a sign-in
    "autofill_dialog_no": "autofill",  # "Use saved password?", after a tap on a field
    "permission_allow_one_time_button": "permission",
    "permission_allow_foreground_only_button": "permission",
    "permission_allow_button": "permission",
    "permission_allow_button_1": "permission",
    "permission_allow_all_button": "permission",
}
_PERMISSION_PACKAGES = re.compile(r"permissioncontroller|packageinstaller|com\.lbe\.security|huawei\.systemmanager")
_ALLOW_WORDS = re.compile(
    r"(?i)allow|while using the app|only this time|"
    r"(?:仅在使用中|使用时|使用应用时|仅使用期间|本次运行|本次使用|始终)?允许"
)
_INSTALLS = re.compile(r"(?i)install|安装|卸载")


def prompt_in(window: Node) -> tuple[PromptKind, Node] | None:
    """Return the kind of prompt that another package's window shows, and the node that gets past it."""
    nodes = list(window.walk())
    by_id = {node.short_id: node for node in nodes}
    if known := next((name for name in _ANSWERS if name in by_id), None):
        return _ANSWERS[known], by_id[known]
    # The same packages also ask whether to install an app.
    if not _PERMISSION_PACKAGES.search(window.package) or any(_INSTALLS.search(node.text) for node in nodes):
        return None
    allow = by_id.get("btn_allow") or next((node for node in nodes if _ALLOW_WORDS.fullmatch(node.text)), None)
    return ("permission", allow) if allow else None
