"""Locators as XPath, for visor and for what a selector cannot say."""

import re

from testgen.plan import Locator


def quoted(text: str) -> str:
    """Return an XPath 1.0 string, which has no escapes. Two braces are parted, or they might pass for a variable."""
    parts = re.split(r"(?<=\{)(?=\{)", text)
    pieces = [piece for part in parts for piece in (re.split('(")', part) if "'" in part else [part]) if piece]
    literals = [f"'{piece}'" if '"' in piece else f'"{piece}"' for piece in pieces]
    return literals[0] if len(literals) == 1 else f"concat({', '.join(literals)})"


def xpath_of(locator: Locator) -> str:
    attribute, value = f"@{locator.attribute}", quoted(locator.value)
    test = f"{attribute}={value}" if locator.whole else f"contains({attribute}, {value})"
    return f"//*[{test}]" + ('[ancestor-or-self::*[@selected="true"]]' if locator.selected else "")
