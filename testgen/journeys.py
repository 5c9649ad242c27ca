"""Plans the journeys of each kind of record that the crawl made: its whole life, a refusal, and a search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from converter import AppMap
from schemas.records import RecordKind, WrittenSteps
from schemas.scenario import MARK_VARIABLE, literal
from testgen.plan import Journey, Plan, Step, Verbatim

PlanTo = Callable[[str], Plan | None]  # gives the plan that only opens a page

FIND_OWN_RECORD = {"command": "find", "args": {"text": MARK_VARIABLE}}
_GONE: WrittenSteps = ({"command": "find", "args": {"text": MARK_VARIABLE, "absent": True}},)


class JourneyPlanner:
    """Joins a kind's own steps with the ways to its form and its list, each from a new launch."""

    def __init__(self, app_map: AppMap, plan_to: PlanTo) -> None:
        self._map, self._plan_to = app_map, plan_to
        self._kinds = {kind.form: kind for kind in app_map.record_kinds}

    def plans(self) -> Iterator[Plan]:
        for kind in self._kinds.values():
            involved = [*self._needed(kind), kind]
            if self._can_reach(involved):
                yield from self._plans_of(kind, involved)

    def creation(self, kind: RecordKind, name: str | None) -> Plan | None:
        """Return the plan that makes a record and in the end removes it. Its first text is `name`, with a mark."""
        involved, create = [*self._needed(kind), kind], list(kind.create)
        texts = [place for place, step in enumerate(create) if MARK_VARIABLE in str(step["args"].get("value", ""))]
        if not self._can_reach(involved):
            return None
        if name and texts:
            step = create[texts[0]]
            create[texts[0]] = step | {"args": step["args"] | {"value": f"{literal(name)} {MARK_VARIABLE}"}}
        first = self._making(involved[:-1])
        return self._plan(kind, "creation", "create", [*first, *self._on(kind.form, tuple(create))], involved)

    def _can_reach(self, kinds: list[RecordKind]) -> bool:
        return all(self._plan_to(page) for kind in kinds for page in (kind.form, kind.home))

    def _making(self, kinds: list[RecordKind]) -> list[Step]:
        return [step for kind in kinds for step in self._on(kind.form, kind.create)]

    def _needed(self, kind: RecordKind, later: Sequence[str] = ()) -> list[RecordKind]:
        """Return the kinds to make first, each once and after those that it needs itself."""
        direct = (self._kinds[form] for form in kind.needs if form in self._kinds and form not in later)
        found = (one for other in direct for one in (*self._needed(other, [*later, kind.form]), other))
        return list({one.form: one for one in found}.values())

    def _plans_of(self, kind: RecordKind, involved: list[RecordKind]) -> Iterator[Plan]:
        first = self._making(involved[:-1])
        create = [*first, *self._on(kind.form, kind.create)]
        life = [*create, *self._on(kind.home, (*kind.check, *kind.edit))]
        if kind.check_edit:
            life += self._on(kind.home, kind.check_edit)
        deeds = ", ".join(["create", *(["edit"] if kind.edit else []), *(["delete"] if kind.delete else [])])
        yield self._plan(kind, "journey", deeds, life, involved)
        if kind.refuse:
            steps = [*first, *self._on(kind.form, kind.refuse), *self._on(kind.home, _GONE)]
            yield self._plan(kind, "refusal", "a required field left empty is refused", steps, involved)
        if kind.search and kind.delete:  # it is not worth a record that stays for good
            yield self._plan(kind, "search", "search finds it", [*create, *self._on(kind.home, kind.search)], involved)

    def _plan(self, kind: RecordKind, suffix: str, deeds: str, steps: list[Step], involved: list[RecordKind]) -> Plan:
        clean_up: list[Step] = []
        for other in reversed(involved):
            if other.delete:
                may_be_absent = suffix == "refusal" and other is kind
                clean_up += self._removal(other, may_be_absent)
        bases = [plan for other in involved for page in (other.form, other.home) if (plan := self._plan_to(page))]
        name, stays = self._map.pages[kind.form].name, [other.name for other in involved if not other.delete]
        if suffix == "refusal" and not kind.delete:
            stays.pop()
        return replace(
            bases[-2],
            stem=f"{bases[-2].stem}_{suffix}",
            name=f"{name}: {deeds}",
            steps=tuple(steps),
            journey=Journey(f"{kind.form} {suffix}", name, tuple(clean_up), tuple(stays)),
            known_crashes=tuple(dict.fromkeys(crash for plan in bases for crash in plan.known_crashes)),
            known_writes=tuple(dict.fromkeys(write for plan in bases for write in plan.known_writes)),
        )

    def _removal(self, kind: RecordKind, may_be_absent: bool) -> list[Step]:
        """If an optional `find` finds nothing, a clean-up goes on at its next launch."""
        first, *rest = kind.delete
        deletion = (first | {"optional": True} if may_be_absent else first, *rest)
        return [*self._on(kind.home, deletion), *self._on(kind.home, _GONE)]

    def _on(self, page: str, written: WrittenSteps) -> list[Step]:
        """Return a launch, the way to the page, and these steps."""
        plan = self._plan_to(page)
        return [*(plan.steps if plan else ()), *map(Verbatim, written)]
