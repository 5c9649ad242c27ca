"""The formats that a suite can be written in. To add one, write its `Format` and list it here."""

from testgen.formats import maestro, markdown, native, pytest_playwright, pytest_u2, visor
from testgen.formats.base import Format

FORMATS: dict[str, Format] = {
    "tapatlas": native.FORMAT,
    "visor": visor.FORMAT,
    "maestro": maestro.FORMAT,
    "pytest": pytest_u2.FORMAT,
    "playwright": pytest_playwright.FORMAT,
    "markdown": markdown.FORMAT,
}
