"""Nothing is lost, nothing is done twice, and nobody's files are overwritten."""

import errno
import math
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, given, settings, strategies

from crawler.crawl import Hooks, crawl
from crawler.model import folder
from device.virtual import Choice, Drop, Feed, Phone, Row, Screen, Spec, Text, VirtualDevice
from device.virtual.log import Log
from schemas.config import CrawlConfig
from schemas.errors import InputError, StorageError
from tests.crawler.crawls import Crawled, crawled, phone_with

WORDS = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]


def tree(**spec):
    def screen(i):
        return Screen(
            WORDS[i], WORDS[i], [Text(f"Leaf {i}"), *(Row(word, word) for word in WORDS[3 * i + 1 : 3 * i + 4])]
        )

    return Spec(spec.pop("package", "org.example.app"), "views", [screen(i) for i in range(len(WORDS))], **spec)


def mixed():
    return phone_with(
        Screen(
            "home", "Home", [Row("Theme", "theme"), Row("Delete", "harm:x"), Feed("tree", "|".join(WORDS), "item", 14)]
        ),
        Screen("theme", "Theme", [Choice("theme", "Light|Dark", "back")], "dialog"),
        Screen("item", "{}", [Row("Photos", "photos")]),
        Screen("photos", "Photos"),
    )


class Killed(BaseException):
    pass


@settings(max_examples=25, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(nth=strategies.integers(0, 45), part=strategies.floats(0, 1))
def test_a_crawl_killed_at_any_write_resumes(nth, part):
    writes, append, write = iter(range(10**6)), folder.DumpFolder.append, folder.DumpFolder.write

    def dying_append(self, *events):
        if next(writes) == nth:
            lines = "".join(map(folder.journal_line, events))
            with (self.path / folder.JOURNAL_FILE).open("a", newline="") as journal:
                journal.write(lines[: int(len(lines) * part)])
            raise Killed
        append(self, *events)

    def dying_write(self, relative, content):
        if next(writes) == nth:
            raise Killed
        write(self, relative, content)

    phone = mixed()
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch)
        with mock.patch.multiple(folder.DumpFolder, append=dying_append, write=dying_write), pytest.raises(Killed):
            crawled(phone, dump)
            raise Killed  # it ended before the nth write
        run = crawled(phone, dump)
        assert run.screens == ["home", "item", "photos", "theme"]
        assert run.path_to("photos")[1:] == ["Photos"]
        assert (phone.harm, phone.app.saved.values.get("theme", "Light")) == ([], "Light")
        assert run.stats.left == {"destructive_action_skipped": 1}


def test_after_ctrl_c_the_dump_converts_and_no_work_is_repeated(tmp_path):
    phone, hooks = Phone(tree()), Hooks()
    hooks.on_progress = lambda progress: progress.pages >= 6 and hooks.cancel.set()
    first = crawled(phone, tmp_path, hooks)
    assert (first.stats.terminated_by, first.stats.complete) == ("interrupted", False)
    assert len(first.screens) == 7
    second = crawled(phone, tmp_path)
    assert second.screens == WORDS
    assert all(second.tapped.count(leaf) == 1 for leaf in WORDS[4:])


@pytest.mark.parametrize(
    ("budget", "reason", "pages"),
    [({"max_pages": 3}, "max_pages", 3), ({"max_depth": 1}, "normal", 4), ({"max_minutes": 0.1}, "max_minutes", None)],
)
def test_a_larger_budget_reopens_the_crawl(tmp_path, budget, reason, pages):
    phone = Phone(tree())
    first = crawled(phone, tmp_path, **budget)
    assert (first.stats.terminated_by, first.stats.complete) == (reason, False)
    assert len(first.screens) == pages if pages else len(first.screens) < 10
    assert first.gaps("budget_reached")
    second = crawled(phone, tmp_path)
    assert (second.screens, second.stats.complete, second.gaps("budget_reached")) == (WORDS, True, [])


def test_a_finished_crawl_leaves_the_phone_alone_and_an_allow_reopens_one_control(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Row("Help", "help"), Row("Clear view", "view")]),
        Screen("help", "Help"),
        Screen("view", "View"),
    )
    crawled(phone, tmp_path)
    assert crawled(phone, tmp_path).stats.terminated_by == "normal"
    assert phone.launches == 1
    assert crawled(phone, tmp_path, allow=["text=Clear view"]).tapped == ["Help", "Clear view"]


@pytest.mark.parametrize(
    ("other", "cause"), [({"package": "org.example.other"}, "org.example.app"), ({"version": "2.0"}, "version 1.0")]
)
def test_a_dump_of_something_else_is_refused_or_moved_aside(tmp_path, other, cause):
    dump = tmp_path / "my 转储"
    crawled(Phone(tree()), dump, max_pages=2)
    journal = (dump / "crawl_journal.jsonl").read_bytes()
    with pytest.raises(InputError, match=cause):
        crawled(Phone(tree(**other)), dump)
    crawled(Phone(tree(**other)), dump, fresh=True, max_pages=2)
    assert (tmp_path / "my 转储.old1/crawl_journal.jsonl").read_bytes() == journal


@pytest.mark.parametrize("fresh", [False, True])
def test_a_folder_of_other_files_is_refused(tmp_path, fresh):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(InputError, match=r"thesis\.docx"):
        crawled(Phone(tree()), tmp_path, fresh=fresh)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.docx"]


def test_two_crawls_cannot_write_to_one_folder(tmp_path):
    refusals = []

    def intrude(_progress):
        with pytest.raises(InputError, match="Another crawl") as refusal:
            crawled(Phone(tree()), tmp_path)
        refusals.append(refusal)

    assert len(crawled(Phone(tree()), tmp_path, Hooks(on_progress=intrude), max_pages=3).screens) == 3
    assert refusals


def test_a_full_disk_is_a_clear_error_and_the_crawl_resumes(tmp_path):
    phone = Phone(tree())
    crawled(phone, tmp_path, max_pages=3)
    full = mock.patch.object(Path, "write_bytes", side_effect=OSError(errno.ENOSPC, "No space left on device"))
    with full, pytest.raises(StorageError, match="No space left"):
        crawled(phone, tmp_path)
    assert len(Crawled(phone, tmp_path).screens) == 3
    assert crawled(phone, tmp_path).screens == WORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_journal_that_an_editor_saved_still_resumes(tmp_path, encoding):
    phone = Phone(tree())
    crawled(phone, tmp_path, max_pages=3)
    journal = tmp_path / "crawl_journal.jsonl"
    journal.write_bytes(journal.read_text().replace("\n", "\r\n").encode(encoding))
    assert crawled(phone, tmp_path).screens == WORDS


@pytest.mark.parametrize("drops", [[], [Drop("tap", after=1, offline=math.inf)]])
def test_phones_share_one_dump_and_one_that_drops_out_hands_its_work_back(tmp_path, drops):
    log = Log()
    phones = [Phone(tree(), serial=serial, log=log) for serial in ("one", "two")]
    phones[0].faults.drops += drops
    stats = crawl(
        CrawlConfig(package="org.example.app", output=tmp_path), [lambda p=p: VirtualDevice(p) for p in phones]
    )
    run = Crawled(phones[0], tmp_path, stats)
    assert (run.screens, stats.complete) == (WORDS, True)
    assert run.path_to("Pine") == ["Cedar", "Pine"]


def test_pages_captured_by_hand_join_the_dump(tmp_path):
    phone = phone_with(
        Screen("home", "Home", [Row("Help", "help")]),
        Screen("help", "Help"),
        Screen("code", "Code"),
        links={"app://code": "code"},
    )
    crawled(phone, tmp_path)

    def by_hand():
        device = VirtualDevice(phone)
        device.open_link("app://code")
        yield "after the SMS"
        device.launch()
        yield ""
        yield None

    run = crawled(phone, tmp_path, Hooks(prompt=by_hand().__next__), manual=True)
    assert run.screens == ["code", "help", "home"]
    assert '"click_path": "manual"' in (tmp_path / "manual_0001_MainActivity/meta.json").read_text()
