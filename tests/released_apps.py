"""The apps that `fixtures/` was crawled from. They must stay as they are, since the fixtures do."""

from device.virtual import Button, Feed, Field, Icon, Phone, Row, Screen, Spec, Switch, Text
from tests.web.sites import Reply

NOTES_INPUTS = {"Search": "tea"}
LIBRARY_INPUTS = {"Name": "ada", "Password": "open-sesame"}


def notes_phone():
    """The app of `fixtures/v1`."""
    screens = [
        Screen(
            "home",
            "Notes",
            [Row("设置", "settings"), Feed("note", "Milk|Trains|Ideas", "note", hold="menu")],
            actions=[Icon("Find", "find"), Icon("Sync")],
        ),
        Screen("terms", "Privacy", [Text("Our terms of use"), Button("Accept", "back")], "dialog"),
        Screen("settings", "设置", [Row("Export", "crash"), Button("退出登录", "harm:signed out")]),
        Screen("note", "{}", [Text("Written about {}"), Row("Website", "browser")]),
        Screen("menu", "", [Row("Copy text", "back"), Row("Delete", "harm:deleted")], "menu"),
        Screen("find", "Find", [Field("Search"), Button("Go", "found", needs={"Search": "*"})]),
        Screen("found", "Found", [Text("Nothing at all")]),
    ]
    return Phone(Spec("org.example.notes", "views", screens, first_run="terms"))


def library_phone():
    """The Android app of `fixtures/v2`."""
    tabs = [Button("Books", "=books"), Button("我的", "=me")]
    sign_in = [Field("Name"), Field("Password"), Button("Sign in", "back", needs=LIBRARY_INPUTS)]
    screens = [
        Screen("books", "Library", [Feed("book", "Emma|Dune|Beloved|Ulysses", "book")], tabs=tabs),
        Screen("book", "{}", [Text("About {}"), Row("Publisher", "browser")]),
        Screen("me", "我的", [Row("Loans", "login:loans"), Row("Settings", "settings")], tabs=tabs),
        Screen("sign in", "Sign in", sign_in),
        Screen("loans", "Loans", [Text("Books that are due")]),
        Screen("settings", "Settings", [Switch("Reminders"), Row("Storage", "crash"), Button("注销", "harm:closed")]),
        Screen("terms", "Privacy", [Text("Our terms of use"), Button("Accept", "back")], "dialog"),
    ]
    return Phone(
        Spec("org.example.library", "views", screens, first_run="terms", sign_in="sign in", inputs=LIBRARY_INPUTS)
    )


def serve_tracker(site):
    """The web app of `fixtures/v2`."""
    style = "<style>a,button{display:block;margin:8px 0}</style>"
    rows = "".join(f"<li><a href=/tickets/{n}>{title}</a></li>" for n, title in enumerate(("Leak", "Draught"), 1))
    site.pages |= {
        "/": f"{style}<h1>Tracker</h1><a href=/tickets>Tickets</a><a href=/help>Help</a>",
        "/tickets": f"{style}<h1>Tickets</h1><ul>{rows}</ul>",
        "/tickets/1": f"{style}<h1>Leak</h1><a href=/tickets>All tickets</a>",
        "/tickets/2": f"{style}<h1>Draught</h1><a href=/tickets>All tickets</a>",
        "/help": f"{style}<h1>Help</h1><button onclick=\"fetch('/calls', {{method: 'POST'}})\">Continue</button>",
        "/calls": Reply(status=204),
    }
