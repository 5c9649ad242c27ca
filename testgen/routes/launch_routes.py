"""Routes for tests, which begin where a launch lands. On the web that depends on whether the browser is signed in."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit, urlunsplit

from converter import AppMap, Flow
from converter.routes import Routes
from testgen.plan import Account
from testgen.routes.walks import Walk


class LaunchRoutes:
    """Gives each page's walk over these flows, and if it can over those alone that the crawl has walked itself.

    The pages in `by_address` may be opened by their address instead.
    """

    def __init__(self, app_map: AppMap, flows: Sequence[Flow], by_address: Collection[str] = ()) -> None:
        self._map = app_map
        flows = [*flows, *_links_to(by_address, app_map)]
        self.plain = Routes(app_map.pages, flows, app_map.starts)
        self._by_account: dict[Account, Routes] = {}
        lasting = [flow for flow in flows if not flow.inferred and not _leads_to_a_recent_item(flow, app_map)]
        self._preferred = LaunchRoutes(app_map, lasting) if len(lasting) < len(flows) else None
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
        if self._preferred and (walk := self._preferred.path_to(page)) is not None:
            return walk
        account = self.account_of(page)
        return (self._by_account[account] if account else self.plain).path_to(page)


def _leads_to_a_recent_item(flow: Flow, app_map: AppMap) -> bool:
    """Return True for a link to an item that is neither a row of a list nor on that item's own pages.

    Such a link is often to the item that was last opened, and a new browser has opened none.
    """
    if flow.element is None or flow.source is None or flow.any_item or flow.element.data or flow.signs_in:
        return False
    source, target = (app_map.pages[page].location for page in (flow.source, flow.target))
    return target.names_an_item and not source.names_an_item


def _links_to(pages: Collection[str], app_map: AppMap) -> list[Flow]:
    """Return a flow that opens each page by its address. An item's address would hold only while that item exists."""
    start = app_map.pages[app_map.signed_in_start or app_map.starts[0]].address if app_map.starts else ""
    flows = []
    for page in (page for page in app_map.pages.values() if page.id in pages):
        is_fixed = not (page.location.names_an_item or page.data_words)
        if page.shape == "page" and page.address not in ("", start) and is_fixed:
            link = urlunsplit(urlsplit(page.address)._replace(scheme="", netloc=""))
            flows.append(Flow(f"{page.id}_address", None, page.id, None, "bfs-observed", link=link))
    return flows
