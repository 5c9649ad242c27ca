"""Scenarios for `tapatlas run`."""

from collections.abc import Iterator
from typing import Any

import yaml

from schemas.scenario import SCENARIO_VERSION, VARIABLE, literal
from schemas.selector import MAX_INNER_TEXT
from testgen.formats.base import Format, Written, variable_name
from testgen.formats.xpaths import xpath_of
from testgen.plan import (
    Arrive,
    Dismiss,
    Launch,
    Match,
    OpenLink,
    Plan,
    PressEnter,
    ScrollTo,
    Step,
    Suite,
    Tap,
    Target,
    Type,
)

_ONE_LINE = ("rect", "neighbours", "notText", "childIds", "secrets")


class _Line(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Dumper.add_representer(str, _text)
_Dumper.add_representer(_Line, lambda dumper, line: dumper.represent_mapping("tag:yaml.org,2002:map", line, True))
_Dumper.add_representer(tuple, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def write(plan: Plan, suite: Suite) -> Written:
    steps, arrival = plan.body_and_arrival
    app = (
        {"platform": "web", "url": suite.url, "viewport": suite.viewport}
        if suite.platform == "web"
        else {"package": suite.package}
    )
    secrets = tuple(_variable(step) for step in plan.typing if step.secret)
    scenario = {
        "formatVersion": SCENARIO_VERSION,
        "meta": {"name": plan.name, **{key: value for key, value in app.items() if value}},
        "config": {"stopOnError": True, "dismissDialogs": True, **({"secrets": secrets} if secrets else {})},
        "steps": [command for step in steps for command in _commands(step)],
        "assertions": list(_checks(arrival)),
    }
    return Written(yaml.dump(scenario, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 20))


def _commands(step: Step) -> Iterator[dict[str, Any]]:
    match step:
        case Launch():
            yield {"command": "launch"}
        case OpenLink():
            yield {"command": "navigate", "args": _Line(to=literal(step.url))}
        case Dismiss():
            yield {"command": "tap", "optional": True, "args": _Line(target=_brief(step.target))}
        case ScrollTo() if step.target.labelled and not step.target.any_item:
            # Optional, so that a reworded row is left for the next step to heal.
            args = _Line(direction=step.direction, until=_brief(step.target), times=step.swipes + 10)
            yield {"command": "scroll", "optional": True, "args": args}
        case ScrollTo():
            yield {"command": "scroll", "args": _Line(direction=step.direction, times=step.swipes)}
        case Tap() if not step.page:
            yield {"command": "tap", "optional": True, "args": _Line(target=_brief(step.target))}
        case Tap():
            yield {
                "command": "longPress" if step.hold else "tap",
                **_where(step),
                "args": {"target": _full(step.target)},
            }
        case Type():
            typed = {"name": "type", "target": _full(step.target), "value": f"{{{{{_variable(step)}}}}}"}
            yield {"command": "act", **_where(step), "args": typed}
        case PressEnter():
            yield {"command": "key", "args": _Line(key="enter")}
        case Arrive():
            yield from ({"command": "assert", "args": check} for check in _checks(step))


def _where(step: Tap | Type) -> dict[str, Any]:
    return {"page": step.page, **({"optional": True} if step.optional else {})}


def _variable(step: Type) -> str:
    """The label itself, so that the crawl's own `--input` serves."""
    found = VARIABLE.fullmatch(f"{{{{{step.variable}}}}}")
    return step.variable if found and found["name"] == step.variable else variable_name(step.variable)


def _full(target: Target) -> Any:
    return _escaped(target.selector.model_dump(exclude_none=True))


def _brief(target: Target) -> Any:
    """An optional step never heals, so it has no use for what healing needs."""
    fields = _full(target)
    words = {key: fields[key] for key in ("innerText", "ariaLabel") if key in fields}
    return words | ({"role": "tab"} if fields.get("role") == "tab" else {}) if words else fields


def _escaped(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        fields = {name: _escaped(inner, name) for name, inner in value.items()}
        if len(fields.get("innerText", "")) > MAX_INNER_TEXT:
            del fields["innerText"]  # escaping its braces took it over the limit
        return _Line(fields) if key in _ONE_LINE else fields
    if isinstance(value, tuple):
        return tuple(map(_escaped, value))
    return literal(value) if isinstance(value, str) else value


def _checks(arrive: Arrive) -> Iterator[_Line]:
    """Absences first: they wait for the page before to go."""
    for kind, matches in (("notVisible", arrive.absent), ("visible", arrive.present)):
        yield from (_Line(type=kind, target=_escaped(_check_target(match))) for match in matches)


def _check_target(match: Match) -> str | dict[str, str]:
    if match.selected or (match.attribute == "hint" and not match.whole):
        return f"xpath={xpath_of(match)}"
    if match.attribute == "resource-id":
        return f"id={match.value}"
    if not match.whole:
        return f"text={match.value}"
    return {{"text": "innerText", "content-desc": "ariaLabel", "hint": "placeholder"}[match.attribute]: match.value}


FORMAT = Format(".yaml", write, "tapatlas run {folder} --map {dump}", platforms=("android", "web"))
