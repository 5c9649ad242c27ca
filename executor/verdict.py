"""Did the test pass? This is the one place that says so."""

from collections.abc import Sequence

from navigation.snapshot import Snapshot
from schemas.result import AssertionResult, RunError, StepResult
from viewtree.safety.interruptions import system_dialog

CHECK_ADVICE = "Look at the saved screen: either the app or the expectation is wrong."
CRASH_ADVICE = "Report the crash. The device's log has its stack."


def verdict(
    steps: Sequence[StepResult], assertions: Sequence[AssertionResult], crashes: Sequence[str], absence: str
) -> RunError | None:
    """Return why the run failed, or None if it passed.

    It passes only if every step had its effect, every assertion held, and the app is alive and in front. `absence`
    is what `absence_of_app` said at the end. The error is the first thing that went wrong; as in visor, its code is
    that of a failed assertion if there is one.
    """
    errors = [step.error for step in steps if step.error]
    errors += [
        RunError(
            code="ASSERTION_ERROR", message=f"Assertion {a.id} failed", likely_cause=a.details, next_step=CHECK_ADVICE
        )
        for a in assertions
        if a.status == "failed"
    ]
    crash = f"The app crashed: {crashes[0]}" if crashes else ""
    if not errors and (crash or absence):
        advice = CRASH_ADVICE if crash else "If the last step is meant to leave the app, give it `expect: noCrash`."
        message = "The app crashed" if crash else "The app is not in front"
        return RunError(code="ACTION_ERROR", message=message, likely_cause=crash or absence, next_step=advice)
    if not errors:
        return None
    first = errors[0]
    code = "ASSERTION_ERROR" if any(error.code == "ASSERTION_ERROR" for error in errors) else first.code
    cause = f"{first.likely_cause} | {crash}" if crash not in first.likely_cause else first.likely_cause
    return first.model_copy(update={"code": code, "likely_cause": cause})


def absence_of_app(snapshot: Snapshot, may_leave: bool = False) -> str:
    """Return what is in front in place of a working app, or nothing. A prompt that the app asked for is its own."""
    screen, dialog = snapshot.screen, system_dialog(snapshot.screen)
    if dialog and dialog.kind in ("crash", "anr"):
        return f"Android says that the app has {'crashed' if dialog.kind == 'crash' else 'stopped responding'}."
    if snapshot.in_app or dialog or may_leave:
        return ""
    return f"Expected {screen.package} in front, but found {screen.front_package or 'no window'}."
