"""Real web apps on loopback for `web_apps`: how each is started, and what its stored data is."""

import contextlib
import hashlib
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "shared" / "webapps"
PASSWORD = "Thr0waway-pass1"
PASSWORD_VARIABLE = "WEB_APP_PASSWORD"
_START_SECONDS = 120


@dataclass(frozen=True)
class WebApp:
    script: Path  # installs the app into the folder that it is given, starts it, and writes its `pid` there
    port: int
    path: str
    user_field: str
    data: tuple[str, ...]  # patterns of the files that hold its data
    volatile: tuple[str, ...]  # patterns of `table.column` for sessions and read marks
    wanted: tuple[str, ...]  # regular expressions, each of which must find a page's "path name"
    items: tuple[tuple[str, str], ...] = ()  # substitutions that make one path of those of several items
    user: str = "tester"
    password_field: str = "Password"
    # What renames every record in its first data file, and adds and removes a few: SQL, or else pairs of texts.
    other_data: str | tuple[tuple[str, str], ...] = ""

    @property
    def inputs(self) -> list[str]:
        given = [f"{self.user_field}={self.user}", f"{self.password_field}=env:{PASSWORD_VARIABLE}"]
        return [word for pair in given for word in ("--input", pair)] if self.user_field else []


_MODELS = ("auth/group", "auth/user", "shop/category", "shop/customer", "shop/order", "shop/product")
_GITEA_SETTINGS = "account appearance applications blocked_users hooks keys organization packages repos security"
# What the apps' menus lead to.
_ROUNDUP_PAGES = (
    r"(?:issue)?(?:\?\S*)? .*[Ii]ssues",
    r"issue\?@template=item",
    r"issue\?@template=search",
    "issue.id.",
    "user ",
    r"user\?@template=item",
    "user.id.",
    r"keyword\?@template=item",
    r"query\?@template=edit",
    r"home\?@template=classlist",
)
_MLFLOW_EXPERIMENT = (
    "overview traces issues dashboard chat-sessions judges review-queue datasets evaluation-runs playground prompts "
    "models runs runs/{id}"
)
_MLFLOW_PAGES = (
    "experiments prompts mcp-registry skills models gateway gateway/usage gateway/budgets settings/general "
    "settings/llm-connections settings/webhooks "
) + " ".join(f"experiments/{{id}}/{part}" for part in _MLFLOW_EXPERIMENT.split())
APPS = {
    "django": WebApp(
        SCRIPTS / "django.sh",
        18101,
        "/admin/",
        "Username",
        ("db.sqlite3",),
        ("django_session.*", "auth_user.last_login"),
        tuple(f"^/admin/{model}/{form} " for model in _MODELS for form in ("", "add/", "{id}/change/")),
        other_data="""
            update shop_product set name = 'Ware ' || char(64 + id) || 'x';
            update shop_category set name = 'Range ' || char(64 + id) || 'y';
            update shop_customer set name = 'Buyer ' || char(64 + id) || 'z', email = 'b' || id || '@example.com';
            update auth_group set name = 'Reviewers';
            delete from shop_product where id in (2, 8);
            insert into shop_customer (name, email) values ('Corner Shop', 'corner@example.com');""",
    ),
    "gitea": WebApp(
        SCRIPTS / "gitea.sh",
        18102,
        "/",
        "Username or Email Address",
        ("data/gitea.db", "data/gitea-repositories/**/*"),
        ("session.*", "user.last_login_unix", "user.updated_unix", "issue_user.is_read", "notification.*"),
        (*(f"^/user/settings/{part} " for part in _GITEA_SETTINGS.split()), "^/tester/.*/settings ", "/issues/{id} "),
        ((r"^/tester/(alpha|beta)\b", "/tester/REPO"),),
        other_data="""
            update issue set name = 'Matter ' || char(64 + id) || 'x', content = 'Other words';
            update label set name = 'defect';
            update milestone set name = 'Autumn';
            update repository set description = 'Kept by the team';
            delete from issue where id = 2;""",
    ),
    "nodered": WebApp(
        SCRIPTS / "nodered.sh",
        18103,
        "/",
        "Username",
        ("data/flows*.json", "data/lib/**/*", "data/.config.users.json", "data/.config.nodes.json"),
        (),
        (" Import", " Export", " .*Settings"),
        other_data=(
            ('"Orders"', '"Billing"'),
            ('"Alerts"}', '"Reports"},{"id":"t3","type":"tab","label":"Spare"}'),
            ('"Tick"', '"Start"'),
            ('"Log"', '"Trace"'),
        ),
    ),
    "wagtail": WebApp(
        Path(__file__).with_name("web_wagtail.sh"),
        18104,
        "/admin/",
        "Username",
        ("db.sqlite3", "media/**/*"),
        ("django_session.*", "auth_user.last_login", "wagtailadmin_editingsession.*"),
        tuple(f"^/admin/{part}/ " for part in ("pages/{id}/edit", "images", "documents", "users", "groups", "account")),
        other_data="""
            update wagtailcore_page set title = 'Sheet ' || char(64 + id) || 'x' where depth > 1;
            update wagtailcore_page set draft_title = title;
            update auth_group set name = 'Team ' || char(64 + id) || 'y';
            insert into auth_group (name) values ('Guests');""",
    ),
    "roundup": WebApp(
        SCRIPTS / "roundup.sh",
        18111,
        "/tracker/",
        "__login_name",
        ("home/db/db",),
        ("sessions.*", "otks.*"),
        tuple(f"^/tracker/{page}" for page in _ROUNDUP_PAGES),
        user="admin",
        password_field="__login_password",
        other_data="""
            update _issue set _title = 'Matter ' || char(64 + id) || 'x';
            update _keyword set _name = 'topic' || char(96 + id);
            update _user set _realname = 'Person ' || char(64 + id) || 'y', _username = 'p' || id where id > 2;
            update _issue set __retired__ = id where id in (2, 8);
            insert into _keyword (_name, id, __retired__) values ('parcels', 20, 0);""",
    ),
    "mlflow": WebApp(
        SCRIPTS / "mlflow.sh",
        18112,
        "/",
        "",
        ("mlflow.db",),
        (),
        tuple(f"^/#/{part}" for part in _MLFLOW_PAGES.split()),
        ((r"^/#/(prompts|models)/[^/]+", r"/#/\1/NAME"),),
        other_data="""
            update experiments set name = 'Study ' || char(64 + experiment_id) || 'x' where experiment_id > 0;
            update runs set name = 'trial-' || name;
            update tags set value = 'trial-' || value where key = 'mlflow.runName';
            update registered_models set name = 'new-' || name;
            update registered_model_tags set name = 'new-' || name;
            update model_versions set name = 'new-' || name;
            update model_version_tags set name = 'new-' || name;
            update experiments set lifecycle_stage = 'deleted' where experiment_id = 2;""",
    ),
}


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _await_port(port: int, listening: bool) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while _is_listening(port) != listening:
        if time.monotonic() > deadline:
            sys.exit(f"The server on port {port} did not {'start' if listening else 'stop'} in {_START_SECONDS} s.")
        time.sleep(0.2)


@contextlib.contextmanager
def serving(app: WebApp, folder: Path) -> Iterator[str]:
    """Run the app from this folder, installing it there first if need be, and give its start URL."""
    if _is_listening(app.port):
        sys.exit(f"Port {app.port} is in use. Stop the server that has it.")
    os.environ[PASSWORD_VARIABLE] = PASSWORD
    subprocess.run(["sh", app.script, folder, str(app.port)], check=True, stdout=sys.stderr)
    try:
        _await_port(app.port, True)
        yield f"http://127.0.0.1:{app.port}{app.path}"
    finally:
        server = int((folder / "pid").read_text("utf-8"))
        (os.killpg if os.getpgid(server) == server else os.kill)(server, signal.SIGTERM)
        _await_port(app.port, False)


def with_other_data(app: WebApp, folder: Path) -> contextlib.AbstractContextManager[None]:
    """Apply the app's `other_data` to its data, and put the data back afterwards."""
    file = min(folder.glob(app.data[0]))
    if isinstance(app.other_data, str):
        return _with_script(file, app.other_data)
    return _with_replacements(file, app.other_data)


@contextlib.contextmanager
def _with_replacements(file: Path, pairs: tuple[tuple[str, str], ...]) -> Iterator[None]:
    original = text = file.read_text("utf-8")
    for old, new in pairs:
        if old not in text:
            sys.exit(f"{file} has no {old} to replace.")
        text = text.replace(old, new)
    try:
        file.write_text(text, "utf-8")
        yield
    finally:
        file.write_text(original, "utf-8")


@contextlib.contextmanager
def _with_script(file: Path, script: str) -> Iterator[None]:
    with (
        contextlib.closing(sqlite3.connect(file)) as database,
        contextlib.closing(sqlite3.connect(":memory:")) as original,
    ):
        database.backup(original)
        try:
            database.executescript(script)
            yield
        finally:
            original.backup(database)


def stored_data(app: WebApp, folder: Path) -> dict[str, object]:
    """Return each column of the app's databases, and a hash of each other file, less sessions and read marks."""
    found: dict[str, object] = {}
    for file in (file for pattern in app.data for file in folder.glob(pattern) if file.is_file()):
        if not (content := file.read_bytes()).startswith(b"SQLite"):
            found[str(file.relative_to(folder))] = hashlib.sha256(content).hexdigest()
            continue
        with contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            for (table,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
                cursor = database.execute(f'select * from "{table}"')
                rows = cursor.fetchall()
                found |= {f"{table}.{name[0]}": [row[i] for row in rows] for i, name in enumerate(cursor.description)}
    return {name: value for name, value in found.items() if not any(fnmatch(name, one) for one in app.volatile)}
