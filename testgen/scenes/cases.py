"""Makes a test case of each scene: follows its clauses over the map, and checks each result where the steps end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from converter import AppMap
from converter.naming import slug
from testgen.names import MapNames, key_of
from testgen.plan import Account, FixedPart, Journey
from testgen.routes.ways import ShowsPage, Ways, WayStep
from testgen.scenes.actions import Actions
from testgen.scenes.clauses import RESULTS, Clause, nearest_example, read_clauses
from testgen.scenes.document import Scene
from testgen.scenes.progress import SceneProgress
from testgen.scenes.results import Results

_READINGS = 12  # of one scene that are followed at a time, where its names fit several places
_NO_ACTIONS = ("unclear", "given", "nothing", *RESULTS)


@dataclass(frozen=True)
class Skip:
    """Why a case cannot be run."""

    cause: Literal["missing", "unobservable", "other_app"]
    why: str
    rest: tuple[str, ...] = ()  # the document's words for each action that has no step


@dataclass(frozen=True)
class Case:
    """The test of a scene. A skipped one has the steps that the map could give."""

    scene: Scene
    id: str  # the scene's number and a count, as in 3-1
    clauses: tuple[Clause, ...]
    steps: tuple[WayStep, ...]
    account: Account
    givens: tuple[str, ...]  # preconditions that no step brings about
    commits: tuple[str, ...]  # the controls whose taps cannot be taken back
    unmet: tuple[str, ...]  # results that today's app lacks, so that the test should fail
    pages: frozenset[str]  # those that it names or ends on
    journey: Journey | None
    skip: Skip | None

    @property
    def expected(self) -> tuple[str, ...]:
        """The results in the document's words."""
        return tuple(dict.fromkeys(clause.text for clause in self.clauses if clause.kind in RESULTS))

    @property
    def stem(self) -> str:
        scene, case = self.id.split("-")
        return f"scene{scene:0>2}_{case}_{slug(self.scene.title)}".rstrip("_")


class CaseBuilder:
    """A name can fit several pages, so all readings of a scene are followed, and the cheapest that ends is taken."""

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames) -> None:
        self._map, self._names = app_map, names
        self._results = Results(app_map, ways, names)
        self._actions = Actions(app_map, ways, names, self._results)
        self._read = cache(lambda statement: read_clauses(statement, names))

    def is_whole(self, scene: Scene) -> bool:
        """Return True if the scene has both an action and a result."""
        kinds = {clause.kind for clause in self._clauses(scene)}
        return bool(kinds.intersection(RESULTS) and kinds.difference(_NO_ACTIONS))

    def cases(self, scenes: Sequence[Scene]) -> list[Case]:
        counts: Counter[int] = Counter()
        cases = []
        for scene in scenes:
            counts[scene.number] += 1
            cases.append(self._case(scene, f"{scene.number}-{counts[scene.number]}"))
        return cases

    def _clauses(self, scene: Scene) -> list[Clause]:
        return [clause for statement in scene.statements for clause in self._read(statement)]

    def _case(self, scene: Scene, case_id: str) -> Case:
        clauses = self._clauses(scene)
        progress, skip = self._follow(clauses)
        if skip is None and not progress.is_checked:
            ended = self._results.on_arrival(progress)
            no_result = Skip("unobservable", f"Line {scene.line}: the scene states no result that could be checked.")
            progress, skip = (ended, None) if ended else (progress, no_result)
        progress = progress if skip else self._actions.put_back(progress)
        named = {page for clause in clauses for page in self._results.pages_named(clause.name)}
        return Case(
            scene=scene,
            id=case_id,
            clauses=tuple(clauses),
            steps=tuple(_without(step, progress.hidden) for step in progress.at.steps),
            account=progress.at.account,
            givens=progress.givens,
            commits=progress.commits,
            unmet=tuple(dict.fromkeys(progress.unmet)),
            pages=progress.pages | named,
            journey=progress.created.journey if progress.created else None,
            skip=skip,
        )

    def _follow(self, clauses: list[Clause]) -> tuple[SceneProgress, Skip | None]:
        readings = [SceneProgress()]
        for place, clause in enumerate(clauses):
            follower = self._results if clause.kind in RESULTS else self._actions
            is_read = clause.kind != "unclear" and clause.is_known
            after = [new for old in readings for new in follower.after(old, clause)] if is_read else []
            if not after:
                rest = dict.fromkeys(later.text for later in clauses[place:] if later.kind not in RESULTS)
                return readings[0], replace(self._why_not(readings[0], clause), rest=tuple(rest))
            after.sort(key=lambda progress: progress.at.cost)
            cheapest = {progress.state: progress for progress in reversed(after)}.values()
            readings = sorted(cheapest, key=lambda progress: progress.at.cost)[:_READINGS]
        return readings[0], None

    def _why_not(self, progress: SceneProgress, clause: Clause) -> Skip:
        at, name, line = progress.at, clause.name, f"Line {clause.line}:"
        if progress.left_app:
            return Skip("other_app", f"{line} “{progress.left_app}” leaves the app, so the map ends there.")
        if clause.kind == "unclear":
            why = f"“{clause.text}” matches no pattern. The nearest is: {nearest_example(clause.text)}"
        elif clause.kind == "create":
            why = f"no single journey makes a “{name}”. Crawl with --may create, or add the word to the glossary."
        elif name and not self._names.has(name):
            near = self._names.nearest(name)
            why = f"“{name}” is not in the map." + (f" The nearest copy is “{near}”." if near else "")
            why += " To expect those very words, quote them." if clause.kind in RESULTS and not clause.quoted else ""
        elif clause.kind == "type" and clause.value is None:
            why = f"no value is given for “{name}”. Write one in quotation marks."
        elif at.unsure:
            why = f"the crawl did not see what follows “{at.unsure}”, so the map cannot lead on to “{clause.text}”."
        else:
            pages = dict.fromkeys(f"{n.page} ({self._map.pages[n.page].name})" for n in self._names.named(name))
            why = f"the map has no single safe way to “{clause.text}”."
            why += f" It has “{name}” on {', '.join(list(pages)[:3])}." if pages else ""
        return Skip("missing", f"{line} {why}")


def _without(step: WayStep, hidden: Sequence[str]) -> WayStep:
    """Return a page's check without the parts that the scene says must not show."""
    if not isinstance(step, ShowsPage):
        return step

    def kept(parts: tuple[FixedPart, ...]) -> tuple[FixedPart, ...]:
        return tuple(part for part in parts if not any(key_of(words) in key_of(part.words) for words in hidden))

    arrival = replace(step.plan.arrival, present=kept(step.plan.arrival.present))
    return ShowsPage(replace(step.plan, arrival=arrival, content=kept(step.plan.content)))
