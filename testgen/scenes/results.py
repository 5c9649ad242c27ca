"""Turns a scene's expected results into checks, where the map bears them out."""

from collections.abc import Iterator
from dataclasses import replace

from converter import AppMap
from testgen.names import MapNames, Named, key_of, part_of
from testgen.plan import Arrive, FixedPart, Locator, PartKind
from testgen.routes.ways import IsChecked, Position, ShowsParts, Ways, WayStep
from testgen.scenes.nouns import Clause
from testgen.scenes.progress import SceneProgress
from viewtree.text.words import has_figures

MAX_PLACES = 24  # that are tried for one name, nearest first


class Results:
    """A result is checked where the steps end. Going on to a page that has it would prove nothing."""

    def __init__(self, app_map: AppMap, ways: Ways, names: MapNames) -> None:
        self._map, self._ways, self._names = app_map, ways, names
        self._depth = {page: place for place, page in enumerate(ways.routes.plain.tree)}

    def after(self, progress: SceneProgress, clause: Clause) -> Iterator[SceneProgress]:
        """Yield each way in which the result can be checked."""
        at = progress.at
        if progress.left_app:
            return
        if at.page and (checked := self.here(progress, clause)):
            yield checked
        elif at.unsure:
            pages = self.pages_named(clause) if clause.kind == "shows" else []
            pages += filter(None, [self._ways.beneath(at)] * (clause.kind == "closed"))
            assumed = (replace(progress, at=self._ways.assume(at, page)) for page in pages)
            yield from filter(None, (self.here(other, clause) for other in assumed))
        elif not progress.has_acted and (clause.is_place or not at.page):
            for there in self.places(at, clause):
                if checked := self.here(replace(progress, at=there, page_checked=False, is_checked=False), clause):
                    yield checked

    def places(self, at: Position, clause: Clause) -> Iterator[Position]:
        """Yield the way to each page that has the clause's name, or is called by it."""
        if clause.what == "start":
            yield from self._start_pages(at)
            return
        pages = self.pages_named(clause)
        if not pages or (clause.what != "page" and not clause.is_place):
            pages += [named.page for named in self._names.named(clause.name)]
        yield from filter(None, (self._ways.onward(at, page) for page in self.nearest_first(pages)))

    def nearest_first(self, pages: list[str]) -> list[str]:
        return sorted(dict.fromkeys(pages), key=lambda page: self._depth.get(page, len(self._depth)))[:MAX_PLACES]

    def pages_named(self, clause: Clause) -> list[str]:
        """Return the pages with this title or tab, and those that a control of this name opens.

        A name in the writer's own words may also be a part of a title, as "the sign-in page" is.
        """
        named = self._names.named(clause.name)
        found = [n.page for n in named if n.kind == "page" or (n.kind == "opener" and clause.what == "page")]
        if not found and clause.what == "page" and not clause.quoted:
            titles = (n for n in self._names.all if n.kind == "page")
            found = [n.page for n in titles if part_of(clause.name, n.words)]
        return list(dict.fromkeys(found))

    def on_arrival(self, progress: SceneProgress) -> SceneProgress | None:
        """Check the page itself. Return None where the map does not say which it is, or nothing would show it."""
        at = progress.at
        check = self._ways.check_of(at.page) if at.page and not at.unsure and not progress.left_app else None
        if check is None:
            return None
        # What commits may have changed the page's content, as emptying a basket does.
        plain = replace(check, plan=replace(check.plan, content=())) if check.plan.arrival.present else check
        steps = () if progress.page_checked else (plain if progress.commits else check,)
        return replace(self._checked(progress, *steps), page_checked=True)

    def here(self, progress: SceneProgress, clause: Clause) -> SceneProgress | None:
        """Return the progress with the result checked on its own page, or None if the map does not have it there."""
        at, page = progress.at, self._map.pages[progress.at.page]
        named = [n for n in self._names.named(clause.name) if n.kind in ("control", "text")]
        own = [n for n in named if n.page == page.id]
        match clause.kind:
            case "closed":
                return (
                    None
                    if (page.shape != "page" and not clause.name) or page.id in self.pages_named(clause)
                    else self.on_arrival(progress)
                )
            case "hides":
                absent = Locator("text", next((n.words for n in named), clause.name), whole=False)
                if own and not at.unsure:
                    return None
                shown = any(part_of(clause.name, n.words) for n in self._names.all if n.page == page.id)
                return self._with_arrival(progress, Arrive(page.id, page.name, (), (replace(absent, whole=shown),)))
            case "is_on" | "is_off":
                marks = (n.element for n in own if n.element and n.element.kind in ("toggle", "choice"))
                if mark := next(marks, None):
                    check = IsChecked(self._ways.target_of(mark), clause.kind == "is_on")
                    return self._with_arrival(progress, *self._ways.scroll_to(page.id, mark), check)
                if clause.kind == "is_off" or key_of(page.clues.tab) != key_of(clause.name):
                    return None
                tab = FixedPart("tabs", page.clues.tab, Locator("text", page.clues.tab, selected="itself"))
                return self._with_arrival(progress, ShowsParts(page.id, page.name, (tab,)))
        if clause.what == "list":
            check_ = None if at.unsure else self._ways.check_of(page.id)
            has_rows = check_ and any(part.kind == "lists" for part in check_.plan.content)
            return self.on_arrival(progress) if has_rows else None
        if self._is_this_page(progress, clause):
            arrived = self.on_arrival(progress)
            check_ = self._ways.check_of(page.id)
            is_known = (
                any(key_of(p.words) == key_of(clause.name) for p in check_.plan.arrival.present) if check_ else False
            )
            is_shown = own and not is_known and (clause.what != "page" or (page.any_title and progress.opened_item))
            return self._showing(arrived, _part(own[0])) if arrived and is_shown else arrived
        if progress.opened_item and page.any_title and key_of(progress.opened_item) == key_of(clause.name):
            arrived = self.on_arrival(progress)
            return arrived and self._showing(arrived, _part(Named("text", progress.opened_item, page.id)))
        if clause.what == "page":  # a heading that is not where a title stands
            heading = next((n for n in own if n.kind == "text" and not self.pages_named(clause)), None)
            arrived = self.on_arrival(progress) if heading else None
            return self._showing(arrived, _part(heading)) if arrived and heading else None
        if at.unsure and not own and self.pages_named(clause):
            return None
        if found := own or (named if at.unsure else []):
            return self._showing(progress, _part(found[0]))
        lines = (n for n in self._names.all if n.page == page.id and n.kind in ("control", "text"))
        parts = (_part(replace(n, words=words), whole=False) for n in lines if (words := part_of(clause.name, n.words)))
        part = next(parts, None) if len(key_of(clause.name)) > 1 and not self.pages_named(clause) else None
        return self._showing(progress, part) if part else None

    def _is_this_page(self, progress: SceneProgress, clause: Clause) -> bool:
        at = progress.at
        if clause.what == "start":
            return any(start.page == at.page for start in self._ways.launches(Position()))
        if clause.what == "details":
            return progress.opened_item is not None
        if not clause.name:  # "a dialog opens"
            return not at.unsure and (clause.what != "layer" or self._map.pages[at.page].shape != "page")
        return clause.what != "control" and at.page in self.pages_named(clause)

    def _start_pages(self, at: Position) -> Iterator[Position]:
        starts = [start.page for start in self._ways.launches(Position())]
        yield from filter(None, (self._ways.onward(at, page) for page in starts))

    def _showing(self, progress: SceneProgress, part: FixedPart) -> SceneProgress:
        page, at = self._map.pages[progress.at.page], progress.at
        last = at.steps[-1]
        if progress.is_checked and isinstance(last, ShowsParts) and last.page == page.id:
            parts = last.parts if any(known.words == part.words for known in last.parts) else (*last.parts, part)
            return replace(progress, at=replace(at, steps=(*at.steps[:-1], replace(last, parts=parts))))
        return self._with_arrival(progress, ShowsParts(page.id, page.name, (part,)))

    def _with_arrival(self, progress: SceneProgress, *checks: WayStep) -> SceneProgress:
        """The same words may be on another page, so the page is checked first where it is known."""
        return self._checked(self.on_arrival(progress) or progress, *checks)

    def _checked(self, progress: SceneProgress, *checks: WayStep) -> SceneProgress:
        return replace(
            progress, at=progress.at.then(*checks), is_checked=True, pages=progress.pages | {progress.at.page}
        )


def _part(named: Named, whole: bool = True) -> FixedPart:
    """A whole line would pass with other figures in it, so one that has figures is looked for to the letter."""
    kind: PartKind = "texts" if named.element is None else "fields" if named.element.kind == "field" else "controls"
    whole = whole and not has_figures(named.words)
    return FixedPart(kind, named.words, Locator("text", named.words, whole), whole=whole)
