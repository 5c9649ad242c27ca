"""The test so far, as the recorder's page shows it."""

from pathlib import Path
from typing import Any

from tapatlas.live.lasting import SavedStep
from tapatlas.live.recording import Recording
from tapatlas.live.saving import ScenarioDraft
from tapatlas.live.sentences import quoted, sentence
from tapatlas.live.session import SavedTest, outcome_of
from tapatlas.wording import command_line

View = dict[str, Any]


def view_of_test(recording: Recording, draft: ScenarioDraft, saved: SavedTest | None) -> View:
    """`saved` is the latest save. Its verdict shows until the test is changed."""
    commits = (step.words for step in recording.steps if step.effect == "commits")
    return {
        "steps": [_step(step, is_fixed=place == 0) for place, step in enumerate(draft.steps)],
        "signIn": [_step(step) for step in draft.sign_in],
        "files": [{"name": path.name, "text": text} for path, text in draft.texts.items()],
        "verdict": _verdict(saved) if saved and recording.is_saved else None,
        "commits": [quoted(words) if words else "a control with no words" for words in dict.fromkeys(commits)],
        "isSaved": recording.is_saved,
    }


def run_command(draft: ScenarioDraft) -> str:
    """Return the command that runs a saved test."""
    file = draft.file.relative_to(Path.cwd()) if draft.file.is_relative_to(Path.cwd()) else draft.file
    inputs = [word for name in draft.secrets.values() for word in ("--input", f"{name}=…")]
    return command_line("tapatlas", "run", file, *inputs)


def _step(step: SavedStep, is_fixed: bool = False) -> View:
    verb, words = sentence(step.command)
    marks = {"commits": step.recorded.effect == "commits", "optional": step.command.get("optional")}
    return {
        "id": step.recorded.id,
        "verb": verb,
        "words": words,
        "marks": [mark for mark, holds in marks.items() if holds],
        "isCheck": step.recorded.name == "assert",
        "option": step.option,
        "isExact": step.is_exact,
        "isFixed": is_fixed,
    }


def _verdict(saved: SavedTest) -> View:
    name = saved.draft.file.name
    if saved.result is None:
        status, title, why = "saved", f"Saved {name}, without a replay.", ""
    else:
        status, why = saved.result.status, outcome_of(saved.result).why
        title = f"Saved {name}, and its replay passed." if status == "ok" else f"Saved {name}, but its replay failed."
    lines = [line for line in (why, *saved.notes) if line]
    return {
        "status": status,
        "title": title,
        "lines": lines,
        "command": run_command(saved.draft),
        "step": saved.failed_step,
    }
