"""What a person can click on the recorder's picture of the screen, and what can be checked of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from executor.results.artifacts import display_size
from schemas.selector import Selector
from tapatlas.live.controls import words_of
from tapatlas.live.jobs import LiveJobs
from tapatlas.live.observing import written_target
from tapatlas.live.recording import Command
from tapatlas.live.targets import control_selector, node_selector
from viewtree.node import Node
from viewtree.screen.controls import Control
from viewtree.screen.forms import FormField, field_named, field_of
from viewtree.screen.screen import Screen


@dataclass(frozen=True)
class ScreenElement:
    """A control, or a text that belongs to none."""

    node: Node
    screen: Screen
    control: Control | None = None
    is_data: bool = False

    @property
    def words(self) -> str:
        return words_of(self.control, self.screen) if self.control else (self.node.text or self.node.desc)

    @property
    def field(self) -> FormField | None:
        return field_of(self.control, self.screen) if self.control and self.control.kind == "field" else None

    @property
    def field_name(self) -> str:
        """The name by which a step or a check finds this field and no other. Empty if it has none."""
        field = self.field
        found = field_named(field.name, self.screen) if field else None
        return field.name if field and found and found.control is self.control else ""

    @property
    def selector(self) -> Selector:
        if self.control and not self.control.blocked:
            return control_selector(self.control, self.screen, self.is_data)
        return node_selector(self.node, self.screen)

    def checks(self, jobs: LiveJobs) -> list[Command]:
        """Return the assertions that hold of it now, without their targets, which are slow to build."""
        control, field = self.control, self.field
        checks: list[Command] = []
        if field and not field.node.password:
            checks.append({"type": "value" if self.field_name else "text", "value": jobs.written(field.value)})
        if control and control.kind in ("toggle", "choice"):
            checks.append({"type": "checked", "value": control.checked})
        checks.append({"type": "visible"})
        if not field and self.node.text:
            checks.append({"type": "text", "value": jobs.written(self.node.text)})
        if control:
            checks.append({"type": "enabled", "value": not control.blocked})
        return [check for check in checks if not jobs.secrets.occur_in(str(check.get("value", "")))]

    def assertion(self, check: Command, jobs: LiveJobs) -> Command:
        """Return one of `checks` with its target."""
        target: Any
        if check["type"] == "value":
            target = jobs.written(self.field_name)
        elif check["type"] == "text" and not self.field:
            target = written_target(node_selector(self.node, self.screen, with_words=False), jobs)
        else:
            target = written_target(self.selector, jobs)
        return {"type": check["type"], "target": target} | check


def elements_of(screen: Screen, rows_of_data: set[Control]) -> list[ScreenElement]:
    """Return the screen's controls, disabled ones too, and then the texts that are on none."""
    controls = [c for c in (*screen.controls, *screen.blocked) if c.blocked != "covered" and not screen.is_backdrop(c)]
    on_controls = {node for control in controls for node in control.node.walk()}
    texts = dict.fromkeys(node for _, node in (*screen.texts, *screen.selected_tabs) if node not in on_controls)
    return [
        *(ScreenElement(control.node, screen, control, control in rows_of_data) for control in controls),
        *(ScreenElement(node, screen) for node in texts if not node.box.empty),
    ]


def described(
    elements: list[ScreenElement], commits: Callable[[Control], bool], wording: Callable[[Command], str], jobs: LiveJobs
) -> Iterator[dict[str, Any]]:
    """Yield each element as the page's script takes it. A smaller one lies over a larger one."""
    layers = {element: rank for rank, element in enumerate(sorted(elements, key=lambda e: -e.node.box.area))}
    for element in elements:
        width, height = display_size(element.screen)
        box, control, field = element.node.box, element.control, element.field
        is_secret = element.node.password or bool(field and jobs.secrets.occur_in(field.value))
        yield {
            "words": jobs.secrets.mask(element.words),
            "kind": control.kind if control else "text",
            "box": [box.left / width, box.top / height, min(box.right / width, 1), min(box.bottom / height, 1)],
            "layer": layers[element],
            "commits": bool(control and not field and commits(control)),
            "password": is_secret,
            "value": field.value if field and not is_secret else "",
            "options": list(field.options) if field else [],
            "checks": [wording(check) for check in element.checks(jobs)],
        }
