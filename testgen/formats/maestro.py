"""Maestro flows. Its selectors are regular expressions, and `${...}` in any string is JavaScript."""

import re
from collections.abc import Iterator

from testgen.formats.base import Format, Inexpressible, Written, by_place, one_line, variable_name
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

_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    app = f"url: {_plain(suite.url)}" if suite.platform == "web" else f"appId: {_plain(suite.package)}"
    # A name is only shown, so the script in it can simply be broken up.
    lines = [app, f"name: {_quoted(one_line(plan.name).replace('${', '$ {'))}", "---"]
    if plan.typing:
        lines.insert(0, "# Needs: " + " ".join(f"-e {variable_name(step.variable)}=..." for step in plan.typing))
    lines += [f"- {command}" for step in plan.steps for command in _commands(step, left_out)]
    return Written("\n".join(lines) + "\n", left_out)


def _commands(step: Step, left_out: list[str]) -> Iterator[str]:
    match step:
        case Launch():
            yield "launchApp"
        case OpenLink():
            yield f"openLink: {_plain(step.url)}"
        case Dismiss() | Tap(optional=True) if step.target.match is None:
            left_out.append(f"the tap on “{step.target.name}”, if it shows: it has neither words nor an id")
        case Dismiss():
            yield f"tapOn: {_selector(step.target, left_out, optional=True)}"
        case ScrollTo():
            if step.target.match is None:
                raise Inexpressible(f"“{step.target.name}” has neither words nor an id to scroll to")
            element = _braced(_fields(step.target.match))
            yield f"scrollUntilVisible: {{element: {element}, direction: {step.direction.upper()}}}"
        case Tap():
            yield f"{'longPressOn' if step.hold else 'tapOn'}: {_selector(step.target, left_out, step.optional)}"
        case Type():
            if step.optional:
                left_out.append("skipping the sign-in when it is not needed: start this flow signed out")
            yield f"tapOn: {_selector(step.target, left_out)}"
            yield "eraseText"
            yield f"inputText: '${{{variable_name(step.variable)}}}'"
        case PressEnter():
            yield "pressKey: 'Enter'"
        case Arrive():
            yield from (f"assertNotVisible: {_braced(_fields(match))}" for match in step.absent)
            yield from (f"assertVisible: {_braced(_fields(match))}" for match in step.present)


def _selector(target: Target, left_out: list[str], optional: bool = False) -> str:
    if target.match is None:
        left_out.append(by_place(target))
        return "{{point: '{},{}'}}".format(*target.point)
    index = [] if target.rank is None else [f"index: {target.rank}"]
    return _braced([*_fields(target.match), *index, *(["optional: true"] if optional else [])])


def _fields(match: Match) -> list[str]:
    pattern = "".join(map(_regex_char, match.value))
    key = "id" if match.attribute == "resource-id" else "text"
    field = f"{key}: {_quoted(pattern if match.whole else f'.*{pattern}.*')}"
    if not match.selected:
        return [field]
    # Fields hold on one node, and the selected one may be the tab round the words.
    return ["selected: true", field if match.selected == "itself" else f"containsDescendants: [{_braced([field])}]"]


def _regex_char(char: str) -> str:
    if not char.isprintable():
        return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\x{{{ord(char):x}}}"
    return f"\\{char}" if _SPECIAL.match(char) else char


def _plain(text: str) -> str:
    """A string that is no regular expression."""
    return _quoted(one_line(text).replace("${", "\\${"))


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _braced(fields: list[str]) -> str:
    return "{" + ", ".join(fields) + "}"


FORMAT = Format(".yaml", write, "maestro test {folder}", platforms=("android", "web"))
