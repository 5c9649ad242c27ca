"""Several browsers share a site's crawl and its suite, also where an account may have only one session."""

import pytest

import converter
import tapatlas
from schemas.config import CrawlConfig
from tapatlas.crawling import browsers_for
from tests.web.sites import QUICK, Reply, serving

SECTIONS = ["Orders", "Staff", "Stock", "Prices", "Routes", "Depots", "Claims", "Audits"]
PARTS = ["Summary", "Archive"]
INPUTS = {"Name": "ada", "Password": "open-sesame"}
FORM = """<h1>Sign in</h1><form method=post action=/in><p><label>Name <input name=name></label>
<p><label>Password <input type=password name=password></label><p><button>Sign in</button></form>"""


def office(site, sessions_kept):
    """Fill the site with pages behind a sign-in. Only the latest sessions are valid."""
    sessions = []

    def sign_in(_):
        sessions.append(f"session=s{len(sessions)}")
        return Reply(status=303, headers={"Location": "/", "Set-Cookie": sessions[-1]})

    def guarded(html):
        return lambda request: (
            Reply(html, delay=0.05)
            if request.headers.get("Cookie") in sessions[-sessions_kept:]
            else Reply(status=303, headers={"Location": "/login"})
        )

    site.pages = {"/login": FORM, "/in": sign_in}
    site.pages["/"] = guarded("<h1>Office</h1>" + "".join(f"<p><a href=/{n.lower()}>{n}</a>" for n in SECTIONS))
    for name in SECTIONS:
        links = "".join(f"<p><a href=/{name.lower()}/{part.lower()}>{part} of {name}</a>" for part in PARTS)
        site.pages[f"/{name.lower()}"] = guarded(f"<h1>{name}</h1><input placeholder=f{name}>{links}")
        for part in PARTS:
            site.pages[f"/{name.lower()}/{part.lower()}"] = guarded(
                f"<h1>{part} of {name}</h1><input placeholder=f{part}{name}>"
            )
    return sessions


@pytest.mark.parametrize("sessions_kept", [9, 1])
def test_two_browsers_map_and_test_what_one_would(browser_program, tmp_path, sessions_kept):
    dump, suite = tmp_path / "dump", tmp_path / "suite"
    with serving() as site:
        sessions = office(site, sessions_kept)
        stats = tapatlas.crawl(url=site.origin, output=dump, inputs=INPUTS, waits=QUICK, browsers=2)
        assert len(sessions) == (2 if sessions_kept > 1 else 3)
        app = converter.load(dump)
        tapatlas.generate(dump, out=suite)
        result = tapatlas.run_suite([suite], inputs=INPUTS, browsers=2, strict=True, output=tmp_path / "results")
    titles = {"Sign in", "Office", *SECTIONS, *(f"{part} of {name}" for part in PARTS for name in SECTIONS)}
    assert (sorted(page.title for page in app.pages.values()), stats.complete) == (sorted(titles), True)
    assert not [flow.label for flow in app.flows if app.pages[flow.target].title == "Sign in"]
    assert [run.status for run in result.runs] == ["ok"] * len(titles)


def test_a_further_browser_signs_in_first_where_pages_also_show_without_it(browser_program, tmp_path):
    def page(title, links):
        def reply(request):
            form = FORM.removeprefix("<h1>Sign in</h1>")
            aside = "<p>Hello, Ada" if request.headers.get("Cookie") else form
            return Reply(f"<aside>{aside}</aside><main><h1>{title}</h1>{links}</main>", delay=0.05)

        return reply

    with serving() as site:
        office(site, 9)
        site.pages["/"] = page("Office", "".join(f"<p><a href=/{name}>{name}</a>" for name in SECTIONS))
        for name in SECTIONS:
            links = "".join(f"<p><a href=/{name}/{part}>{part} of {name}</a>" for part in PARTS)
            site.pages[f"/{name}"] = page(name, f"<input placeholder=f{name}>{links}")
            for part in PARTS:
                site.pages[f"/{name}/{part}"] = page(f"{part} of {name}", f"<input placeholder=f{part}{name}>")
        tapatlas.crawl(url=site.origin, output=tmp_path, inputs=INPUTS, waits=QUICK, viewport="1280x800", browsers=2)
    pages = converter.load(tmp_path).pages.values()
    assert (site.requests.count("POST /in"), len(pages)) == (2, 2 + 3 * len(SECTIONS))
    assert [page.title for page in pages if any(e.label == "Password" for e in page.elements)] == ["Office"]


@pytest.mark.parametrize(
    "options", [{"create": True}, {"may": "change"}, {"allow": ["text=Save"]}, {"storage_state": "s.json"}]
)
def test_a_crawl_that_may_write_or_has_a_saved_session_uses_one_browser_unless_told(options, monkeypatch):
    monkeypatch.setattr("tapatlas.crawling.default_browsers", lambda: 4)
    url = "http://127.0.0.1/"
    counts = [browsers_for(CrawlConfig(url=url, **given)) for given in ({}, options, {**options, "browsers": 2})]
    assert counts == [4, 1, 2]
