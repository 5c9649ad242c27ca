"""The changes between two maps. Only what a crawl saw to be gone is removed; the rest was not reached."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import networkx as nx

from converter import AppMap, Attempt, Element, Flow, MapCrash, Page
from schemas.diff import Change, ControlChange, Crawl, FlowChange, MapDiff, NewCrash, PageChange
from testgen.diff.grouping import distinct_changes
from testgen.diff.pairing import PagePairing
from testgen.diff.release import Release
from viewtree.text.words import without_figures

_UNCUT = ""  # stands for every way in that may still be open; no page has this id
_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")


@dataclass
class Comparison:
    """Looks in `there` for the pages, controls and flows of `here`. Run both ways, it finds removals and additions."""

    here: Release
    there: Release
    pages: Mapping[str, str]
    controls: Mapping[Element, Element]
    fixed: set[Element]  # the controls of both maps that are not data
    gone: Change  # it is not in the other release
    unseen: Change  # the other crawl cannot tell

    def lost_pages(self) -> dict[str, Change]:
        """Return each page that the other map lacks. It is gone only if every way to it was seen to be cut."""
        lost = [page for page in self.here.map.pages if page not in self.pages]
        flows = [flow for flows in self.here.leaving.values() for flow in flows]
        led_to = {flow.target for flow in flows if flow.source}.difference(self.here.map.starts)
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_node(_UNCUT)
        graph.add_edges_from((_UNCUT, page) for page in lost if page not in led_to or page not in self.here.map.index)
        for flow in (flow for flow in flows if flow.target not in self.pages):
            if flow.source is not None and flow.source not in self.pages:
                graph.add_edge(flow.source, flow.target)
            elif flow.source is None or self.lost_flow(flow) == self.unseen:
                graph.add_edge(_UNCUT, flow.target)
        unseen = nx.descendants(graph, _UNCUT)
        return {page: self.unseen if page in unseen else self.gone for page in lost}

    def lost_control(self, page: Page, element: Element) -> Change | None:
        if element in self.controls or element not in self.fixed:
            return None
        if self.here.is_transient(page, element):
            return self.unseen if self.here.flows_of(element) else None
        other = self.there.map.pages[self.pages[page.id]]
        looked_past = other.scrolled_to_end or any(view.scroll_index > element.scroll_index for view in other.views)
        return self.gone if looked_past and not (page.damage or other.damage) else self.unseen

    def twin(self, flow: Flow) -> Flow | None:
        """Return the other map's flow from the same control to the same page."""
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
        if flow.gesture == "hold" and other.view and not other.holds and flow.element.holds:
            return self.gone
        return self._by_attempt(flow, flow.element, self.there.attempt(other, flow.gesture))

    def reported_flow(self, flow: Flow) -> Change | None:
        """Return `lost_flow`, but nothing for a flow that one crawl only inferred and the other did not try."""
        change = self.lost_flow(flow)
        return None if flow.inferred and change == self.unseen else change

    def _by_attempt(self, flow: Flow, element: Element, attempt: Attempt | None) -> Change:
        """Return whether a flow is gone, given what the other crawl saw its control do."""
        if attempt is None or (flow.inputs and attempt.outcome != "page"):
            return self.unseen
        if attempt.outcome == "page" and attempt.target not in self.there.map.index:
            return self.unseen
        # One crawl was signed in and the other was not.
        known = {self.pages.get(f.target) for f in self.here.flows_of(element, flow.gesture)}
        return self.unseen if attempt.target in known or flow.outdated else self.gone


def compare(old_map: AppMap, new_map: AppMap) -> MapDiff:
    """Return what changed from one map to the other."""
    old, new = Release(old_map), Release(new_map)
    pairing = PagePairing(old, new)
    controls = {a: b for pair in pairing.pages.items() for a, b in pairing.controls(*pair).items()}
    fixed = {element for a, b in pairing.pages.items() for element in _fixed_controls(old, a, new, b)}
    forth = Comparison(old, new, pairing.pages, controls, fixed, "removed", "not_reached")
    pages_back, controls_back = {b: a for a, b in pairing.pages.items()}, {b: a for a, b in controls.items()}
    back = Comparison(new, old, pages_back, controls_back, fixed, "added", "newly_reached")
    lost = forth.lost_pages()
    pages = []
    for page in old_map.pages.values():
        if page.id in lost:
            pages.append(PageChange(change=lost[page.id], old=old.page_side(page.id), new=None))
        elif change := _page_change(page, forth, back):
            pages.append(change)
    pages += [PageChange(change=change, old=None, new=new.page_side(p)) for p, change in back.lost_pages().items()]
    crashes = _new_crashes([crash for crash in new_map.crashes if not _was_known(crash, forth, back)], new)
    changes = [part.change for page in pages for parts in ([page], page.controls, page.flows) for part in parts]
    counts = Counter([*(change for change in changes if change != "changed"), *["crash"] * len(crashes)])
    return MapDiff(
        old=_crawl(old_map),
        new=_crawl(new_map),
        counts=dict(sorted(counts.items())),
        changes=distinct_changes(pages),
        pages=pages,
        crashes=crashes,
    )


def _fixed_controls(old: Release, a: str, new: Release, b: str) -> list[Element]:
    """Return the controls of a pair of pages that are not data.

    A list that one crawl knows for data is data in the other too, unless most of its rows are the same in both.
    """
    sides = old.map.pages[a].elements, new.map.pages[b].elements
    data = {element.group for elements in sides for element in elements if element.data}
    before, after = ({(e.group, e.label) for e in elements if e.group in data} for elements in sides)
    shared, rows = Counter(group for group, _ in before & after), Counter(group for group, _ in before | after)
    unsure = {group for group in data if 2 * shared[group] <= rows[group]}
    fixed = ((release, e) for release, page in ((old, a), (new, b)) for e in release.without_data(page))
    return [e for release, e in fixed if e.group not in unsure or release.is_column_head(e)]


def _page_change(a: Page, forth: Comparison, back: Comparison) -> PageChange | None:
    b = forth.there.map.pages[forth.pages[a.id]]
    controls, flows = list(_control_changes(a, b, forth, back)), list(_flow_changes(a, b, forth, back))
    retitled = forth.here.has_fixed_title(a) and back.here.has_fixed_title(b) and _reworded(a.title, b.title)
    if not (retitled or controls or flows):
        return None
    sides = forth.here.page_side(a.id), back.here.page_side(b.id)
    return PageChange(
        change="reworded" if retitled else "changed", old=sides[0], new=sides[1], controls=controls, flows=flows
    )


def _reworded(old: str, new: str) -> bool:
    """Return True if the words differ. A count that changed is no difference, but one that appeared is."""
    return _FIGURE.sub("#", old) != _FIGURE.sub("#", new)


def _control_changes(a: Page, b: Page, forth: Comparison, back: Comparison) -> Iterator[ControlChange]:
    old, new = forth.here, back.here
    moved = _moved_without_words(a, b, forth, back)
    for element in (element for element in a.elements if element not in moved):
        was = old.control_side(a, element)
        if other := forth.controls.get(element):
            if _reworded(element.label, other.label):
                yield ControlChange(change="reworded", old=was, new=new.control_side(b, other))
            if _went_dead(element, other, forth):
                yield ControlChange(change="dead", old=was, new=new.control_side(b, other))
        elif change := forth.lost_control(a, element):
            yield ControlChange(change=change, old=was, new=None)
    for element in (element for element in b.elements if element not in moved):
        if change := back.lost_control(b, element):
            yield ControlChange(change=change, old=None, new=new.control_side(b, element))


def _moved_without_words(a: Page, b: Page, forth: Comparison, back: Comparison) -> set[Element]:
    """Return the controls that have only their place to be known by, as far as the other page has as many such."""
    sides: list[defaultdict[tuple[str, str], list[Element]]] = [defaultdict(list), defaultdict(list)]
    for side, page, comparison in zip(sides, (a, b), (forth, back), strict=True):
        for element in page.elements:
            if not (element.label or element.resource_id or element in comparison.controls):
                side[element.kind, element.cls].append(element)
    return {
        element for kind, own in sides[0].items() for pair in zip(own, sides[1][kind], strict=False) for element in pair
    }


def _went_dead(element: Element, other: Element, forth: Comparison) -> bool:
    """Return True if the control used to open a page or an app, and now does nothing.

    A change within the page is no evidence, since a ticker can cause one. Nor is a form that was left empty.
    """
    for gesture in ("tap", "hold"):
        before, now = forth.here.attempt(element, gesture), forth.there.attempt(other, gesture)
        typed = any(flow.inputs for flow in forth.here.flows_of(element, gesture))
        if before and now and before.outcome in ("page", "external") and now.outcome == "nothing" and not typed:
            return True
    return False


def _flow_changes(a: Page, b: Page, forth: Comparison, back: Comparison) -> Iterator[FlowChange]:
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
        elif change := forth.reported_flow(flow):
            yield FlowChange(change=change, gesture=flow.gesture, old=old.flow_side(flow), new=None)
    for flow in new.leaving[b.id]:
        if change := back.reported_flow(flow):
            yield FlowChange(change=change, gesture=flow.gesture, old=None, new=new.flow_side(flow))


def _was_known(crash: MapCrash, forth: Comparison, back: Comparison) -> bool:
    """Return True if the old crawl has this fault at this control, or anywhere if the page has no pair."""
    alike = [old for old in forth.here.map.crashes if without_figures(old.summary) == without_figures(crash.summary)]
    if forth.here.map.url:  # a page's script or request fails whenever it runs, whichever tap the crawl made then
        return bool(alike)
    if crash.page is None or crash.page not in back.pages:
        return any(old.page not in forth.pages for old in alike)
    on_page = [old for old in alike if old.page == back.pages[crash.page]]
    if crash.element not in back.fixed:
        return bool(on_page)
    return any(old.element and forth.controls.get(old.element) is crash.element for old in on_page)


def _new_crashes(crashes: list[MapCrash], release: Release) -> list[NewCrash]:
    """Return one entry for each fault, with the first way to it and every page on which it happened."""
    by_fault: dict[str, list[MapCrash]] = {}
    for crash in crashes:
        by_fault.setdefault(without_figures(crash.summary), []).append(crash)
    found = []
    for first, *others in by_fault.values():
        way = release.map.path_to(first.page) if first.page else None
        path = [*(flow.label or flow.link for flow in way or ()), *([first.element.name] if first.element else [])]
        pages = [release.page_side(page) for page in dict.fromkeys(c.page for c in (first, *others)) if page]
        page = pages[0] if first.page else None
        found.append(NewCrash(summary=first.summary, stack=first.stack, page=page, path=path, pages=pages))
    return found


def _crawl(app_map: AppMap) -> Crawl:
    return Crawl(
        dump=app_map.dump.as_posix(),
        package=app_map.package,
        app_version=app_map.app_version,
        pages=len(app_map.pages),
        complete=app_map.complete,
    )
