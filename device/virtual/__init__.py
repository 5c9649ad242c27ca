"""A virtual Android phone that runs apps written as data, and knows their true maps.

In process, on a clock that only counts. The real driver runs; only its sockets are gone:

    device = virtual_device(
        Screen("home", "Notes", [Row("Settings", "settings"), Button("Log out", "harm:signed out")]),
        Screen("settings", "Settings", [Switch("Dark theme")]),
        toolkit="compose",  # or "views", "flutter"; further keywords go to `Spec`
    )
    device.launch()  # the app starts stopped
    phone = device.phone
    phone.screen, phone.harm, phone.taps, phone.launches  # "home", [], [(screen, control), ...], 1
    phone.truth().screens, phone.truth().edges, phone.screen_of(device.hierarchy())
    phone.log.calls["rpc dump"], phone.now(), phone.app.saved  # effort, device seconds, switches and choices

The long form is `VirtualDevice(Phone(Spec(...), timing=..., setup=..., faults=...), painted=True)`.
Over adb, for the real uiautomator2 and for commands in other processes:

    with serve(phone) as port:  # sets ANDROID_ADB_SERVER_PORT meanwhile
        device = device.android.connect(phone.app.package, clock=phone.clock)

A client that cannot be handed the clock needs `Phone(spec, clock=SkippingClock())`.

spec.py describes every item and target, and conditions.py the phone. For:

    a toast                     Button("Save", toast="Saved")
    radio rows                  Choice("theme", "Light|Dark"); Row("Theme", sub="{theme}") shows the checked one
    a deep link                 Spec(links={"app://offer": "offer", "app://logout": "harm:signed out"})
    an exported activity        Spec(exported={"org.example.app.Share": "share", "org.example.app.Bad": "crash"})
    the app's package files     Spec(apk=[base, split]), paths that `device.pull_package` then copies
    the Enter key               Field("Search", enter="results")
    awkward fields              Field("Code", deaf=True), Field("Password", reveal="Show password"), silent=True
    sideways scrolling          Strip(Button("News", "news"), ...); Screen(pager=("one", "two"))
    records                     Records("note", "A|B", "note"); Button("Save", "store:note"); phone.app.saved.records
    an endless list             Feed("post", "A|B|C", "post", ENDLESS)
    a list that loads more      [*rows, Row("Later", "later", fetched_in=2.5)], with or without a Spinner() at its end
    a half-open sheet           Screen("more", "", rows, "sheet")
    a bar that is content       Progress("Storage used")
    a switch with its own taps  Switch("07:30", row="alarm"); Switch("Sounds", row="flip")
    a splash or a countdown ad  Spec(splash="ad"), Screen("ad", "", [Button("跳过 {seconds}", "back")], lasts=5)
    a permission prompt         Row("Scan", "ask:scanner"); phone.setup.vendor = "xiaomi"
    crashes and hangs           the targets "crash", "silent crash", "native crash" and "anr"
    a screen for OCR            Screen(kind="canvas")
    a changing page             Counter("Likes: {}"), Ticker("{} left")
    a nested button             Card("Order 12", "order", Button("Delete", "harm:deleted"))
    a keyboard over a button    [Field("Name"), Gap(1300), Button("Submit")]; phone.log.calls["keyboard hits"]
    a late or absent keyboard   phone.timing = Timing(keyboard=1.5), or math.inf
    no lag at all               phone.timing = INSTANT; by default a screen lags 0.2 s and is then half drawn
    deep nesting                Button("Deep", depth=90)
    stacked screens in one tree Spec(stacked=True)
    something over the list     Screen(bar=[Text("Total"), Button("Basket", "basket")]), Screen(fab=Icon("Add", "add"))
    two panes                   Screen("home", "Settings", [left, ...], side=[right, ...])
    an item taller than a page  Picture("Chart"): the screenshot moves while the tree stands still
    a map that swallows swipes  Map("Town map")
    flags that lie              Screen(scrollable=False) or True; Screen(unmarked=True): focusable, not clickable
    an intro to swipe through   Screen("one", "", [Text("Plan")], "slide", pager=("one", "two")); Spec(rtl=True)
    a tooltip with no button    Screen(tooltip="New: lists"); phone.app.saved.tooltips_closed
    a button disabled for now   Button("Go", enabled_after=2.5); [Checkbox("Travel"), Button("Go", needs_tick=True)]
    a garbled dump              Screen(garbled=True)
    an inline wheel             Wheel("Hour", "06|07|08|09", "07"); phone.app.saved.values["Hour"]
    a field that reformats      Field("Amount", formats=digits_only), Field("Card", formats=card_number)
    suggestions                 Field("City", suggests="Porto|Portland"): Back closes them with the keyboard
    a query above its result    [Field("Search"), Row("Night light", "night", found_by="Search")]
    launch trouble              Spec(leak_canary=True), Spec(start="vanishes"), Spec(start="error")
    interruptions               phone.lock(after=20, seconds=60), phone.ring(after=5)
    other packages' dialogs     phone.setup.launch_dialog = "page size" or "location"; photo_prompt; saves_passwords
    autofill's sheet            phone.setup.autofill_sheet = 0.3, the seconds from a tap on a field to the sheet
    windows over the app        phone.setup.edge_to_edge, taskbar, second_display; phone.notify(after=3, seconds=5)
    quirks of real phones       phone.setup.start_hangs, secure_folder, device_info_throws, dreaming_lockscreen
    what the phone logged       phone.log.logcat
    passing faults              phone.faults.empty_dumps = 2; phone.faults.drops.append(Drop("tap", landed=True))
    set-up faults               Phone(spec, setup=Setup(state="unauthorized")), refuses_input, other_client
    a flaky app                 phone.reroute = lambda screen, control: "" if phone.launches % 2 else None
"""

from device.virtual.app import Truth
from device.virtual.clock import FakeClock, SkippingClock
from device.virtual.conditions import INSTANT, Drop, Faults, Setup, Timing
from device.virtual.direct import VirtualDevice, virtual_device
from device.virtual.phone import Phone
from device.virtual.spec import (
    ENDLESS,
    Button,
    Card,
    Checkbox,
    Choice,
    Counter,
    Feed,
    Field,
    Gap,
    Icon,
    Item,
    Map,
    Picture,
    Progress,
    Records,
    Row,
    Screen,
    Spec,
    Spinner,
    Strip,
    Switch,
    Text,
    Ticker,
    Wheel,
    card_number,
    digits_only,
)
from device.virtual.wire.adb import serve

__all__ = [
    "ENDLESS", "INSTANT", "Button", "Card", "Checkbox", "Choice", "Counter", "Drop", "FakeClock", "Faults", "Feed",
    "Field", "Gap", "Icon", "Item", "Map", "Phone", "Picture", "Progress", "Records", "Row", "Screen", "Setup",
    "SkippingClock", "Spec", "Spinner", "Strip", "Switch", "Text", "Ticker", "Timing", "Truth", "VirtualDevice",
    "Wheel", "card_number", "digits_only", "serve", "virtual_device",
]  # fmt: skip
