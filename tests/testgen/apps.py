"""Apps for the virtual phone, each crawled once however many tests need its dump."""

import atexit
import shutil
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

import tapatlas
from converter import load
from device.virtual import Button, Feed, Field, Icon, Phone, Row, Screen, Spec, Switch, Text, Ticker, VirtualDevice
from tests.crawler.crawls import crawled

INPUTS = {"Name": "ada", "Password": "open-sesame"}
AWKWARD = ['The "best" isn\'t', r"C:\new\(1)", "a.*b [x]+?", "${1+1}", "{{x}}", "No", "*b* <i>_u_"]


def shop(release=1):
    """Release 2 rewords Help and a title, drops Terms, adds Imprint, and breaks two controls."""
    later = release == 2
    tabs = [Button("Shop", "=shop"), Button("Me", "=me")]
    goods = Feed("goods", "Green tea|Oat biscuits|Plum jam|Rye bread", "product", hold="actions", shuffled=True)
    legal = [Row("Imprint", "imprint")] if later else [Row("Terms", "terms")]
    screens = [
        Screen("shop", "Corner shop", [Ticker("Sale ends in {}"), goods], tabs=tabs),
        Screen("product", "{}", [Text("All about {}"), Row("Reviews", "" if later else "reviews")]),
        Screen("actions", "", [Row("Compare", "back"), Row("Hide", "back")], "menu"),
        Screen("reviews", "Reviews", [Text("12 people liked it")]),
        Screen(
            "me",
            "Me",
            [Row("Orders", "login:orders"), Row("Help", "help", wording="Help centre" * later), Row("Legal", "legal")],
            actions=[Icon("Settings", "settings", silent=True)],
            tabs=tabs,
        ),
        Screen("sign in", "Sign in", [Field("Name"), Field("Password"), Button("Sign in", "back", needs=INPUTS)]),
        Screen("orders", "Orders", [Text("Nothing yet")]),
        Screen("help", "Get in touch" if later else "Help", [Text("Write to us"), Text("We answer in a day")]),
        Screen("legal", "Legal", [Row("Privacy", "privacy"), *legal]),
        *(Screen(name.lower(), name, [Text("Small print")]) for name in ("Privacy", "Imprint" if later else "Terms")),
        Screen(
            "settings",
            "Settings",
            [
                *(Switch(f"Option {letter}") for letter in "ABCDEFGHIJKLMNO"),
                Row("Storage", "crash" if later else "storage"),
            ],
        ),
        Screen("storage", "Storage", [Text("Pictures take 40 MB")]),
        Screen("consent", "Privacy notice", [Button("Quit", "quit"), Button("Agree", "back")], "dialog"),
    ]
    return Spec(
        "org.example.shop", "views", screens, first_run="consent", sign_in="sign in", inputs=INPUTS, remembers_tab=True
    )


def next_shop():
    return shop(2)


def awkward():
    pages = [Screen(f"page {i}", f"{words} page", [Text(f"Body {'abcdefg'[i]}")]) for i, words in enumerate(AWKWARD)]
    home = Screen("home", "Home", [Row(words, f"page {i}") for i, words in enumerate(AWKWARD)])
    return Spec("org.example.awkward", "compose", [home, *pages])


@cache
def first_crawl(build):
    """Do not write into its dump."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    spec = build()
    return crawled(Phone(spec), folder / "dump", inputs=spec.inputs)


def without(spec, screen, *labels):
    def kept(own):
        return replace(own, body=[item for item in own.body if item.label not in labels])

    return replace(spec, screens=[kept(own) if own.name == screen else own for own in spec.screens])


def suite_of(build, folder, **options):
    """Each file, by the true name of the screen that it should end on."""
    crawl = first_crawl(build)
    app_map = load(crawl.dump)
    files = tapatlas.generate(crawl.dump, folder, **options).scenarios
    return [(crawl.screen(app_map.pages[file.name[:5]].folder), file) for file in files]


def run_suite(files, phone, **options):
    """There is no map to route by."""
    with tempfile.TemporaryDirectory() as output, mock.patch("device.android.connect", lambda *_: VirtualDevice(phone)):
        return tapatlas.run_suite(files, package=phone.app.package, inputs=INPUTS, output=output, **options)


def run(file, phone, **options):
    """The screen that it ended on, or None if it failed."""
    return None if run_suite([file], phone, **options).failures else phone.screen


def crawl_of(build, tmp_path):
    return Path(shutil.copytree(first_crawl(build).dump, tmp_path / "dump"))
