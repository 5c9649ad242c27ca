"""An app whose words try to be markup, and whose controls have each kind of fault."""

import json

from device.virtual import INSTANT, Button, Field, Icon, Phone, Row, Screen, Spec, Switch, Text, VirtualDevice

PACKAGE = "org.example.hostile"
MARKUP = "</script><img src=x onerror=alert(1)>"
AWKWARD = 'Hi {{name}}: it\'s #1 "a\\b" $HOME'  # each part means something to YAML, a shell or a scenario
LAST_CLAUSE = "The last clause"
NEW_MARKUP = MARKUP.replace("alert", "confirm")
TEMPLATE = "<!--<script> {{7*7}} ${1+1} \"' & [red]"


def hostile_app(release=1):
    tabs = [Button("Start", "=home"), Button("我的", "=me")]
    later = release == 2
    rows = [
        Row(MARKUP, "markup", wording=NEW_MARKUP * later),
        Row("Idle", ""),
        Row("Export", "crash"),
        *([] if later else [Row("Archive", "archive", "Old letters")]),
        Button("Log out", "harm:signed out"),
    ]
    mine = [
        Row("通知设置", "notices", wording="消息通知设置" * later),
        Row("Terms", "terms"),
        Field("Nickname"),
        Switch(AWKWARD),
        Button("Delete", "harm:first deleted"),
        Button("Delete", "harm:second deleted"),
    ]
    clauses = [Text(f"Clause about {'abcdefg'[n % 7] * (n // 7 + 1)} tongue zhivago") for n in range(49)]
    screens = [
        Screen("home", "Lobby", rows, actions=[Icon("", "")], tabs=tabs),
        Screen("me", "我的", mine, tabs=tabs),
        Screen("notices", "通知设置", [Text("绿色提醒"), Text("Café hours")]),
        Screen("terms", "Terms", [*clauses, Text(LAST_CLAUSE), *([] if later else [Row("Licences", "")])]),
        Screen("markup", MARKUP, [Text(TEMPLATE)], activity="MarkupActivity"),
        *([] if later else [Screen("archive", "Archive", [Text("Nothing is kept here")])]),
    ]
    return Spec(PACKAGE, "views", screens, version=f"{release}.0")


# As `generate` writes it. In release 2 the row has other words, and only similarity finds it.
NOTICES = {"innerText": "通知设置", "tagName": "android.widget.LinearLayout", "role": "button", "neighbours": ["Terms"]}


def write_scenario(folder, name, *targets, **more):
    """Return a new scenario file that taps these targets."""
    steps = [{"command": "tap", "args": {"target": target}} for target in targets]
    file = folder / f"{len(list(folder.glob('*.json')))}.json"
    file.write_text(json.dumps({"meta": {"name": name, "package": PACKAGE}, "steps": steps, **more}))
    return file


def hostile_device(release=1, painted=False):
    return VirtualDevice(Phone(hostile_app(release), timing=INSTANT), painted=painted)
