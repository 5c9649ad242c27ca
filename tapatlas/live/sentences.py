"""A step in a few words, for the list beside the screen and for an agent's answer."""

from typing import Any

from schemas.scenario import VARIABLE
from tapatlas.live.recording import Command

_WORD_FIELDS = ("innerText", "ariaLabel", "labelText", "placeholder")
_NAME_FIELDS = ("id", "dataTestId", "name", "cssSelector")
_STATES = {"checked": ("is on", "is off"), "enabled": ("is enabled", "is disabled")}
_LONGEST = 90  # characters of a quotation


def sentence(command: Command) -> tuple[str, str]:
    """Return a step's verb, and the words that follow it."""
    args = command.get("args", {})
    target = _named(args["target"]) if "target" in args else ""
    match command["command"], args.get("name"):
        case "launch", _:
            return "Launch", "the app"
        case "tap" | "longPress" as name, _:
            return "Tap" if name == "tap" else "Long-press", target or _point(args)
        case "act", "type":
            return "Type", f"{quoted(args['value'])} into {target}"
        case "act", "back":
            return "Press", "Back"
        case "choose", _:
            return "Choose", f"{quoted(args['value'])} in {quoted(args['field'])}"
        case "key", _:
            return "Press", args["key"].capitalize()
        case "scroll", _:
            return "Scroll", _scroll(args)
        case "swipe", _:
            return "Swipe", f"{args['direction']} on {target}" if target else args.get("direction", "across the screen")
        case "navigate", _:
            return "Open", args["to"]
        case "assert", _:
            return "Check", _check(args, target)
    return command["command"].capitalize(), target


def expectation(check: Command) -> str:
    """Return what a check expects of its target, such as `is shown`."""
    kind, value = check["type"], check.get("value")
    if kind in _STATES:
        holds, fails = _STATES[kind]
        return fails if str(value).lower() == "false" else holds
    if kind == "value":
        return f"has the value {quoted(value)}" if value else "is empty"
    if kind == "text":
        return f"has the text {quoted(value)}"
    return {"visible": "is shown", "notVisible": "is not shown"}.get(kind, "has its content")


def quoted(written: object) -> str:
    """Return a scenario's text in quotes, with its escaped braces as the app shows them."""
    text = VARIABLE.sub(lambda found: found["braces"] or found[0], str(written))
    return f"“{text}”" if len(text) <= _LONGEST else f"“{text[:_LONGEST]}…”"


def _check(check: Command, target: str) -> str:
    if check["type"] == "toast":
        return f"that the app says {target}"
    if check["type"] == "page":
        return f"that the page is {target}"
    return f"that {target} {expectation(check)}"


def _scroll(args: Command) -> str:
    direction, times = args.get("direction", "down"), args.get("times", 1)
    if "until" in args:
        return f"{direction} to {_named(args['until'])}"
    return f"{direction} {times} times" if times > 1 else direction


def _point(args: Command) -> str:
    return f"at {args['x']:.0%} across and {args['y']:.0%} down" if args.get("normalized") else "a point"


def _named(target: Any) -> str:
    if isinstance(target, str):
        return quoted(target.removeprefix("text="))
    if "anyItem" in target:
        example = target["anyItem"].get("example")
        return f"any item like {quoted(example)}" if example else "any item of the list"
    words = next((quoted(target[name]) for name in _WORD_FIELDS if name in target), "")
    name = next((target[name].rpartition("/")[2] for name in _NAME_FIELDS if name in target), "")
    own = words or name or f"the {target.get('role', 'element')} with no words"
    return f"{own} in the row {quoted(target['row'])}" if "row" in target else own
