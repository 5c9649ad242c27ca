"""What a site has that is no page of its own: sort orders, items, a field's choices, and a notice on arrival."""

import pytest

import converter
import tapatlas
from schemas.journal import JOURNAL_FILE, Moved, read_journal
from tests.web.sites import QUICK, serving


def crawled(site, tmp_path):
    tapatlas.crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK, viewport="1280x800", browsers=1)
    return converter.load(tmp_path / "dump")


def titles(app):
    return sorted(page.title for page in app.pages.values())


def test_a_parameter_that_only_sorts_is_not_tried_on_each_list_but_one_that_opens_pages_is(browser_program, tmp_path):
    lists = ["orders", "staff", "stock"]

    def page(name):
        def reply(request):
            if view := request.path.partition("?view=")[2]:
                return f"<h1>{view.title()} of {name}</h1><input placeholder=chart{name[::-1]}>"
            sorts = "<p><a href=?by=name>Name</a><div><a href=?by=age>Age</a></div>"
            head = f"<h1>{name.title()}</h1><input placeholder=f{name[::-1]}>"
            return f"{head}{sorts}<ul><li><a href=?view=chart>Chart</a></ul>"

        return reply

    with serving() as site:
        site.pages = {f"/{name}": page(name) for name in lists}
        site.pages["/"] = "<h1>Office</h1>" + "".join(f"<p><a href=/{name}>{name.title()}</a>" for name in lists)
        app = crawled(site, tmp_path)
    assert len({request for request in site.requests if "?by=" in request}) == 2
    assert [title for title in titles(app) if "Chart" in title] == [f"Chart of {name}" for name in lists]


def test_rows_whose_addresses_have_their_names_open_one_page(browser_program, tmp_path):
    names = ["welcome", "reminder", "receipt", "apology", "survey"]
    rows = "".join(f"<tr><td><a href=/letters/{name}>{name}</a><td>Draft" for name in names)
    with serving() as site:
        site.pages["/"] = f"<h1>Letters</h1><table><tr><th>Name<th>State{rows}</table>"
        for name in names:
            site.pages[f"/letters/{name}"] = f"<h1>{name}</h1><p>Dear {name[::-1]}<p><a href=/>All letters</a>"
        app = crawled(site, tmp_path)
    assert len(app.pages) == 2
    assert sum(f"GET /letters/{name}" in site.requests for name in names) < len(names)


def test_the_list_that_a_fields_icon_opens_is_its_choices(browser_program, tmp_path):
    times = ["Now", "Midnight", "Noon"]
    rows = "".join(f"<li><a href=# onclick='at.value = this.text; box.close()'>{time}</a>" for time in times)
    with serving() as site:
        site.pages["/"] = f"""<h1>Shift</h1><p style='height: 200px'><p><label>Starts <input id=at></label>
            <button type=button aria-label=Clock style='width: 24px; height: 20px' onclick='box.showModal()'></button>
            <dialog id=box><ul>{rows}</ul></dialog>"""
        app = crawled(site, tmp_path)
    moves = [event for event in read_journal(tmp_path / "dump" / JOURNAL_FILE) if isinstance(event, Moved)]
    assert (titles(app), [move.options for move in moves if move.options]) == (["Shift"], [tuple(times)])


def test_a_notice_that_comes_with_a_page_is_passed_by_the_crawl_and_by_its_suite(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><a href=/reports>Reports</a>"
        site.pages["/reports"] = """<h1>Reports</h1><a href=/reports/yearly>Yearly</a>
            <dialog id=tip oncancel='return false'><h2>Charts are here</h2><p>They show each month.
            <button onclick='tip.close()'>Got it</button></dialog><script>tip.showModal()</script>"""
        site.pages["/reports/yearly"] = "<h1>Yearly</h1><a href=/>Office</a>"
        app = crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert titles(app) == ["Office", "Reports", "Yearly"]
    assert [run.status for run in result.runs] == ["ok"] * 3


def test_a_menu_that_a_page_keeps_from_the_last_one_is_not_taken_for_its_own(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = """<nav id=side></nav><main id=view></main><script>
            const pages = {"": "<h1>Home</h1><p><a href=#/project>Project</a><p><a href=#/help>Help</a>"};
            onhashchange = () => {
              const name = location.hash.slice(2);
              if (name === "project") side.innerHTML = "<a href=#/boards>Boards</a> <a href=#/people>People</a>";
              const title = name.replace(/./, (first) => first.toUpperCase());
              view.innerHTML = pages[name] ?? `<h1>${title}</h1><input placeholder=f${name}>`;
            };
            onhashchange();</script>"""
        app = crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert titles(app) == ["Boards", "Help", "Home", "People", "Project"]
    assert [run.status for run in result.runs] == ["ok"] * 5


def test_a_page_that_is_drawn_as_a_dialog_is_no_notice(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = """<h1>Office</h1><a href=#/about>About</a><dialog id=about><h2>About this office</h2>
            <p>Made in a shed.<p><button onclick='history.back()'>Close</button></dialog>
            <script>onhashchange = () => (location.hash ? about.showModal() : about.close())</script>"""
        assert titles(crawled(site, tmp_path)) == ["About this office", "Office"]


def test_a_mode_that_a_tap_stores_is_undone_so_that_each_test_meets_what_the_crawl_saw(browser_program, tmp_path):
    menu = """<nav>
        <button onclick="localStorage.setItem('expert', 1); draw()">Run as expert</button><span id=side></span></nav>
        <script>const draw = () => (side.innerHTML = localStorage.expert ? "<a href=/tuning>Tuning</a>" : "");
        draw()</script>"""
    with serving() as site:
        site.pages["/"] = f"{menu}<h1>Office</h1><p><a href=/orders>Orders</a>"
        site.pages["/orders"] = f"""{menu}<h1>Orders</h1><input placeholder=Find><p id=more>
            <button onclick="more.innerHTML = '<a href=/orders/old>Old orders</a>'">More</button>"""
        site.pages["/orders/old"] = f"{menu}<h1>Old orders</h1><input placeholder=Year>"
        site.pages["/tuning"] = f"{menu}<h1>Tuning</h1><input placeholder=Limit>"
        app = crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    first_seen = {
        page.title: [e.label for e in page.elements if e.view == page.first_view] for page in app.pages.values()
    }
    assert [title for title, labels in first_seen.items() if "Tuning" in labels] == ["Tuning"]
    assert {run.status for run in result.runs} == {"ok"}
    assert "Open Tuning" in [run.scenario for run in result.runs]


@pytest.mark.parametrize("label", ["Details", "Details of {}"])
def test_a_button_that_each_row_has_is_found_in_other_rows(browser_program, tmp_path, label):
    def staff(names, above=""):
        rows = "".join(f"<tr><td>{n}<td><button onclick='box.showModal()'>{label.format(n)}</button>" for n in names)
        return f"""<h1>Staff</h1>{above}<table><tr><th>Name<th>More{rows}</table>
            <dialog id=box><h2>Contract</h2><label>Hours <input></label><p><button>Close</button></dialog>"""

    with serving() as site:
        site.pages["/"] = staff(["Ada", "Ben", "Cy"])
        crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        site.pages["/"] = staff(["Dee", "Eli"], above="<p style='height: 300px'>")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert {run.scenario: run.status for run in result.runs} == {"Open Staff": "ok", "Open Contract": "ok"}


def test_a_link_to_a_place_in_its_page_opens_no_other(browser_program, tmp_path):
    def section(name):
        fields = "".join(
            f"<p><label>{name} {part} <input id={name}{part}></label>" for part in ("rate", "limit", "fee")
        )
        return f"<section id={name} style='height: 900px'><h2>{name}</h2>{fields}</section>"

    with serving() as site:
        site.pages["/"] = "<h1>Terms</h1><a href=#Loans>To loans</a>" + section("Savings") + section("Loans")
        assert titles(crawled(site, tmp_path)) == ["Terms"]


def test_a_button_that_shows_one_of_its_menus_rows_is_a_choice(browser_program, tmp_path):
    rows = "".join(f"<li><button onclick='box.close()'>{count} a page</button>" for count in (10, 25, 50))
    with serving() as site:
        site.pages["/"] = f"""<h1>Orders</h1><button onclick='box.showModal()'>25 a page</button>
            <dialog id=box><ul>{rows}</ul></dialog>"""
        assert titles(crawled(site, tmp_path)) == ["Orders"]


def test_an_items_page_is_not_named_by_its_item_or_by_a_hash(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/teams/4/history>Story</a><p><a href=/builds/7>Latest</a>"
        site.pages["/teams/4/history"] = "<h1>History: Night shift</h1><input placeholder=Year>"
        site.pages["/builds/7"] = "<h1>Build 4f7805a6305ad</h1><input placeholder=Step>"
        assert [page.name for page in crawled(site, tmp_path).pages.values()] == ["Office", "History", "Build"]


def test_closing_a_dialog_that_two_pages_share_is_no_way_from_one_to_the_other(browser_program, tmp_path):
    picker = """<p><button onclick='box.showModal()'>Choose a colour</button><dialog id=box><h2>Colours</h2>
        <p>Which is it?<p><button onclick='box.close()'>Red</button></dialog>"""
    with serving() as site:
        site.pages["/"] = f"<h1>Office</h1><a href=/a>Stock</a>{picker}"
        site.pages["/a"] = "<h1>Stock</h1><input placeholder=Ware><a href=/b>Shelves</a>"
        site.pages["/b"] = "<h1>Shelves</h1><input placeholder=Row><a href=/c>Labels</a>"
        site.pages["/c"] = f"<h1>Labels</h1><input placeholder=Words>{picker}"
        app = crawled(site, tmp_path)
    labels = next(page for page in app.pages.values() if page.title == "Labels")
    assert [flow.label for flow in app.path_to(labels.id)] == ["Stock", "Shelves", "Labels"]


def test_a_build_tests_a_lists_own_search_and_not_the_filter_of_a_menu(browser_program, tmp_path):
    wares = {11: "Sencha", 12: "Oolong", 13: "Decaf"}
    menu = "<nav><input type=search aria-label='Filter the menu'><a href=/>Wares</a> <a href=/sold>Sold</a></nav>"

    def listing(title, box):
        def reply(request):
            query = request.path.partition("?q=")[2]
            links = (f"<a href=/{title}/{n}?from={query}>{name}</a>" for n, name in wares.items() if query in name)
            rows = "".join(f"<li>{link}" for link in links)
            return f"{menu}<main><h1>{title}</h1>{box.format(query)}<ul>{rows}</ul></main>"

        return reply

    with serving() as site:
        site.pages["/"] = listing("Wares", "<form><input type=search name=q aria-label=Search value='{}'></form>")
        site.pages["/sold"] = listing("Sold", "")
        for number, name in wares.items():
            site.pages[f"/Wares/{number}"] = site.pages[f"/Sold/{number}"] = f"<h1>{name}</h1><a href=/>Wares</a>"
        built = tapatlas.build(url=site.origin, output=tmp_path / "dump", suite=tmp_path / "suite", waits=QUICK)
    assert [file.stem for file in built.suite.scenarios if "search" in file.name] == ["p0001_wares_list_search"]


def test_a_saved_search_with_a_title_of_its_own_is_a_page_wherever_it_is_tried(browser_program, tmp_path):
    def issues(request):
        title = "Issues - Yours" if "?" in request.path else "Issues"
        menu = "".join(f"<button id={name} disabled>{name}</button>" for name in ("Merge", "Split", "Print", "Move"))
        return f"<nav id=side><a href=/?who=me>Yours</a></nav><main id=list><h1>{title}</h1>{menu}</main>"

    with serving() as site:
        site.pages["/"] = issues
        assert titles(crawled(site, tmp_path)) == ["Issues", "Issues - Yours"]
