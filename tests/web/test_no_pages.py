"""What a site has that is no page of its own: sort orders, items, a field's choices, and a notice on arrival."""

import tapatlas
from schemas.journal import JOURNAL_FILE, Moved, read_journal
from tests.web.crawls import crawled, titles
from tests.web.sites import QUICK, serving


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


def test_a_page_that_is_drawn_as_a_dialog_is_no_notice(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = """<h1>Office</h1><a href=#/about>About</a><dialog id=about><h2>About this office</h2>
            <p>Made in a shed.<p><button onclick='history.back()'>Close</button></dialog>
            <script>onhashchange = () => (location.hash ? about.showModal() : about.close())</script>"""
        assert titles(crawled(site, tmp_path)) == ["About this office", "Office"]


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


def test_a_saved_search_with_a_title_of_its_own_is_a_page_wherever_it_is_tried(browser_program, tmp_path):
    def issues(request):
        title = "Issues - Yours" if "?" in request.path else "Issues"
        menu = "".join(f"<button id={name} disabled>{name}</button>" for name in ("Merge", "Split", "Print", "Move"))
        return f"<nav id=side><a href=/?who=me>Yours</a></nav><main id=list><h1>{title}</h1>{menu}</main>"

    with serving() as site:
        site.pages["/"] = issues
        assert titles(crawled(site, tmp_path)) == ["Issues", "Issues - Yours"]


def test_a_page_that_a_link_opens_scrolled_past_its_tabs_is_the_same_page(browser_program, tmp_path):
    tabs = "<div role=tablist><b role=tab aria-selected=true>Profile</b> <b role=tab aria-selected=false>Mail</b></div>"
    fields = "<p id=photo><label>Photo <input id=file></label><p><label>Town <input id=town></label>"
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/me?part=photo#photo>Portrait</a><p><a href=/help>Help</a>"
        site.pages["/help"] = "<h1>Help</h1><input placeholder=Question><a href=/me>Account</a>"
        site.pages["/me"] = f"""<h1 style='position: sticky; top: 0'>Account</h1>{tabs}<p style='height: 200px'>
            {fields}<p style='height: 1500px'>"""
        assert titles(crawled(site, tmp_path)) == ["Account", "Help", "Office"]


def test_a_page_is_first_seen_from_its_top_where_a_link_leads_there(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><p><a href=/me#photo>Portrait</a><div><a href=/me>Account</a></div>"
        site.pages["/me"] = "<h1>Account</h1><p style='height: 1500px'><p id=photo><input placeholder=Photo>"
        app = crawled(site, tmp_path)
    assert [page.address for page in app.pages.values()][1:] == [f"{site.origin}/me"]


def test_a_page_that_shows_another_panel_when_it_is_loaded_again_is_the_same_page(browser_program, tmp_path):
    def desk(request):
        visits = sum(seen == "GET /desk" for seen in site.requests)
        panel = "<h2>Try the assistant</h2><button disabled>Next tip</button>" if visits > 1 else ""
        return f"""<title>Desk</title>{panel}<input placeholder=Note>
            <p><a href=/one>One</a><div><a href=/two>Two</a></div>"""

    with serving() as site:
        site.pages = {"/": "<h1>Office</h1><a href=/desk>Desk</a>", "/desk": desk}
        site.pages |= {"/one": "<h1>One</h1><input placeholder=A>", "/two": "<h1>Two</h1><input placeholder=B>"}
        tapatlas.crawl(url=site.origin, output=tmp_path / "dump", waits=QUICK, viewport="1280x800", max_depth=1)
        app = crawled(site, tmp_path)
    assert site.requests.count("GET /desk") > 1
    assert [page.activity for page in app.pages.values()] == ["/", "/desk", "/one", "/two"]
