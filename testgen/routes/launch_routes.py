"""Routes for tests, which begin where a launch lands. On the web that depends on whether the browser is signed in."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit, urlunsplit

from converter import AppMap, Flow
from converter.routes import Routes
from testgen.plan import Account
from testgen.routes.walks import Walk
from viewtree.text.urls import ANY_ID


class LaunchRoutes:
    """Gives each page the walk over these flows that is likeliest to work, on other days too.

    The pages in `by_address` may be opened by their address instead.
    """

    def __init__(self, app_map: AppMap, flows: Sequence[Flow], by_address: Collection[str] = ()) -> None:
        self._map = app_map
        lasting = [flow for flow in flows if not flow.returns and not _leads_to_one_item(flow, app_map)]
        walked = [flow for flow in lasting if not flow.inferred]
        with_links = [flow for flow in lasting if not flow.inferred or (flow.element and flow.element.route)]
        addresses = _links_to(by_address, app_map)
        in_sight = [flow for flow in walked if not self._may_not_show(flow)]
        self._sure = [_RoutesByAccount(app_map, some) for some in (in_sight, walked, [*with_links, *addresses])]
        self._all = _RoutesByAccount(app_map, [*flows, *addresses])
        self.plain, self.account_of = self._all.plain, self._all.account_of

    def path_to(self, page: str) -> Walk | None:
        """Return a walk that the crawl took, unless links that it followed elsewhere are surer to work."""
        walks = [walk for routes in self._sure if (walk := routes.path_to(page)) is not None]
        return min(walks, key=self._doubts) if walks else self._all.path_to(page)

    def _doubts(self, walk: Walk) -> tuple[int, int]:
        return sum(map(self._may_not_show, walk)), _items_passed(walk)

    def _may_not_show(self, flow: Flow) -> bool:
        """Return True if the flow's control was only seen in a state of its page that no known tap brings about."""
        if flow.element is None or flow.source is None or flow.any_item:
            return False
        first = flow.lead_up[0][0] if flow.lead_up else flow.element
        return any(view.path == first.view and view.cause == "variant" for view in self._map.pages[flow.source].views)


class _RoutesByAccount:
    """The cheapest walks over some flows, from where a launch lands in the state in which each page was seen."""

    def __init__(self, app_map: AppMap, flows: Sequence[Flow]) -> None:
        self._map = app_map
        self.plain = Routes(app_map.pages, flows, app_map.starts)
        self._by_account: dict[Account, Routes] = {}
        if app_map.signed_in_start and app_map.pages[app_map.signed_in_start].location.is_address:
            forms = {flow.source for flow in flows if flow.signs_in} - {app_map.signed_in_start}
            before = [flow for flow in flows if not (flow.signs_in or flow.signed_in)]
            after = [flow for flow in flows if not (flow.signs_in or flow.outdated or flow.target in forms)]
            self._by_account = {
                "signed_out": Routes(app_map.pages, before, app_map.starts[:1]),
                "signed_in": Routes(app_map.pages, after, [app_map.signed_in_start]),
            }

    def account_of(self, page: str) -> Account | None:
        """Return the state in which the page was first seen, and so is tested. None where the walk must tell."""
        if not self._by_account:
            return None
        return "signed_out" if page in self._map.signed_out_pages else "signed_in"

    def path_to(self, page: str) -> Walk | None:
        account = self.account_of(page)
        return (self._by_account[account] if account else self.plain).path_to(page)


def _items_passed(walk: Walk) -> int:
    """Count the steps that work only while some record exists."""
    return sum(flow.any_item or ANY_ID in flow.element.route for flow in walk if flow.element)


def _leads_to_one_item(flow: Flow, app_map: AppMap) -> bool:
    """Return True for an item's address, or a link to it that is neither a row of a list nor on that item's pages.

    Such a link is often to the item that was last opened, and a new browser has opened none.
    """
    if flow.link:
        return app_map.pages[flow.target].location.names_an_item
    if flow.element is None or flow.source is None or flow.any_item or flow.element.data or flow.signs_in:
        return False
    source, target = (app_map.pages[page].location for page in (flow.source, flow.target))
    return target.names_an_item and not source.names_an_item


def _links_to(pages: Collection[str], app_map: AppMap) -> list[Flow]:
    """Return a flow that opens each page by its address. An item's address would hold only while that item exists."""
    start = app_map.pages[app_map.signed_in_start or app_map.starts[0]].address if app_map.starts else ""
    # Later pages at one address are states that a tap brings about.
    signed_in = (page for page in reversed(app_map.pages.values()) if page.id not in app_map.signed_out_pages)
    first_at = {page.address: page for page in signed_in if page.shape == "page"}
    flows = []
    for page in (page for page in app_map.pages.values() if page.id in pages):
        if page.id not in app_map.signed_out_pages and first_at.get(page.address) is not page:
            continue
        is_fixed = not (page.location.names_an_item or page.data_words)
        if page.shape == "page" and page.address not in ("", start) and is_fixed:
            link = urlunsplit(urlsplit(page.address)._replace(scheme="", netloc=""))
            flows.append(Flow(f"{page.id}_address", None, page.id, None, "bfs-observed", link=link))
    return flows
