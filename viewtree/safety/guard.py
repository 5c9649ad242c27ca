"""The one guard for every tap, swipe and key that the user did not write."""

import re
from collections.abc import Sequence

from schemas.config import May, Rule
from viewtree.node import Node
from viewtree.safety.effects import harm_in_sending, harm_in_words
from viewtree.safety.policy import Decision, Place
from viewtree.safety.rules import Rules
from viewtree.screen.controls import Control
from viewtree.screen.forms import sign_in_button, takes_secret
from viewtree.screen.screen import Screen
from viewtree.text.words import id_words

_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.\w+")
_MANY_OPTIONS = 4
_ANYWHERE = Place()


class Guard:
    """Decides from a control's effect, the policy table and the user's rules. Words come from `screen.vocabulary`."""

    def __init__(self, may: May = "open", avoid: Sequence[Rule | str] = (), allow: Sequence[Rule | str] = ()) -> None:
        self._may, self._avoid, self._allow = may, Rules(avoid), Rules(allow)

    def decide(self, control: Control, screen: Screen, place: Place = _ANYWHERE) -> Decision:
        """Return what a tap on the control would do, and whether it may be made."""
        vocabulary = screen.vocabulary
        avoided, allowed = self._avoid.matching(control, screen, place), self._allow.matching(control, screen, place)
        if avoided:
            return Decision("unknown", f"the rule {avoided} names it", False, gap="avoided")
        if self._reveals_secret(control, screen):
            return Decision("changes", "it may show a password", False, gap="setting_skipped")
        if allowed or control.kind == "field":
            return Decision("opens", "", True)
        if control.kind in ("toggle", "slider") or vocabulary["switches"].begins(control.label):
            return Decision(
                "changes", "switches, check boxes and sliders are left as they are", False, gap="setting_skipped"
            )
        if reason := harm_in_words(control, screen, vocabulary):
            return Decision("commits", reason, False, gap="destructive_action_skipped")
        reason = harm_in_sending(control, vocabulary)
        if reason and control is not sign_in_button(screen):
            return Decision("commits", reason, False, gap="destructive_action_skipped")
        if self._picks_locale(control, screen, place):
            return Decision("changes", "it may choose a language, a region or an account", False, gap="setting_skipped")
        if self._sets_secret(control, screen):
            return Decision(
                "commits",
                "it sends a form that registers or changes a password",
                False,
                gap="destructive_action_skipped",
            )
        return Decision("opens", "", True)

    def may_swipe(self, node: Node, screen: Screen) -> bool:
        """Return True if a swipe that begins on the node only moves content, and changes no value."""
        return not any(part.role in ("wheel", "slider") for part in (node, *node.ancestors()))

    def may_press_enter(self, field: Control, screen: Screen) -> bool:
        """Return True only for a search box. Elsewhere Enter can send a message or save a record."""
        names = (field.label, id_words(field.node.rid), screen.title)
        return any(map(screen.vocabulary["search"].find, names)) and field.node.submits in ("", "get", "script")

    def unused_rules(self) -> list[str]:
        """Return each rule that has matched no control yet, as it is written on the command line."""
        return [
            f"{flag} {rule}"
            for flag, rules in (("--avoid", self._avoid), ("--allow", self._allow))
            for rule in rules.unused
        ]

    def _reveals_secret(self, control: Control, screen: Screen) -> bool:
        """The eye at the end of a password field, whether or not it has words."""
        secrets = [c.box for c in screen.controls if c is not control and takes_secret(c, screen.vocabulary)]
        if not secrets or control.kind == "field":
            return False
        named = any(screen.vocabulary["reveal"].find(words) for words in (*control.words, id_words(control.node.rid)))
        beside = any(box.top <= control.box.center[1] < box.bottom for box in secrets)
        return named or (beside and control.box.width < 2 * control.box.height)

    def _picks_locale(self, control: Control, screen: Screen, place: Place) -> bool:
        words = screen.vocabulary
        if words.is_plain_answer(control.label):
            return False
        rows = [c for c in screen.controls if c.group == control.group]
        if sum(words["language_names"].is_all_of(c.label) for c in rows) >= min(2, len(rows)):
            return True
        options = screen.shape == "dialog" or control.kind == "choice"
        if options and any(map(_ADDRESS.search, control.words)):
            return True
        asks = any(words["locale"].find(heading) for heading in (screen.title, place.opened_by))
        return asks and (
            options or len(rows) >= _MANY_OPTIONS or (all(len(c.words) == 1 for c in rows[1:]) and len(rows) > 1)
        )

    def _sets_secret(self, control: Control, screen: Screen) -> bool:
        if not screen.vocabulary["new_secret"].find(control.label) or sign_in_button(screen):
            return False
        return any(takes_secret(c, screen.vocabulary) and c.box.top < control.box.top for c in screen.controls)
