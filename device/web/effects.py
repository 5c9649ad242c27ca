"""Decides from a request's method, address and body whether it reads or changes data."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from viewtree.text.urls import ANY_ID, route_of

Effect = Literal["reads", "writes", "reports", "unknown"]  # `reports` is usage statistics and logs
SOCKET = "WEBSOCKET"  # stands for the method of a WebSocket message

# These are the words of programmers' names for operations, which are English whatever the app's language.
_READS = re.compile(r"(?:get|fetch|find|search|m?search|lookup|load|describe|suggest|autocomplete|preview|poll)\b")
_READS_OR_NOUN = re.compile(r"(?:list|query|read|count|details?|info|tree|stats)\b")
_UPKEEP = re.compile(r"ping|pong|heartbeat|keep ?alive|(?:refresh|renew) (?:token|session)|(?:token|auth) refresh")
_SOCKET_UPKEEP = re.compile(r"(?:un)?sub(?:scribe)?|auth|hello|connect|connection init|complete")
_WRITES = re.compile(
    r"\b(?:add|create|insert|new|save|set|put|update|edit|write|delete|del|remove|destroy|clear|reset|drop|move|mark"
    r"|send|submit|upload|import|toggle|cancel|replace|apply|pay|logout|and|or)\b"
)
_REPORTS = re.compile(r"\b(?:analytics|telemetry|metrics|collect|rum|envelope|pageview)\b")
_NAMING_KEYS = ("method", "action", "op", "operation", "operationName", "cmd", "command", "type", "event")
_POSITION = re.compile(r"(?i)page_?(?:no|num|number|index)?|current(?:_?page)?|offset|start|skip|cursor")
_SIZE = re.compile(r"(?i)page_?size|per_?page|size|limit|length|rows|take")
_GRAPHQL_TEXT = re.compile(r'"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*')
_GRAPHQL_OPERATION = re.compile(r"(?:^|\})[\s,]*(query|mutation|subscription)\b\s*(\w*)|^\s*\{")


@dataclass(frozen=True)
class Request:
    """An HTTP request or a WebSocket message. `body` is None where there is one that cannot be read."""

    method: str
    url: str
    body: str | None = ""

    def __str__(self) -> str:
        return f"{self.method} {route_of(self.url)}"

    @cached_property
    def effect(self) -> Effect:
        parts = urlsplit(self.url)
        query = dict(parse_qsl(parts.query))
        method = query.get("_method", self.method).upper()
        if method in ("GET", "HEAD", "OPTIONS", "QUERY", "PROPFIND", "REPORT"):
            return "reads"
        if method not in ("POST", SOCKET):
            return "writes"
        if self.body is None:
            return "unknown"
        if method == SOCKET and not re.search(r"[^\W\d]", self.body) and len(self.body) < 4:
            return "reads"  # a heartbeat
        path = [] if method == SOCKET else route_of(self.url).strip("/").split("/")
        effects = {_effect_of_call(path, query, call, method == SOCKET) for call in _calls(self.body)}
        if effects == {"reads"}:
            return "reads"
        return "reports" if _REPORTS.search(_words(" ".join(path))) else "writes" if "writes" in effects else "unknown"

    @property
    def signature(self) -> int:
        """Equal for repeats of one request. Counters and times may differ, unless it is known to write."""
        text = f"{self.method} {self.url} {self.body}"
        return hash(text if self.effect == "writes" else re.sub(r"\d+", "0", text))


def _calls(body: str) -> list[dict[str, Any]]:
    """Return the fields of each call in a body: one, or several for a batch."""
    try:
        data = json.loads(body.lstrip("0123456789"))  # some socket protocols put a number first
    except (ValueError, RecursionError):
        if _GRAPHQL_OPERATION.match(body) and re.search(r"\{\s*\w", body):
            return [{"query": body}]
        if re.fullmatch(r"\w+", body):
            return [{"event": body}]
        return [dict(re.findall(r'; name="([^"]*)"\r\n\r\n([^\r]*)', body) or parse_qsl(body))]
    if isinstance(data, list) and data and isinstance(data[0], str):
        return [{"event": data[0]}]
    return [call if isinstance(call, dict) else {"": call} for call in (data if isinstance(data, list) else [data])]


def _effect_of_call(path: list[str], query: dict[str, str], call: dict[str, Any], socket: bool) -> Effect:
    inner: dict[str, Any] = next((call[key] for key in ("payload", "params") if isinstance(call.get(key), dict)), {})
    if graphql := _graphql_effect(call) or _graphql_effect(inner):
        return graphql
    names = [
        _words(part[key]) for part in (query, call, inner) for key in _NAMING_KEYS if isinstance(part.get(key), str)
    ]
    if socket and len(call) == 1:
        names += map(_words, call)
    last = _words(path[-1]) if path and path[-1] != ANY_ID else ""
    if "_method" in call or any(_WRITES.search(name) for name in (*names, *map(_words, path[-2:]))):
        return "writes"
    # In a form, a field named `type` or `action` may be data. It names the operation only in a remote call.
    remote = socket or not call.keys().isdisjoint(("jsonrpc", "params", "variables", "extensions"))
    for name in names:
        verb_first_or_last = (name, name.rpartition(" ")[2])
        if _READS.match(name) or (remote and any(map(_names_a_read, verb_first_or_last))):
            return "reads"
        if socket and (_SOCKET_UPKEEP.fullmatch(name) or _UPKEEP.fullmatch(name)):
            return "reads"
    pages = any(map(_POSITION.fullmatch, keys := [*query, *call, *inner])) and any(map(_SIZE.fullmatch, keys))
    upkeep = _UPKEEP.fullmatch(last) or _UPKEEP.fullmatch(_words(" ".join(path[-2:])))
    # `/list` may make a list, but not from nothing or an id; `/ListUsers` cannot.
    noun = _READS_OR_NOUN.match(last) and last != "read" and (" " in last or call.keys() <= {"id"})
    return "reads" if pages or upkeep or noun or _READS.match(last) else "unknown"


def _names_a_read(name: str) -> bool:
    return bool(_READS.match(name) or _READS_OR_NOUN.match(name))


def _graphql_effect(call: dict[str, Any]) -> Effect | None:
    document = call.get("query")
    if not isinstance(document, str) or "{" not in document:
        return None
    operations = _GRAPHQL_OPERATION.findall(_GRAPHQL_TEXT.sub("", document).strip())
    chosen = [kind for kind, name in operations if name and name == call.get("operationName")]
    kinds = chosen or [kind for kind, _ in operations]
    return None if not kinds else "writes" if "mutation" in kinds else "reads"


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])).lower()
