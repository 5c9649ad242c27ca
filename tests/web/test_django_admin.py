"""The whole pipeline on software that nobody wrote for it."""

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
from urllib.parse import quote, quote_plus

import pytest

import converter
from tapatlas.crawling import crawl
from tapatlas.generating import generate
from tapatlas.running import run
from tests.web import django_site
from tests.web.django_admin import running_admin
from tests.web.sites import QUICK

INPUTS = {"Username": django_site.USER, "Password": django_site.PASSWORD}


def accounts(database):
    """All but the time of the last sign-in."""
    tables = ("auth_group", "auth_user_groups", "auth_user_user_permissions", "auth_group_permissions")
    users = "id, username, password, email, first_name, last_name, is_active, is_staff, is_superuser, date_joined"
    queries = [f"select {users} from auth_user", *(f"select * from {name}" for name in (*tables, "django_admin_log"))]
    with contextlib.closing(sqlite3.connect(database)) as connection:
        return [connection.execute(query).fetchall() for query in queries]


@pytest.fixture
def admin(browser_program, tmp_path):
    with running_admin(tmp_path / "site.db") as server:
        yield server


def test_a_journey_passes_as_a_scenario_and_with_pytest_playwright_and_catches_a_lost_edit(
    admin, browser_program, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    groups = admin.execute("select * from auth_group")
    stats = crawl(
        url=f"{admin.url}auth/group/",
        output="dump",
        inputs=INPUTS,
        waits=QUICK,
        create=True,
        include=["/admin/auth/group/*", "/admin/login/*"],
        max_depth=3,
    )
    assert stats.records == ["Add group: created, edited, deleted"]
    (journey,) = (file for file in generate("dump", "suite").scenarios if file.stem.endswith("_journey"))
    assert run(journey, inputs=INPUTS, may="create", strict=True).passed

    generate("dump", "exported", format="playwright")
    command = [
        sys.executable,
        "-m",
        "pytest",
        ".",
        "-q",
        "-k",
        "journey",
        f"--browser-path={browser_program}",
        "--may=create",
    ]
    secrets = {f"INPUT_{name.upper()}": value for name, value in INPUTS.items()}
    exported = subprocess.run(command, cwd="exported", env=os.environ | secrets, capture_output=True, text=True)
    assert "1 passed" in exported.stdout, exported.stdout + exported.stderr

    admin.execute(
        "create trigger keep after update on auth_group "
        "begin update auth_group set name = old.name where id = old.id; end"
    )
    assert [cause.kind for cause in run(journey, inputs=INPUTS, may="create").causes] == ["not_stored"]
    assert admin.execute("select * from auth_group") == groups


def test_the_admin_is_mapped_and_left_as_it_was(admin, tmp_path):
    dump, before = tmp_path / "dump", accounts(tmp_path / "site.db")
    stats = crawl(url=admin.url, output=dump, inputs=INPUTS, waits=QUICK, max_depth=4, max_scrolls=1)
    assert (stats.terminated_by, stats.crashes) == ("normal", [])

    pages = [page for page in converter.load(dump).pages.values() if page.shape == "page"]
    assert sorted(page.activity for page in pages) == [
        "/admin/",
        "/admin/auth/",
        "/admin/auth/group/",
        "/admin/auth/group/add/",
        "/admin/auth/group/{id}/change/",
        "/admin/auth/group/{id}/history/",
        "/admin/auth/user/",
        "/admin/auth/user/add/",
        "/admin/auth/user/{id}/change/",
        "/admin/auth/user/{id}/history/",
        "/admin/auth/user/{id}/password/",
        "/admin/login/",
        "/admin/password_change/",
    ]
    gaps = json.loads((dump / "gaps.json").read_text("utf-8"))
    skipped = {gap["label"].casefold() for gap in gaps if gap["type"] == "destructive_action_skipped"}
    assert skipped >= {"save", "delete", "go", "log out", "change my password"}
    assert {gap["label"].casefold() for gap in gaps if "404" in gap["reason"]} == {"view site"}
    saved = b"".join(path.read_bytes() for path in dump.rglob("*.*"))
    assert not any(form(django_site.PASSWORD).encode() in saved for form in (str, quote, quote_plus))
    assert b"tr0ub4dor" not in saved

    generate(dump, tmp_path / "suite")
    history = next(page for page in pages if page.activity == "/admin/auth/user/{id}/history/")
    (scenario,) = (tmp_path / "suite").glob(f"{history.id}_*")
    result = run(scenario, inputs=INPUTS, strict=True, output=tmp_path / "runs")
    assert result.passed, result.error

    assert accounts(tmp_path / "site.db") == before
    admin.kill()
    assert {line.partition("?")[0] for line in admin.stdout.read().splitlines()} == {"POST /admin/login/"}
