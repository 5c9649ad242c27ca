"""What has come between the user and the app, and the control that gets past it."""

import re
from dataclasses import dataclass
from typing import Literal

from viewtree.safety.effects import commitment, harm_of, has_price
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary

Kind = Literal["permission", "crash", "anr", "advert", "consent", "dialog"]

# Narrowest grant first. Vendors change the package before these, so only the ending counts.
_ALLOW_IDS = (
    "permission_allow_one_time_button",
    "permission_allow_foreground_only_button",
    "permission_allow_button",
    "permission_allow_button_1",
    "permission_allow_selected_button",
    "permission_allow_all_button",
    "btn_allow",
)
_PERMISSION_PACKAGES = re.compile(r"permissioncontroller|packageinstaller|com\.lbe\.security|huawei\.systemmanager")
_ALLOW_WORDS = re.compile(
    r"(?i)allow|while using the app|only this time|"
    r"(?:仅在使用中|使用时|使用应用时|仅使用期间|本次运行|本次使用|始终)?允许"
)
_INSTALLS = re.compile(r"(?i)install|安装|卸载")
_COUNTDOWN = re.compile(r"(?i)\d+\s*(?:s|sec|秒)?|[|>›»()（）]")
_CLOSE_ID = re.compile(r"(?i)close|dismiss|cancel")


@dataclass(frozen=True)
class Interruption:
    kind: Kind
    title: str
    control: Control | None  # None where Back is the only way out


def system_dialog(screen: Screen) -> Interruption | None:
    """A permission prompt, or Android's word that an app crashed or hangs. Nothing else outside the app is tapped."""
    for window in screen.foreign:
        asks = _PERMISSION_PACKAGES.search(window.package)
        if not asks and not any(node.short_id.startswith(("aerr_", "permission_allow")) for node in window.walk()):
            continue
        dialog = Screen([window], window.package, screen.vocabulary)
        by_id = {control.node.short_id: control for control in dialog.controls}
        title = next((line for line, _ in dialog.texts), "")
        if "aerr_wait" in by_id:
            return Interruption("anr", title, by_id["aerr_wait"])
        if "aerr_close" in by_id or "aerr_restart" in by_id:
            return Interruption("crash", title, by_id.get("aerr_close") or by_id["aerr_restart"])
        allow = [by_id[name] for name in _ALLOW_IDS if name in by_id]
        if not any(_INSTALLS.search(line) for line, _ in dialog.texts):  # the same packages ask about installing apps
            allow += [control for control in dialog.controls if _ALLOW_WORDS.fullmatch(control.label)]
        if allow:
            return Interruption("permission", title, allow[0])
    return None


def advert(screen: Screen, vocabulary: Vocabulary) -> Interruption | None:
    """A splash screen with a Skip on it. Ask only after a launch: elsewhere Skip is a control like any other."""
    skips = [c for c in screen.controls if vocabulary["skip"].is_all_of(_COUNTDOWN.sub(" ", c.label))]
    return Interruption("advert", skips[0].label, skips[0]) if skips and len(screen.controls) <= 5 else None


def app_dialog(screen: Screen, vocabulary: Vocabulary, at_launch: bool = False) -> Interruption | None:
    """Any dialog of the app, with its least committing answer. Only terms that bar the launch are accepted."""
    if screen.shape != "dialog" or not screen.controls:
        return None
    buttons = [c for c in screen.controls if c.kind == "button"]
    safe = [c for c in buttons if not any(commitment(words, vocabulary, may_begin=False) for words in c.words)]
    agreements = [c for c in safe if vocabulary["agreement"].find(c.label) and not vocabulary["negation"].find(c.label)]
    assents = [c for c in safe if vocabulary["consent"].is_all_of(c.label)]
    asks_consent = any(vocabulary["terms"].find(line) for line, _ in screen.texts)
    # "Accept" may be to a call or an invitation, so it takes terms in the text, or a button that refuses them.
    others = [c.label for c in buttons if c not in agreements]
    refusable = any(vocabulary["agreement"].find(no) or (agreements and vocabulary["quit"].find(no)) for no in others)
    if at_launch and (asks_consent or refusable) and (answers := agreements or assents):
        return Interruption("consent", screen.title, min(answers, key=lambda control: len(control.label)))
    threatens = any(commitment(line, vocabulary, may_begin=False) for line, _ in screen.texts)
    if at_launch and not threatens and (way_in := _only_way_in(screen, buttons, vocabulary)):
        return Interruption("consent", screen.title, way_in)
    refusals = [c for c in safe if vocabulary["refusal"].is_all_of(c.label)]
    refusals += [c for c in safe if not c.label and _CLOSE_ID.search(c.node.short_id)]
    # A notice's one button is the only way into the app, so at launch only a plain threat keeps it from being tapped.
    lone = (
        [c for c in safe if not commitment(c.label, vocabulary) or c in agreements] if len(screen.controls) == 1 else []
    )
    notices = [
        c for c in lone if (at_launch and not threatens) or (c in assents and not harm_of(c, screen, vocabulary))
    ]
    return Interruption("dialog", screen.title, next(iter(refusals or notices), None))


def _only_way_in(screen: Screen, buttons: list[Control], vocabulary: Vocabulary) -> Control | None:
    """However a notice is worded, if its other answer leaves the app. Not where it sells or wants an update."""
    stays = [control for control in buttons if not vocabulary["quit"].find(control.label)]
    words = (node.text or node.desc for node in screen.nodes)
    if len(buttons) != 2 or len(stays) != 1 or any(has_price(line) or vocabulary["nag"].find(line) for line in words):
        return None
    label = stays[0].label
    return stays[0] if vocabulary["consent"].is_all_of(label) or not commitment(label, vocabulary) else None


def looks_uninvited(screen: Screen, vocabulary: Vocabulary) -> bool:
    """A dialog that asks for a rating, an update or consent."""
    asks = (vocabulary[name].find(line) for line, _ in screen.texts for name in ("nag", "terms"))
    return screen.shape == "dialog" and len(screen.controls) <= 5 and any(asks)


def is_loading(screen: Screen, vocabulary: Vocabulary) -> bool:
    """A spinner or a word to that effect, other than at the foot of a list that has content already."""
    for node in screen.nodes:
        box = node.box
        wheel = node.role == "progressbar"
        if wheel and not node.text and not box.empty and (box.width < 3 * box.height or len(screen.controls) < 4):
            waiting = screen.control_of(node) is None or len(screen.controls) < 4
        else:
            words = node.text or node.desc
            waiting = 0 < len(words) < 24 and bool(vocabulary["loading"].begins(words)) and not screen.control_of(node)
        if waiting and not (box.top > screen.frame.top + 0.75 * screen.frame.height and len(screen.controls) > 4):
            return True
    return False
