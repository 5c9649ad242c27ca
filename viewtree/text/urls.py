"""What a URL says of its page, and which parts of it must not be kept."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

from viewtree.text.words import id_words

ANY_ID = "{id}"
ANY_NAME = "{name}"  # in a selector's route: any one step
HIDDEN = "REDACTED"
SECRET_NAME = re.compile(
    r"(?i)pass(?:word|wd|code|phrase)|pwd|secret|token|credential|signature|nonce|[cx]srf|jwt|api.?key|access.?key"
    r"|sess(?:ion)?.?(?:id|key)|^(?:data-)?(?:pass|pin|otp|authorization)$"
)
_SECRET_IF_LONG = re.compile(r"(?i)(?:code|key|auth|sig|sid|session|ticket)=.{16}")  # `code=FR` is none
_DEFAULT_PORTS = {"http": 80, "https": 443}
_ID = re.compile(
    r"\d[\d.,:_-]*"  # a number or a date
    r"|(?=.*\d)[0-9a-fA-F-]{7,}"  # a hash or a UUID
    r"|.*\d{3}.*|[A-Za-z]+[_-]\d+|\d+-.+"  # a name with a number
    r"|(?=(?:.*\d){2})[A-Za-z0-9_]{10,}"  # a random string
    r"|(?=(?:.*[a-z][A-Z]){2})(?=.*\d.*[A-Za-z])(?!.*[a-z]{4})[\w-]{8,}"  # one with few digits, and no word in it
    r"|v?\d+(?:\.\d+)+(?:[-+].+)?"  # a release
    r"|\w+[:(]\d+\)?"  # a key with its number
    r"|~.+|.*\S \S.*"  # a user's home, or a title
)
# A kind of record with its number, as in `issue5`. The version of a protocol is none.
_NUMBERED = re.compile(r"(?!(?:oauth|saml|http|ipv)\d$)([a-z]{3,})\d+")
_HASH = re.compile(r"[0-9a-f]{7,}")
_SLUG = re.compile(r"[^-]+(?:-[^-]+){3,}")
_PARTLY_MASKED = re.compile(r"(?<=/)[a-z]+\{id\}")
_EXTENSION = re.compile(r"(.*?)(\.[a-z]{2,5})?", re.DOTALL)
_TOKEN = re.compile(r"eyJ[\w-]{8,}\.[\w.-]+|(?<![^/=])(?=\w*[a-z])(?=\w*[A-Z])(?=\w*\d)[A-Za-z0-9_]{28,}[\w-]*")
_PARAMETER = re.compile(r"(?<=[?&#;])([^?&#;=]+)=([^&#;]*)")
_HOST = re.compile(r"^(?:[\w+.-]+:)?//[^/?#]*")
_ACCOUNT = re.compile(r"^((?:[\w+.-]+:)?//)[^/?#]*@")


def origin_of(url: str) -> str:
    """Return the URL's origin as a browser writes it, or "" if it is no http or https URL."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    if parts.scheme not in _DEFAULT_PORTS or not host:
        return ""
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{port}")


def route_of(url: str) -> str:
    """Return the path with its ids masked, and the route after the `#` if the app keeps one there."""
    parts = urlsplit(without_secrets(url))
    after_hash = _hash_route(parts)
    return _masked(parts.path or "/") + (f"#{_masked(after_hash)}" if after_hash.strip("/") else "")


def masked_route(route: str) -> str:
    """Return a route with every id masked. One that an earlier release stored may still have some."""
    path, mark, after_hash = route.partition("#")
    return _masked(path) + mark + _masked(after_hash)


def is_own_route(route: str) -> bool:
    """Return True for a route of the app itself. That of a link to another site begins with its origin."""
    return route.startswith("/")


def fits_route(route: str, stored: str) -> bool:
    """Return True if a link's route is the one in a selector, which may have masked all of `issue123`."""
    if ANY_NAME in stored:
        return re.fullmatch("[^/]+".join(map(re.escape, stored.split(ANY_NAME))), route) is not None
    return stored in (route, _PARTLY_MASKED.sub(ANY_ID, route))


def without_account(url: str) -> str:
    """Return the URL without the user and password before its host."""
    return _ACCOUNT.sub(r"\1", url)


def without_secrets(url: str) -> str:
    """Return the URL without its account, and with tokens and the values of secret parameters replaced."""

    def parameter(found: re.Match[str]) -> str:
        value = unquote(found[2])  # it may be a URL with secrets of its own
        named = SECRET_NAME.search(unquote(found[1])) or _SECRET_IF_LONG.match(found[0])
        secret = named or (value != found[2] and len(value) < 2000 and without_secrets(value) != value)
        return f"{found[1]}={HIDDEN}" if value and secret else found[0]

    return _TOKEN.sub(HIDDEN, _PARAMETER.sub(parameter, without_account(url)))


def possible_verbs(url: str) -> list[str]:
    """The short parts of a path and query, any of which may name an action, as in `/logout` and `?do=delete`."""
    pieces = (id_words(piece) for piece in re.split(r"[/?&=#]", unquote(_HOST.sub("", url))))
    return [piece for piece in pieces if 0 < len(piece.split()) <= 2]


def _hash_route(parts: SplitResult) -> str:
    route = parts.fragment.removeprefix("!").partition("?")[0]
    return route if route.startswith("/") else ""


def _masked(path: str) -> str:
    return "/".join(_masked_segment(unquote(segment), place) for place, segment in enumerate(path.split("/")))


def _masked_segment(segment: str, place: int) -> str:
    found = _EXTENSION.fullmatch(segment.partition(";")[0])
    name, extension = found.groups("") if found else (segment, "")
    if "@" in name or ".." in segment.strip("."):  # an address, or a range
        return ANY_ID
    if (numbered := _NUMBERED.fullmatch(name)) and not _HASH.fullmatch(name):
        return numbered[1] + ANY_ID + extension
    is_id = name == HIDDEN or _ID.fullmatch(name) or (place > 1 and _SLUG.fullmatch(name))
    return (ANY_ID if is_id else name) + extension
