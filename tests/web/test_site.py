"""A site of many pages with one header: what is tapped once, which pages are one, and which addresses are left out."""

import pytest

import converter
from crawler.planning.triage import Addresses
from schemas.journal import JOURNAL_FILE, Moved, read_journal
from tapatlas.crawling import crawl
from tests.web.sites import QUICK, Reply, serving

HEADER = """<nav><a href=/>Start</a> <a href=/shops>Shops</a> <a href=/stock>Stock</a> <a href=/docs/intro>Docs</a>
<a href=/feed.txt>Feed</a> <button>About</button></nav>"""
PARTS = {"issues": "Issues", "wiki": "Wiki", "people": "People"}


def plain(title, *links):
    return f"<main><h1>{title}</h1>{''.join(f'<p><a href={href}>{words}</a>' for href, words in links)}</main>"


def page(title, *links):
    return HEADER + plain(title, *links)


def project(name, issue, title):
    bar = [(f"/team/{name}", name), *((f"/team/{name}/{part}", words) for part, words in PARTS.items())]
    return {
        f"/team/{name}": page(name, *bar),
        **{f"/team/{name}/{part}": page(words, *bar) for part, words in PARTS.items()},
        f"/team/{name}/issues/{issue}": page(title, *bar),
    }


def section(name):
    """Built like a project, but the header has it and its twin."""
    return {f"/{name}": page(name.title(), *((f"/{name}/{verb}", verb.title()) for verb in ("map", "log", "help")))}


PAGES = {
    "/": page("Start", ("/team/alpha/issues/7", "Slow search")) + "<a href=/team/beta/issues/8>Typo</a>",
    **project("alpha", 7, "Slow search"),
    **project("beta", 8, "Typo in the footer"),
    **section("shops"),
    **section("stock"),
    "/docs/intro": page("Introduction"),
    "/feed.txt": Reply("News", headers={"Content-Type": "text/plain"}),
}


def crawled(dump, **options):
    with serving() as site:
        site.pages |= PAGES
        site.stats = crawl(url=site.origin, output=dump, waits=QUICK, browsers=1, **options)
    site.paths = sorted(page.activity for page in converter.load(dump).pages.values())
    site.taps = [e.control for e in read_journal(dump / JOURNAL_FILE) if isinstance(e, Moved) and not e.inferred]
    return site


@pytest.fixture(scope="module")
def site(browser_program, tmp_path_factory):
    return crawled(tmp_path_factory.mktemp("site") / "dump", exclude=["/docs", "/s*/*"])


def test_the_pages_of_a_menus_links_stay_apart_however_alike(browser_program, tmp_path):
    names = ["Locked", "Aging", "Drafts", "Orphans", "Changed", "Hidden"]
    rows = "".join(f"<a role=menuitem style=display:block href=/reports/{name.lower()}>{name}</a>" for name in names)
    menu = f"<div role=menu id=menu hidden style='position:fixed;top:0;background:white'>{rows}</div>"
    with serving() as site:
        site.pages["/"] = f"<h1>Start</h1><button onclick='menu.hidden = false'>Reports</button>{menu}"
        site.pages |= {f"/reports/{name.lower()}": plain(name, ("/", "Start")) + "<p>Nothing yet" for name in names}
        crawl(url=site.origin, output=tmp_path, waits=QUICK)
    assert {page.title for page in converter.load(tmp_path).pages.values()} >= set(names)


@pytest.mark.parametrize("differ", ["fields", "nothing, but each has the menu"])
def test_the_forms_that_links_of_one_name_open_stay_apart(browser_program, tmp_path, differ):
    kinds = {"tag": "Name", "shop": "Name Town", "ware": "Name Price", "user": "Name Mail"}
    menu = "".join(f"<li><a href=/{kind}/new>New</a> {kind}" for kind in kinds)
    with serving() as site:
        site.pages["/"] = f"<h1>Start</h1><ul>{menu}</ul>"
        for kind, names in kinds.items():
            fields = "".join(f"<p><label>{name} <input></label>" for name in names.split()[: 1 + (differ == "fields")])
            buttons = "".join(f"<button>Save as {letter}</button>" for letter in "ABCDEFGH")
            beside = "" if differ == "fields" else f"<nav><ul>{menu}</ul></nav>"
            site.pages[f"/{kind}/new"] = f"{plain(f'New {kind}')}<form method=post>{fields}{buttons}</form>{beside}"
        crawl(url=site.origin, output=tmp_path, waits=QUICK)
    assert {page.activity for page in converter.load(tmp_path).pages.values()} == set(site.pages)


def test_a_ticket_whose_title_or_text_is_edited_in_place_is_one_page(browser_program, tmp_path):
    links = "".join(f"<a href=#>Topic {letter}</a> " for letter in "ABCDEFGHIJKL")
    ticket = f"""<div id=head><h1>Slow search #7</h1><button onclick='editTitle()'>Edit</button></div>{links}
        <p id=words>It takes a minute.</p><button onclick='menu.hidden = false'>More</button>
        <div role=menu id=menu hidden style='position:fixed;top:0;background:white'>
        <button role=menuitem onclick='editText()'>Edit text</button></div><script>
        const editTitle = () => head.innerHTML = "<input value='Slow search'><button>Save</button>";
        const editText = () => (menu.hidden = true, words.innerHTML = "<textarea></textarea><button>Save</button>")
        </script>"""
    with serving() as site:
        site.pages |= {"/": plain("Tickets", ("/tickets/7", "Slow search")), "/tickets/7": ticket}
        crawl(url=site.origin, output=tmp_path, waits=QUICK)
    pages = converter.load(tmp_path).pages.values()
    assert [page.activity for page in pages if page.shape == "page"] == ["/", "/tickets/{id}"]


def test_two_projects_are_one_template_and_two_sections_are_not(site):
    project = ["/team/alpha", "/team/alpha/issues", "/team/alpha/issues/{id}", "/team/alpha/people", "/team/alpha/wiki"]
    assert site.paths == ["/", "/shops", "/stock", *project]
    assert len({request for request in site.requests if "/beta" in request}) == 1


def test_what_the_header_has_is_not_tapped_on_every_page(site):
    labels = [control.label for control in site.taps]
    assert [labels.count(label) for label in ("Shops", "Stock", "Feed", "About")] == [1, 1, 1, 2]


def test_an_excluded_address_is_never_asked_for(site):
    assert not [request for request in site.requests if "/docs" in request or request.endswith(("/map", "/log"))]
    assert site.stats.gaps["excluded"]


def test_only_the_start_and_what_is_included_are_asked_for(browser_program, tmp_path):
    site = crawled(tmp_path, include=["/docs"])
    assert site.paths == ["/", "/docs/intro"]
    assert set(site.requests) == {"GET /", "GET /docs/intro"}


@pytest.mark.parametrize(
    ("include", "exclude", "path", "is_followed"),
    [
        ([], ["/api"], "/api/", False),
        ([], ["api/"], "/api/swagger", False),
        ([], ["/api"], "/apiary", True),
        ([], ["*/history"], "/users/{id}/history/", False),
        (["/admin"], [], "/admin/users", True),
        (["/admin"], [], "/", False),
        (["/admin"], ["/admin/auth"], "/admin/auth/user", False),
    ],
)
def test_a_pattern_names_a_path_and_all_below_it(include, exclude, path, is_followed):
    assert (Addresses(include, exclude).refusal(path) == "") is is_followed


def test_a_signed_in_page_is_not_reached_from_a_start_page_that_signing_in_replaces(browser_program, tmp_path):
    def by_state(signed_out, signed_in):
        return f"<script>document.write(localStorage.user ? {signed_in!r} : {signed_out!r})</script>"

    news, orders = ("/news", "News"), ("/orders", "Orders")
    form = "<input placeholder=Name><input type=password placeholder=Password><p>"
    form += "<button onclick=\"localStorage.user = 1; location = '/'\">Sign in</button>"
    with serving() as site:
        site.pages["/"] = by_state(plain("Welcome", news, ("/in", "Sign in")), plain("Dashboard", news, orders))
        site.pages["/news"] = plain("News") + by_state("", plain("", orders))
        site.pages |= {"/in": plain("Sign in") + form, "/orders": plain("Orders")}
        crawl(url=site.origin, output=tmp_path, waits=QUICK, inputs={"Name": "sam", "Password": "tr0ub4dor"})
    app_map = converter.load(tmp_path)
    ways = {page.title: [flow.label for flow in app_map.routes.path_to(page.id)] for page in app_map.pages.values()}
    assert (ways["News"], ways["Orders"]) == (["News"], ["Sign in", "Sign in", "Orders"])
