"""The addresses that `--include` and `--exclude` keep a crawl of a site away from."""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from schemas.errors import InputError
from viewtree.text.urls import origin_of, route_of

_ORIGIN = re.compile(r"^[\w+.-]+://[^/?#]*")


class Addresses:
    """A pattern is a path or a whole URL, as the address bar shows it. It names that page and all below it.

    `*` stands for any characters and `{id}` for an item's id. With a query, it names the addresses that have at least
    those parameters.
    """

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._include, self._exclude = include, exclude

    def refusal(self, address: str) -> str:
        """Return why the crawl stays away from a URL or a path, or nothing."""
        if pattern := next((pattern for pattern in self._exclude if _names(pattern, address)), ""):
            return excluded_by(pattern)
        included = not self._include or any(_names(pattern, address) for pattern in self._include)
        return "" if included else "no --include names its address"


def excluded_by(pattern: str) -> str:
    """Return the reason that is recorded for a link that this `--exclude` names."""
    return f"--exclude {pattern} names its address"


def check_patterns(option: str, patterns: Sequence[str], url: str) -> None:
    """Raise `InputError` for a pattern that cannot name a page of the site at `url`."""
    for pattern in patterns:
        if not pattern.strip():
            raise InputError(f"An {option} is empty.", "Give a path, such as /billing.")
        if _ORIGIN.match(pattern) and origin_of(pattern) != origin_of(url):
            raise InputError(
                f"{option} {pattern} is not an address of {origin_of(url)}, the only site that this crawl opens.",
                "Give its path alone, such as /billing.",
            )


def _names(pattern: str, address: str) -> bool:
    parts = urlsplit(address)
    written = _ORIGIN.sub("", pattern.strip()).removeprefix(parts.netloc)
    path, query = _split(written)
    own_path, own_query = _split(_ORIGIN.sub("", address))
    # An app that keeps its routes after the `#` has pages that users name with or without it.
    paths = (own_path, route_of(address), own_path.partition("#")[0], own_path.partition("#")[2])
    has_path = any(_fits(path, one) or _fits(f"{path}/*", one) for one in paths if one or not path)
    return has_path and all(any(_fits(wanted, found) for found in own_query) for wanted in query)


def _split(address: str) -> tuple[str, list[str]]:
    """Return the path with no slash at its end, and each parameter of the query as `name=value`."""
    path, _, query = address.partition("?")
    path = path if path.startswith(("/", "*")) else f"/{path}"
    parameters = parse_qsl(query.partition("#")[0], keep_blank_values=True)
    return unquote(path).rstrip("/"), [f"{name}={value}" for name, value in parameters]


def _fits(pattern: str, text: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text) is not None
