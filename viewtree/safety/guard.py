"""The one guard for every tap, swipe and key that the user did not write."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import mode

from schemas.config import May, Rule
from viewtree.node import Node
from viewtree.safety.effects import Effects
from viewtree.safety.policy import Decision, Place, apply_policy
from viewtree.safety.reading import Reader, StringTable
from viewtree.safety.rules import Rules
from viewtree.safety.structure import sets_a_value
from viewtree.screen.controls import Control
from viewtree.screen.forms import is_search_box
from viewtree.screen.screen import Screen

_ANYWHERE = Place()
_REMEMBERED = 50  # screens


class Guard:
    """Decides from a control's effect, the policy table and the user's rules. Words come from `screen.vocabulary`.

    With `strings`, a label is also judged by the name and the translations of the app's resource that has it.
    """

    def __init__(
        self,
        may: May = "open",
        avoid: Sequence[Rule | str] = (),
        allow: Sequence[Rule | str] = (),
        strings: StringTable | None = None,
    ) -> None:
        self._may, self._avoid, self._allow = may, Rules(avoid, strict=False), Rules(allow, strict=True)
        self._strings = strings
        self._languages: list[str] = []  # of the latest screens
        self._effects = lru_cache(maxsize=4)(self._read)

    def decide(self, control: Control, screen: Screen, place: Place = _ANYWHERE) -> Decision:
        """Return what a tap on the control would do, and whether it may be made."""
        avoided, allowed = self._avoid.matching(control, screen, place), self._allow.matching(control, screen, place)
        evidence = self._effects(screen).of(control, place)
        effect, never = evidence.effect, evidence.never
        if avoided:
            why = f"the rule {avoided} names it"
            return Decision(effect, why, False, gap="avoided", rule=str(avoided), never=never)
        if allowed:
            why = f"the rule {allowed} allows it"
            return Decision(
                effect, why, True, restore=evidence.restorable, allowed=True, never=never, destroys=evidence.destroys
            )
        return replace(apply_policy(evidence, self._may, place), destroys=evidence.destroys)

    def decide_as(self, control: Control, screen: Screen, words: str) -> Decision:
        """Return the decision that the control would get in this place if its label were `words`."""
        lines = tuple(words if line == control.label else line for line in control.words) or (words,)
        return self.decide(replace(control, label=words, words=lines), screen)

    def _read(self, screen: Screen) -> Effects:
        reader = Reader.of(screen, self._strings, mode(self._languages or [""]))
        if language := reader.languages.main:
            self._languages = [*self._languages[-_REMEMBERED:], language]
        return Effects(screen, reader)

    def may_swipe(self, node: Node, screen: Screen) -> bool:
        """Return True if a swipe that begins on the node only moves content, and changes no value."""
        return not sets_a_value(node)

    def may_press_enter(self, field: Control, screen: Screen) -> bool:
        """Return True only for a search box. Elsewhere Enter can send a message or save a record."""
        return is_search_box(field, screen) and field.node.submits in ("", "get", "script")

    def unused_rules(self) -> list[str]:
        """Return each rule that has matched no control yet, as it is written on the command line."""
        return [
            f"{flag} {rule}"
            for flag, rules in (("--avoid", self._avoid), ("--allow", self._allow))
            for rule in rules.unused
        ]
