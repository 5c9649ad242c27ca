"""The one policy for what comes between the user and the app: which screens are in the way, and how to get past."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from viewtree.platforms.android_prompts import prompt_in
from viewtree.safety.guard import Guard
from viewtree.safety.reading import Reader, deed_in
from viewtree.safety.verbs import Kind as Deed
from viewtree.safety.wording import has_price
from viewtree.screen.controls import Control
from viewtree.screen.loading import is_loading
from viewtree.screen.screen import Screen
from viewtree.text.words import fold, id_words

Kind = Literal["permission", "crash", "anr", "autofill", "other app", "advert", "consent", "tooltip", "dialog"]
# After an `input`, a dialog may be what was asked for. After a `launch`, and when `lost`, none is. A `link` has asked
# for the page at another address, so a mere notice there is in that page's way.
Moment = Literal["launch", "input", "link", "lost"]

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
    if moment in ("launch", "lost") and (found := advert(screen)):
        return found if _permitted(found.control, screen, guard) else None
    if screen.shape != "dialog":
        return None
    return _own_dialog(screen, guard, moment, met_before) if screen.controls else _tooltip(screen, moment)


def only_way_on(screen: Screen, guard: Guard, failed: Collection[str]) -> Interruption | None:
    """Return the next answer to try in a launch dialog that the answers with the `failed` labels did not get past.

    The dialog must warn of nothing. An answer that refuses comes first, since it may lead into the app as well.
    """
    words = screen.vocabulary
    answers = [control for control in _harmless_answers(screen, guard) if control.label not in failed]
    answers.sort(key=lambda control: (not words["negation"].find(control.label), bool(deed_in(control.label, words))))
    return Interruption("consent", screen.title, answers[0]) if answers else None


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


def _tooltip(screen: Screen, moment: Moment) -> Interruption | None:
    is_tooltip = screen.texts and (moment in ("launch", "lost") or screen.has_page_beneath) and not is_loading(screen)
    return Interruption("tooltip", screen.title, None) if is_tooltip else None


def _own_dialog(screen: Screen, guard: Guard, moment: Moment, met_before: Collection[str]) -> Interruption | None:
    if moment == "launch":
        way_in = _acceptance(screen) or _answer_that_stays(screen, guard)
        if _permitted(way_in, screen, guard):
            return Interruption("consent", screen.title, way_in)
        return Interruption("dialog", screen.title, _way_out(screen, guard) or _lone_button(screen, guard))
    was_met = screen.title and screen.title in met_before
    answer = (_acknowledgement(screen, guard) if was_met or moment == "link" else None) or _way_out(screen, guard)
    came_with_page = moment == "link" and answer is not None and _only_tells(screen)
    if moment != "lost" and not (was_met or came_with_page or _looks_uninvited(screen)):
        return None
    return Interruption("dialog", screen.title, answer)


def _only_tells(screen: Screen) -> bool:
    """Return True for a dialog with a few buttons and no form, which neither warns nor sells."""
    is_plain = len(screen.controls) <= _FEW_CONTROLS and len(_buttons(screen)) == len(screen.controls)
    return is_plain and not _has_a_stake(screen, Reader.of(screen))


def _acknowledgement(screen: Screen, guard: Guard) -> Control | None:
    """Return the "Got it" of a notice that asks nothing: its only other control, if it has one, is a cross."""
    worded = [control for control in screen.controls if any(node.text for node in control.node.walk())]
    if len(worded) != 1 or len(screen.controls) > 2:
        return None
    is_answer = worded[0].kind == "button" and screen.vocabulary["consent"].is_all_of(worded[0].label)
    return worded[0] if is_answer and guard.decide(worded[0], screen).tap else None


def _other_apps_dialog(screen: Screen, guard: Guard, moment: Moment) -> Interruption | None:
    """Return a system warning or a prompt of Play services. It is only ever refused, acknowledged or backed out of."""
    other = Screen(screen.windows, screen.front_package, screen.vocabulary) if screen.front_package else None
    if other is None or other.shape != "dialog" or not 0 < len(other.controls) <= _FEW_CONTROLS:
        return None
    way_out = _way_out(other, guard)
    if way_out is None and moment != "launch":
        return None
    return Interruption("other app", other.title, way_out)


def _buttons(screen: Screen) -> list[Control]:
    return [control for control in screen.controls if control.kind == "button"]


def _way_out(screen: Screen, guard: Guard) -> Control | None:
    """Return a dialog's refusal, else the OK that is its only button."""
    words, buttons = screen.vocabulary, _buttons(screen)
    refusals = [c for c in buttons if words["refusal"].is_all_of(c.label)]
    refusals += [c for c in buttons if not c.label and _CLOSE_WORDS.intersection(id_words(c.node.rid).split())]
    notices = [c for c in buttons if len(buttons) == 1 and words["consent"].is_all_of(c.label)]
    return next((c for c in (*refusals, *notices) if guard.decide(c, screen).tap), None)


def _lone_button(screen: Screen, guard: Guard) -> Control | None:
    """Return the only control of a notice, if neither it nor the notice names a deed."""
    words, lone = screen.vocabulary, screen.controls[0]
    if len(screen.controls) > 1 or lone.kind != "button":
        return None
    if any(deed_in(line, words, prose=True) for line, _ in screen.texts):
        return None
    harmless = not deed_in(lone.label, words) or _agrees(lone, screen)
    return lone if harmless and _permitted(lone, screen, guard) else None


def _acceptance(screen: Screen) -> Control | None:
    """Return the answer that accepts terms which bar the launch."""
    words, buttons = screen.vocabulary, _buttons(screen)
    consents = [control for control in buttons if words["consent"].is_all_of(control.label)]
    agreements = [
        control
        for control in buttons
        if _agrees(control, screen)
        if control in consents or not any(deed_in(words["agreement"].struck_from(one), words) for one in control.words)
    ]
    # "Accept" may be to a call or an invitation, so it takes terms in the text, or a button that refuses them.
    others = [control.label for control in buttons if control not in agreements]
    refusable = any(words["agreement"].find(no) or (agreements and words["quit"].find(no)) for no in others)
    if not refusable and not any(words["terms"].find(line) for line, _ in screen.texts):
        return None
    return min(agreements or consents, key=lambda control: len(control.label), default=None)


def _answer_that_stays(screen: Screen, guard: Guard) -> Control | None:
    """Return the way on from a harmless notice whose other answer says that it leaves the app."""
    if not any(screen.vocabulary["quit"].find(control.label) for control in _buttons(screen)):
        return None
    answers = _harmless_answers(screen, guard)
    return answers[0] if len(answers) == 1 and len(_buttons(screen)) == 2 else None


def _harmless_answers(screen: Screen, guard: Guard) -> list[Control]:
    """Return the answers of a dialog with nothing at stake, less those that say that they quit, delete or pay."""
    reader, words = Reader.of(screen), screen.vocabulary
    if screen.shape != "dialog" or len(screen.controls) > _FEW_CONTROLS or _has_a_stake(screen, reader):
        return []
    answers = []
    for control in _buttons(screen)[-2:]:  # those before are links in the text
        said = reader.read(control.label)
        # A bare answer such as "Count me in" only reads like a deed. "Invite my friends", with an object, is one.
        label = fold(control.label)
        reaches = said.kind is Deed.REACH and label.startswith(said.words) and label != said.words
        is_deed = reaches or (said.kind in (Deed.HARM, Deed.DESTROY, Deed.PAY) and not said.ambiguous)
        if control.label and not is_deed and not words["quit"].find(control.label):
            answers.append(control)
    return [control for control in answers if _permitted(control, screen, guard)]


def _has_a_stake(screen: Screen, reader: Reader) -> bool:
    """Return True if a dialog sells, asks for an update or a rating, warns, or cannot be read."""
    shown = [node.text or node.desc for node in screen.nodes]
    if any(has_price(line) or screen.vocabulary["nag"].find(line) for line in shown):
        return True
    asked = [reader.read_question(line, asks=True) for line, _ in screen.texts]
    return not asked or any(meaning.commits or meaning.kind is Deed.UNREAD for meaning in asked)


def _agrees(control: Control, screen: Screen) -> bool:
    words = screen.vocabulary
    return bool(words["agreement"].find(control.label)) and not words["negation"].find(control.label)


def _permitted(control: Control | None, screen: Screen, guard: Guard) -> bool:
    """Return False for no control, and for one that the user has forbidden. Its effect does not count."""
    return control is not None and guard.decide(control, screen).gap != "avoided"


def _looks_uninvited(screen: Screen) -> bool:
    asks = (screen.vocabulary[name].find(line) for line, _ in screen.texts for name in ("nag", "terms"))
    return len(screen.controls) <= _FEW_CONTROLS and any(asks)
