"""The windows that are not the app's: the launcher, prompts, the lock screen, the status bar and the keyboard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from device.virtual.conditions import Vendor
from device.virtual.tree import BUTTON, FRAME, TEXT, Action, FrontWindow, Widget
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
    """Builds each window, for a screen of the given size."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._glass = Box(0, 0, *size)
        self.keys = self._glass._replace(top=size[1] * 5 // 8)

    def home(self) -> FrontWindow:
        return self._window(LAUNCHER, f"{LAUNCHER}.uioverrides.QuickstepLauncher", "Home")

    def browser(self, post: Action) -> FrontWindow:
        package = "com.android.chrome"
        return self._window(package, f"{package}.Main", "example.org", [("Post publicly", "post", post)])

    def leak_canary(self, package: str) -> FrontWindow:
        return self._window(package, LEAK_CANARY, "0 distinct leaks")

    def permission(self, vendor: Vendor, allow: Action, deny: Action) -> FrontWindow:
        prompt = _PROMPTS[vendor]
        buttons = [(*prompt.allow, allow), (*prompt.deny, deny)]
        return self._window(prompt.package, prompt.activity, prompt.question, buttons, prompt.id_package)

    def photo_permission(self, limited: Action, allow: Action, deny: Action) -> FrontWindow:
        buttons = [
            ("Allow limited access", "permission_allow_selected_button", limited),
            ("Allow all", "permission_allow_all_button", allow),
            ("Don’t allow", "permission_deny_button", deny),
        ]
        question = "Allow this app to access photos and videos on this device?"
        return self._window(_PROMPTS["stock"].package, _GRANT, question, buttons, _CONTROLLER)

    def photo_picker(self, pick: Action) -> FrontWindow:
        activity = "com.android.providers.media.photopicker.PhotoPickerUserSelectActivity"
        buttons = [("Photo taken on 1 January", "icon_thumbnail", pick)]
        return self._window("com.google.android.providers.media.module", activity, "Select photos and videos", buttons)

    def page_size_warning(self, close: Action, silence: Action) -> FrontWindow:
        buttons = [("Don't Show Again", "button2", silence), ("OK", "button1", close)]
        dialog = self._dialog("android", "", "This app isn't 16 KB compatible.", buttons)
        return replace(dialog, title="Android App Compatibility")

    def location_prompt(self, close: Action, turn_on: Action) -> FrontWindow:
        activity = "com.google.android.location.settings.LocationSettingsCheckerActivity"
        buttons = [("No thanks", "button2", close), ("Turn on", "button1", turn_on)]
        return self._dialog("com.google.android.gms", activity, "To continue, turn on device location", buttons)

    def save_password(self, close: Action, save: Action) -> FrontWindow:
        buttons = [("Not now", "autofill_save_no", close), ("Save", "autofill_save_yes", save)]
        return replace(self._dialog("android", "", "Save password to Google?", buttons), title="Autofill UI")

    def autofill_sheet(self, close: Action, fill: Action) -> FrontWindow:
        buttons = [("No thanks", "autofill_dialog_no", close), ("Continue", "autofill_dialog_yes", fill)]
        return replace(self._dialog("android", "", "Use saved password?", buttons), title="Autofill UI")

    def second_display(self, package: str) -> list[tuple[str, Widget]]:
        box = Box(0, 0, 1920, 1080)
        button = Widget(BUTTON, Box(340, 260, 740, 400), "Stop casting", flags={"clickable"})
        return [(LAUNCHER, Widget(FRAME, box, display=2)), (package, Widget(FRAME, box, children=[button], display=2))]

    def crashed(self, package: str, close: Action) -> FrontWindow:
        dialog = self._window("android", "", "App keeps stopping", [("Close app", "aerr_close", close)])
        return replace(dialog, title=f"Application Error: {package}")

    def not_responding(self, package: str, close: Action, wait: Action) -> FrontWindow:
        buttons = [("Close app", "aerr_close", close), ("Wait", "aerr_wait", wait)]
        dialog = self._window("android", "", "App isn't responding", buttons)
        return replace(dialog, title=f"Application Not Responding: {package}", modal=True)

    def lock_screen(self) -> FrontWindow:
        return replace(self._window(SYSTEM_UI, "", "Swipe up to unlock"), title="NotificationShade", modal=True)

    def call(self, answer: Action, decline: Action) -> FrontWindow:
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

    def _dialog(
        self, package: str, activity: str, heading: str, buttons: Sequence[tuple[str, str, Action]]
    ) -> FrontWindow:
        dialog = self._window(package, activity, heading, buttons, "android")
        return replace(dialog, root=replace(dialog.root, box=Box(90, 860, 990, 1400), look="dialog"))

    def _window(
        self,
        package: str,
        activity: str,
        heading: str,
        buttons: Sequence[tuple[str, str, Action]] = (),
        id_package: str = "",
    ) -> FrontWindow:
        widgets = [Widget(TEXT, Box(120, 900, 960, 1000), heading, look="text")]
        for i, (text, name, action) in enumerate(buttons):
            box = Box(120, 1050 + 160 * i, 960, 1190 + 160 * i)
            rid = f"{id_package or package}:id/{name}" if name else ""
            widgets.append(Widget(BUTTON, box, text, rid, flags={"clickable"}, tap=action, control=text, look="button"))
        return FrontWindow(package, activity, Widget(FRAME, self._glass, children=widgets))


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
