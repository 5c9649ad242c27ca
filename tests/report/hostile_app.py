"""An app whose words try to be markup, and whose controls have each kind of fault."""

from device.virtual import INSTANT, Button, Field, Icon, Phone, Row, Screen, Spec, Text, VirtualDevice

PACKAGE = "org.example.hostile"
MARKUP = "</script><img src=x onerror=alert(1)>"
TEMPLATE = "<!--<script> {{7*7}} ${1+1} \"' & [red]"


def hostile_app(release=1):
    tabs = [Button("Start", "=home"), Button("我的", "=me")]
    later = release == 2
    rows = [
        Row(MARKUP, "markup", wording=f"{MARKUP} now" * later),
        Row("Idle", ""),
        Row("Export", "crash"),
        *([] if later else [Row("Archive", "archive")]),
        Button("Log out", "harm:signed out"),
    ]
    screens = [
        Screen("home", "Lobby", rows, actions=[Icon("", "")], tabs=tabs),
        Screen("me", "我的", [Row("通知设置", "notices"), Field("Nickname")], tabs=tabs),
        Screen("notices", "通知设置", [Text("绿色提醒"), Text("Café hours")]),
        Screen("markup", MARKUP, [Text(TEMPLATE)], activity="MarkupActivity"),
        *([] if later else [Screen("archive", "Archive", [Text("Nothing is kept here")])]),
    ]
    return Spec(PACKAGE, "views", screens, version=f"{release}.0")


def hostile_device(release=1, painted=False):
    return VirtualDevice(Phone(hostile_app(release), timing=INSTANT), painted=painted)
