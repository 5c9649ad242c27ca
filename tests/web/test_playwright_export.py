"""The Playwright export finds what `tapatlas run` finds."""

import runpy

import pytest

import tapatlas
from tests.web.crawls import crawled
from tests.web.sites import serving


def run_export(site, browser, tmp_path):
    """Crawl the site, run each test of its export, and return their names."""
    crawled(site, tmp_path)
    tapatlas.generate(tmp_path / "dump", out=tmp_path / "export", format="playwright")
    support = runpy.run_path(str(tmp_path / "export" / "conftest.py"))
    app = support["App"](browser.new_page(viewport={"width": 1280, "height": 800}), {})
    app.expect.__func__.__globals__["WAIT"] = 3
    modules = (runpy.run_path(str(file)) for file in sorted((tmp_path / "export").glob("p0*.py")))
    tests = [test for module in modules for name, test in module.items() if name.startswith("test_")]
    for test in tests:
        test(app)
    return app, [test.__doc__ for test in tests]


def test_a_rows_icon_is_found_by_its_label_which_is_no_text(browser, tmp_path):
    icon = "<button aria-label='More on {}' style='width: 24px; height: 24px' onclick='box.showModal()'></button>"
    rows = "".join(f"<tr><td>{name}<td>{icon.format(name)}" for name in ("Ada", "Ben", "Cy"))
    with serving() as site:
        site.pages["/"] = f"""<h1>Staff</h1><table><tr><th>Name<th>More{rows}</table>
            <dialog id=box><h2>Contract</h2><label>Hours <input></label><p><button>Close</button></dialog>"""
        app, names = run_export(site, browser, tmp_path)
        assert names == ["Open Staff", "Open Contract"]
        with pytest.raises(pytest.fail.Exception, match="Expected"):
            app.expect(text="More on Ada")


def test_a_painted_radio_button_is_found_by_its_label(browser, tmp_path):
    radio = "<label><input type=radio name=by aria-label='By {0}' style='display: none'><b>{0}</b></label>"
    with serving() as site:
        site.pages["/"] = f"<h1>Chart</h1><p>{radio.format('day')} {radio.format('week')}"
        app, _ = run_export(site, browser, tmp_path)
        app.expect(label="By week")
        with pytest.raises(pytest.fail.Exception, match="Expected"):
            app.expect(label="By month")


def test_a_notice_is_closed_by_its_own_button_and_not_by_the_pages(browser, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><a href=/reports>Reports</a>"
        site.pages["/reports"] = """<h1>Reports</h1><button>Got it</button> <a href=/reports/yearly>Yearly</a>
            <dialog id=tip oncancel='return false'><h2>Charts are here</h2><p>They show each month.
            <button onclick='tip.close()'>Got it</button></dialog><script>tip.showModal()</script>"""
        site.pages["/reports/yearly"] = "<h1>Yearly</h1><a href=/>Office</a>"
        assert run_export(site, browser, tmp_path)[1] == ["Open Office", "Open Reports", "Open Yearly"]


def test_a_notice_that_comes_while_a_click_waits_is_closed(browser, tmp_path):
    notice = """<dialog id=tip oncancel='return false'><h2>Charts are here</h2><p>They show each month.
        <button onclick='tip.close()'>Got it</button></dialog>"""
    with serving() as site:
        site.pages["/"] = "<h1>Office</h1><a href=/reports>Reports</a>"
        reports = f"<h1>Reports</h1><a href=/reports/yearly>Yearly</a>{notice}"
        site.pages["/reports"] = f"{reports}<script>tip.showModal()</script>"
        site.pages["/reports/yearly"] = "<h1>Yearly</h1><a href=/>Office</a>"
        app, _ = run_export(site, browser, tmp_path)
        site.pages["/reports"] = f"""{reports}<div id=veil style='position: fixed; inset: 0'></div>
            <script>setTimeout(() => (veil.remove(), tip.showModal()), 800)</script>"""
        app.open("/reports")
        app.click(text="Yearly")
        assert app.page.url.endswith("/yearly")


def test_a_tab_with_no_role_is_selected_by_its_class(browser, tmp_path):
    with serving() as site:
        site.pages["/"] = "<h1>Note</h1><div class=tabs><button class=selected>Write</button><button>Preview</button>"
        app, _ = run_export(site, browser, tmp_path)
        app.expect(text="Write", selected=True)
        with pytest.raises(pytest.fail.Exception, match="Expected"):
            app.expect(text="Preview", selected=True)


def test_a_region_whose_parts_float_is_found_by_its_label(browser, tmp_path):
    with serving() as site:
        site.pages["/"] = """<h1>Desk</h1><div role=region aria-label=Notices>
            <ol style='position: fixed; top: 0; right: 0; width: 300px; height: 24px'></ol></div>"""
        app, _ = run_export(site, browser, tmp_path)
        app.expect(label="Notices")
