"""How the guard reads a saved view tree."""

from dataclasses import dataclass
from pathlib import Path

from schemas.files import read_bytes
from viewtree.platforms.parse import MAX_TREE_BYTES
from viewtree.safety.guard import Guard
from viewtree.safety.policy import Decision
from viewtree.safety.reading import language_of
from viewtree.safety.rules import target_for
from viewtree.screen.controls import Control
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class ExplainedControl:
    control: Control
    decision: Decision
    target: str  # what `--allow` takes for it


@dataclass(frozen=True)
class ExplainedScreen:
    file: Path
    screen: Screen
    language: str
    controls: list[ExplainedControl]  # in reading order


def explain(file: Path, guard: Guard, vocabulary: Vocabulary, package: str | None = None) -> ExplainedScreen:
    """Ask the guard about each control of a saved tree. A page's folder stands for its `view.xml`."""
    file = file / "view.xml" if (file / "view.xml").is_file() else file
    screen = Screen.parse(read_bytes(file, MAX_TREE_BYTES), package, str(file), vocabulary)
    ordered = sorted(screen.controls, key=lambda control: (control.box.top, control.box.left))
    controls = [ExplainedControl(c, guard.decide(c, screen), target_for(c, screen)) for c in ordered]
    return ExplainedScreen(file, screen, language_of(screen), controls)
