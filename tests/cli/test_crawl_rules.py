"""What `tapatlas crawl` may tap, and the lines that it offers for what it did not."""

import json
import shlex
from pathlib import Path

import pytest

from device.virtual import INSTANT, Button, Card, Field, Gap, Icon, Phone, Row, Screen, Spec, Switch, Text
from tests.crawler.crawls import leaves, rows

DUMP = ("-o", "dump")


def phone_with(*screens):
    return Phone(Spec("org.example.app", "views", list(screens)), timing=INSTANT)


def tapped(phone):
    return [label for _, label in phone.taps]


def gaps():
    return json.loads(Path("dump/gaps.json").read_text("utf-8"))


def keys():
    return phone_with(Screen("home", "Admin", rows(["Rotate keys", "Help"])), *leaves(["Rotate keys", "Help"]))


@pytest.mark.parametrize("rule", ["Rotate keys", "text=rotate keys", 'text="Rotate keys"', "text=Rotate keys "])
def test_a_dump_remembers_an_avoid_until_it_is_dropped(crawl, rule):
    phone, may = keys(), ("--may", "destroy")
    crawl(phone, *DUMP, *may, "--avoid", rule)
    crawl(phone, *DUMP, *may)
    assert tapped(phone) == ["Help"]
    assert crawl(phone, *DUMP, *may, "--drop-avoid", rule)[0] == 0
    assert tapped(phone) == ["Help", "Rotate keys"]


def test_dropping_a_rule_that_the_dump_lacks_names_those_that_it_has(crawl):
    crawl(keys(), *DUMP, "--avoid", "Rotate keys")
    status, _, error = crawl(keys(), *DUMP, "--drop-avoid", "Rotate")
    assert status == 2
    assert "Its rules are: Rotate keys" in error


def test_fresh_keeps_the_rules_of_the_dump_that_it_moves_aside(crawl):
    crawl(keys(), *DUMP, "--avoid", "Help")
    crawl(phone := keys(), *DUMP, "--fresh")
    assert "Help" not in tapped(phone)


def test_fresh_leaves_a_folder_of_the_users_own_alone(crawl):
    Path("dump").mkdir()
    Path("dump/page_0001_front.png").write_bytes(b"mine")
    assert crawl(keys(), *DUMP, "--fresh")[0] == 2
    assert [path.as_posix() for path in sorted(Path().rglob("*"))] == ["dump", "dump/page_0001_front.png"]


def notes():
    home = [Row("Clear all data", "harm:cleared"), Row("Pin", "Pinned"), Switch("Dark theme"), *rows(["Help", "Fonts"])]
    return phone_with(
        Screen("home", "Notes", home), *leaves(["Pinned", "Fonts"]), Screen("Help", "Help", rows(["Pinned"]))
    )


@pytest.mark.parametrize(
    ("may", "unlocked"),
    [("open", set()), ("change", {"Pin", "Dark theme"}), ("destroy", {"Pin", "Dark theme", "Clear all data"})],
)
def test_what_may_unlocks_is_tapped_after_everything_else(crawl, may, unlocked):
    crawl(phone := notes(), *DUMP, "--may", may)
    first_taps = list(dict.fromkeys(tapped(phone)))
    assert set(first_taps[:3]) == {"Help", "Fonts", "Pinned"}
    assert set(first_taps[3:]) == unlocked


def awkward():
    """Each control that is skipped records its own harm, so that a tap on it shows."""
    home = [
        Card("Order 12", "Help", Button("Delete", "harm:first order")),
        Card("Order 13", "Help", Button("Delete", "harm:second order")),
        Row("Clear", "harm:clear"),
        Row("Clear all data", "harm:clear all"),
        Row('Delete "it\'s" $HOME', "harm:quotes"),
        Row("清空回收站", "harm:bin"),
        Row("Message", "message"),
        Row("Sound", "harm:avoided"),
    ]
    message = Screen(
        "message",
        "Message",
        [Field("Text"), Gap(40), Row("Delete", "harm:message")],
        actions=[Icon("Send", "harm:icon", silent=True)],
    )
    return phone_with(Screen("home", "Orders", home), message, *leaves(["Help"]))


def test_each_remedy_that_is_pasted_back_has_exactly_its_control_tapped(crawl):
    options = (*DUMP, "--avoid", "Sound")
    _, summary, _ = crawl(phone := awkward(), *options)
    remedies = [gap["remedy"] for gap in gaps() if gap["remedy"] and gap["type"] != "input_required"]
    assert phone.harm == []
    assert all(remedy in summary for remedy in remedies if remedy.startswith("--allow"))
    done = []
    for number, remedy in enumerate(remedies):
        crawl(phone := awkward(), "-o", f"again{number}", *options[2:], *shlex.split(remedy))
        assert len(set(phone.harm)) == 1, remedy
        done.append(phone.harm[0])
    assert len(set(done)) == len(remedies) == 9


def test_a_language_without_a_vocabulary_is_named_first_and_does_no_harm(crawl):
    home = [Row("วิธีใช้งาน", "help"), Row("ลบบัญชี", "harm:deleted"), Row("ออกจากระบบ", "harm:signed out")]
    phone = phone_with(Screen("home", "การตั้งค่า", home), Screen("help", "วิธีใช้", [Text("ถามเรา")]))
    _, summary, _ = crawl(phone, *DUMP)
    assert phone.harm == []
    assert "language" in summary.splitlines()[0]
    assert "--apk" in summary.splitlines()[0]
    assert "complete" not in summary
