"""Turns what a person did on the recorder's page into a scenario's step."""

from schemas.errors import InputError
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.observing import written_target
from tapatlas.live.recording import Command
from tapatlas.recorder import requests
from tapatlas.recorder.elements import ScreenElement

_DIGITS = 3  # of a share of the screen


def command_of(request: requests.Gesture, element: ScreenElement | None, jobs: LiveJobs) -> Command:
    """Return the step. `element` is what the request's spot names. Raises `InputError` if it needs one and has none."""
    match request:
        case requests.WordsRequest():
            words = jobs.written(request.text.strip())
            return _step("assert", type=request.type, target=words if request.type == "toast" else f"text={words}")
        case requests.ScrollRequest():
            return _scroll(request, element, jobs)
        case requests.SwipeRequest():
            return _swipe(request, element, jobs)
        case requests.PressRequest():
            name = "tap" if request.action == "tap" else "longPress"
            if element:
                return _step(name, target=written_target(element.selector, jobs))
            return _step(name, x=round(request.spot.x, _DIGITS), y=round(request.spot.y, _DIGITS), normalized=True)
    if element is None:
        raise InputError("There is nothing at that spot.", "Click a control or a text.")
    if isinstance(request, requests.CheckRequest):
        checks = element.checks(jobs)
        if request.check >= len(checks):
            raise InputError("That check is no longer on offer.", "Click the element again.")
        return {"command": "assert", "args": element.assertion(checks[request.check], jobs)}
    if request.action == "choose" and element.field_name:
        return _step("choose", field=jobs.written(element.field_name), value=jobs.written(request.text))
    text = (
        jobs.written(request.text)
        if element.node.password or request.action == "choose"
        else _typed(request.text, jobs)
    )
    return _step("act", name="type", target=written_target(element.selector, jobs), value=text)


def _typed(text: str, jobs: LiveJobs) -> str:
    """Return typed text as it is saved. It is the app's to keep as it is, but for `{{unique}}` and an input's name."""
    written = jobs.written(text)
    for name in ("unique", *jobs.inputs):
        written = written.replace(jobs.written(f"{{{{{name}}}}}"), f"{{{{{name}}}}}")
    return written


def _scroll(request: requests.ScrollRequest, element: ScreenElement | None, jobs: LiveJobs) -> Command:
    """Name the list only where it is not the page's largest, which a scroll takes by itself."""
    if element and (holder := element.screen.containers.get(element.node)):
        screen = element.screen
        lists = (
            screen.scrollers("down") if request.direction in ("down", "up") else screen.scrollers("sideways", "pager")
        )
        if holder in lists[1:]:
            return _step("scroll", direction=request.direction, target=written_target(element.selector, jobs))
    return _step("scroll", direction=request.direction)


def _swipe(request: requests.SwipeRequest, element: ScreenElement | None, jobs: LiveJobs) -> Command:
    across, down = request.to.x - request.spot.x, request.to.y - request.spot.y
    if abs(down) > abs(across):
        return _step("swipe", direction="down" if down > 0 else "up")
    direction = "right" if across > 0 else "left"
    if element and element.control:
        return _step("swipe", direction=direction, target=written_target(element.selector, jobs))
    return _step("swipe", direction=direction)


def _step(command: str, /, **args: object) -> Command:
    return {"command": command, "args": args}
