"""Scenarios for `tapatlas run`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from schemas.scenario import SCENARIO_VERSION, VARIABLE, literal
from schemas.selector import MAX_INNER_TEXT, ItemSelector
from testgen.formats.base import Format, Written, leftover_note, variable_name
from testgen.formats.xpaths import xpath_of
from testgen.formats.yaml_text import OneLine, not_empty, yaml_text
from testgen.plan import (
    Arrive,
    ControlCheck,
    ControlTarget,
    Dismiss,
    FixedPart,
    Launch,
    Locator,
    OpenLink,
    Plan,
    PressEnter,
    ScrollTo,
    Step,
    Suite,
    Tap,
    Type,
    Verbatim,
)

_ONE_LINE = ("rect", "neighbours", "notText", "childIds")
_CONTENT_KEYS = ("texts", "selectedTabs", "tabs", "columns", "fields", "controls", "mayBeDisabled", "lists")


def write(plan: Plan, suite: Suite) -> Written:
    if plan.journey:
        tail = not_empty(cleanUp=[command for step in plan.journey.clean_up for command in commands(step)])
    else:
        tail = not_empty(assertions=list(assertions(plan)), controls=[_control_test(check) for check in plan.controls])
    steps = "".join(map(_step_text, plan.steps))
    top = head(plan, suite)
    if suite.platform == "web" and plan is not suite.sign_in:  # or a panel that one test opens shows in the next
        top["config"] |= not_empty(undoStorage=True, stopWrites=plan.only_looks)
        top["config"] |= not_empty(knownWrites=[literal(write) for write in plan.known_writes if plan.only_looks])
    return Written(f"{yaml_text(top)}steps:\n{steps}{yaml_text(tail) if tail else ''}")


def head(plan: Plan, suite: Suite) -> dict[str, Any]:
    """Return what comes before a scenario's steps."""
    web = {"platform": "web", "url": suite.url, "viewport": suite.viewport}
    app = web if suite.platform == "web" else {"package": suite.package}
    config = {
        "skip": literal(plan.skip),
        "stopOnError": True,
        "dismissDialogs": True,
        "knownDialogs": _notices(suite),
        "setup": f"{suite.sign_in.stem}.yaml" if suite.sign_in and plan.account != "any" else None,
        "signedOut": plan.account == "signed_out",
        "secrets": tuple(_variable(step) for step in plan.typing if step.secret),
        "knownCrashes": [literal(crash) for crash in plan.known_crashes],
    }
    meta = not_empty(name=plan.name, **app)
    if plan.journey:
        config |= {"creates": literal(plan.journey.kind), "scrolls": True}
        meta |= not_empty(tags=("journey",), description=leftover_note(plan.journey))
    return {"formatVersion": SCENARIO_VERSION, "meta": meta, "config": not_empty(**config)}


def _notices(suite: Suite) -> list[str]:
    """Return the titles of the notices that have come with a site's pages. A run cannot tell them from its dialogs."""
    later = (dialog.title for dialog in suite.dialogs if dialog.title and not dialog.at_launch)
    return [literal(title) for title in later] if suite.platform == "web" else []


def support(suite: Suite) -> dict[str, str]:
    return {f"{suite.sign_in.stem}.yaml": write(suite.sign_in, suite).text} if suite.sign_in else {}


@lru_cache(maxsize=1 << 12)
def _step_text(step: Step) -> str:
    """Every scenario behind a page repeats the way to it, and writing YAML is slow, so each step is written once."""
    return yaml_text(list(commands(step)))


def command_owners(plan: Plan) -> list[object]:
    """Return, for each step of the plan's file, the step of the plan that it comes from."""
    return [step for step in plan.steps for _ in commands(step)]


def commands(step: Step) -> Iterator[dict[str, Any]]:
    match step:
        case Launch():
            yield {"command": "launch"}
        case OpenLink():
            yield {"command": "navigate", "args": OneLine(to=literal(step.url))}
        case Dismiss() | Tap(page=""):
            yield {"command": "tap", "optional": True, "args": OneLine(target=_brief(step.target))}
        case ScrollTo() if step.target.labelled and not step.target.any_item:
            # Optional, so that a reworded row is left for the next step to heal.
            args = OneLine(direction=step.direction, until=_brief(step.target), times=step.swipes + 10)
            yield {"command": "scroll", "optional": True, "args": args}
        case ScrollTo():
            yield {"command": "scroll", "args": OneLine(direction=step.direction, times=step.swipes)}
        case Tap():
            command = "longPress" if step.hold else "tap"
            yield {"command": command, **_where(step), "args": OneLine(target=full_target(step.target))}
        case Type():
            typed = {"name": "type", "target": full_target(step.target), "value": f"{{{{{_variable(step)}}}}}"}
            yield {"command": "act", **_where(step), "args": OneLine(typed)}
        case Verbatim():
            yield {**step.written, "args": OneLine(step.written["args"])}
        case PressEnter():
            yield {"command": "key", "args": OneLine(key="enter")}
        case Arrive():
            yield from ({"command": "assert", "args": check} for check in _arrival_checks(step))


def _where(step: Tap | Type) -> dict[str, Any]:
    return not_empty(page=step.page, pageTitle=literal(step.title), optional=step.optional)


def _variable(step: Type) -> str:
    """Return the label itself where it can name a variable, so that the crawl's own `--input` serves."""
    found = VARIABLE.fullmatch(f"{{{{{step.variable}}}}}")
    return step.variable if found and found["name"] == step.variable else variable_name(step.variable)


def full_target(target: ControlTarget) -> Any:
    return _escaped((target.brief or target.selector).model_dump(exclude_none=True))


def _brief(target: ControlTarget) -> Any:
    """Return the words, and what tells them from a twin. An optional step never heals, so it needs no other field."""
    fields = _escaped(target.selector.model_dump(exclude_none=True))
    words = {key: fields[key] for key in ("innerText", "ariaLabel") if key in fields}
    if not words:
        return fields
    if fields.get("role") == "tab":
        words["role"] = "tab"
    return words | {key: value for key, value in full_target(target).items() if key in ("landmark", "within", "row")}


def _escaped(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        fields = {name: _escaped(inner, name) for name, inner in value.items()}
        if len(fields.get("innerText", "")) > MAX_INNER_TEXT:
            del fields["innerText"]  # escaping its braces took it over the limit
        return OneLine(fields) if key in _ONE_LINE else fields
    if isinstance(value, tuple):
        return tuple(map(_escaped, value))
    return literal(value) if isinstance(value, str) else value


def assertions(plan: Plan) -> Iterator[dict[str, Any]]:
    """Yield the content block. A heal in it could pass on a look-alike page, so there the arrival is checked too."""
    arrival = plan.arrival
    if not plan.content:
        yield from _arrival_checks(arrival)
        return
    if plan.has_look_alike:
        yield from (_visibility("notVisible", locator) for locator in arrival.absent)
        exact = (part for part in arrival.present if part.kind in ("texts", "views"))
        yield from (_visibility("visible", part.locator) for part in exact if part.locator)
    block = content_block(plan)
    enabled = any(part.enabled for part in (*block["controls"], *block["fields"]))
    yield _content(arrival, block, enabled)


def content_block(plan: Plan) -> dict[str, list[FixedPart]]:
    """Return the parts that the plan's content assertion lists under each of its keys."""
    if not plan.content:
        return _by_key([part for part in plan.arrival.present if part.kind != "views"])
    tabs = {part.words: part for part in plan.arrival.present if part.kind == "tabs"}
    block = _by_key([tabs.get(part.words, part) if part.kind == "tabs" else part for part in plan.content])
    for key in ("fields", "controls"):
        block["mayBeDisabled"] += [part for part in block[key] if not part.enabled]
        block[key] = [part for part in block[key] if part.enabled]
    return block


def _by_key(parts: Sequence[FixedPart]) -> dict[str, list[FixedPart]]:
    block: dict[str, list[FixedPart]] = {key: [] for key in _CONTENT_KEYS}
    for part in parts:
        block["selectedTabs" if part.locator and part.locator.selected else part.kind].append(part)
    return block


def _arrival_checks(arrive: Arrive) -> Iterator[OneLine]:
    """Yield the absences first, since they wait for the page before to go."""
    yield from (_visibility("notVisible", locator) for locator in arrive.absent)
    yield from (_visibility("visible", p.locator) for p in arrive.present if p.kind == "views" and p.locator)
    if parts := [part for part in arrive.present if part.kind != "views"]:
        yield OneLine(_content(arrive, _by_key(parts)))


def _content(arrive: Arrive, block: dict[str, list[FixedPart]], enabled: bool = False) -> dict[str, Any]:
    written = {key: list(map(_part, parts)) for key, parts in block.items()}
    return not_empty(type="content", target=literal(arrive.name), page=arrive.page, enabled=enabled, **written)


def _part(part: FixedPart) -> Any:
    if part.selector is None:
        return literal(part.words) if part.whole else OneLine(contains=literal(part.words))
    described = part.selector.anyItem if isinstance(part.selector, ItemSelector) else part.selector
    return OneLine(_escaped(described.model_dump(exclude_none=True)))


def _control_test(check: ControlCheck) -> dict[str, Any]:
    return not_empty(
        target=OneLine(full_target(check.target)),
        hold=check.hold,
        expect=None if check.has_effect else "noCrash",
        opens=list(_arrival_checks(check.opens)) if check.opens else None,
    )


def _visibility(kind: str, locator: Locator) -> OneLine:
    target: str | dict[str, str]
    if locator.attribute == "resource-id":
        target = f"id={locator.value}"
    elif locator.whole:
        field = {"text": "innerText", "content-desc": "ariaLabel", "hint": "placeholder"}[locator.attribute]
        target = {field: locator.value}
    else:
        target = f"xpath={xpath_of(locator)}" if locator.attribute == "hint" else f"text={locator.value}"
    return OneLine(type=kind, target=_escaped(target))


FORMAT = Format(".yaml", write, "tapatlas run {folder} --map {dump}", ("android", "web"), support)
