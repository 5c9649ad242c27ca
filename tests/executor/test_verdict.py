"""A run passes only if the app is alive and in front, every step had its effect, and every assertion held."""

import random
from dataclasses import replace

import pytest

from device.protocol import Crash
from device.virtual import (
    Button,
    Counter,
    Field,
    Picture,
    Row,
    Screen,
    Switch,
    Text,
    Ticker,
    VirtualDevice,
    card_number,
    digits_only,
    virtual_device,
)
from tapatlas import crawling
from tapatlas.known_map import load_known_map
from tests.executor.play import check, play, step, tap, tapped, type_in

QUICK = {"waitMs": 300}
DONE = Screen("done", "Done", [Text("It worked")])
TARGETS = pytest.mark.parametrize(
    "target", [lambda words: f"text={words}", lambda words: {"innerText": words}], ids=["string", "selector"]
)


def app(*body, more=(), bar=(), **spec):
    return virtual_device(Screen("home", "Home", list(body), bar=list(bar)), DONE, *more, **spec)


@pytest.mark.parametrize("crash", ["crash", "silent crash", "native crash"])
@pytest.mark.parametrize("assertions", [[], [check("notVisible", "text=Oops")]])
@pytest.mark.parametrize("expect", [{}, {"expect": "noCrash"}])
def test_a_crash_at_the_last_tap_fails(crash, assertions, expect):
    result = play(app(Button("Export", crash)), [tap("text=Export") | expect], assertions, QUICK)
    assert not result.passed and len(result.crashes) == 1 and "The app crashed" in result.error.likely_cause


def test_a_crash_that_follows_its_tap_by_two_seconds_fails():
    doomed = Screen("doomed", "Export", [Text("Writing"), Button("Help")], lasts=2, then="silent crash")
    assert play(app(Button("Export", "doomed"), more=[doomed]), [tap("text=Export")]).crashes


@pytest.mark.parametrize(("known", "passes"), [(["analytics"], True), (["other"], False)])
def test_a_known_crash_that_leaves_the_app_alive_can_be_passed_over(monkeypatch, known, passes):
    device = app(Row("About", "done"))
    monkeypatch.setattr(device, "take_crashes", lambda _: [Crash("Uncaught TypeError: analytics is undefined", "")])
    assert play(device, [tap("text=About")], config={"knownCrashes": known}).passed == passes


def test_another_app_in_front_fails_unless_the_step_allows_it():
    leaves = tap("text=Help")
    assert "in front" in play(app(Row("Help", "browser")), [leaves]).error.likely_cause
    allowed = [leaves | {"expect": "noCrash"}]
    assert play(app(Row("Help", "browser")), allowed).passed
    assert not play(app(Row("Help", "browser")), allowed, [check("notVisible", "text=Oops")], QUICK).passed


@TARGETS
def test_a_tap_must_have_an_effect_unless_the_step_says_otherwise(target):
    def passes(*body, **keys):
        return play(app(*body), [tap(target("Go"), **keys)], config=QUICK).passed

    assert not passes(Button("Go")) and not passes(Button("Go"), Ticker("{} left"))
    assert passes(Button("Go"), expect="noCrash") and passes(Button("Go", toast="Went")) and passes(Switch("Go"))


def test_a_count_that_the_tap_raises_is_an_effect():
    assert play(app(Counter("Likes ({})")), [tap("text=Likes")]).passed


@pytest.mark.parametrize(("config", "harm"), [({}, []), ({"stopOnError": False}, ["deleted"])])
def test_after_a_failure_only_harmless_steps_run(config, harm):
    device = app(Button("Delete all", "harm:deleted"), Row("Settings", "done"))
    result = play(device, [tap("text=Drafts"), tap("text=Delete all"), tap("text=Settings")], config=QUICK | config)
    assert (device.phone.harm, result.steps[1].status == "skipped") == (harm, not harm)
    assert harm or result.steps[2].status == "ok"


def test_after_a_failure_a_point_and_the_enter_key_do_not_commit_either():
    device = app(Button("Delete all", "harm:deleted"), Field("Message", enter="harm:sent"))
    steps = [tap("text=Drafts"), step("tap", x=540, y=330), type_in("text=Message", "Hi"), step("key", key="enter")]
    assert [record.status for record in play(device, steps, config=QUICK).steps] == ["fail", "skipped", "ok", "skipped"]
    assert device.phone.harm == []


@TARGETS
@pytest.mark.parametrize("optional", [False, True])
def test_a_disabled_control_is_waited_for(target, optional):
    device = app(Button("Show sailings", "done", enabled_after=3))
    assert play(device, [tap(target("Show sailings"), optional=optional)]).passed and device.phone.screen == "done"
    assert not play(
        app(Button("Go", "done", enabled=False)), [tap(target("Go"), optional=optional)], config=QUICK
    ).passed


@TARGETS
@pytest.mark.parametrize("place", range(10, 14))
def test_a_row_is_scrolled_clear_of_a_bar(target, place):
    rows = [Row(f"Tree {letter}", "done" * (n == place)) for n, letter in enumerate("ABCDEFGHIJKLMNOPQR")]
    device = app(*rows, bar=[Text("Total"), Button("Basket", "harm:opened")])
    result = play(device, [tap(target(rows[place].label))], config=QUICK)
    assert (result.passed, device.phone.harm) == (device.phone.screen == "done", [])
    assert result.passed or "Nothing on the screen" in result.error.likely_cause  # a string does not search the list


@TARGETS
def test_what_lies_under_a_later_screen_is_neither_visible_nor_tapped(target):
    device = app(Row("Profile", "done"), Row("Stores", "harm:opened"), stacked=True, toolkit="compose")
    assert play(device, [tap(target("Profile"))], [check("notVisible", target("Stores"))], QUICK).passed
    assert not play(device, [tap(target("Profile")), tap(target("Stores"))], config=QUICK).passed


def test_a_few_words_of_a_long_text_are_not_tapped_blind():
    device = app(Text("By going on you accept our Terms and our Privacy policy"))
    result = play(device, [tap("text=Terms", expect="noCrash")])
    assert "part of a longer text" in result.error.likely_cause and not tapped(device)


def test_ocr_finds_them(real_ocr):
    device = VirtualDevice(app(Text("Terms apply to all who go on from here")).phone, painted=True)
    hit = play(device, [tap("text=Terms", expect="noCrash")]).steps[0].hit
    assert hit.words == "Terms" and hit.point[0] < 250


def test_a_result_is_tapped_and_not_the_field_that_holds_the_query():
    device = app(Field("Search"), Row("Night light", "done", found_by="Search"))
    assert play(device, [type_in({"placeholder": "Search"}, "Night light"), tap("text=Night light")]).passed
    assert device.phone.screen == "done"


@pytest.mark.parametrize(
    ("formats", "typed", "passes"), [(digits_only, "12.50", False), (card_number, "4111111111111111", True)]
)
def test_a_field_may_format_a_value_but_not_change_it(formats, typed, passes):
    result = play(app(Field("Amount", formats=formats)), [type_in({"placeholder": "Amount"}, typed)])
    assert result.passed == passes and (passes or "it reads “1250”" in result.error.likely_cause)


@TARGETS
def test_a_suggestion_can_be_tapped(target):
    device = app(Field("City", suggests="Porto|Portland"))
    steps = [type_in({"placeholder": "City"}, "Port"), tap(target("Portland"))]
    assert play(device, steps, [check("text", {"role": "textbox"}, value="Portland")]).passed


def test_secrets_are_compared_by_value_and_masked_where_written(tmp_path):
    environment, device = {"OLD": "first-key\n", "NEW": "other-key"}, app(Field("Key"), Text("Using FIRST-KEY"))
    assertions = [check("text", {"role": "textbox"}, value=value) for value in ("{{OLD}}", "{{NEW}}")]
    assertions.append(check("notVisible", "text=FIRST-KEY"))
    result = play(device, [type_in("text=Key", "{{OLD}}")], assertions, QUICK, environment=environment, output=tmp_path)
    assert [assertion.status for assertion in result.assertions] == ["passed", "failed", "failed"]
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*.*")) + str(device.phone.log.logcat).encode()
    assert b"Using" in written and b"first-key" not in written.lower() and b"other-key" not in written


def test_nothing_is_called_absent_on_a_screen_that_the_tree_does_not_show():
    device = app(Button("Play", "game"), more=[Screen("game", "", [Text("Game over")], "canvas")])
    assert not play(device, [tap("text=Play")], [check("notVisible", "text=Game over")], QUICK).passed


def test_a_scroll_step_goes_past_an_item_that_fills_the_list():
    device = VirtualDevice(app(Picture("Chart"), Row("Sources", "done")).phone, painted=True)
    assert play(device, [step("scroll", until="text=Sources")]).passed


def test_a_bare_target_is_not_absent_while_its_text_shows():
    result = play(app(Text("Shipped")), [tap("Shipped")], [check("notVisible", "Shipped")], QUICK)
    assert result.assertions[0].status == "failed" and "write text=Shipped" in result.steps[0].error.next_step


@TARGETS
def test_characters_that_are_not_drawn_change_nothing(target):
    device = app(Button("\u200b".join("Next") + "\xa0step", "done"))
    result = play(
        device, [step("assert", **check("visible", target("Next step"))), tap(target("Next step"))], strict=True
    )
    assert result.passed


class TestRenumberedPages:
    @staticmethod
    def mail(news):
        boxes = [
            Screen(
                name,
                name.title(),
                [Text(f"All {name}"), Button("Delete all", f"harm:{name}"), Row("Help", f"{name} help")],
            )
            for name in ("inbox", "drafts")
        ]
        helps = [Screen(f"{box.name} help", f"About {box.name}", [Text(f"How {box.name} works")]) for box in boxes]
        return app(*[Row("News", "done")] * news, Row("Inbox", "inbox"), Row("Drafts", "drafts"), more=boxes + helps)

    @pytest.fixture(scope="class")
    @classmethod
    def known(cls, tmp_path_factory):
        dump = tmp_path_factory.mktemp("dump")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(crawling, "open_device", lambda *_: cls.mail(news=True))
            crawling.crawl("org.example.app", dump)
        return load_known_map(dump)

    def test_an_id_that_now_means_another_page_is_not_followed(self, known):
        stale = known.page_for(None, "Inbox")
        for words, harm, screen in (("Delete all", ["drafts"], None), ("Help", [], "drafts help")):
            device = self.mail(news=True)
            play(device, [tap("text=Drafts"), tap({"innerText": words}, page=stale)], known_map=known)
            assert device.phone.harm == harm and screen in (None, device.phone.screen)

    def test_a_title_outranks_the_id(self, known):
        device = self.mail(news=True)
        steps = [tap({"innerText": "Help"}, page=known.page_for(None, "Inbox"), pageTitle="Drafts")]
        assert play(device, steps, known_map=known).passed and device.phone.screen == "drafts help"

    @pytest.mark.parametrize("first", [[], [tap("text=Inbox")]])
    @pytest.mark.parametrize("with_map", [False, True])
    def test_a_step_that_commits_is_never_routed_nor_taken_on_another_page(self, known, first, with_map):
        device, steps = self.mail(news=True), [*first, tap({"innerText": "Delete all"}, pageTitle="Drafts")]
        assert not play(device, steps, config=QUICK, known_map=known if with_map else None).passed
        assert device.phone.harm == []


WORDS = ["Albums", "Artists", "Genres", "Radio", "Queue", "History", "Charts", "Moods"]
MUTATIONS = {
    "crash": lambda row, dice: replace(row, go=dice.choice(["crash", "silent crash", "native crash", "anr"])),
    "dead": lambda row, dice: replace(row, go=""),
    "late": lambda row, dice: Button(row.label, row.go, enabled_after=600),
    "cover": lambda row, dice: row,
    "value": lambda row, dice: row,
}


@pytest.mark.parametrize("mutation", MUTATIONS)
@pytest.mark.parametrize("seed", range(8))
def test_no_scenario_that_depends_on_a_mutated_control_passes(mutation, seed):
    """A chain of pages is walked, with a value typed on the way. It passes until one thing is broken."""
    dice = random.Random(f"{mutation}{seed}")
    way, toolkit = dice.sample(WORDS, dice.randint(1, 3)), dice.choice(["views", "compose", "flutter"])
    broken, amount = dice.randrange(len(way)), f"{dice.randint(1, 99)}.{dice.randint(1, 9)}"
    steps = [tap(dice.choice([f"text={words}", {"innerText": words}])) for words in way]
    steps.insert(broken, type_in({"role": "textbox"}, amount))
    assertions = dice.choice([[], [check("notVisible", "text=Oops")]])

    def build(mutated):
        screens = []
        for n, words in enumerate(way):
            row, hit = Row(words, f"p{n + 1}"), mutated and n == broken
            field = Field("Amount", formats=digits_only) if hit and mutation == "value" else Field("Amount")
            body = [MUTATIONS[mutation](row, dice) if hit else row, Row("Help", "done"), field]
            covered = hit and mutation == "cover"
            screens.append(
                Screen(f"p{n}", f"Level {'ABC'[n]}", body, **({"lasts": 0.01, "then": "cover"} if covered else {}))
            )
        cover = Screen("cover", "Maintenance", [Text("Back soon")])
        return virtual_device(*screens, Screen(f"p{len(way)}", "End", [Text("Here")]), DONE, cover, toolkit=toolkit)

    assert play(build(mutated=False), steps, assertions, QUICK).passed
    assert not play(build(mutated=True), steps, assertions, QUICK).passed
