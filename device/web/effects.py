"""Decides from a request's method, address and body whether it reads or changes data."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from viewtree.text.urls import ANY_ID, route_of

Effect = Literal["reads", "writes", "reports", "unknown"]  # `reports` is usage statistics and logs
SOCKET = "WEBSOCKET"  # stands for the method of a WebSocket message
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "QUERY", "PROPFIND", "REPORT")

# These are the words of programmers' names for operations, which are English whatever the app's language.
_ALWAYS_READS = re.compile(r"(?:get|describe|lookup|suggest|autocomplete)\b.*|m?search|find|poll")
_READS_MANY = re.compile(r"(?:list|search|find|query|count) .*[^su]s(?: by .*)?")  # `ListOrders`, not `search-index`
_MAY_READ = re.compile(r"(?:list|search|find|query|count|fetch|load|read)\b.*")
_VERB_OR_NOUN = re.compile(r"list|query|count|details?|info|tree|stats")
_UPKEEP = re.compile(r"ping|pong|heartbeat|keep ?alive|(?:refresh|renew) (?:token|session)|(?:token|auth) refresh")
_SOCKET_UPKEEP = re.compile(r"(?:un)?sub(?:scribe)?|auth|hello|connect|connection init|complete")
_WRITES = re.compile(
    r"\b(?:add|create|insert|new|save|set|put|update|edit|write|delete|del|remove|destroy|clear|reset|drop|move|mark"
    r"|send|submit|upload|import|toggle|cancel|replace|apply|pay|logout|and|or)\b"
)
_KEPT_STATE = re.compile(r"\b(?:settings?|preferences?|prefs|drafts?|autosave|preview)\b")
_STARTS_SESSION = re.compile(r"(?:session|token|auth) (?:new|create|set)\b.*|.*\b(?:new|create|set) (?:session|token)")
_REPORTS = re.compile(r"\b(?:analytics|telemetry|metrics|collect|rum|envelope|pageview)\b")
_NAMING_KEYS = ("method", "action", "op", "operation", "operationName", "cmd", "command", "type", "event")
_REMOTE_CALL_KEYS = ("jsonrpc", "params", "variables", "extensions")
# The fields of a query, as `_words` writes them.
_POSITION = re.compile(r"page(?: ?(?:no|num|number|index|token))?|current(?: ?page)?|offset|start|skip|cursor")
_SIZE = re.compile(r"page ?size|per ?page|size|limit|length|rows|take|max results")
_CRITERION = re.compile(r"q|query|keywords?|term|filters?|where|(?:order|sort|group) ?by")
_SUMMARY = re.compile(r"aggs|aggregations")
_GRAPHQL_TEXT = re.compile(r'"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*')
_GRAPHQL_OPERATION = re.compile(r"(?:^|\})[\s,]*(query|mutation|subscription)\b\s*(\w*)|^\s*\{")
_FORM_PART = re.compile(r'; name="([^"]*)"\r\n\r\n([^\r]*)')


@dataclass(frozen=True)
class Request:
    """An HTTP request or a WebSocket message. `body` is None where there is one that cannot be read."""

    method: str
    url: str
    body: str | None = ""
    beacon: bool = False  # the page cannot see the reply

    def __str__(self) -> str:
        """Return the method and the path with its ids masked, which are the same from run to run."""
        return f"{self.method.upper()} {route_of(self.url)}"

    @cached_property
    def effect(self) -> Effect:
        method = self._query.get("_method", self.method).upper()
        if method in _SAFE_METHODS:
            return "reads"
        if method not in ("POST", SOCKET):
            return "writes"
        if self.body is None:
            return "unknown"
        if method == SOCKET and not re.search(r"[^\W\d]", self.body) and len(self.body) < 4:
            return "reads"  # a heartbeat
        effects = {call.effect() for call in self._calls}
        if effects == {"reads"} and not self.beacon:
            return "reads"
        if _REPORTS.search(" ".join(self._path)):
            return "reports"
        return "writes" if "writes" in effects else "unknown"

    @property
    def signature(self) -> int:
        """Equal for repeats of one request. Counters and times may differ, unless it is known to write."""
        text = f"{self.method} {self.url} {self.body}"
        return hash(text if self.effect == "writes" else re.sub(r"\d+", "0", text))

    @property
    def operation(self) -> tuple[str, ...]:
        """Equal for requests that ask for the same thing, whatever item they are about."""
        return str(self), *sorted({name for call in self._calls for name in call.names})

    @property
    def has_fields(self) -> bool:
        return self.body is None or any(call.fields for call in self._calls)

    @property
    def sends_form(self) -> bool:
        """Whether the body is a multipart form with fields, as an editor sends to save a draft."""
        return bool(self.body and _FORM_PART.search(self.body))

    @cached_property
    def _query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @cached_property
    def _path(self) -> list[str]:
        """The words of each segment of the path. An id has none."""
        if self.method == SOCKET:
            return []
        return [_words(segment.replace(ANY_ID, "")) for segment in route_of(self.url).strip("/").split("/")]

    @cached_property
    def _calls(self) -> list["_Call"]:
        return [_Call(self._path, self._query, fields, self.method == SOCKET) for fields in _fields(self.body or "")]


@dataclass(frozen=True)
class _Call:
    """One operation of a POST or of a WebSocket message. A batch has several."""

    path: list[str]
    query: dict[str, str]
    fields: dict[str, Any]
    socket: bool

    def effect(self) -> Effect:
        if graphql := _graphql_effect(self.fields) or _graphql_effect(self._arguments):
            return graphql
        if self._names_a_write():
            return "writes"
        if any(map(self._body_names_a_read, self.names)) or self._path_names_a_read():
            return "reads"
        if self.fields and _KEPT_STATE.search(self._path_end):
            return "writes"
        return "reads" if self._is_query() else "unknown"

    @cached_property
    def names(self) -> list[str]:
        """What the query and the body call the operation."""
        parts = self.query, self.fields, self._arguments
        names = [part[key] for part in parts for key in _NAMING_KEYS if isinstance(part.get(key), str)]
        if self.socket and len(self.fields) == 1:
            names += self.fields
        return [_words(name) for name in names]

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        nested = (self.fields.get(key) for key in ("payload", "params"))
        return next((value for value in nested if isinstance(value, dict)), {})

    @property
    def _path_end(self) -> str:
        return " ".join(self.path[-2:]).strip()

    def _has_key(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(_words(key)) for key in (*self.query, *self.fields, *self._arguments))

    def _names_a_write(self) -> bool:
        if "_method" in self.fields or any(map(_WRITES.search, self.names)):
            return True
        return bool(_WRITES.search(self._path_end)) and not _STARTS_SESSION.fullmatch(self._path_end)

    def _is_read(self, name: str) -> bool:
        """Return True for the name of a read. `load-x` names writes too, so it needs a query's fields."""
        if _ALWAYS_READS.fullmatch(name) or _READS_MANY.fullmatch(name):
            return True
        return bool(_MAY_READ.fullmatch(name)) and any(map(self._has_key, (_CRITERION, _POSITION, _SIZE)))

    def _body_names_a_read(self, name: str) -> bool:
        if self._is_read(name):
            return True
        if self.socket and (_SOCKET_UPKEEP.fullmatch(name) or _UPKEEP.fullmatch(name)):
            return True
        # In a form, a field named `type` or `action` may be data. It names the operation only in a remote call.
        is_remote = self.socket or any(key in self.fields for key in _REMOTE_CALL_KEYS)
        verb = name.rpartition(" ")[2]  # as in `user.list`
        return is_remote and bool(_ALWAYS_READS.fullmatch(verb) or _VERB_OR_NOUN.fullmatch(verb) or verb == "read")

    def _path_names_a_read(self) -> bool:
        last = self.path[-1] if self.path else ""
        if self._is_read(last) or _UPKEEP.fullmatch(last) or _UPKEEP.fullmatch(self._path_end):
            return True
        return bool(_VERB_OR_NOUN.fullmatch(last)) and self.fields.keys() <= {"id"}  # `/list` cannot make one of an id

    def _is_query(self) -> bool:
        """Return True if the fields ask for a page of results, or for sums. A query with a name is being saved."""
        if self._has_key(_SIZE) and self._has_key(_POSITION):
            return True
        is_named = "name" in self.fields or "title" in self.fields
        return not is_named and (self._has_key(_SUMMARY) or (self._has_key(_SIZE) and self._has_key(_CRITERION)))


def _fields(body: str) -> Iterable[dict[str, Any]]:
    """Return the fields of each call in a body: one, or several for a batch."""
    try:
        data = json.loads(body.lstrip("0123456789"))  # some socket protocols put a number first
    except (ValueError, RecursionError):
        if _GRAPHQL_OPERATION.match(body) and re.search(r"\{\s*\w", body):
            return [{"query": body}]
        if re.fullmatch(r"\w+", body):
            return [{"event": body}]
        return [dict(_FORM_PART.findall(body) or parse_qsl(body))]
    if not isinstance(data, list):
        data = [data]
    elif data and isinstance(data[0], str):
        return [{"event": data[0]}]
    return [call if isinstance(call, dict) else {"": call} for call in data]


def _graphql_effect(call: dict[str, Any]) -> Effect | None:
    document = call.get("query")
    if not isinstance(document, str) or "{" not in document:
        return None
    operations = _GRAPHQL_OPERATION.findall(_GRAPHQL_TEXT.sub("", document).strip())
    chosen = [kind for kind, name in operations if name and name == call.get("operationName")]
    kinds = chosen or [kind for kind, _ in operations]
    if not kinds:
        return None
    return "writes" if "mutation" in kinds else "reads"


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])).lower()
