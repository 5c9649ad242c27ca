"""The one policy for what comes between the user and the app: which screens are in the way, and how to get past."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from viewtree.platforms.android_prompts import prompt_in
from viewtree.safety.guard import Guard
from viewtree.safety.reading import Reader, deed_in
from viewtree.safety.wording import has_price
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.words import id_words

Kind = Literal["permission", "crash", "anr", "autofill", "other app", "advert", "consent", "tooltip", "dialog"]
# After an `input`, a dialog may be what was asked for. After a `launch`, and when `lost`, none is.
Moment = Literal["launch", "input", "lost"]

_COUNTDOWN = re.compile(r"(?i)\d+\s*(?:s|sec|秒)?|[|>›»()（）]")
_CLOSE_WORDS = {"close", "dismiss", "cancel"}
_FEW_CONTROLS = 5


@dataclass(frozen=True)
class Interruption:
    kind: Kind
    title: str
    control: Control | None  # None where Back is the way out


def find_interruption(
    screen: Screen, guard: Guard, moment: Moment, met_before: Collection[str] = ()
) -> Interruption | None:
    """Return what is in the way, with its least committing answer. `met_before` has the titles of earlier ones."""
    if found := system_dialog(screen):
        return found
    if screen.front_package != screen.package:
        return _other_apps_dialog(screen, guard, moment)
    if moment != "input" and (found := advert(screen)):
        return found if _permitted(found.control, screen, guard) else None
    if screen.shape != "dialog":
        return None
    if not screen.controls:
        is_tooltip = screen.texts and (moment != "input" or screen.has_page_beneath) and not is_loading(screen)
        return Interruption("tooltip", screen.title, None) if is_tooltip else None
    if moment == "launch" and (way_in := _consent(screen)) and _permitted(way_in, screen, guard):
        return Interruption("consent", screen.title, way_in)
    if moment == "input" and not (screen.title and screen.title in met_before) and not _looks_uninvited(screen):
        return None
    return Interruption("dialog", screen.title, _way_out(screen, guard, moment))


def system_dialog(screen: Screen) -> Interruption | None:
    """Return a permission prompt, an offer to save a password, or Android's word that an app crashed or hangs."""
    for window in screen.foreign:
        if found := prompt_in(window):
            dialog = Screen([window], window.package, screen.vocabulary)
            if control := dialog.control_of(found[1]):
                return Interruption(found[0], next((line for line, _ in dialog.texts), ""), control)
    return None


def advert(screen: Screen) -> Interruption | None:
    """Return a splash screen with a Skip on it. After an input, Skip is a control like any other."""
    if len(screen.controls) > _FEW_CONTROLS:
        return None
    skips = (c for c in screen.controls if screen.vocabulary["skip"].is_all_of(_COUNTDOWN.sub(" ", c.label)))
    return next((Interruption("advert", skip.label, skip) for skip in skips), None)


def is_loading(screen: Screen) -> bool:
    """Return True for a spinner or a word to that effect, other than at the foot of a list that has content."""
    few_controls = len(screen.controls) < 4
    for node in screen.nodes:
        box, words = node.box, node.text or node.desc
        if node.role == "progressbar" and not node.text and not box.empty:
            waiting = few_controls or (box.width < 3 * box.height and not screen.control_of(node))
        else:
            waiting = (
                0 < len(words) < 24 and not screen.control_of(node) and screen.vocabulary["loading"].begins(words) != ""
            )
        if waiting and not (box.top > screen.frame.top + 0.75 * screen.frame.height and len(screen.controls) > 4):
            return True
    return False


def _other_apps_dialog(screen: Screen, guard: Guard, moment: Moment) -> Interruption | None:
    """A warning of the system, or a prompt of Play services. It is only ever refused, acknowledged or backed out of."""
    other = Screen(screen.windows, screen.front_package, screen.vocabulary) if screen.front_package else None
    if other is None or other.shape != "dialog" or not 0 < len(other.controls) <= _FEW_CONTROLS:
        return None
    way_out = _way_out(other, guard, "lost")
    if way_out is None and moment != "launch":
        return None
    return Interruption("other app", other.title, way_out)


def _way_out(screen: Screen, guard: Guard, moment: Moment) -> Control | None:
    """A refusal, else the one button of a notice. At launch, that button may be the only way into the app."""
    words = screen.vocabulary
    buttons = [control for control in screen.controls if control.kind == "button"]
    refusals = [c for c in buttons if words["refusal"].is_all_of(c.label)]
    refusals += [c for c in buttons if not c.label and _CLOSE_WORDS.intersection(id_words(c.node.rid).split())]
    notices = [c for c in buttons if len(buttons) == 1 and words["consent"].is_all_of(c.label)]
    if safe := next((c for c in (*refusals, *notices) if guard.decide(c, screen).tap), None):
        return safe
    if moment != "launch" or len(screen.controls) != 1 or not buttons or _names_a_deed(screen):
        return None
    lone = buttons[0]
    harmless = not deed_in(lone.label, words) or _agrees(lone, screen)
    return lone if harmless and _permitted(lone, screen, guard) else None


def _consent(screen: Screen) -> Control | None:
    """The answer that accepts terms which bar the launch."""
    words = screen.vocabulary
    buttons = [control for control in screen.controls if control.kind == "button"]
    safe = [
        control
        for control in buttons
        if words["consent"].is_all_of(control.label)
        or not any(deed_in(words["agreement"].struck_from(line), words) for line in control.words)
    ]
    agreements = [control for control in safe if _agrees(control, screen)]
    # "Accept" may be to a call or an invitation, so it takes terms in the text, or a button that refuses them.
    others = [control.label for control in buttons if control not in agreements]
    refusable = any(words["agreement"].find(no) or (agreements and words["quit"].find(no)) for no in others)
    if refusable or any(words["terms"].find(line) for line, _ in screen.texts):
        answers = agreements or [control for control in safe if words["consent"].is_all_of(control.label)]
        if answers:
            return min(answers, key=lambda control: len(control.label))
    # However a notice is worded, its other answer may leave the app. One that sells or wants an update is not taken.
    stays = [control for control in buttons if not words["quit"].find(control.label)]
    sells = any(has_price(line) or words["nag"].find(line) for n in screen.nodes if (line := n.text or n.desc))
    if len(buttons) != 2 or len(stays) != 1 or sells or _warns(screen):
        return None
    return stays[0] if words["consent"].is_all_of(stays[0].label) or not deed_in(stays[0].label, words) else None


def _agrees(control: Control, screen: Screen) -> bool:
    words = screen.vocabulary
    return bool(words["agreement"].find(control.label)) and not words["negation"].find(control.label)


def _names_a_deed(screen: Screen) -> bool:
    return any(deed_in(line, screen.vocabulary, prose=True) for line, _ in screen.texts)


def _warns(screen: Screen) -> bool:
    """Where the user is given a choice, a mere warning is enough to show that something is at stake."""
    reader = Reader.of(screen)
    return any(reader.read_question(line, asks=True).commits for line, _ in screen.texts)


def _permitted(control: Control | None, screen: Screen, guard: Guard) -> bool:
    """The way into the app is taken whatever its effect, unless the user has forbidden it."""
    return control is not None and guard.decide(control, screen).gap != "avoided"


def _looks_uninvited(screen: Screen) -> bool:
    asks = (screen.vocabulary[name].find(line) for line, _ in screen.texts for name in ("nag", "terms"))
    return len(screen.controls) <= _FEW_CONTROLS and any(asks)
