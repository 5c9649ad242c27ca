"""pytest-playwright files, which need nothing of ours."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from schemas.selector import ItemSelector
from testgen.formats.base import (
    Format,
    Inexpressible,
    Written,
    by_place,
    located_parts,
    present_locators,
    variable_name,
)
from testgen.formats.pytest_files import body, opening_lines, support_files, template_text, test_text
from testgen.plan import (
    Arrive,
    ControlTarget,
    Dismiss,
    FixedPart,
    Journey,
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
from viewtree.platforms.common import is_generated

# A selector's field, and the keyword of the suite's `app` that means the same.
_KEYWORDS = {
    "dataTestId": "test_id",
    "cssSelector": "css",
    "labelText": "label",
    "innerText": "text",
    "ariaLabel": "label",
    "placeholder": "placeholder",
    "id": "id",
    "name": "name",
}
_BY_ATTRIBUTE = {"text": "text", "content-desc": "label", "hint": "placeholder", "resource-id": "id"}


_SURROUNDINGS = ("row", "within", "landmark")


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    if plan.journey and not plan.skip:
        return Written(_journey_text(plan, plan.journey, left_out), left_out)
    # Playwright can find a field by its label and a row by its link, which a tree's locator cannot.
    plan = replace(plan, content=tuple(_findable(part) for part in plan.content))
    checks = [f"dict({_part(locator, part)})" for locator, part in located_parts(plan, left_out)]
    return Written(test_text(plan, _calls, checks, left_out), left_out)


def support(suite: Suite) -> dict[str, str]:
    dialogs = [(dialog, named) for dialog in suite.dialogs if (named := _named(dialog.target))]
    facts = {"URL": suite.url, "VIEWPORT": suite.viewport}
    source = template_text("playwright_conftest.py.txt").replace(
        "# STEPS", template_text("playwright_steps.py.txt").strip()
    )
    steps = [*suite.sign_in.steps, replace(suite.sign_in.arrival, present=())] if suite.sign_in else suite.setup
    return support_files(source, facts, dialogs, body(steps, _calls, []))


def _journey_text(plan: Plan, journey: Journey, left_out: list[str]) -> str:
    """Return a test whose clean-up runs after a failure too."""
    lines = opening_lines(plan, "app, journey")
    steps = body(plan.steps, _calls, left_out)
    if not journey.clean_up:
        return "\n".join([*lines, *steps]) + "\n"
    lines += ["    try:", *(f"    {line}" for line in steps), "    finally:", "        clean_up(app)", "", ""]
    lines.append("def clean_up(app):")
    indent = ""
    for step in journey.clean_up:
        # After a failure there may be no record. The steps that remove it last until the next launch.
        if isinstance(step, Verbatim) and step.written["command"] == "find" and "absent" not in step.written["args"]:
            lines += [f"{indent}    if app.{_written_call({**step.written, 'optional': True})}:"]
            indent += "    "
            continue
        indent = "" if isinstance(step, Launch) else indent
        lines += (f"{indent}{line}" for line in body([step], _calls, left_out))
    return "\n".join(lines) + "\n"


def _written_call(step: Mapping[str, Any]) -> str:
    """Return the call for a step of a scenario. Raises `Inexpressible` for one that the export has no call for."""
    command, args = step["command"], dict(step.get("args", {}))
    if command == "act" and args.pop("name") == "type":
        command = "type"
    if command == "launch":
        return "open()"
    if command == "navigate":
        return f"open({args['to']!r})"
    if command == "wait":
        return f"page.wait_for_timeout({args['ms']})"
    if command == "key" and args["key"] == "enter":
        return "press_enter()"
    is_check = command == "assert" and args["type"] in ("value", "visible", "notVisible")
    if not is_check and (command not in ("tap", "type", "fill", "choose", "find") or "x" in args or "file" in args):
        raise Inexpressible(f"the playwright format has no call for this {command} step")
    if step.get("optional") and command in ("tap", "type", "find"):
        args["optional"] = True
    return f"steps.{'check' if is_check else command}({', '.join(f'{key}={value!r}' for key, value in args.items())})"


def _findable(part: FixedPart) -> FixedPart:
    if isinstance(part.selector, ItemSelector) and part.selector.anyItem.route:
        return replace(part, locator=Locator("text", part.selector.anyItem.route))
    if part.kind == "fields" and part.words and part.locator is None:
        # A label that is wrapped round a menu has the options in its text too.
        return replace(part, locator=Locator("content-desc", part.words, whole=False))
    return part


def _part(locator: Locator, part: FixedPart) -> str:
    if part.kind == "lists" and locator.attribute == "text":
        return f"route={locator.value!r}"
    return _check(locator) + (", tag='th,[role=columnheader]'" if part.kind == "columns" else "")


def _calls(step: Step, left_out: list[str]) -> Iterator[str]:
    match step:
        case Launch():
            yield "open()"
        case OpenLink():
            yield f"open({step.url!r})"
        case Dismiss() | Tap(optional=True) if not _named(step.target):
            left_out.append(f"the click on “{step.target.name}”, if it shows: it has neither words nor an id")
        case ScrollTo():
            # Playwright scrolls to what it clicks. This is for what loads late, and for telling twins apart.
            yield f"scroll({step.direction!r}, {step.swipes})"
        case Tap():
            yield f"{'long_press' if step.hold else 'click'}({_where(step, left_out)})"
        case Type():
            yield f"fill(app.value({step.variable!r}, {variable_name(step.variable)!r}), {_where(step, left_out)})"
        case Verbatim():
            yield _written_call(step.written)
        case PressEnter():
            yield "press_enter()"
        case Arrive():
            yield from (f"expect_no({_check(locator)})" for locator in step.absent)
            yield from (f"expect({_check(locator)})" for locator in present_locators(step))


def _where(step: Tap | Type, left_out: list[str]) -> str:
    target, optional = step.target, ", optional=True" if step.optional else ""
    if isinstance(target.selector, ItemSelector):
        return _any_item(target.selector, target, left_out) + optional
    named = _named(target)
    if not named:
        left_out.append(by_place(target))
        return f"css={target.selector.tagName or '*'!r}, near={target.point}{optional}"
    # Further down the page there may be twins that the crawl's view did not show.
    twins = target.rank is not None or target.scrolled
    return named + (f", near={target.point}" if twins else "") + optional


def _named(target: ControlTarget) -> str:
    """Return the arguments that find the control. An id that code has made up is not among them."""
    if isinstance(target.selector, ItemSelector):
        return ""
    selector = target.brief or target.selector
    given = {keyword: value for field, keyword in _KEYWORDS.items() if (value := getattr(selector, field))}
    if "id" in given and is_generated(given["id"]) and len(given) > 1:
        del given["id"]
    if not given:
        return ""
    if given.keys() <= {"text", "label"} and target.selector.tagName:
        given["tag"] = target.selector.tagName
    given |= {name: value for name in _SURROUNDINGS if (value := getattr(selector, name))}
    return ", ".join(f"{keyword}={value!r}" for keyword, value in given.items())


def _any_item(selector: ItemSelector, target: ControlTarget, left_out: list[str]) -> str:
    shape = selector.anyItem
    if shape.route:
        return f"route={shape.route!r}, example={shape.example!r}, first=True"
    if not shape.example:
        raise Inexpressible("an item of a list has neither an address nor words to find it by")
    left_out.append(f"“{shape.example}” is today's item of a list whose rows are not links; a later day may lack it")
    return f"{'label' if target.is_described else 'text'}={shape.example!r}, near={target.point}"


def _check(locator: Locator) -> str:
    flags = ("" if locator.whole else ", whole=False") + (", selected=True" if locator.selected else "")
    return f"{_BY_ATTRIBUTE[locator.attribute]}={locator.value!r}{flags}"


FORMAT = Format(".py", write, "pytest {folder}", platforms=("web",), support=support)
