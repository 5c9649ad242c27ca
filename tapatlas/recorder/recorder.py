"""Answers the recorder's page: does what it asks on the live app, and says what to show next."""

import base64
import zlib
from pathlib import Path

from anyascii import anyascii

from executor.results.artifacts import capture, display_size
from schemas.errors import InputError, TapatlasError
from tapatlas.live.sentences import expectation, quoted
from tapatlas.live.session import LiveSession, SavedTest
from tapatlas.live.stepping import StepOutcome
from tapatlas.recorder import requests
from tapatlas.recorder.capturing import capture_page
from tapatlas.recorder.elements import ScreenElement, described, elements_of
from tapatlas.recorder.gestures import command_of
from tapatlas.recorder.steps_view import View, run_command, view_of_test

_FRAMES_KEPT = 4  # the page may be a few looks behind the app
_KEYS = {
    "back": {"command": "act", "args": {"name": "back"}},
    "enter": {"command": "key", "args": {"key": "enter"}},
}


class Recorder:
    """Use `answer` from the device's thread. `file` is where the test goes unless the page says otherwise."""

    def __init__(self, live: LiveSession, file: Path, dump: Path) -> None:
        self._live, self._file, self._dump = live, live.saver.free_name(live.saver.place_of(file.name)), dump
        self._name = ""
        self._saved: SavedTest | None = None
        self._frames: dict[str, tuple[list[ScreenElement], list[View]]] = {}
        self.failed = False  # whether the latest replay did

    def settings(self) -> View:
        app, guide = self._live.connection.app, self._live.guide
        pages = guide.app_map.pages.values() if guide else ()
        return {
            "app": self._live.jobs.secrets.mask(app.url or app.package or ""),
            "file": self._file.name,
            "folder": str(self._file.parent),
            "dump": str(self._dump),
            "pages": [{"id": page.id, "name": page.name, "spelling": anyascii(page.name)} for page in pages],
        }

    def answer(self, envelope: requests.Envelope) -> View:
        """Do what the page asks. A fault is a notice on the page, and the recording stays."""
        mask = self._live.jobs.secrets.mask
        try:
            outcome = self._do(envelope.request)
        except TapatlasError as error:
            outcome = StepOutcome("fail", f"{error.cause} {error.next_step}")
        if outcome.status == "held":
            title = f"{quoted(mask(outcome.words))} commits" if outcome.words else "This step commits"
            words = f"The guard says: {mask(outcome.why)}. It acts on the real app, now and at each run of the test."
            return {"done": False, "warning": {"title": title, "words": words}}
        answer: View = {"done": outcome.status == "ok", "notice": mask(outcome.why)}
        try:
            answer["screen"] = self._screen(envelope.picture, settles=envelope.request.action == "look")
        except TapatlasError as error:
            answer["notice"] = answer["notice"] or mask(f"{error.cause} {error.next_step}")
        recording = self._live.recording
        return answer | {
            "test": view_of_test(recording, self._live.saver.draft(recording, self._name, self._file), self._saved)
        }

    def finish(self) -> str:
        """Write any steps that are not saved yet, so that none is lost. Return what became of the test."""
        recording = self._live.recording
        if recording.is_saved and self._saved:
            return f"The test is in {self._saved.draft.file}. Run it with: {run_command(self._saved.draft)}"
        if recording.is_empty or len(recording.steps) == 1:
            return "No step was recorded." if self._saved is None else f"The last test is in {self._saved.draft.file}."
        file = self._live.saver.free_name(self._file, recording.steps[0].id)
        self._saved = self._live.save(self._name, file, replay=False)
        return f"The steps were saved in {file}, without a replay. Run them with: {run_command(self._saved.draft)}"

    def _do(self, request: requests.AnyRequest) -> StepOutcome:
        live = self._live
        match request:
            case requests.PlainRequest():
                return self._do_plain(request)
            case requests.GoToRequest():
                return live.go_to(request.page)
            case requests.CaptureRequest():
                if not live.look().in_app:
                    raise InputError("The app is not in front.", "Restart it, and capture then.")
                pages = capture_page(live, self._dump, request.text)
                return StepOutcome("ok", f"Captured. Pages in {self._dump}: {pages}.")
            case requests.EditRequest(action="remove"):
                live.recording.remove(request.step)
            case requests.EditRequest():
                live.recording.set_exact(request.step, request.exact)
            case requests.SaveRequest():
                self._saved = live.save(request.name, request.file, request.replay)
                self._name, self._file = request.name, self._saved.draft.file
                self.failed = bool(self._saved.result and not self._saved.result.passed)
            case _:
                command = command_of(request, self._element_at(getattr(request, "spot", None)), live.jobs)
                return live.stepper.take(command, request.confirmed)
        return StepOutcome("ok")

    def _do_plain(self, request: requests.PlainRequest) -> StepOutcome:
        if request.action in _KEYS:
            return self._live.stepper.take(_KEYS[request.action], request.confirmed)
        if request.action == "clear":
            self._live.recording.clear()
        if request.action != "look" or not self._frames:
            return self._live.launch()
        return StepOutcome("ok")

    def _element_at(self, spot: requests.Spot | None) -> ScreenElement | None:
        if spot is None or spot.element is None:
            return None
        elements = self._frames[spot.frame][0] if spot.frame in self._frames else []
        if spot.element >= len(elements):
            raise InputError("The screen has changed since that picture.", "Click again.")
        return elements[spot.element]

    def _screen(self, shown_picture: str, settles: bool) -> View:
        """Return the screen's picture and its elements. After a step, which has waited for it, it is not read again."""
        live = self._live
        if settles or not live.connection.is_open:
            live.look()
        with live.connection.session() as session:
            snapshot, context = session.snapshot, live.stepper.context(session)
            screen, frame = snapshot.screen, f"{snapshot.digest:x}"
            if frame not in self._frames:
                elements = elements_of(screen, live.rows_of_data(screen))
                views = described(
                    elements, lambda c: context.decide(c, screen).effect == "commits", expectation, live.jobs
                )
                self._frames = dict(list(self._frames.items())[1 - _FRAMES_KEPT :]) | {frame: (elements, list(views))}
            image, toasts = capture(session, live.jobs.secrets).image, context.toasts()
        key = f"{zlib.crc32(image):x}" if image else ""
        width, height = display_size(screen)
        return {
            "frame": frame,
            "elements": self._frames[frame][1],
            "width": width,
            "height": height,
            "pictureKey": key,
            "picture": _data_url(image) if image and key != shown_picture else "",
            "remark": "" if image else "The app does not allow a picture of this screen.",
            "toast": live.jobs.secrets.mask(toasts[-1]) if toasts else "",
        }


def _data_url(image: bytes) -> str:
    kind = "png" if image.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
