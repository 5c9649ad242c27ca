"""A diff as lines of text."""

from collections.abc import Iterator

from schemas.diff import ControlChange, FlowChange, FlowSide, MapDiff, PageChange, PageSide

_WIDTH = len("newly reached") + 1


def diff_lines(diff: MapDiff) -> Iterator[str]:
    for page in diff.pages:
        yield _line(page.change, "page", _page(page))
        yield from ("  " + _line(control.change, "control", _control(control)) for control in page.controls)
        yield from ("  " + _line(flow.change, "flow", _flow(flow)) for flow in page.flows)
    for crash in diff.crashes:
        yield _line("new", "crash", f"{crash.summary} (after {' > '.join(['launch', *crash.path])})")
    summary = ", ".join(f"{count} {change.replace('_', ' ')}" for change, count in diff.counts.items())
    yield from ("", summary) if summary else ("No differences.",)


def _line(change: str, kind: str, what: str) -> str:
    return f"{change.replace('_', ' '):{_WIDTH}}{kind} {what}"


def _named(page: PageSide) -> str:
    return f'{page.id} "{page.name}"'


def _page(page: PageChange) -> str:
    return " -> ".join(dict.fromkeys(_named(side) for side in (page.old, page.new) if side))


def _control(control: ControlChange) -> str:
    return " -> ".join(dict.fromkeys(f'"{side.name}"' for side in (control.old, control.new) if side))


def _flow(flow: FlowChange) -> str:
    sides: list[FlowSide] = [side for side in (flow.old, flow.new) if side]
    controls = " -> ".join(f'"{side.control}"' for side in sides)
    return f"{'long press on ' if flow.gesture == 'hold' else ''}{controls} to {_named(sides[-1].target)}"
