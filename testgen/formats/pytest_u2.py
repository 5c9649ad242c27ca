"""pytest files that need uiautomator2 and nothing of ours."""

from collections.abc import Iterator
from importlib import resources

from schemas.selector import ItemSelector
from testgen.formats.base import Format, Inexpressible, Written, by_place, variable_name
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


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    name = plan.stem.replace("-", "_")
    lines = [f"def test_{name}(app):", f"    {plan.name!r}"]
    lines += [f"    app.{call}" for step in plan.steps for call in _calls(step, left_out)]
    return Written("\n".join(lines) + "\n", left_out)


def support(suite: Suite) -> dict[str, str]:
    """`conftest.py` is the template, with the app's own facts in place of its two blanks."""
    template = resources.files(__package__).joinpath("templates", "conftest.py.txt").read_text("utf-8")
    dialogs = [
        f"    ({'' if dialog.target.name == dialog.title else dialog.title!r}, dict({_arguments(match)})),\n"
        for dialog in suite.dialogs
        if (match := dialog.target.match)
    ]
    facts = f"PACKAGE = {suite.package!r}\n# Each dialog's title, and what to tap.\nDIALOGS = [\n{''.join(dialogs)}]"
    # Files are named after their pages, which is not how pytest finds tests by default.
    return {
        "conftest.py": template.replace("# FACTS", facts),
        "pytest.ini": "[pytest]\npython_files = p[0-9]*.py m[0-9]*.py test_*.py\n",
    }


def _calls(step: Step, left_out: list[str]) -> Iterator[str]:
    match step:
        case Launch():
            yield "launch()"
        case OpenLink():
            yield f"open_link({step.url!r})"
        case Dismiss() | Tap(optional=True) if step.target.match is None:
            left_out.append(f"the tap on “{step.target.name}”, if it shows: it has neither words nor an id")
        case ScrollTo():
            if step.target.match is None and not step.target.any_item:
                raise Inexpressible(f"“{step.target.name}” has neither words nor an id to scroll to")
            yield f"scroll_to({step.direction!r}, {_where(step.target, left_out, counted=False)})"
        case Tap():
            yield f"{'long_press' if step.hold else 'tap'}({_where(step.target, left_out)}{_optional(step)})"
        case Type():
            value = f"app.value({step.variable!r}, {variable_name(step.variable)!r})"
            yield f"type({value}, {_where(step.target, left_out)}{_optional(step)})"
        case PressEnter():
            yield "press_enter()"
        case Arrive():
            present, absent = (", ".join(f"dict({_arguments(m)})" for m in ms) for ms in (step.present, step.absent))
            yield f"expect({present}{f', absent=[{absent}]' if absent else ''})"


def _optional(step: Tap | Type) -> str:
    return ", optional=True" if step.optional else ""


def _where(target: Target, left_out: list[str], counted: bool = True) -> str:
    if target.match:
        return _arguments(target.match) + (f", index={target.rank}" if counted and target.rank is not None else "")
    if isinstance(target.selector, ItemSelector):
        shape = target.selector.anyItem
        return f"row_size=({shape.width}, {shape.height})" + (
            f", but_not={list(shape.notText)!r}" if shape.notText else ""
        )
    left_out.append(by_place(target))
    return f"bounds={tuple(target.box)}"


def _arguments(match: Match) -> str:
    name = "id" if match.attribute == "resource-id" else "text" if match.whole else "contains"
    return f"{name}={match.value!r}" + (", selected=True" if match.selected else "")


FORMAT = Format(".py", write, "pytest {folder}", support=support)
