"""Starts the small Django admin of `django_site.py`."""

import contextlib
import sqlite3
import subprocess
import sys

import pytest

from tests.web import django_site


@contextlib.contextmanager
def running_admin(database):
    """Give the server's process, with its `url`, and `execute` for its database."""
    pytest.importorskip("django", reason="needs the dev extra")

    def execute(statement):
        with contextlib.closing(sqlite3.connect(database)) as connection, connection:
            return connection.execute(statement).fetchall()

    with subprocess.Popen(
        [sys.executable, django_site.__file__, database], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            server.url, server.execute = f"http://127.0.0.1:{int(server.stdout.readline())}/admin/", execute
            yield server
        finally:
            server.kill()
