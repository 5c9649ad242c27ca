"""A site's generated suite takes ways that work, whatever state the crawl has left the site in."""

import pytest

import tapatlas
from tests.web.crawls import crawled, titles
from tests.web.sites import QUICK, Reply, serving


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


def test_a_way_through_a_record_is_not_taken_where_a_menu_has_the_link(browser_program, tmp_path):
    with serving() as site:
        rows = "".join(f"<li><a href=/orders/{number}>Order of {name}</a>" for number, name in enumerate("ABC", 1))
        site.pages["/"] = f"<h1>Office</h1><ul>{rows}</ul><p><a href=/help>Help</a>"
        for number in (1, 2, 3):
            site.pages[f"/orders/{number}"] = "<h1>Order</h1><input placeholder=Note><a href=/terms>Terms</a>"
        site.pages["/help"] = "<h1>Help</h1><input placeholder=Question><a href=/terms>Terms</a>"
        site.pages["/terms"] = "<h1>Terms</h1><input placeholder=Clause>"
        crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        site.pages["/"] = "<h1>Office</h1><p><a href=/help>Help</a>"
        result = tapatlas.run_suite(list((tmp_path / "suite").glob("*terms.yaml")), output=tmp_path / "results")
    assert [run.status for run in result.runs] == ["ok"]


def test_the_controls_of_a_filter_that_another_page_has_set_are_not_the_lists_own(browser_program, tmp_path):
    def people(request):
        chip = "<button onclick='box.showModal()'>Team</button>" if "?" in request.path else ""
        return f"""<h1>People</h1><input placeholder=Find>{chip}<p><a href=/>Office</a> <a href=/teams>Teams</a>
            <dialog id=box><h2>Teams to show</h2><label>Which <input></label></dialog>"""

    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><a href=/people>People</a>"
        site.pages["/people"] = people
        site.pages["/teams"] = "<h1>Teams</h1><input placeholder=Name><a href=/people?team=2>Members</a>"
        crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert "GET /people?team=2" in site.requests
    assert [run.status for run in result.runs] == ["ok"] * 3


def test_a_button_and_a_title_that_a_reply_has_named_are_not_checked(browser_program, tmp_path):
    def sheet(name):
        return Reply(f'["{name}"]', headers={"Content-Type": "application/json"})

    with serving() as site:
        site.pages["/sheets"] = sheet("Orders")
        site.pages["/"] = """<h1>Editor</h1><button id=first onclick='box.showModal()'></button>
            <dialog id=box><h2 id=head></h2><label>Owner <input></label></dialog><script>
            fetch("/sheets").then((reply) => reply.json()).then(([name]) => {
              first.innerText = name;
              head.innerText = `Sheet: ${name}`;
            })</script>"""
        crawled(site, tmp_path)
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        site.pages["/sheets"] = sheet("Billing")
        result = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert {run.scenario: run.status for run in result.runs} == {"Open Editor": "ok", "Open Sheet": "ok"}


def test_a_tables_only_row_is_data_though_its_heads_link_to_an_item(browser_program, tmp_path):
    heads = "".join(f"<th><a href=/folders/1/?by={name}>{name}</a>" for name in ("Title", "Kind"))
    with serving() as site:
        site.pages["/"] = f"<h1>Folder</h1><table><tr>{heads}<tr><td>Minutes<td><button disabled>Share Minutes</table>"
        crawled(site, tmp_path)
    tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
    written = (tmp_path / "suite" / "p0001_folder.yaml").read_text("utf-8")
    assert ("Kind" in written, "Minutes" in written) == (True, False)


def test_a_lists_only_row_is_data_if_it_can_be_deleted(browser_program, tmp_path):
    with serving() as site:
        site.pages["/"] = """<h1>Labels</h1><ul><li><b>urgent</b> <button>Delete</button></ul>
            <ol><li><b>Colours</b> <button disabled>Reset</button></ol>"""
        crawled(site, tmp_path)
    tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
    written = (tmp_path / "suite" / "p0001_labels.yaml").read_text("utf-8")
    assert ("Colours" in written, "urgent" in written) == (True, False)


def test_a_panel_beside_the_main_part_neither_titles_the_page_nor_is_checked(browser_program, tmp_path):
    page = """<title>Desk</title><div style='display: flex'><div><a href=/>Desk</a></div>
        <main style='flex: 1'><input placeholder=Note></main><div>{}</div></div>"""
    with serving() as site:
        site.pages["/"] = page.format("<h1>Ask the assistant</h1><button>Next tip</button>")
        assert [page.name for page in crawled(site, tmp_path).pages.values()] == ["Desk"]
        tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
        site.pages["/"] = page.format("<h1>We are offline</h1>")
        without_panel = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
        site.pages["/"] = page.replace("<a href=/>Desk</a>", "").format("")
        without_menu = tapatlas.run_suite([tmp_path / "suite"], strict=True, output=tmp_path / "results")
    assert [run.status for run in (*without_panel.runs, *without_menu.runs)] == ["ok", "fail"]


def test_a_side_bar_that_repeats_an_items_name_is_not_checked_by_it(browser_program, tmp_path):
    with serving() as site:
        site.pages["/name"] = Reply('["Churn forecast"]', headers={"Content-Type": "application/json"})
        site.pages["/all"] = "<h1>Studies</h1><input placeholder=Find>"
        site.pages["/"] = """<nav><a id=side href=/all></a></nav><main><h1>Run</h1><a id=own href=/studies/1></a></main>
            <script>fetch("/name").then((reply) => reply.json()).then(([name]) => (side.text = own.text = name))
            </script>"""
        crawled(site, tmp_path)
    tapatlas.generate(tmp_path / "dump", out=tmp_path / "suite")
    assert "Churn" not in (tmp_path / "suite" / "p0001_run.yaml").read_text("utf-8")
