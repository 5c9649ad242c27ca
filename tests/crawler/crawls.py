"""Crawls a virtual phone in process, and reads the dump in terms of the app's true screens."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import converter
from crawler.crawl import crawl
from device.virtual import Phone, Row, Screen, Spec, Text, VirtualDevice
from schemas.config import CrawlConfig
from schemas.dump import CrawlStats
from schemas.journal import JOURNAL_FILE, Merged, Moved, read_journal


def phone_with(*screens, toolkit="views", **spec):
    return Phone(Spec("org.example.app", toolkit, list(screens), **spec))


TOPICS = ["Account", "Battery", "Calendar", "Display", "Email", "Fonts", "Gestures", "History", "Keyboard", "Labels"]
TOPICS += ["Music", "Network", "Photos", "Privacy", "Security", "Sound", "Storage", "Themes", "Videos", "Weather"]


def rows(names):
    return [Row(name, name) for name in names]


def leaves(names):
    """Pages of a menu, each with a text that no other has and that does not repeat its name."""
    return [Screen(name, name, [Text(f"The way of the {name[::-1].lower()}")]) for name in names]


@dataclass
class Crawled:
    phone: Phone
    dump: Path
    stats: CrawlStats | None = None

    @cached_property
    def events(self):
        return read_journal(self.dump / JOURNAL_FILE)

    def screen(self, folder):
        merged = {event.page: event.into for event in self.events if isinstance(event, Merged)}
        return self.phone.screen_of((self.dump / merged.get(folder, folder) / "view.xml").read_bytes())

    @cached_property
    def screens(self):
        """The true screen of each page of the map: a duplicate shows twice, and junk as an empty name."""
        return sorted(self.screen(page.folder) for page in converter.load(self.dump).pages.values())

    @cached_property
    def edges(self):
        moves = (event for event in self.events if isinstance(event, Moved) and event.outcome == "page")
        return {(self.screen(move.page), self.screen(move.target)) for move in moves}

    @property
    def tapped(self):
        return [control for _, control in self.phone.taps]

    def gaps(self, kind):
        return [gap for gap in json.loads((self.dump / "gaps.json").read_text("utf-8")) if gap["type"] == kind]

    def skipped(self, kind):
        return sorted(gap["label"] for gap in self.gaps(kind))

    def path_to(self, screen):
        metas = json.loads((self.dump / "index.json").read_text("utf-8"))
        meta = next(meta for meta in metas if self.screen(meta["page_id"]) == screen)
        return [step["element"] for step in meta["click_path"]]


def crawled(phone, dump, hooks=None, **options):
    config = CrawlConfig(package=phone.app.package, output=dump, **options)
    return Crawled(phone, dump, crawl(config, [lambda: VirtualDevice(phone)], hooks))
