"""The browser, and the rule that CI skips nothing that it could have installed."""

import os
import re

import pytest

from schemas.errors import DeviceError
from tests.shared import needs_shared

_NOT_INSTALLABLE = re.compile(rf"{re.escape(needs_shared.kwargs['reason'])}|\b(Windows|POSIX|root)\b")


@pytest.fixture(scope="session")
def browser_program():
    pytest.importorskip("playwright", reason="needs the web extra")
    from device.web import find_browser

    try:
        return find_browser()
    except DeviceError as error:
        pytest.skip(f"needs a browser. {error}")


@pytest.fixture(scope="module")
def browser(browser_program):
    """For one module only: while it lives, Playwright holds this thread's event loop."""
    from playwright.sync_api import sync_playwright

    from device.web import FLAGS

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_program, args=FLAGS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def _refuse_skip(report):
    if os.environ.get("TAPATLAS_NO_SKIP") == "1" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if not _NOT_INSTALLABLE.search(reason):
            report.outcome, report.longrepr = "failed", f"TAPATLAS_NO_SKIP=1 allows no skip. {reason}"
    return report
