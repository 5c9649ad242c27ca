"""pytest files that need uiautomator2 and nothing of ours."""

from collections.abc import Iterator
from dataclasses import replace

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
from testgen.formats.pytest_files import body, support_files, template_text, test_text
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


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    parts = located_parts(plan, left_out)
    checks = [f"dict({_arguments(locator)})" for locator, _ in parts]
    if swipes := max((part.scroll_index for _, part in parts), default=0):
        checks.append(f"swipes={swipes}")
    return Written(test_text(plan, _calls, checks, left_out), left_out)


def support(suite: Suite) -> dict[str, str]:
    dialogs = [(dialog, _arguments(dialog.target.locator)) for dialog in suite.dialogs if dialog.target.locator]
    sign_in = ['    """The taps are optional: a signed-in app shows no form."""']
    if suite.sign_in:
        steps = [replace(s, optional=True) if isinstance(s, Tap | Type) else s for s in suite.sign_in.steps]
        sign_in += body([*steps, replace(suite.sign_in.arrival, present=())], _calls, [])
    return support_files(template_text("conftest.py.txt"), {"PACKAGE": suite.package}, dialogs, sign_in)


def _calls(step: Step, left_out: list[str]) -> Iterator[str]:
    match step:
        case Launch():
            yield "launch()"
        case OpenLink():
            yield f"open_link({step.url!r})"
        case Dismiss() | Tap(optional=True) if step.target.locator is None:
            left_out.append(f"the tap on “{step.target.name}”, if it shows: it has neither words nor an id")
        case ScrollTo():
            if step.target.locator is None and not step.target.any_item:
                raise Inexpressible(f"“{step.target.name}” has neither words nor an id to scroll to")
            height = f", at={step.target.point[1]}" if step.direction == "right" else ""
            yield f"scroll_to({step.direction!r}, {_where(step.target, left_out, counted=False)}{height})"
        case Tap():
            yield f"{'long_press' if step.hold else 'tap'}({_where(step.target, left_out)}{_optional(step)})"
        case Type():
            value = f"app.value({step.variable!r}, {variable_name(step.variable)!r}{', secret=True' * step.secret})"
            yield f"type({value}, {_where(step.target, left_out)}{_optional(step)})"
        case PressEnter():
            yield "press_enter()"
        case Arrive():
            present, absent = ([f"dict({_arguments(m)})" for m in ms] for ms in (present_locators(step), step.absent))
            arguments = present + [f"absent=[{', '.join(absent)}]"] * bool(absent)
            yield f"expect({', '.join(arguments)})"


def _optional(step: Tap | Type) -> str:
    return ", optional=True" if step.optional else ""


def _where(target: ControlTarget, left_out: list[str], counted: bool = True) -> str:
    if target.locator:
        return _arguments(target.locator) + (f", index={target.rank}" if counted and target.rank is not None else "")
    if isinstance(target.selector, ItemSelector):
        shape = target.selector.anyItem
        return f"row_size=({shape.width}, {shape.height})" + (
            f", but_not={list(shape.notText)!r}" if shape.notText else ""
        )
    left_out.append(by_place(target))
    return f"bounds={tuple(target.box)}"


def _arguments(locator: Locator) -> str:
    name = "id" if locator.attribute == "resource-id" else "text" if locator.whole else "contains"
    return f"{name}={locator.value!r}" + (", selected=True" if locator.selected else "")


FORMAT = Format(".py", write, "pytest {folder}", support=support)
