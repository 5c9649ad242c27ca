from types import SimpleNamespace

import pytest

from schemas.errors import InputError
from tests.shared import SHARED, needs_shared
from tests.viewtree.trees import button, dialog, label, node, page, row, window, xml
from viewtree.safety.guard import Guard
from viewtree.safety.names import read_address
from viewtree.safety.policy import Place
from viewtree.safety.rules import target_for
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import builtin

UP = node((0, 80, 150, 230), desc="Navigate up", flags="clickable")
SITE = "http://localhost"


def decide(screen, words, guard=None, **place):
    control = next(c for c in screen.controls if words in (c.label, c.node.short_id))
    return (guard or Guard()).decide(control, screen, Place(**place))


def allowed(screen, rule):
    guard = Guard(allow=[rule])
    return [control for control in screen.controls if guard.decide(control, screen).allowed]


def field(top, hint, flags=""):
    return node((40, top, 880, top + 120), cls="android.widget.EditText", hint=hint, flags=f"clickable {flags}")


def icon(left, top, **more):
    return node((left, top, left + 120, top + 120), cls="android.widget.ImageButton", flags="clickable", **more)


def listed(*rows):
    return node((0, 300, 1080, 2200), *rows, cls="androidx.recyclerview.widget.RecyclerView")


def site(*controls):
    """A web page of (words, attributes)."""
    nodes = [
        node((0, 300 + 60 * i, 200, 340 + 60 * i), text=words, flags="clickable", package=SITE, **more)
        for i, (words, more) in enumerate(controls)
    ]
    return Screen.parse(xml(window(*nodes, package=SITE)))


def link(words, href, route=None):
    return words, {"role": "link", "href": href, "route": route or href.partition("?")[0]}


class TestPolicy:
    screen = page(
        UP, *(button(w, 400 + 150 * i) for i, w in enumerate(["Help", "Pin", "Delete", "Buy", "Send", "Zap"]))
    )

    @pytest.mark.parametrize(
        ("may", "last"), [("open", []), ("change", ["Pin"]), ("destroy", ["Pin", "Delete", "Zap"])]
    )
    def test_may_unlocks_taps_that_come_last_and_never_what_pays_or_reaches_others(self, may, last):
        decisions = {c.label: Guard(may).decide(c, self.screen) for c in self.screen.controls}
        assert [words for words, one in decisions.items() if one.tap and not one.last] == ["Navigate up", "Help"]
        assert [words for words, one in decisions.items() if one.tap and one.last] == last

    def test_a_skip_has_its_gap_and_the_may_that_lifts_it(self):
        assert [(one.gap, one.may) for one in (decide(self.screen, w) for w in ("Pin", "Delete", "Buy", "Zap"))] == [
            ("setting_skipped", "change"),
            ("destructive_action_skipped", "destroy"),
            ("destructive_action_skipped", None),
            ("unknown_effect_skipped", "destroy"),
        ]

    @pytest.mark.parametrize(
        ("words", "observed", "tap", "never"),
        [
            ("Help", "commits", False, False),
            ("Help", "changes", False, False),
            ("Buy", "commits", False, True),
            ("Buy", "changes", False, True),
            ("Buy", "unknown", False, True),
            ("Buy", "opens", True, False),
            ("Delete", "opens", True, False),
            ("Zap", "opens", True, False),
            ("Delete", None, False, False),
        ],
    )
    def test_what_a_tap_was_seen_to_do_outranks_its_words(self, words, observed, tap, never):
        decision = decide(self.screen, words, observed=observed)
        assert (decision.tap, decision.never) == (tap, never)

    def test_a_commit_beside_a_price_is_never_unlocked_unless_it_only_deletes(self):
        screen = page(UP, label("Only $5", 400), button("Help", 600), button("Delete", 800))
        assert [decide(screen, words, observed="commits").never for words in ("Help", "Delete")] == [True, False]

    @pytest.mark.parametrize(("question", "tap"), [("Delete this note?", True), ("Send this note?", False)])
    def test_an_ok_is_as_locked_as_its_question(self, question, tap):
        screen = dialog(label(question, 850), button("Cancel", 1400), button("OK", 1400, left=600))
        assert decide(screen, "OK", Guard("destroy")).tap is tap

    def test_an_unknown_control_beside_a_price_is_never_unlocked(self):
        assert not decide(page(UP, label("Only $5", 400), button("Zap", 600)), "Zap", Guard("destroy")).tap

    def test_an_ok_inherits_the_deed_that_opened_its_dialog(self):
        screen = dialog(label("This takes a moment.", 850), button("Cancel", 1400), button("OK", 1400, left=600))
        assert (decide(screen, "OK").tap, decide(screen, "OK", opened_by="Erase phone").tap) == (True, False)


class TestStructure:
    def test_titles_in_a_list_of_data_open_but_commands_among_them_do_not(self):
        titles = ["Delete Me", "Order 1", "Pay gap widens again", "Clear cache", "Buy now", "Erase old takes"]
        screen = page(listed(*(row(300 + 150 * i, title, f"3:1{i}") for i, title in enumerate(titles))))
        assert [decide(screen, title).tap for title in titles] == [True, True, True, False, False, False]

    def test_an_unknown_verb_leads_on_only_from_a_welcome_page_with_nothing_at_stake(self):
        def tapped(*others):
            return decide(page(*others, button("Blob it now", 1500)), "Blob it now").tap

        welcome = label("Practise a little every day", 700)
        assert tapped(welcome)
        assert not any([tapped(), tapped(UP, welcome), tapped(label("Only $5 for you", 700))])
        assert not tapped(label("Your old notes will be lost", 700))

    def test_a_bare_icon_is_unknown_where_a_submit_or_a_rows_delete_sits(self):
        chat = page(icon(940, 2200, rid="a"), field(2200, "Your message"), icon(0, 80, rid="b"))
        rows = page(
            listed(node((0, 300, 1080, 450), label("Milk", 340), icon(940, 310, rid="a"))), icon(940, 80, rid="b")
        )
        for screen in (chat, rows):
            assert (decide(screen, "a").effect, decide(screen, "b").effect) == ("unknown", "opens")

    def test_an_editors_verb_opens_it_but_under_its_fields_stores_them(self):
        for words in ("Add", "Create playlist", "Done"):
            assert decide(page(UP, button(words, 900)), words).effect == "opens"
            assert decide(page(UP, field(500, "Title"), button(words, 900)), words).effect == "changes"

    def test_the_button_that_signs_in_is_left_to_the_crawler(self):
        screen = page(
            field(500, "User"), field(700, "Password", "password"), icon(900, 700, rid="a"), button("Unlock", 900)
        )
        assert (decide(screen, "Unlock").tap, decide(screen, "a", Guard("destroy")).tap) == (True, False)

    def test_a_form_that_signs_in_by_code_or_in_two_steps_is_left_to_the_crawler(self):
        by_code = page(field(500, "手机号"), field(700, "验证码"), button("同意协议并登录", 900))
        first_step = page(label("Sign in", 100), field(500, "Email"), button("Continue", 900), label("Lost it?", 1200))
        assert decide(by_code, "同意协议并登录").tap
        assert decide(first_step, "Continue").tap

    @pytest.mark.parametrize(
        ("title", "marked", "tap"), [("Theme", "checked", True), ("Theme", "", False), ("Region", "checked", False)]
    )
    def test_a_choice_is_tried_only_where_it_can_be_put_back(self, title, marked, tap):
        options = [
            node((60, top, 1020, top + 150), cls="android.widget.RadioButton", text=words, flags=f"clickable {flags}")
            for top, words, flags in [(1000, "First", marked), (1150, "Other", "")]
        ]
        decision = decide(dialog(label(title, 850), *options), "Other")
        assert (decision.effect, decision.tap, decision.restore) == ("changes", tap, tap)

    @pytest.mark.parametrize("cls", ["android.widget.NumberPicker", "androidx.recyclerview.widget.RecyclerView"])
    def test_a_wheel_is_not_swiped(self, cls):
        hours = [node((440, 600 + 170 * i, 640, 770 + 170 * i), text=f"0{i}") for i in range(3)]
        screen = page(node((440, 600, 640, 1110), *hours, cls=cls, flags="scrollable"), listed(row(1300, "Help")))
        swipes = {n.text: Guard().may_swipe(n, screen) for n in screen.nodes if n.text}
        assert swipes == {"00": False, "01": False, "02": False, "Help": True}


class TestWeb:
    def test_blocked_writes_free_an_unknown_button_but_no_link_that_may_act(self):
        screen = site(("Zap", {"role": "button"}), link("Burn", "/notes?do=7"), link("Help", "/help"))
        assert not decide(screen, "Zap").tap
        assert [decide(screen, words, writes_blocked=True).tap for words in ("Zap", "Burn")] == [True, False]

    def test_a_link_beside_a_field_sends_no_form(self):
        screen = site(("", {"role": "textbox", "hint": "Title"}), link("Add", "/orders/add"))
        assert decide(screen, "Add").tap

    def test_a_link_is_judged_by_its_address_too(self):
        items = link("Delete Me", "/song/1", "/song/{id}"), link("Help!", "/song/2", "/song/{id}")
        screen = site(link("Bye", "/logout"), link("Transfer", "/transfer"), link("New repo", "/repo/create"), *items)
        assert [Guard().decide(control, screen).tap for control in screen.controls] == [False, True, True, True, True]

    @pytest.mark.parametrize(
        ("url", "commits"), [("/a?do=delete", True), ("app://x/abmelden", True), ("/post/1", False), ("/orders", False)]
    )
    def test_an_address_can_name_a_deed(self, url, commits):
        assert read_address(url, builtin()).commits is commits


class TestStrings:
    @staticmethod
    def tap(*entries, partial=False):
        table = [SimpleNamespace(name=name, texts=texts, partial=partial) for name, texts in entries]
        strings = SimpleNamespace(lookup=lambda words: table if words == "คำสั่ง" else [])
        return decide(page(row(400, "คำสั่ง")), "คำสั่ง", Guard(strings=strings)).tap

    def test_a_label_is_judged_by_its_translation_or_else_its_name(self):
        assert self.tap(("s1", {"en": "Settings"}))
        assert self.tap(("action_settings", {"default": "คำสั่ง"}))
        assert not self.tap(("s1", {"de": "Löschen"}))
        assert not self.tap(("s1", {"default": "คำสั่ง"}))

    def test_the_most_harmful_reading_wins(self):
        assert not self.tap(("s1", {"en": "Cancel"}), ("s2", {"en": "Revoke"}))
        assert not self.tap(("action_delete", {"en": "History"}))

    def test_a_partial_match_makes_nothing_harmless(self):
        assert not self.tap(("s1", {"en": "Open …"}), partial=True)


class TestRules:
    screen = page(row(400, "Rotate keys now"), row(550, "Clear"), row(700, "Clear all data"), row(850, "Help"))

    @pytest.mark.parametrize(
        "rule", ["Rotate keys", "text=rotate keys", 'text="Rotate keys"', "text=Rotate keys ", " ROTATE\u00a0KEYS"]
    )
    def test_avoid_is_generous_and_wins(self, rule):
        guard = Guard(avoid=[rule], allow=["text=Rotate keys now"])
        assert [decide(self.screen, words, guard).gap for words in ("Rotate keys now", "Help")] == ["avoided", ""]

    def test_allow_is_strict(self):
        assert [control.label for control in allowed(self.screen, "text=Clear")] == ["Clear"]

    def test_a_rule_that_matches_nothing_is_named(self):
        guard = Guard(avoid=["Help", "Nope"], allow=["text=Clea"])
        decide(self.screen, "Help", guard)
        assert guard.unused_rules() == ["--avoid Nope", "--allow text=Clea"]

    def test_a_malformed_rule_is_refused_at_once(self):
        with pytest.raises(InputError, match="needs a number"):
            Guard(allow=["icon=first"])

    def test_the_rule_for_one_ok_allows_no_other(self):
        asked, other = (dialog(label(q, 850), button("OK", 1400)) for q in ("Clear the cache?", "Erase the phone?"))
        rule = target_for(asked.controls[0], asked)
        assert (rule, len(allowed(asked, rule)), allowed(other, rule)) == ("text=OK @title=Clear the cache?", 1, [])

    def test_the_rule_for_a_rows_icon_holds_after_scrolling(self):
        def shown(*names):
            tops = range(300, 900, 150)
            rows = (
                node((0, t, 1080, t + 150), label(n, t + 40), icon(940, t)) for n, t in zip(names, tops, strict=False)
            )
            return page(listed(*rows))

        before, after = shown("Milk", "Eggs"), shown("Eggs", "Tea")
        rule = target_for(before.controls[1], before)
        assert (rule, allowed(after, rule)) == ("icon=1 @row=Eggs", after.controls[:1])

    @pytest.mark.parametrize("words", ["a @nth=x", '"Quoted"', "x" * 90, "it's $HOME `id`", "a\u200bb", "icon=2"])
    def test_any_label_gets_a_rule_that_names_it_alone(self, words):
        screen = page(button(words, 400), button(words, 600), button("Quoted", 800))
        assert [allowed(screen, target_for(c, screen)) for c in screen.controls] == [[c] for c in screen.controls]

    @needs_shared
    def test_every_control_of_real_trees_gets_a_rule_that_names_it_alone(self):
        screens = [Screen.parse(file.read_bytes()) for file in sorted((SHARED / "hierarchies").rglob("*.xml"))]
        rules = [(target_for(control, screen), control, screen) for screen in screens for control in screen.controls]
        assert len(rules) > 500
        assert [rule for rule, control, screen in rules if allowed(screen, rule) != [control]] == []
