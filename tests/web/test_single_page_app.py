"""A small app of our own with the habits that Swagger UI and Django's admin showed, crawled, and exported."""

import json
import runpy

import pytest

import converter
from schemas.errors import InputError
from schemas.journal import JOURNAL_FILE, Moved, read_journal
from tapatlas.crawling import crawl
from tapatlas.generating import generate
from tests.web.sites import QUICK, serving

ODD = """Say "${1+1}" \\ {{x}} >> (a|b)*'"""
APP = """<nav><button onclick="show('About')">About</button><button onclick="show('Terms')">Terms</button>
<a href=#/books>Books</a> <button>Toggle dark mode</button><button>Log out</button></nav><main id=view></main><script>
const section = (name, inside) =>
  `<button aria-expanded=false onclick="unfold(this)">${name}</button><p hidden>${inside}</p>`;
const book = (id, name) => `<li><a href=#/books/${id}>${name}</a>`;
const books = {11: "Emma", 12: "A Tale of Two Cities", 13: "Kim", 14: "Ulysses"};
const pages = {
  Home: () => section("Loans", `<button id=":r${Math.random()}:" onclick="show(ODD)">Due dates</button>`) +
    section("Tools", `<button onclick="fetch('/api', {method: 'DELETE'})">Execute</button>
      <button onclick="nothing.here">Statistics</button>`),
  About: () => "<p>A library.",
  Terms: () => "<p>Bring it back.<form method=post><input placeholder=Filter></form>",
  Books: () => `<ul>${Object.entries(books).map((entry) => book(...entry)).join("")}</ul>`,
};
function show(title) {
  view.innerHTML = `<h1>${title}</h1>${pages[title]?.() ?? "<p>On the shelf."}`;
}
function unfold(button) {
  for (const other of view.querySelectorAll("[aria-expanded]")) {
    other.ariaExpanded = other === button && other.ariaExpanded === "false";
    other.nextElementSibling.hidden = other.ariaExpanded === "false";
  }
}
onhashchange = () => show(books[location.hash.split("/")[2]] ?? (location.hash ? "Books" : "Home"));
onhashchange();
</script>""".replace("ODD", "odd").replace("<script>", f"<script>const odd = {json.dumps(ODD)};")


@pytest.fixture(scope="module")
def crawled(browser_program, tmp_path_factory):
    with serving() as site:
        site.pages["/"] = APP
        site.dump = tmp_path_factory.mktemp("spa") / "dump"
        start, link = f"{site.origin}/?token=t0ps3cret", "/?api_key=t0ps3cret#/books"
        site.stats = crawl(
            url=start, deep_links=[link], inputs={"Filter": "late"}, output=site.dump, waits=QUICK, max_depth=2
        )
        site.map = converter.load(site.dump)
        site.moves = [event for event in read_journal(site.dump / JOURNAL_FILE) if isinstance(event, Moved)]
        yield site


def test_pages_behind_one_menu_stay_apart_and_items_are_one_page(crawled):
    assert sorted((page.activity, page.title) for page in crawled.map.pages.values()) == [
        ("/", "About"),
        ("/", "Home"),
        ("/", ODD),
        ("/", "Terms"),
        ("/#/books", "Books"),
        ("/#/books/{id}", "Emma"),
    ]
    assert sum(move.control.route == "/#/books/{id}" for move in crawled.moves) == 2


def test_every_control_of_a_section_is_reached_whatever_its_id_has_become(crawled):
    assert not [move.control.label for move in crawled.moves if move.outcome == "unreachable"]
    assert "target_not_found_after_replay" not in crawled.stats.gaps


def test_a_link_that_pages_share_is_not_probed_on_each(crawled):
    inferred = [move.inferred for move in crawled.moves if move.control.label == "Books" and move.outcome == "page"]
    assert inferred.count(True) == 3
    assert not [move for move in crawled.moves if move.control.label == "Books" and move.outcome == "nothing"]


def test_nothing_is_sent_or_switched_and_the_error_is_reported_once(crawled):
    assert all(request.startswith("GET ") for request in crawled.requests)
    assert "Execute" not in {move.control.label for move in crawled.moves}
    assert not [line for line in crawled.stats.may_have_changed if "chose" in line]
    (crash,) = crawled.stats.crashes
    assert "ReferenceError" in crash and "Statistics" in crash


def test_a_token_in_a_url_is_sent_but_not_saved(crawled):
    assert {"GET /?token=t0ps3cret", "GET /?api_key=t0ps3cret"} <= set(crawled.requests)
    assert not [path for path in crawled.dump.rglob("*.*") if b"t0ps3cret" in path.read_bytes()]


def test_the_playwright_export_passes_and_fails_on_the_wrong_page(crawled, browser, tmp_path):
    generate(crawled.dump, tmp_path, format="playwright")
    support = runpy.run_path(str(tmp_path / "conftest.py"))
    assert support["VIEWPORT"] == "412x915"
    app = support["App"](browser.new_page(viewport={"width": 412, "height": 915}), {})
    tests = [
        test for file in tmp_path.glob("p0*.py") for name, test in runpy.run_path(str(file)).items() if "test_" in name
    ]
    assert len(tests) == 6
    for test in tests:
        test(app)

    app.expect.__func__.__globals__["WAIT"] = 0.2
    crawled.pages["/"] = APP.replace("show('Terms')", "show('About')")
    with pytest.raises(pytest.fail.Exception, match="Expected"):
        next(test for test in tests if "terms" in test.__name__)(app)


def test_a_format_for_phones_is_refused(crawled, tmp_path):
    with pytest.raises(InputError, match="playwright"):
        generate(crawled.dump, tmp_path, format="pytest")
