"""Stage 2's candidates, gathered over every view of a page while the exact control is looked for."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from executor.scripts.masking import masked
from executor.search.located import Located, similar
from executor.search.model import Model, ModelUnavailable
from navigation.secrets import Secrets
from schemas.selector import Selector
from viewtree.safety.guard import Guard
from viewtree.screen.roles import role_of
from viewtree.screen.screen import Screen
from viewtree.selectors.fields import ControlMatch
from viewtree.selectors.healing import THRESHOLD, Candidate, candidates, clear_winner
from viewtree.selectors.matching import Use

Key = tuple[str, str, str, int, int]
Pick = Callable[[Screen], Located | None]

_MAX_OPTIONS = 10


class Shortlist:
    """The controls that a selector could heal to, each with its best score on any view."""

    def __init__(self, selector: Selector | None, use: Use, secrets: Secrets) -> None:
        self.selector, self.use, self._secrets = selector, use, secrets
        self._best: dict[Key, Candidate] = {}

    def add(self, screen: Screen, scrolled: bool) -> None:
        """Once the list has moved, being in the right place is no evidence."""
        for key, candidate in self._keyed(screen, scrolled):
            if key not in self._best or candidate.score > self._best[key].score:
                self._best[key] = candidate

    def objects_to(self, match: ControlMatch) -> bool:
        return not any(candidate.match.subject is match.subject for _, candidate in self._keyed(match.screen))

    def pick(self, model: Model | None, title: str, guard: Guard) -> tuple[Pick | None, str]:
        """Return a function that finds the chosen control on a view of the page, or why none was chosen."""
        ranked = sorted(self._best.values(), key=lambda candidate: -candidate.score)
        trouble = ""
        # A model can pick anything, so it is offered only what the guard allows or the selector's words ask for.
        options = [c for c in ranked if c.score >= THRESHOLD or self.use == "type" or _is_allowed(c.match, guard)]
        if self.selector and options and model and model.name:
            try:
                return self._models_pick(model, self.selector, title, options[:_MAX_OPTIONS])
            except ModelUnavailable as error:
                trouble = f"; {error}"
        if winner := clear_winner(ranked):
            return self._finder(winner, "similarity", trouble), trouble
        if not ranked:
            return None, "no control of its kind is there"
        close = "is too close to the runner-up" if ranked[0].score >= THRESHOLD else "is not alike enough"
        return None, f"“{ranked[0].match.label}” ({ranked[0].score:.2f}) {close}{trouble}"

    def _models_pick(
        self, model: Model, selector: Selector, title: str, options: list[Candidate]
    ) -> tuple[Pick | None, str]:
        described = [facts_of(option.match, self._secrets) for option in options]
        choice = model.choose(wanted_facts(selector, self._secrets), self._secrets.mask(title), described)
        if choice is None:
            return None, "the model chose none"
        if described.count(described[choice]) > 1:
            return None, "the model chose one of several controls that nothing tells apart"
        return self._finder(options[choice], "model", "; the model chose it"), ""

    def _finder(self, chosen: Candidate, by: str, remark: str) -> Pick:
        wanted = next(key for key, candidate in self._best.items() if candidate is chosen)

        def on(screen: Screen) -> Located | None:
            for key, candidate in self._keyed(screen):
                if key == wanted:
                    found = similar(Candidate(candidate.match, chosen.score))
                    found.by, found.notes = by, [found.notes[0] + remark]
                    return found
            return None

        return on

    def _keyed(self, screen: Screen, scrolled: bool = False) -> Iterator[tuple[Key, Candidate]]:
        """Each candidate that may be taken, under a key that it keeps when the page scrolls."""
        seen: Counter[tuple[str, str, str, int]] = Counter()
        for candidate in candidates(self.selector, screen, self.use, not scrolled) if self.selector else ():
            node = candidate.match.subject
            kind = (candidate.match.label, node.rid, node.cls, 0 if candidate.match.label else node.box.left)
            if not candidate.objection:
                seen[kind] += 1
                yield (*kind, seen[kind]), candidate


def _is_allowed(match: ControlMatch, guard: Guard) -> bool:
    return match.control is None or guard.decide(match.control, match.screen).tap


def wanted_facts(selector: Selector, secrets: Secrets) -> dict[str, Any]:
    return masked(selector, secrets).model_dump(mode="json", exclude_none=True)


def facts_of(match: ControlMatch, secrets: Secrets) -> dict[str, Any]:
    """Return what a model is told of a control."""
    words = match.names if match.control is None or match.control.kind == "field" else match.control.words
    role = role_of(match.subject, match.screen, match.control)
    return {"words": [secrets.mask(line)[:120] for line in words[:3]], "id": match.subject.short_id, "role": role}
