"""Maestro flows. Its selectors are regular expressions, and `${...}` in any string is JavaScript."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from testgen.formats.base import (
    Format,
    Inexpressible,
    Written,
    by_place,
    located_parts,
    one_line,
    present_locators,
    variable_name,
)
from testgen.formats.yaml_text import OneLine, yaml_text
from testgen.plan import (
    Arrive,
    ControlTarget,
    Dismiss,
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
)

Size = tuple[int, int] | None

_SIGN_IN_FILE = "shared/sign_in.yaml"  # `maestro test FOLDER` does not run what lies in a folder beneath
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")
_EMOJI = re.compile("\\.\\.[.\u200d\ufe0f]*")  # a dump has dots where Maestro sees the emoji itself
_SPARE_SWIPES = 10
# Maestro sees the system's windows too, whose navigation bar has buttons with these names.
_SYSTEM_BUTTONS = {"home", "back", "overview", "recents", "recent apps", "主屏幕", "主页", "返回", "概览", "最近"}
_CONTENT, _KEYBOARD = "android:id/content", "android:id/inputArea"


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    body = yaml_text([{"runFlow": _SIGN_IN_FILE}]) if plan.account == "signed_in" else ""
    for step, following in _with_next([*plan.steps, plan.arrival]):
        text, lacks = _step_text(step, isinstance(following, PressEnter), suite.size)
        body += text
        left_out += lacks
    checks = [
        _scroll_down(locator) if part.scroll_index else {"assertVisible": _fields(locator)}
        for locator, part in located_parts(plan, left_out)
    ]
    return Written(_header(plan, suite) + body + (yaml_text(checks) if checks else ""), left_out)


def support(suite: Suite) -> dict[str, str]:
    """Return the shared sign-in. It does nothing on a phone that is signed in, where the form does not open."""
    if suite.sign_in is None or not (typing := suite.sign_in.typing):
        return {}
    steps = suite.sign_in.steps
    form = next(place for place, step in enumerate(steps) if isinstance(step, Type))
    way = [command for step in steps[:form] for command in _commands(step, False, suite.size, [], optional=True)]
    fill = [
        command
        for step, following in _with_next(steps[form:])
        for command in _commands(step, isinstance(following, PressEnter), suite.size, [])
    ]
    field = typing[0].target.locator
    gone = [{"assertNotVisible": _fields(locator)} for locator in suite.sign_in.arrival.absent]
    flow = {**({"when": {"visible": _fields(field)}} if field else {}), "commands": fill + gone}
    return {_SIGN_IN_FILE: _header(suite.sign_in, suite) + yaml_text([*way, {"runFlow": flow}])}


def _with_next(steps: Sequence[Step]) -> Iterator[tuple[Step, Step | None]]:
    return zip(steps, [*steps[1:], None], strict=True)


def _header(plan: Plan, suite: Suite) -> str:
    needs = " ".join(f"-e {variable_name(step.variable)}=..." for step in suite.typing(plan))
    # A name is only shown, so the script in it can simply be broken up.
    header = yaml_text({"appId": _plain(suite.package), "name": one_line(plan.name).replace("${", "$ {")})
    return (f"# Needs: {needs}\n" if needs else "") + f"{header}---\n"


@lru_cache(maxsize=1 << 12)
def _step_text(step: Step, enter_follows: bool, size: Size) -> tuple[str, list[str]]:
    """Return a step's YAML and what it lacks. Many flows repeat a step, and writing YAML is slow."""
    left_out: list[str] = []
    commands = list(_commands(step, enter_follows, size, left_out))
    return yaml_text(commands) if commands else "", left_out


def _commands(
    step: Step, enter_follows: bool, size: Size, left_out: list[str], optional: bool = False
) -> Iterator[Any]:
    match step:
        case Launch():
            yield {"launchApp": OneLine(permissions=OneLine(all="unset"))}  # by default it grants every permission
        case OpenLink() if step.url.startswith(("http:", "https:", "activity:")):
            raise Inexpressible("Maestro opens a link without naming the app, so a browser could take this one")
        case OpenLink():
            yield {"openLink": _plain(step.url)}
        case Dismiss() | Tap(optional=True) if step.target.locator is None:
            left_out.append(f"the tap on “{step.target.name}”, if it shows: it has neither words nor an id")
        case Dismiss():
            yield {"tapOn": _selector(step.target, left_out, optional=True)}
        case ScrollTo():
            yield _scroll(step, size)
        case Tap():
            yield {"longPressOn" if step.hold else "tapOn": _selector(step.target, left_out, step.optional or optional)}
        case Type():
            yield from _typing(step, enter_follows, left_out)
        case PressEnter():
            yield {"pressKey": "Enter"}
        case Arrive():
            yield from ({"assertNotVisible": _fields(locator)} for locator in step.absent)
            yield from ({"assertVisible": _fields(locator)} for locator in present_locators(step))


def _typing(step: Type, enter_follows: bool, left_out: list[str]) -> Iterator[Any]:
    variable = variable_name(step.variable)
    yield {"assertTrue": f"${{typeof {variable} !== 'undefined'}}"}  # or that very word would be typed
    yield {"tapOn": _selector(step.target, left_out)}
    yield from ("eraseText", {"inputText": f"${{{variable}}}"})
    if not enter_follows:
        # Maestro taps even where the keyboard covers an element, and hides it by Back, which can leave the page.
        yield {"runFlow": {"when": {"visible": OneLine(id=_KEYBOARD)}, "commands": ["hideKeyboard"]}}


def _scroll(step: ScrollTo, size: Size) -> dict[str, Any]:
    """Maestro's own sideways scroll swipes at the screen's centre, so a strip is swiped at its own height."""
    locator = step.target.locator
    if locator is None:
        raise Inexpressible(f"“{step.target.name}” has neither words nor an id to scroll to")
    if step.direction == "down" or size is None:
        return _scroll_down(locator)
    height = round(100 * step.target.point[1] / size[1])
    swipe = {"swipe": OneLine(start=f"75%, {height}%", end=f"25%, {height}%", duration=1000)}
    return {
        "repeat": {"times": step.swipes + _SPARE_SWIPES, "while": {"notVisible": _fields(locator)}, "commands": [swipe]}
    }


def _scroll_down(locator: Locator) -> dict[str, Any]:
    return {"scrollUntilVisible": OneLine(element=_fields(locator), direction="DOWN")}


def _selector(target: ControlTarget, left_out: list[str], optional: bool = False) -> OneLine:
    if target.locator is None:
        left_out.append(by_place(target))
        return OneLine(point="{},{}".format(*target.point))
    selector = _fields(target.locator)
    if target.in_content and target.locator.value.casefold() in _SYSTEM_BUTTONS:
        selector["childOf"] = OneLine(id=_CONTENT)
    if target.rank is not None:
        selector["index"] = target.rank
    return OneLine(selector | ({"optional": True} if optional else {}))


def _fields(locator: Locator) -> OneLine:
    pattern = ".+".join("".join(map(_regex_char, piece)) for piece in _EMOJI.split(locator.value))
    field = {"id" if locator.attribute == "resource-id" else "text": pattern if locator.whole else f".*{pattern}.*"}
    if not locator.selected:
        return OneLine(field)
    # Fields hold on one node, and the selected one may be the tab round the words.
    return OneLine(selected=True, **(field if locator.selected == "itself" else {"containsDescendants": [field]}))


def _regex_char(char: str) -> str:
    if not char.isprintable():
        return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\x{{{ord(char):x}}}"
    return f"\\{char}" if _SPECIAL.match(char) else char


def _plain(text: str) -> str:
    """Return a string that is no regular expression, with any script in it defused."""
    return one_line(text).replace("${", "\\${")


FORMAT = Format(".yaml", write, "maestro test {folder}", support=support)
