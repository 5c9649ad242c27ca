"""Runs each scenario with the app signed in or out as it needs, and signs in once for all that share a set-up."""

import logging
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from executor.job import Job
from executor.results.causes import new_cause
from executor.runner import ScenarioRun, save
from executor.tries import Tries
from navigation.session import DeviceSession
from schemas.errors import DeviceError
from schemas.result import SETUP_FAILED, RunError, RunResult
from schemas.scenario import ActStep, FillStep, LaunchStep, Step
from viewtree.screen.forms import is_sign_in, sign_in_form

log = logging.getLogger(__name__)
_PROBE_WAIT_MS = 2000  # for each assertion that does not hold, as none does on a signed-out app


class SessionEnded(Exception):
    """One of several browsers has found itself signed out. A site may allow each account one session."""


class SignInKeeper:
    """Knows, for one app on one device, which set-ups have run and whether they worked.

    With `starts_signed_out`, as a browser with an empty profile does, the app cannot be signed in before a set-up.
    `shared` is given where several browsers use one account. They hold it while they sign in, and do so only once.
    """

    def __init__(
        self,
        cancel: threading.Event,
        starts_signed_out: bool = False,
        shared: AbstractContextManager[object] | None = None,
    ) -> None:
        self._cancel, self._is_signed_out, self._shared = cancel, starts_signed_out, shared
        self._setups: dict[Path, RunError | None] = {}  # each that has been tried, with why it failed
        self._setup_results: dict[Path, RunResult] = {}
        self._has_said_signed_out = self._signs_out_at_launch = False

    def run(self, job: Job, session: DeviceSession) -> RunResult:
        """Run the scenario, and save its result."""
        if job.skip_reason:
            return save(_skipped(job, session, job.skip_reason))
        run = self._signed_out if job.script.scenario.config.signedOut else self._signed_in
        result = run(job, session)
        if setup := self._setup_results.pop(job.setup.script.file, None) if job.setup else None:
            result = _with_causes_of(setup, result)
        return save(result)

    def _signed_out(self, job: Job, session: DeviceSession) -> RunResult:
        """Signing out, or clearing the app's data, is never done for it: the account is the user's."""
        setup, run = job.setup, Tries(job, session, self._cancel)
        if setup is None:
            return run.play()
        if self._setups.get(setup.script.file, True) is not None:
            result = run.play()
            self._is_signed_out &= not _types(job, result)
            if not _is_plain_failure(result) or _types(job, result):
                return result
            if not self._is_signed_in(setup, session):
                return result
            if self._is_signed_out:
                return _caused_by(result, "The app shows its signed-in pages to someone who has not signed in")
            self._setups[setup.script.file] = None
        return _skipped(job, session, "It needs a signed-out app, and the app is signed in.")

    def _signed_in(self, job: Job, session: DeviceSession) -> RunResult:
        setup = job.setup
        if setup and self._setups.get(setup.script.file):
            return _skipped(job, session, SETUP_FAILED)
        is_fresh = False
        if setup and setup.script.file not in self._setups:
            with self._shared or nullcontext():
                is_fresh = self._set_up(setup, session)
        if setup and (error := self._setups[setup.script.file]):
            return _caused_by(ScenarioRun(job, session).result(error), f"{error.message}: {error.likely_cause}")
        return self._play(job, session, is_fresh)

    def _play(self, job: Job, session: DeviceSession, is_fresh: bool) -> RunResult:
        """Run it; if the app turns out to be signed out, sign in and run it again. `is_fresh`: it just signed in."""
        setup = job.setup
        start = (lambda: self._sign_in(setup, session)) if setup and self._signs_out_at_launch else None
        tries = Tries(job, session, self._cancel, start)
        result, run = tries.play(), tries.latest
        if not _is_plain_failure(result):
            return result
        at_form = run.failed_on is not None and is_sign_in(run.failed_on) and not any(map(_is_typing, job.script.steps))
        if setup and not run.has_committed:
            self._check_shared_session(setup, session, at_form)
        again = setup is not None and start is None and self._signs_in_again(setup, session, is_fresh, at_form)
        if setup and (error := self._setups[setup.script.file]):
            return _caused_by(result.model_copy(update={"error": error}), f"{error.message}: {error.likely_cause}")
        if again and not run.has_committed:  # what commits is never repeated
            log.warning("The app was signed out, so %s runs again after the set-up.", job.script.file)
            return self._play(job, session, is_fresh=True).model_copy(update={"signed_in": True})
        return self._met_sign_in(result) if at_form and not again else result

    def _check_shared_session(self, setup: Job, session: DeviceSession, at_form: bool) -> None:
        """Raise `SessionEnded` if this is one of several browsers, and it is signed out."""
        if self._shared is None:
            return
        has_side_form = sign_in_form(session.snapshot.screen) is not None
        if at_form or (has_side_form and not self._is_signed_in(setup, session)):
            raise SessionEnded

    def _signs_in_again(self, setup: Job, session: DeviceSession, is_fresh: bool, at_form: bool) -> bool:
        """Return True if a scenario failed for want of a sign-in, which its next launch will have."""
        if is_fresh:
            self._signs_out_at_launch = at_form  # as a bank's app does
            return at_form
        return (at_form or _can_probe(setup)) and self._set_up(setup, session)

    def _sign_in(self, setup: Job, session: DeviceSession) -> None:
        """In place of a launch. If it fails, the scenario meets the form and says so."""
        ScenarioRun(replace(setup, output=None), session, self._cancel).play()

    def _met_sign_in(self, result: RunResult) -> RunResult:
        """The first scenario that meets the form fails and says why. The others are skipped."""
        assert result.error
        if self._has_said_signed_out:
            return result.model_copy(
                update={"status": "skipped", "error": None, "skip_reason": "The app is signed out.", "causes": []}
            )
        self._has_said_signed_out = True
        cause = f"The app is signed out: it showed its sign-in form. {result.error.likely_cause}"
        advice = "Sign in by hand, or give --setup a scenario that does. Others that meet the form are skipped."
        error = result.error.model_copy(update={"likely_cause": cause, "next_step": advice})
        return _caused_by(result.model_copy(update={"error": error}), "The app is signed out")

    def _set_up(self, setup: Job, session: DeviceSession) -> bool:
        """Return True if this signed in; False if the app was signed in already, or if it failed."""
        file, is_first = setup.script.file, setup.script.file not in self._setups
        self._setups[file] = None
        is_signed_out, self._is_signed_out = self._is_signed_out, False
        if not is_signed_out and self._is_signed_in(setup, session):
            return False
        run = ScenarioRun(setup, session, self._cancel)
        result = run.play()
        self._setup_results[file] = result
        if result.error is None or _only_the_landing_differs(result, session):
            return True
        if not is_signed_out and _found_no_form(setup, run, result):
            if is_first:
                log.warning("%s did not reach its form, so the app is taken to be signed in already.", file)
            return False
        cause = f"{result.error.message}: {result.error.likely_cause}"
        advice = (
            f"Check its inputs, and try it alone with `tapatlas run {file}`. The scenarios that need it are skipped."
        )
        update = {"message": f"The set-up {file} failed", "likely_cause": cause, "next_step": advice}
        self._setups[file] = result.error.model_copy(update=update)
        save(result)
        return False

    def _is_signed_in(self, setup: Job, session: DeviceSession) -> bool:
        """Take the set-up's way to its form, as far as that way is there, and see if its assertions hold already."""
        if not _can_probe(setup):
            return False
        script = setup.script
        way = list(takewhile(lambda step: not _is_typing(step), script.steps)) or [LaunchStep(command="launch")]
        wait = min(script.scenario.config.waitMs, _PROBE_WAIT_MS)
        config = script.scenario.config.model_copy(update={"waitMs": wait, "stopOnError": True})
        probe = replace(script, scenario=script.scenario.model_copy(update={"config": config}), steps=way, controls=[])
        result = ScenarioRun(replace(setup, script=probe, output=None), session, self._cancel).play()
        holds = [check.status for check in result.assertions] == ["passed"] * len(script.assertions)
        # That something is absent shows a sign-in only if the whole way was there: the form may just not be reached.
        is_proof = result.passed or any(check.type != "notVisible" for check in script.assertions)
        return holds and is_proof and not result.crashes and not is_sign_in(session.snapshot.screen)


def _caused_by(result: RunResult, summary: str) -> RunResult:
    return result.model_copy(update={"causes": [new_cause("no_sign_in", summary)]})


def _with_causes_of(setup: RunResult, result: RunResult) -> RunResult:
    """Return the result with the rewordings that its set-up met, so that they can be accepted in the set-up's file."""
    changes = [cause for cause in setup.causes if cause.kind == "reworded" or cause.healed]
    if not any(cause.kind == "no_sign_in" for cause in result.causes):  # so none of them kept it from signing in
        met = (change for cause in setup.causes for change in cause.unless or [cause] if change.edits)
        changes = [change.model_copy(update={"healed": True}) for change in met]
    changes = [cause.model_copy(update={"file": setup.file}) for cause in changes]
    explains_failure = any(not cause.healed for cause in changes)
    return result.model_copy(update={"causes": changes if explains_failure else [*changes, *result.causes]})


def _only_the_landing_differs(result: RunResult, session: DeviceSession) -> bool:
    """Return True if the form was sent and has gone, and only a check of the next page's content has failed.

    That page has its own scenario, and a new title there must not stop all the others.
    """
    failed = {check.type for check in result.assertions if check.status == "failed"}
    is_form_gone = any(check.type == "notVisible" for check in result.assertions)
    is_sent = _is_plain_failure(result) and all(step.status == "ok" for step in result.steps)
    is_refused = is_sign_in(session.snapshot.screen) or any(cause.kind == "error_page" for cause in result.causes)
    return failed == {"content"} and is_form_gone and is_sent and not is_refused


def _found_no_form(setup: Job, run: ScenarioRun, result: RunResult) -> bool:
    """Return True if a sign-in failed only because the way to its form is not there, as in a signed-in app."""
    if not any(map(_is_typing, setup.script.steps)) or not _is_plain_failure(result):
        return False
    met_form = _types(setup, result) or (run.failed_on is not None and is_sign_in(run.failed_on))
    return not met_form and run.first_failure == "gone"


def _can_probe(setup: Job) -> bool:
    return bool(setup.script.assertions) and any(map(_is_typing, setup.script.steps))


def _is_typing(step: Step) -> bool:
    return isinstance(step, FillStep) or (isinstance(step, ActStep) and step.args.name == "type")


def _types(job: Job, result: RunResult) -> bool:
    """Whether the run found a field to type into."""
    return any(_is_typing(step) and record.hit for step, record in zip(job.script.steps, result.steps, strict=False))


def _is_plain_failure(result: RunResult) -> bool:
    """A crash or a lost device is no sign of a sign-out, and a second try must not hide it."""
    return result.error is not None and result.error.code != DeviceError.code and not result.crashes


def _skipped(job: Job, session: DeviceSession, reason: str) -> RunResult:
    return ScenarioRun(job, session).result(None, status="skipped", skip_reason=reason)
