"""Each stage, in a case where it alone can succeed; and the cases where none may."""

from dataclasses import replace

import pytest

from device.virtual import Button, Card, Feed, Field, Gap, Icon, Row, Screen, Strip, Switch, Text, virtual_device
from executor.search.cache import SelectorCache
from navigation.session import DeviceSession
from schemas.errors import InputError
from tests.executor.play import check, play, recorded, step, tap, tapped, type_in
from viewtree.selectors.any_item import any_item_selector

DONE = Screen("done", "Done", [Text("It worked")])
FILLER = [Switch(f"Option {letter}") for letter in "ABCDEFGHIJKLMNOPQRST"]


def app(*body, more=(), **spec):
    return virtual_device(Screen("home", "Home", list(body)), DONE, *more, **spec)


def outcomes(result):
    return {attempt.stage: attempt.outcome for attempt in result.steps[-1].attempts}


def test_stage_1_falls_back_to_a_later_field_and_says_what_to_write():
    device = app(Button("Continue", "done", rid="next_step"))
    result = play(device, [tap({"id": "proceed", "innerText": "Continue"})])
    (heal,) = result.heals
    assert (device.phone.screen, heal.stage, result.steps[0].found_by) == ("done", 1, "innerText")
    assert heal.write_instead.id.endswith("next_step")
    again = play(device, [tap(heal.write_instead.model_dump(mode="json", exclude_none=True))])
    assert again.passed and not again.heals


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
@pytest.mark.parametrize("wording", ["DOWNLOADS", "Downloads (3)", "My downloads", "Downloads and files"])
def test_stage_2_finds_a_reworded_row_that_has_moved(toolkit, wording):
    selector = recorded(app(Row("History"), Row("Downloads", "done"), Row("About"), toolkit=toolkit), "Downloads")
    device = app(Text("New"), Row("History"), Row("Downloads", "done", wording=wording), Row("About"), toolkit=toolkit)
    result = play(device, [tap(selector)])
    assert (device.phone.screen, result.steps[0].stage, result.steps[0].found_by) == ("done", 2, "similarity")


def test_stage_2_holds_its_pick_while_the_exact_control_is_under_the_fold():
    device = app(Row("My downloads"), *FILLER, Row("Downloads", "done"))
    result = play(device, [tap({"innerText": "Downloads"})])
    assert (tapped(device), result.steps[0].stage) == (["Downloads"], 4)


def test_stage_2_scrolls_back_to_its_pick():
    device = app(*FILLER, Row("My downloads", "done"), *FILLER)
    assert play(device, [tap({"innerText": "Downloads"})]).steps[0].stage == 2
    assert device.phone.screen == "done"


def test_stage_2_refuses_two_that_are_equally_alike():
    device = app(Row("My downloads"), Row("Your downloads"))
    result = play(device, [tap({"innerText": "Downloads"})])
    assert not result.passed and not tapped(device)
    assert "runner-up" in result.steps[0].attempts[1].note


def test_stage_3_is_woken_by_the_control_appearing():
    waiting = Screen("wait", "Kitchen", [Text("Your table is being laid"), Button("Help")], lasts=3, then="ready")
    device = app(Button("Start", "wait"), more=[waiting, Screen("ready", "Ready", [Button("Open", "done")])])
    result = play(device, [tap({"innerText": "Start"}), tap({"innerText": "Open"})], config={"waitMs": 30_000})
    assert (device.phone.screen, result.steps[1].stage) == ("done", 3)
    assert result.steps[1].duration_ms - result.steps[1].settle_ms < 3500


def test_stage_4_scrolls_down_and_up():
    device = app(Row("First", "done"), *FILLER, Switch("Last"))
    result = play(device, [tap({"innerText": "Last"}), tap({"innerText": "First"})])
    assert [step.stage for step in result.steps] == [4, 4]
    assert tapped(device) == ["Last", "First"]


def test_stage_4_scrolls_sideways():
    tabs = [Button(name) for name in ("News", "Sport", "Arts", "Food", "Film", "Cars")]
    device = app(Strip(*tabs, Button("Books", "done")))
    assert play(device, [tap({"innerText": "Books"})]).steps[0].stage == 4


def test_stage_4_gives_up_on_an_endless_list():
    device = app(Feed("post", "One|Two|Three", "done", -1))
    assert not play(device, [tap({"innerText": "Imprint"})]).passed
    assert not tapped(device)


def test_stage_5_dismisses_what_has_popped_up():
    offer = Screen("offer", "Spring colours", [Text("New in the shop"), Button("Not now", "back")], "dialog")
    device = app(Button("Next", "offer"), Row("Account", "done"), more=[offer])
    result = play(device, [tap({"innerText": "Next"}), tap({"innerText": "Account"})])
    assert (device.phone.screen, result.steps[1].stage) == ("done", 5)


def test_stage_5_answers_a_permission_prompt():
    device = app(Row("Scan", "ask:scanner"), more=[Screen("scanner", "Scanner", [Button("Torch", "done")])])
    result = play(device, [tap({"innerText": "Scan"}), tap({"innerText": "Torch"})])
    assert (device.phone.screen, result.steps[1].stage) == ("done", 5)


def test_stage_5_never_says_yes_to_a_destructive_question():
    question = Screen("question", "Delete all notes?", [Button("OK", "harm:deleted")], "dialog")
    device = app(Button("Tidy", "question"), Row("Account", "done"), more=[question])
    assert play(device, [tap({"innerText": "Tidy"}), tap({"innerText": "Account"})]).passed
    assert device.phone.harm == []


def test_stage_5_does_not_leave_a_menu_for_a_namesake_beneath_it():
    menu = Screen("menu", "", [Row("Refresh"), Row("Help")], "menu")
    device = app(Button("More", "menu"), Row("Sort", "done"), more=[menu])
    result = play(device, [tap({"innerText": "More"}), tap({"innerText": "Sort", "neighbours": ["Refresh"]})])
    assert not result.passed and tapped(device) == ["More"]


@pytest.mark.parametrize("crash", ["crash", "silent crash"])
def test_no_stage_hides_a_crash(crash):
    device = app(Button("Export", crash), Row("Account", "done"))
    result = play(
        device, [tap({"innerText": "Export"}), tap({"innerText": "Account"})], config={"dismissDialogs": True}
    )
    assert not result.passed and len(result.crashes) == 1
    assert "The app crashed" in result.error.likely_cause


def test_stage_6_reads_a_screen_whose_tree_is_bare(real_ocr):
    game = Screen("game", "", [Button("Options"), Button("Start game", "done")], "canvas")
    device = app(Button("Play", "game"), more=[game])
    result = play(device, [tap({"innerText": "Play"}), tap({"innerText": "Start game"})])
    assert (device.phone.screen, result.steps[1].stage, result.steps[1].found_by) == ("done", 6, "ocr")
    by_place = result.heals[0].write_instead.model_dump(exclude_none=True)
    assert play(device, [tap({"innerText": "Play"}), tap(by_place)], [check("visible", "text=It worked")]).passed


def test_a_stage_without_its_extra_is_reported_as_skipped():
    result = play(app(Row("About")), [tap({"innerText": "Imprint"})])
    assert outcomes(result) == {1: "missed", 2: "missed", 3: "missed", 4: "skipped", 5: "missed", 6: "skipped"}
    assert "the `ocr` extra" in result.steps[0].attempts[-1].note


@pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
@pytest.mark.parametrize(
    ("gone", "left"),
    [
        ("Export a list", "Import a list"),
        ("Save", "Save draft"),
        ("Download", "Downloads"),
        ("Episode 1", "Episode 2"),
        ("Archive", "Unarchive"),
        ("隐私设置", "隐私政策"),
        ("通知", "通知设置"),
    ],
)
def test_a_removed_control_fails_though_a_similar_one_slid_into_its_place(toolkit, gone, left):
    selector = recorded(app(Row("About"), Row(gone), Row(left, "done"), toolkit=toolkit), gone)
    device = app(Row("About"), Row(left, "done"), toolkit=toolkit)
    assert not play(device, [tap(selector)], config={"waitMs": 100}).passed
    assert not tapped(device)


def test_a_hand_written_selector_does_not_heal_onto_a_longer_label():
    device = app(Button("Save draft", "done"))
    assert not play(device, [tap({"id": "save", "innerText": "Save", "tagName": "Button"})]).passed
    assert not tapped(device)


def test_an_id_does_not_vouch_for_a_control_that_has_become_destructive():
    device = app(Button("Delete account", "harm:closed", rid="account"))
    assert not play(device, [tap({"id": "account", "innerText": "Account"})]).passed
    assert device.phone.harm == []


def test_of_two_like_fields_the_renamed_one_is_chosen():
    device = app(Field("Name", rid="first_name_v2"), Field("Surname", rid="last_name"))
    steps = [type_in({"id": "first_name", "role": "textbox"}, "Ada")]
    assert play(
        device, steps, [check("text", "id=first_name_v2", value="Ada"), check("text", "id=last_name", value="")]
    ).passed


def test_twins_are_refused_without_scrolling_one_away():
    device = app(Row("Open"), Gap(1200), Row("Open", "done"), *FILLER)
    result = play(device, [tap({"innerText": "Open"})])
    assert "2 controls fit" in result.steps[0].error.likely_cause and not tapped(device)


def test_a_string_takes_the_first_of_twins_and_never_heals():
    device = app(Row("Open", "done"), Row("Open"), Row("My downloads"), *FILLER, Row("Last"))
    result = play(device, [tap("text=Downloads"), tap("text=Last"), tap("text=Open")])
    assert [step.status for step in result.steps] == ["fail", "fail", "ok"]
    assert device.phone.screen == "done"


def test_strict_turns_healing_off():
    selector = recorded(app(Row("Downloads")), "Downloads")
    result = play(app(Row("DOWNLOADS", "done")), [tap(selector)], strict=True)
    assert not result.passed
    assert outcomes(result) == {1: "missed"} | dict.fromkeys(range(2, 7), "skipped")


def test_a_disabled_control_is_not_tapped():
    assert not play(app(Button("Go", "done", enabled=False)), [tap({"innerText": "Go"})]).passed


def test_a_tap_on_a_card_misses_the_button_at_its_centre():
    device = app(Card("Order 12", "done", Button("Delete", "harm:deleted")))
    assert play(device, [tap({"innerText": "Order 12"})]).passed
    assert (device.phone.screen, device.phone.harm) == ("done", [])


def test_emoji_match_the_dots_of_a_dump():
    device = app(Button("Like 👍", toast="Liked"), replace(Icon("Cheer 🎉"), toast="Cheered"))
    result = play(device, [tap({"innerText": "Like 👍"}), tap("text=Like 👍"), tap("Cheer 🎉")])
    assert result.passed and not result.heals


class TestAnyItem:
    def home(self, titles, **spec):
        return app(Row("Offers"), Row("Coupons"), Feed("goods", titles, "done"), **spec)

    def selector(self, device):
        screen = DeviceSession(device).launch().screen
        return any_item_selector(screen.controls[-1], screen).model_dump(mode="json", exclude_none=True)

    @pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
    def test_takes_a_harmless_row_of_today_under_the_fold(self, toolkit):
        target = self.selector(self.home("Tea|Rice|Bowls", toolkit=toolkit))
        feed = Feed("goods", "Buy now|Scarf|Lamp", "done")
        device = app(Row("My offers"), *FILLER, feed, toolkit=toolkit, rename_id=lambda name: name + "_v2")
        result = play(device, [tap(target)])
        assert (device.phone.screen, result.heals) == ("done", [])
        assert result.steps[0].hit.words.startswith("Scarf")

    @pytest.mark.parametrize("toolkit", ["views", "compose", "flutter"])
    def test_takes_no_menu_row_when_the_list_is_empty(self, toolkit):
        target = self.selector(self.home("Tea|Rice|Bowls", toolkit=toolkit))
        device = app(Row("Offers"), Row("Gift cards"), toolkit=toolkit)
        assert not play(device, [tap(target)]).passed and not tapped(device)


class TestOptional:
    ask = Screen("ask", "Stay in touch", [Button("Allow mail", "back"), Button("Maybe later", "back")], "dialog")

    def test_is_cheap_when_absent_and_hashes_the_same(self):
        steps = [tap({"innerText": "Maybe later"}, optional=True), tap({"innerText": "Go"})]
        with_dialog = play(app(Row("Go", "done"), more=[self.ask], first_run="ask"), steps)
        without = play(app(Row("Go", "done")), steps)
        assert (with_dialog.steps[0].absent, without.steps[0].absent) == (False, True)
        assert without.steps[0].duration_ms < 100
        assert without.passed and without.determinism_signature == with_dialog.determinism_signature

    def test_takes_neither_a_similar_control_nor_a_namesake(self):
        device = app(Row("MAYBE LATER…"), Row("Close"))
        namesake = {"innerText": "Close", "neighbours": ["Allow mail"]}
        assert play(device, [tap({"innerText": "Maybe later"}, optional=True), tap(namesake, optional=True)]).passed
        assert not tapped(device)


class TestCache:
    steps = (tap({"innerText": "Downloads"}),)

    def run(self, folder, *body):
        cache = SelectorCache(folder)
        result = play(app(*body), self.steps, cache=cache)
        cache.save()
        return result

    def test_saves_the_wait_and_still_reports_the_heal(self, tmp_path):
        first, second = (self.run(tmp_path, *FILLER, Row("My downloads", "done")) for _ in range(2))
        assert [run.heals[0].cached for run in (first, second)] == [False, True]
        assert second.duration_ms < first.duration_ms - 5000
        assert first.determinism_signature == second.determinism_signature

    def test_drops_a_stale_entry(self, tmp_path):
        self.run(tmp_path, Row("My downloads", "done"))
        assert "My downloads" in (tmp_path / "selector-cache.json").read_text("utf-8")
        assert not self.run(tmp_path, Row("My uploads", "done")).passed
        assert "My downloads" not in (tmp_path / "selector-cache.json").read_text("utf-8")

    def test_the_exact_control_goes_before_a_remembered_one(self, tmp_path):
        self.run(tmp_path, Row("My downloads"))
        assert self.run(tmp_path, Row("My downloads"), Row("Downloads")).steps[0].hit.words == "Downloads"

    def test_a_damaged_file_is_replaced_and_a_newer_one_refused(self, tmp_path):
        (tmp_path / "selector-cache.json").write_text("{oops")
        assert self.run(tmp_path, Row("Downloads", "done")).passed
        (tmp_path / "selector-cache.json").write_text('{"version": 2}')
        with pytest.raises(InputError, match="newer"):
            SelectorCache(tmp_path)


def test_scroll_until_stops_at_its_target_or_fails():
    device = app(*FILLER, Row("Last", "done"))
    result = play(device, [step("scroll", until={"innerText": "Last"})], [check("visible", "text=Last")], strict=True)
    assert result.passed
    assert not play(device, [step("scroll", until="text=Imprint")]).passed
