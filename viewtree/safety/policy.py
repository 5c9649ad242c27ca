"""The policy table: which effects are tapped under each `--may`."""

from dataclasses import dataclass

from schemas.config import May
from schemas.journal import Effect

TAPPED: dict[May, tuple[Effect, ...]] = {
    "open": ("opens",),
    "change": ("opens", "changes"),
    "destroy": ("opens", "changes", "commits", "unknown"),
}
GAPS: dict[Effect, str] = {
    "changes": "setting_skipped",
    "commits": "destructive_action_skipped",
    "unknown": "unknown_effect_skipped",
}


@dataclass(frozen=True)
class Place:
    """What is known about a control besides its screen."""

    activity: str = ""
    opened_by: str = ""  # the words of the control that leads to this screen
    observed: Effect | None = None  # what a tap on it was seen to do, which outranks its words; never a mere guess
    writes_blocked: bool = False  # the driver stops any request of this tap that would change data
    choice_shown: bool = False  # the control that leads here shows which of this screen's choices is in force


@dataclass(frozen=True)
class Evidence:
    """A tap's effect, and what shows it."""

    effect: Effect
    why: str
    never: bool = False  # no `--may` unlocks it: it pays, reaches other people, or could lock the user out
    destroys: bool = False  # its words say that it only deletes or signs out, so a price beside it is not its own
    restorable: bool = False  # a choice that can be tried and put back
    unread: bool = False  # the effect is unknown because the words are in a language without a vocabulary
    acts_by_get: bool = False  # a link that may act, which blocking writes would not stop
    by_words: bool = False  # only a button's words say that it changes something, and it may as well open a dialog


NO_VOCABULARY = Evidence("unknown", "its words are in a language that has no vocabulary", unread=True)


@dataclass(frozen=True)
class Decision:
    """The guard's answer for one control."""

    effect: Effect
    why: str  # the evidence, in words for a person
    tap: bool
    last: bool = False  # `--may` unlocked it: tap it only once nothing else is left to try
    gap: str = ""  # for a control that is not tapped, its type in `gaps.json`
    restore: bool = False  # a choice: put the first one back afterwards
    unread: bool = False  # it is skipped because its language has no vocabulary
    rule: str = ""  # the `--avoid` rule that names it
    allowed: bool = False  # an `--allow` rule names it
    may: May | None = None  # for a control that is not tapped, the least `--may` that would tap it
    never: bool = False  # no `--may` unlocks it: it pays, reaches other people, or could lock the user out
    destroys: bool = False  # its words say that it deletes or signs out


def apply_policy(evidence: Evidence, may: May, place: Place) -> Decision:
    """Return whether a control with this effect is tapped."""
    effect, why = evidence.effect, evidence.why
    in_doubt = effect == "unknown" or (effect == "changes" and evidence.by_words and may == "open")
    blocked = in_doubt and place.writes_blocked and not evidence.acts_by_get
    if effect == "opens" or evidence.restorable or blocked:
        return Decision(effect, why, True, restore=evidence.restorable, never=evidence.never)
    if effect in TAPPED[may] and not evidence.never:
        return Decision(effect, why, True, last=True)
    least = None if evidence.never else next(level for level, effects in TAPPED.items() if effect in effects)
    return Decision(effect, why, False, gap=GAPS[effect], unread=evidence.unread, may=least, never=evidence.never)
