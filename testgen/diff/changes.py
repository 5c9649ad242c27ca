"""The changes between two maps. Only what a crawl saw to be gone is removed; the rest was not reached."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from converter import AppMap, Crash, Element, Flow, Page
from schemas.diff import Change, ControlChange, Crawl, FlowChange, MapDiff, NewCrash, PageChange
from testgen.diff.controls import Pairs
from testgen.diff.pairing import Pairing
from testgen.diff.side import Side
from testgen.steady import tells_time
from viewtree.text.words import without_figures

_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")


@dataclass
class Direction:
    """Looks from one map for its pages, controls and flows in the other. Additions are losses the other way round."""

    here: Side
    there: Side
    pages: Mapping[str, str]
    controls: Pairs
    fixed: set[Element]  # the controls of both maps that are not data
    gone: Change  # it is not in the other release
    unseen: Change  # the other crawl cannot tell

    def lost_pages(self) -> dict[str, Change]:
        """A page may well exist if some way to it was not seen to be cut."""
        targets = {flow.target for flows in self.here.leaving.values() for flow in flows if flow.source}
        open_ways = [flow for source in (None, *self.pages) for flow in self.here.leaving[source]]
        queue = [flow.target for flow in open_ways if flow.source is None or self.lost_flow(flow) == self.unseen]
        queue += [page for page in self.here.map.pages if page not in targets or page in self.here.map.starts]
        queue += [
            page for page in self.here.map.pages if page not in self.here.map.index.looks
        ]  # no tree to know it by
        unseen = set()
        for page in queue:
            if page not in self.pages and page not in unseen:
                unseen.add(page)
                queue += [flow.target for flow in self.here.leaving[page]]
        return {p: self.unseen if p in unseen else self.gone for p in self.here.map.pages if p not in self.pages}

    def lost_control(self, page: Page, element: Element) -> Change | None:
        if element in self.controls or element not in self.fixed:
            return None
        if self.here.is_passing(page, element):
            return self.unseen if self.here.flows_of(element) else None
        other = self.there.map.pages[self.pages[page.id]]
        looked_past = other.scrolled_to_end or any(view.scroll_index > element.scroll_index for view in other.views)
        return self.gone if looked_past and not (page.damage or other.damage) else self.unseen

    def twin(self, flow: Flow) -> Flow | None:
        other = self.controls.get(flow.element) if flow.element else None
        if other:
            candidates = self.there.flows_of(other, flow.gesture)
        else:
            leaving = self.there.leaving[self.pages[flow.source or ""]] if flow.element not in self.fixed else []
            candidates = [f for f in leaving if f.element not in self.fixed and f.gesture == flow.gesture]
        return next((other for other in candidates if other.target == self.pages.get(flow.target)), None)

    def lost_flow(self, flow: Flow) -> Change | None:
        if flow.element is None or flow.source is None or self.twin(flow):
            return None
        other = self.controls.get(flow.element)
        if other is None:
            return self.lost_control(self.here.map.pages[flow.source], flow.element) or self.unseen
        attempt = self.there.attempt(other, flow.gesture)
        if flow.gesture == "hold" and other.view and not other.holds and flow.element.holds:
            return self.gone
        if attempt is None or (flow.inputs and attempt.outcome != "page"):
            return self.unseen
        if attempt.outcome == "page" and attempt.target not in self.there.map.index.looks:
            return self.unseen
        # One crawl was signed in and the other was not.
        known = {self.pages.get(f.target) for f in self.here.flows_of(flow.element, flow.gesture)}
        return self.unseen if attempt.target in known or flow.outdated else self.gone


def compare(old_map: AppMap, new_map: AppMap) -> MapDiff:
    old, new = Side(old_map), Side(new_map)
    pairing = Pairing(old, new)
    controls = {a: b for pair in pairing.pages.items() for a, b in pairing.controls(*pair).items()}
    fixed = {element for pair in pairing.pages.items() for side in pairing.fixed_controls(*pair) for element in side}
    forth = Direction(old, new, pairing.pages, controls, fixed, "removed", "not_reached")
    pages_back, controls_back = {b: a for a, b in pairing.pages.items()}, {b: a for a, b in controls.items()}
    back = Direction(new, old, pages_back, controls_back, fixed, "added", "newly_reached")
    lost = forth.lost_pages()
    pages = []
    for page in old_map.pages.values():
        if page.id in lost:
            pages.append(PageChange(change=lost[page.id], old=old.page_side(page.id), new=None))
        elif change := _page_change(page, forth, back):
            pages.append(change)
    pages += [PageChange(change=change, old=None, new=new.page_side(p)) for p, change in back.lost_pages().items()]
    crashes = [_new_crash(crash, new) for crash in new_map.crashes if not _was_known(crash, forth, back)]
    changes = [part.change for page in pages for parts in ([page], page.controls, page.flows) for part in parts]
    counts = Counter([*(change for change in changes if change != "changed"), *["crash"] * len(crashes)])
    return MapDiff(
        old=_crawl(old_map), new=_crawl(new_map), counts=dict(sorted(counts.items())), pages=pages, crashes=crashes
    )


def _page_change(a: Page, forth: Direction, back: Direction) -> PageChange | None:
    b = forth.there.map.pages[forth.pages[a.id]]
    controls, flows = list(_control_changes(a, b, forth, back)), list(_flow_changes(a, b, forth, back))
    varies = any(
        page.any_title or tells_time(page.title) or side.items[page.id].are_in(page.title)
        for side, page in ((forth.here, a), (back.here, b))
    )
    retitled = not varies and _reworded(a.title, b.title)
    if not (retitled or controls or flows):
        return None
    sides = forth.here.page_side(a.id), back.here.page_side(b.id)
    return PageChange(
        change="reworded" if retitled else "changed", old=sides[0], new=sides[1], controls=controls, flows=flows
    )


def _reworded(old: str, new: str) -> bool:
    """A count that moved on is no rewording; one that appeared is."""
    return _FIGURE.sub("#", old) != _FIGURE.sub("#", new)


def _control_changes(a: Page, b: Page, forth: Direction, back: Direction) -> Iterator[ControlChange]:
    old, new = forth.here, back.here
    for element in a.elements:
        was = old.control_side(a, element)
        if other := forth.controls.get(element):
            if _reworded(element.label, other.label):
                yield ControlChange(change="reworded", old=was, new=new.control_side(b, other))
            if _went_dead(element, other, forth):
                yield ControlChange(change="dead", old=was, new=new.control_side(b, other))
        elif change := forth.lost_control(a, element):
            yield ControlChange(change=change, old=was, new=None)
    for element in b.elements:
        if change := back.lost_control(b, element):
            yield ControlChange(change=change, old=None, new=new.control_side(b, element))


def _went_dead(element: Element, other: Element, forth: Direction) -> bool:
    """A change within the page does not count as life, since a ticker can pass for one; nor does a form left empty."""
    for gesture in ("tap", "hold"):
        before, now = forth.here.attempt(element, gesture), forth.there.attempt(other, gesture)
        typed = any(flow.inputs for flow in forth.here.flows_of(element, gesture))
        if before and now and before.outcome in ("page", "external") and now.outcome == "nothing" and not typed:
            return True
    return False


def _flow_changes(a: Page, b: Page, forth: Direction, back: Direction) -> Iterator[FlowChange]:
    old, new = forth.here, back.here
    for flow in old.leaving[a.id]:
        twin = forth.twin(flow)
        if (
            twin
            and flow.element in forth.controls
            and flow.element
            and twin.element
            and _reworded(flow.element.label, twin.element.label)
        ):
            yield FlowChange(change="reworded", gesture=flow.gesture, old=old.flow_side(flow), new=new.flow_side(twin))
        elif change := forth.lost_flow(flow):
            yield FlowChange(change=change, gesture=flow.gesture, old=old.flow_side(flow), new=None)
    for flow in new.leaving[b.id]:
        if change := back.lost_flow(flow):
            yield FlowChange(change=change, gesture=flow.gesture, old=None, new=new.flow_side(flow))


def _was_known(crash: Crash, forth: Direction, back: Direction) -> bool:
    """The same fault at the same control. Where the pages cannot be matched, the fault alone decides."""
    alike = [old for old in forth.here.map.crashes if without_figures(old.summary) == without_figures(crash.summary)]
    if crash.page is None or crash.page not in back.pages:
        return any(old.page not in forth.pages for old in alike)
    on_page = [old for old in alike if old.page == back.pages[crash.page]]
    if crash.element not in back.fixed:
        return bool(on_page)
    return any(old.element and forth.controls.get(old.element) is crash.element for old in on_page)


def _new_crash(crash: Crash, side: Side) -> NewCrash:
    way = side.map.path_to(crash.page) if crash.page else None
    path = [*(flow.label or flow.link for flow in way or ()), *([crash.element.name] if crash.element else [])]
    return NewCrash(
        summary=crash.summary, stack=crash.stack, page=side.page_side(crash.page) if crash.page else None, path=path
    )


def _crawl(app_map: AppMap) -> Crawl:
    return Crawl(
        dump=app_map.dump.as_posix(),
        package=app_map.package,
        app_version=app_map.app_version,
        pages=len(app_map.pages),
        complete=app_map.complete,
    )
