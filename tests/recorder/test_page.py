"""A real browser drives the recorder's page, as a person would."""

import contextlib
import re
import threading
import urllib.error
import urllib.request

import pytest
import yaml

import converter
import tapatlas
from device.virtual import Phone, Text, VirtualDevice
from tapatlas.recorder.starting import recording
from tests.journeys.apps import crawl_with_records, notebook
from tests.testgen.apps import run_suite
from tests.web import django_site
from tests.web.django_admin import running_admin

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect
SLOW = 30_000  # milliseconds, for a busy machine


@contextlib.contextmanager
def serving(file, **options):
    told = []
    with recording(file, tell=told.append, **options) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        server.told = told
        try:
            yield server
        finally:
            server.end()
            thread.join()


class Person:
    def __init__(self, browser, url):
        self.tab, self.errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
        self.tab.set_default_timeout(SLOW)
        self.tab.on("pageerror", self.errors.append)
        self.tab.goto(url)
        self.wait()

    def wait(self):
        expect(self.tab.locator("main")).to_have_attribute("aria-busy", "false", timeout=SLOW)

    def press(self, name):
        self.tab.locator("button:not(.element)").filter(visible=True).get_by_text(name, exact=True).click()
        self.wait()

    def click(self, words, kind="button"):
        self.tab.locator(f".element.{kind}").get_by_text(re.compile(f"^{words}$", re.I)).last.click()

    def tap(self, words):
        self.click(words)
        self.wait()

    def commit(self, words):
        self.click(words)
        expect(self.tab.locator("#question-title")).to_contain_text("commits", timeout=SLOW)
        self.press("Go ahead")

    def type(self, field, text):
        self.click(field, "field")
        self.tab.get_by_label("Text to type").fill(text)
        self.press("Type")

    def check_is_shown(self, words):
        self.press("Check")
        self.click(words)
        self.press("is shown")

    def save(self, commits=False):
        self.tab.click("#save")
        if commits:
            self.press("Replay")
        expect(self.tab.locator("#verdict")).to_contain_text("its replay passed", timeout=SLOW)
        assert self.errors == []


@pytest.fixture
def phone(monkeypatch, tmp_path):
    made = Phone(notebook())
    made.app.screens["about"].body.append(Text("<img src=x onerror=alert(1)>"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(made, painted=True))
    return made


def test_a_note_is_made_and_checked_on_a_phone(browser, phone, tmp_path):
    file = tmp_path / "note.yaml"
    with serving(file, map=crawl_with_records().dump, dump=tmp_path / "captured") as server:
        person = Person(browser, server.url)
        person.tap("About")
        expect(person.tab.get_by_text("<img src=x onerror=alert(1)>")).to_be_attached()
        person.tab.click("#open-capture")
        person.press("Capture")
        expect(person.tab.locator("#notice")).to_contain_text("Captured", timeout=SLOW)
        person.press("Restart")
        person.tab.click("#open-go")
        person.tab.locator("#pages button", has_text="New note").click()
        person.type("Title", "Oat milk")
        person.tap("Save")
        person.check_is_shown("Oat milk")
        person.tab.screenshot(path=tmp_path / "wide.png")
        person.save()
    assert [page.name for page in converter.load(tmp_path / "captured").pages.values()] == ["About"]
    assert run_suite([file], Phone(notebook()), strict=True).status == "ok"
    broken = Phone(notebook(stores=False))
    broken.app.saved.records["note"]["Oat milk"] = {}  # as the recording left it
    assert run_suite([file], broken, strict=True).status == "fail"


def test_steps_can_be_removed_and_none_is_lost_at_the_end(browser, phone, tmp_path):
    (tmp_path / "test.yaml").write_text("Someone's own file", "utf-8")
    with serving(tmp_path / "test.yaml", package=phone.app.package) as server:
        person = Person(browser, server.url)
        person.tap("About")
        person.press("Back")
        person.tab.get_by_label("Remove: Press Back").click()
        expect(person.tab.locator("#steps li")).to_have_count(2)
    assert (tmp_path / "test.yaml").read_text("utf-8") == "Someone's own file"
    assert "test-2.yaml" in server.told[0]
    assert [step["command"] for step in yaml.safe_load((tmp_path / "test-2.yaml").read_text("utf-8"))["steps"]] == [
        "launch",
        "tap",
    ]


def test_only_its_own_page_is_served(phone, tmp_path):
    def status(url, **headers):
        try:
            return urllib.request.urlopen(urllib.request.Request(url, b"{}", headers)).status
        except urllib.error.HTTPError as refusal:
            return refusal.code

    with serving(tmp_path / "test.yaml", package=phone.app.package) as server:
        origin, url = "/".join(server.url.split("/")[:3]), f"{server.url}settings"
        assert origin.startswith("http://127.0.0.1:")
        assert (status(url), status(url, Origin=origin)) == (200, 200)
        assert (status(f"{origin}/guess/settings"), status(url, Origin="http://other.example")) == (403, 403)
        assert status(url, Host="other.example") == 400


def test_a_group_is_made_in_djangos_admin_and_the_password_is_a_variable(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "tests" / "group.yaml"
    with running_admin(tmp_path / "site.db") as admin:
        with serving(file, url=admin.url) as server:
            person = Person(browser, server.url)
            person.type("Username", django_site.USER)
            person.type("Password", django_site.PASSWORD)
            person.tap("Log in")
            person.tap("Groups")
            person.tap("ADD GROUP")
            person.type("Name", "Night shift")
            person.tab.get_by_label("Scroll down").click()
            person.wait()
            person.commit("SAVE")
            person.tap("Home")  # the message that says "added" would name it even if it were lost
            person.tap("Groups")
            person.check_is_shown("Night shift")
            person.tab.screenshot(path=tmp_path / "wide.png")
            person.tab.set_viewport_size({"width": 420, "height": 800})
            person.tab.screenshot(path=tmp_path / "narrow.png")
            assert person.tab.evaluate("document.documentElement.scrollWidth") <= 420
            person.save(commits=True)
        assert sorted(path.name for path in file.parent.iterdir()) == ["group.yaml", "sign-in.yaml"]
        assert not any(b"tr0ub4dor" in path.read_bytes() for path in tmp_path.rglob("*.*") if path.suffix != ".db")
        options = {"inputs": {"Password": django_site.PASSWORD}, "strict": True}
        assert tapatlas.run(file, **options).passed
        admin.execute("create trigger lose after insert on auth_group begin update auth_group set name = id; end")
        assert tapatlas.run(file, **options).error.code == "ASSERTION_ERROR"
