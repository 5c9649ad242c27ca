"""Marks: short words that no app has, which a crawl or a run types so that it knows its own records."""

import re
import secrets
import zlib

_LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowel, so that no mark is a word
MARK = re.compile(rf"zq[{_LETTERS}]{{6}}", re.IGNORECASE)


def new_mark() -> str:
    return "zq" + "".join(secrets.choice(_LETTERS) for _ in range(6))


def number_of(mark: str) -> str:
    """Return six digits that go with the mark, for a field that takes only figures and must be unique."""
    return str(100_000 + zlib.crc32(mark.encode()) % 900_000)


def has_mark(text: str) -> bool:
    return MARK.search(text) is not None
