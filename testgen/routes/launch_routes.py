"""Routes for tests, which begin where a launch lands. On the web that depends on whether the browser is signed in."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit, urlunsplit

from converter import AppMap, Flow
from converter.routes import Routes
from testgen.plan import Account
from testgen.routes.walks import Walk


class LaunchRoutes:
    """Gives each page's walk over these flows. The pages in `by_address` may be opened by their address instead."""

    def __init__(self, app_map: AppMap, flows: Sequence[Flow], by_address: Collection[str] = ()) -> None:
        self._map = app_map
        flows = [*flows, *_links_to(by_address, app_map)]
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
