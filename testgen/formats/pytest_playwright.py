"""pytest-playwright files, which need nothing of ours."""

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
from testgen.formats.pytest_files import support_files, test_text
from testgen.plan import (
    Arrive,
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
)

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


def write(plan: Plan, suite: Suite) -> Written:
    left_out: list[str] = []
    # Playwright can find a field by its label and a row by its link, which a tree's locator cannot.
    plan = replace(plan, content=tuple(_findable(part) for part in plan.content))
    checks = [f"dict({_part(locator, part)})" for locator, part in located_parts(plan, left_out)]
    return Written(test_text(plan, _calls, checks, left_out), left_out)


def support(suite: Suite) -> dict[str, str]:
    dialogs = [(dialog, named) for dialog in suite.dialogs if (named := _named(dialog.target))]
    facts = {"URL": suite.url, "VIEWPORT": suite.viewport}
    return support_files("playwright_conftest.py.txt", suite, facts, dialogs, _calls)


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
    return _check(locator) + ", tag='th,[role=columnheader]'" * (part.kind == "columns")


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
    """Return the argument that is likeliest to last. A field's words can change with its value, so its id leads."""
    if isinstance(target.selector, ItemSelector):
        return ""
    selector = target.selector
    order = ("dataTestId", "id", *_KEYWORDS) if selector.inputType and selector.role != "button" else _KEYWORDS
    field = next((field for field in order if getattr(selector, field)), None)
    if field is None:
        return ""
    worded = _KEYWORDS[field] in ("text", "label") and selector.tagName
    return f"{_KEYWORDS[field]}={getattr(selector, field)!r}" + (f", tag={selector.tagName!r}" if worded else "")


def _any_item(selector: ItemSelector, target: ControlTarget, left_out: list[str]) -> str:
    shape = selector.anyItem
    if shape.route:
        return f"route={shape.route!r}, first=True"
    if not shape.example:
        raise Inexpressible("an item of a list has neither an address nor words to find it by")
    left_out.append(f"“{shape.example}” is today's item of a list whose rows are not links; a later day may lack it")
    return f"text={shape.example!r}, near={target.point}"


def _check(locator: Locator) -> str:
    flags = ("" if locator.whole else ", whole=False") + (", selected=True" if locator.selected else "")
    return f"{_BY_ATTRIBUTE[locator.attribute]}={locator.value!r}{flags}"


FORMAT = Format(".py", write, "pytest {folder}", platforms=("web",), support=support)
