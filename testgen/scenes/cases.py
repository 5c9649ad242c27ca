"""Makes test cases of a scene: follows its clauses over the map, and checks each result where the steps end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from converter import AppMap
from converter.naming import slug
from testgen.names import MapNames
from testgen.plan import Account
from testgen.routes.ways import Ways, WayStep
from testgen.scenes.actions import Actions
from testgen.scenes.clauses import read_clauses
from testgen.scenes.document import Scene
from testgen.scenes.nouns import ACTIONS, RESULTS, Clause
from testgen.scenes.progress import SceneProgress
from testgen.scenes.results import Results

_READINGS = 12  # of one scene that are followed at a time, where its names fit several places


@dataclass(frozen=True)
class Skip:
    """Why a case cannot be run."""

    cause: Literal["missing", "unobservable", "other_app"]
    why: str


@dataclass(frozen=True)
class Case:
    """One test of a scene. A skipped one has the steps that the map could give."""

    scene: Scene
    id: str  # the scene's number and the case's, as in 3-1
    steps: tuple[WayStep, ...]
    account: Account
    expected: tuple[str, ...]  # the results in the document's words
    givens: tuple[str, ...]  # preconditions that no step brings about
    commits: tuple[str, ...]  # the controls whose taps cannot be taken back
    pages: frozenset[str]  # those that it names or ends on
    skip: Skip | None = None

    @property
    def stem(self) -> str:
        scene, case = self.id.split("-")
        return f"scene{scene:0>2}_{case}_{slug(self.scene.title)}".rstrip("_")


class CaseBuilder:
    """A name can fit several pages, so all readings of a scene are followed, and the cheapest that ends is taken."""

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames) -> None:
        self._map, self._names = app_map, names
        self._results = Results(app_map, ways, self._names)
        self._actions = Actions(app_map, ways, self._names, self._results)

    def cases(self, scenes: Sequence[Scene]) -> list[Case]:
        found: list[Case] = []
        for scene in scenes:
            for case in self._cases_of(scene):
                count = sum(other.scene.number == scene.number for other in found)
                found.append(replace(case, id=f"{scene.number}-{count + 1}"))
        return found

    def _cases_of(self, scene: Scene) -> Iterator[Case]:
        """Yield the scene's case. Results that no check can stand for go into a second, skipped one."""
        clauses = read_clauses(scene, self._names)
        unchecked = [clause for clause in clauses if clause.kind == "unchecked"]
        progress, skip = self._follow(clauses)
        if skip is None and not progress.is_checked:
            ended = None if unchecked else self._results.on_arrival(progress)
            progress, skip = (ended, None) if ended else (progress, _no_result(unchecked, progress, scene))
        progress = progress if skip else self._actions.put_back(progress)
        expected = tuple(dict.fromkeys(c.text for c in clauses if c.kind in RESULTS or (skip and c in unchecked)))
        named = {found.page for c in clauses for found in self._names.named(c.name) if found.kind == "page"}
        at, pages = progress.at, progress.pages | (named if skip else set())
        case = Case(scene, "", at.steps, at.account, expected, progress.givens, progress.commits, pages, skip)
        yield case
        if unchecked and skip is None:
            rest = tuple(dict.fromkeys(clause.text for clause in unchecked))
            yield replace(case, expected=rest, skip=_no_result(unchecked, progress, scene))

    def _follow(self, clauses: list[Clause]) -> tuple[SceneProgress, Skip | None]:
        readings = [SceneProgress()]
        for place, clause in enumerate(clauses):
            goes_on = any(later.kind in ACTIONS for later in clauses[place + 1 :])
            if clause.kind in RESULTS:
                after = [new for old in readings for new in self._results.after(old, clause)]
            else:
                after = [new for old in readings for new in self._actions.after(old, clause, goes_on)]
            if not after:
                return readings[0], self._why_not(readings[0], clause)
            after.sort(key=lambda progress: progress.at.cost)
            readings = list({p.state: p for p in reversed(after)}.values())
            readings = sorted(readings, key=lambda progress: progress.at.cost)[:_READINGS]
        return readings[0], None

    def _why_not(self, progress: SceneProgress, clause: Clause) -> Skip:
        at, name, line = progress.at, clause.name or clause.text, f"Line {clause.line}:"
        found = self._names.named(name)
        where = ", ".join(list(dict.fromkeys(self._page(named.page) for named in found))[:3])
        if progress.left_app:
            return Skip("other_app", f"{line} “{progress.left_app}” leaves the app, so the map ends there.")
        if not clause.name or clause.kind == "unclear":
            return Skip("missing", f"{line} “{clause.text}” could not be read as a step on the map.")
        if not found and clause.what not in ("any_item", "details", "list"):
            near = self._names.nearest(name)
            why = f"“{name}” is not in the map." + f" The nearest copy is “{near}”." * bool(near)
        elif clause.kind == "type" and clause.value is None:
            why = f"no value is given for “{name}”. Write one in quotation marks."
        elif at.unsure:
            why = f"the crawl did not see what follows “{at.unsure}”, so the map cannot lead on to “{name}”."
        elif clause.kind in RESULTS and at.page:
            why = f"the steps end on {self._page(at.page)}, where the map does not bear out “{clause.text}”."
            why += f" It has “{name}” on {where}." * all(named.page != at.page for named in found) * bool(found)
        else:
            why = f"the map has no single safe way to do “{clause.text}”." + f" It has “{name}” on {where}." * bool(
                found
            )
        return Skip("missing", f"{line} {why}")

    def _page(self, page: str) -> str:
        return f"{page} ({self._map.pages[page].name})"


def _no_result(unchecked: list[Clause], progress: SceneProgress, scene: Scene) -> Skip:
    if unchecked:
        why = f"Line {unchecked[0].line}: “{unchecked[0].text}” names nothing that a check could find on the screen."
        return Skip("unobservable", why)
    cause: Literal["other_app", "unobservable"] = "other_app" if progress.left_app else "unobservable"
    return Skip(cause, f"Line {scene.line}: the scene states no result that could be checked.")
