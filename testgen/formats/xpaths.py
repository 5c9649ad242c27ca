"""Matches as XPath, for visor and for what a selector cannot say."""

import re

from testgen.plan import Match


def quoted(text: str) -> str:
    """XPath 1.0 has no escapes. Two braces are parted as well, so that no tool takes them for a variable."""
    parts = re.split(r"(?<=\{)(?=\{)", text)
    pieces = [piece for part in parts for piece in (re.split('(")', part) if "'" in part else [part]) if piece]
    literals = [f"'{piece}'" if '"' in piece else f'"{piece}"' for piece in pieces]
    return literals[0] if len(literals) == 1 else f"concat({', '.join(literals)})"


def xpath_of(match: Match) -> str:
    attribute, value = f"@{match.attribute}", quoted(match.value)
    test = f"{attribute}={value}" if match.whole else f"contains({attribute}, {value})"
    return f"//*[{test}]" + ('[ancestor-or-self::*[@selected="true"]]' if match.selected else "")
