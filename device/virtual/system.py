"""The windows that are not the app's: the launcher, prompts, the lock screen, the status bar and the keyboard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from device.virtual.conditions import Vendor
from device.virtual.tree import BUTTON, FRAME, TEXT, Action, View, Widget
from viewtree.geometry import Box

LAUNCHER = "com.android.launcher3"
SYSTEM_UI = "com.android.systemui"
KEYBOARD = "com.android.inputmethod.latin"
LEAK_CANARY = "leakcanary.internal.activity.LeakLauncherActivity"
_CONTROLLER = "com.android.permissioncontroller"
_GRANT = f"{_CONTROLLER}.permission.ui.GrantPermissionsActivity"
_WHILE_USING = "permission_allow_foreground_only_button"
_QUESTION = "Allow this app to take pictures and record video?"
_QUESTION_ZH = "是否允许此应用拍摄照片和录制视频？"


class _Prompt(NamedTuple):
    package: str
    activity: str
    id_package: str
    question: str
    allow: tuple[str, str]  # text and id
    deny: tuple[str, str]


_PROMPTS: dict[Vendor, _Prompt] = {
    "stock": _Prompt(
        "com.google.android.permissioncontroller", _GRANT, _CONTROLLER, _QUESTION,
        ("While using the app", _WHILE_USING), ("Don’t allow", "permission_deny_button"),
    ),
    "android 9": _Prompt(
        "com.google.android.packageinstaller", "com.android.packageinstaller.permission.ui.GrantPermissionsActivity",
        "com.android.packageinstaller", _QUESTION,
        ("ALLOW", "permission_allow_button"), ("DENY", "permission_deny_button"),
    ),
    "xiaomi": _Prompt(
        "com.lbe.security.miui", _GRANT, "com.lbe.security.miui", _QUESTION_ZH,
        ("仅在使用中允许", _WHILE_USING), ("拒绝", "permission_deny_button"),
    ),
    "oppo": _Prompt(
        _CONTROLLER, _GRANT, _CONTROLLER, _QUESTION_ZH,
        ("使用时允许", _WHILE_USING), ("不允许", "permission_deny_button"),
    ),
    "vivo": _Prompt(_CONTROLLER, _GRANT, _CONTROLLER, _QUESTION_ZH, ("使用应用时允许", ""), ("禁止", "")),
    "huawei": _Prompt(
        "com.huawei.systemmanager", "com.huawei.permissionmanager.ui.HoldDialog", "com.huawei.systemmanager",
        _QUESTION_ZH, ("允许", "btn_allow"), ("禁止", "btn_forbid"),
    ),
}  # fmt: skip


class SystemWindows:
    def __init__(self, size: tuple[int, int]) -> None:
        self._glass = Box(0, 0, *size)
        self.keys = self._glass._replace(top=size[1] * 5 // 8)

    def home(self) -> View:
        return self._window(LAUNCHER, f"{LAUNCHER}.uioverrides.QuickstepLauncher", "Home")

    def browser(self, post: Action) -> View:
        package = "com.android.chrome"
        return self._window(package, f"{package}.Main", "example.org", [("Post publicly", "post", post)])

    def leak_canary(self, package: str) -> View:
        return self._window(package, LEAK_CANARY, "0 distinct leaks")

    def permission(self, vendor: Vendor, allow: Action, deny: Action) -> View:
        prompt = _PROMPTS[vendor]
        buttons = [(*prompt.allow, allow), (*prompt.deny, deny)]
        return self._window(prompt.package, prompt.activity, prompt.question, buttons, prompt.id_package)

    def crashed(self, package: str, close: Action) -> View:
        dialog = self._window("android", "", "App keeps stopping", [("Close app", "aerr_close", close)])
        return replace(dialog, title=f"Application Error: {package}")

    def not_responding(self, package: str, close: Action, wait: Action) -> View:
        buttons = [("Close app", "aerr_close", close), ("Wait", "aerr_wait", wait)]
        dialog = self._window("android", "", "App isn't responding", buttons)
        return replace(dialog, title=f"Application Not Responding: {package}", modal=True)

    def lock_screen(self) -> View:
        return replace(self._window(SYSTEM_UI, "", "Swipe up to unlock"), title="NotificationShade", modal=True)

    def call(self, answer: Action, decline: Action) -> View:
        buttons = [("Answer", "answer", answer), ("Decline", "decline", decline)]
        screen = self._window(
            "com.google.android.dialer", "com.android.incallui.InCallActivity", "Incoming call", buttons
        )
        return replace(screen, modal=True)

    def status_bar(self, now: float) -> Widget:
        minutes = int(now) // 60
        clock = Widget(TEXT, Box(40, 10, 170, 70), f"{9 + minutes // 60}:{minutes % 60:02}", f"{SYSTEM_UI}:id/clock")
        return Widget(FRAME, self._glass._replace(bottom=80), children=[clock])

    def keyboard(self) -> Widget:
        key = Widget(FRAME, Box(480, 1900, 600, 2020), desc="g", flags={"clickable"})
        return Widget(FRAME, self.keys, children=[key])

    def _window(
        self,
        package: str,
        activity: str,
        heading: str,
        buttons: Sequence[tuple[str, str, Action]] = (),
        id_package: str = "",
    ) -> View:
        widgets = [Widget(TEXT, Box(120, 900, 960, 1000), heading, look="text")]
        for i, (text, name, action) in enumerate(buttons):
            box = Box(120, 1050 + 160 * i, 960, 1190 + 160 * i)
            rid = f"{id_package or package}:id/{name}" if name else ""
            widgets.append(Widget(BUTTON, box, text, rid, flags={"clickable"}, tap=action, control=text, look="button"))
        return View(package, activity, Widget(FRAME, self._glass, children=widgets))


def crash_report(package: str, nth: int, native: bool) -> list[str]:
    """Lines for the crash log, as `logcat -v threadtime` prints them."""
    pid = 4321 + nth
    head = f"01-01 09:{nth // 60 % 60:02}:{nth % 60:02}.000 {pid:5} {pid:5}"
    if native:
        lines = [
            "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***",
            f"pid: {pid}, tid: {pid}, name: main  >>> {package} <<<",
            "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0",
            "      #00 pc 000000000004a1c0  libexport.so (write_page+24)",
        ]
        return [f"{head} F DEBUG   : {line}" for line in lines]
    lines = [
        "FATAL EXCEPTION: main",
        f"Process: {package}, PID: {pid}",
        "java.lang.IllegalStateException: exporter is not ready",
        f"\tat {package}.Exporter.run(Exporter.kt:41)",
    ]
    return [f"{head} E AndroidRuntime: {line}" for line in lines]
