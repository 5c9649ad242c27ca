"""Each form in which Android says what is in front, and what its crash log looks like."""

import pytest

from device.android.crashes import parse_crashes
from device.android.screen import parse_foreground
from viewtree.platforms.android_focus import component

MAIN = ("com.x", "com.x.Main")
WINDOW = "  mCurrentFocus=Window{91b u0 com.x/com.x.Main}\n"
APP = "  mFocusedApp=ActivityRecord{5d1 u0 com.x/.Main t41}\n"
SUB_HOME = "com.android.systemui/.subscreen.SubHomeActivity"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (WINDOW, MAIN),
        (APP, MAIN),
        ("mFocusedApp=AppWindowToken{1 token=Token{2 ActivityRecord{3 u0 com.x/.Main t14}}}", MAIN),
        ("mFocusedActivity: ActivityRecord{3 u0 com.x/.Main t14}", MAIN),
        ("mResumedActivity: ActivityRecord{3 u10 com.x/.Main t14}", MAIN),
        (" ResumedActivity:ActivityRecord{3 u0 com.x/.Main t14}", MAIN),
        ("topResumedActivity=ActivityRecord{d9b8281 u0 com.x/.Main} t57}", MAIN),
        ("mCurrentFocus=Window{41e com.x/com.x.Main paused=false}", MAIN),
        ("mCurrentFocus=Window{1 u0 com.x/.Settings$Wifi}", ("com.x", "com.x.Settings$Wifi")),
        ("mCurrentFocus=Window{1 u0 com.x/io.flutter.Host}", ("com.x", "io.flutter.Host")),
        ("mCurrentFocus=null", None),
        ("mCurrentFocus=Window{1 u0 PopupWindow:53a5957}", None),
        ("mCurrentFocus=Window{1 u0 Application Error: com.x}", None),
        ("", None),
    ],
)
def test_component(line, expected):
    assert component(line) == expected


@pytest.mark.parametrize(
    "output",
    [
        WINDOW + APP,
        WINDOW,
        "mAwake=false\nmAwake=true\n" + WINDOW,
        "mCurrentFocus=null\n" + APP,
        "mCurrentFocus=Window{1 u0 PopupWindow:53a5957}\n" + APP,
        "mCurrentFocus=Window{1 u0 Application Not Responding: com.x}\n" + APP,
        "mCurrentFocus=Window{1 u0 com.x}\n" + APP,
        f"mCurrentFocus=null\nmFocusedApp=ActivityRecord{{1 u0 {SUB_HOME} t2}}\n" + WINDOW + APP,
        f"mCurrentFocus=null\nmFocusedApp=ActivityRecord{{1 u0 {SUB_HOME} t2}}\nmCurrentFocus=null\n" + APP,
        (WINDOW + APP).replace("Main", "AtTheLastAnr") + "WINDOW MANAGER POLICY STATE (dumpsys)\n" + WINDOW + APP,
        "mCurrentFocus=null\ntopResumedActivity=ActivityRecord{d9b8281 u0 com.x/.Main} t57}",
        "mShowingLockscreen=false mDreamingLockscreen=false\nmIsShowing=true\nmInputRestricted=false\n" + APP,
    ],
)
def test_the_activity_in_front(output):
    front = parse_foreground(output)
    assert (front.package, front.activity, front.obstacle) == (*MAIN, "")


def test_another_apps_window_wins_over_the_activity_beneath():
    assert parse_foreground(WINDOW.replace("com.x", "com.y") + APP).package == "com.y"


@pytest.mark.parametrize(
    ("output", "obstacle"),
    [
        ("mShowingLockscreen=true\n" + APP, "the lock screen"),
        ("mShowingDream=false mDreamingLockscreen=true\nmInputRestricted=false\n" + APP, ""),
        ("mDreamingLockscreen=true\nmInputRestricted=true\n" + APP, "the lock screen"),
        ("mIsShowing=true\nmInputRestricted=true\n" + APP, "the lock screen"),
        ("mAwake=false mScreenOnEarly=false\n" + APP, "the lock screen"),
        ("mCurrentFocus=Window{1 u0 com.android.incallui/.InCallActivity}", "a call"),
        ("mCurrentFocus=Window{1 u0 com.samsung.android.incallui/.call.Main}\nmShowingLockscreen=true", "a call"),
    ],
)
def test_obstacles(output, obstacle):
    assert parse_foreground(output).obstacle == obstacle


def test_interleaved_crash_reports_are_told_apart():
    said = [
        (1, "\tat the.tail.of.A(report that the log has lost)"),
        (2, "FATAL EXCEPTION: main"),
        (3, "FATAL EXCEPTION: worker"),
        (2, "Process: com.x.other, PID: 2"),
        (3, "Process: com.x:sync, PID: 3"),
        (2, "java.lang.Error: theirs"),
        (3, "java.io.IOException: 磁盘已满"),
    ]
    log = "\n".join(f"03-01 10:00:00.123  {pid}  {pid} E AndroidRuntime: {line}" for pid, line in said)
    [(_, crash)] = parse_crashes("--------- beginning of crash\n" + log, "com.x")
    assert crash.summary == "java.io.IOException: 磁盘已满"
    assert "theirs" not in crash.stack
