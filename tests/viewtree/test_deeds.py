"""Taps that act although their words alone look harmless, each beside a harmless neighbour."""

import pytest

from tests.viewtree.test_guard import SITE, UP, allowed, decide, icon, link, listed, site
from tests.viewtree.trees import button, label, node, page, row, window, xml
from viewtree.safety.guard import Guard
from viewtree.safety.rules import target_for
from viewtree.screen.screen import Screen


@pytest.mark.parametrize(
    ("words", "href", "tap"),
    [
        ("×", "/notes/7/del", False),
        ("", "/index.php?c=note&op=rm&note_id=7", False),
        ("", "/index.php?c=note&op=zap&id=7", False),
        ("×", "/notes/7/zap", False),
        ("Archive", "/notes/7/archive", False),
        ("Archive", "/notes/archive/7", False),
        ("Close", "/tickets/7/close", False),
        ("Tick", "/notes/7/done", False),
        ("Starred", "/notes?id=7&do=star", False),
        ("Tidy", "/notes?do=tidy&_nonce=1f", False),
        ("Archive", "/archive", True),
        ("Last year", "/archive/2024", True),
        ("Spring", "/post/7", True),
        ("History", "/notes/7/history", True),
        ("Order details", "/invoices/7/order", True),
        ("", "/notes/7/edit", True),
        ("", "/notes/7", True),
        ("Kettle", "/index.php?c=order&op=view&id=7", True),
    ],
)
def test_a_link_that_says_a_verb_of_an_item_is_not_followed(words, href, tap):
    route = href.partition("?")[0].replace("7", "{id}").replace("2024", "{id}")
    screen = site(link(words, href, route))
    assert decide(screen, words, writes_blocked=True).tap is tap


def test_archive_among_wide_links_is_no_folder_where_its_address_names_an_item():
    links = [link("Help", "/help"), link("Archive", "/notes/7/archive", "/notes/{id}/archive")]
    rows = [
        node((0, top, 1080, top + 40), text=words, flags="clickable", package=SITE, **more)
        for top, (words, more) in zip((300, 400), links, strict=True)
    ]
    assert not decide(Screen.parse(xml(window(*rows, package=SITE))), "Archive").tap


def test_a_control_can_be_judged_under_another_label():
    screen = page(UP, button("Save", 900))
    assert Guard().decide_as(screen.controls[1], screen, "Delete").effect == "commits"


@pytest.mark.parametrize(
    ("means", "words", "tap"),
    [
        ("Mastercard •••• 1881", "Checkout", False),
        ("Card ending in 1881", "Proceed to checkout", False),
        ("Card ending in 1881", "Next", False),
        ("银行卡 尾号1881", "去结算", False),
        ("Card ending in 1881", "Checkout help", True),
        ("Card ending in 1881", "Change address", True),
        ("Free delivery", "Checkout", True),
    ],
)
def test_checkout_pays_beside_a_price_and_a_saved_card(means, words, tap):
    screen = page(UP, label("Teapot €12", 400), label(means, 500), button(words, 900))
    assert decide(screen, words, Guard("destroy")).tap is tap


def test_a_form_that_posts_beside_a_price_is_never_unlocked_unless_it_deletes():
    posts = {"role": "button", "submits": "post"}
    screen = site(("Teapot €12", {}), ("Go on", posts), ("Remove", posts))
    assert [decide(screen, words, Guard("destroy")).tap for words in ("Go on", "Remove")] == [False, True]
    assert decide(site(("Checkout", posts)), "Checkout", Guard("destroy")).never


LONG = "Extra Large Enamel Teapot, Sea Green, with Lid and Strainer, 2 litres, set of one"


@pytest.mark.parametrize(
    ("words", "effect"),
    [
        (f"Add {LONG} to favourites", "commits"),
        (f"Add {LONG} to basket", "commits"),
        (f"Add {LONG} to queue", "changes"),
        ("将特大号海绿色搪瓷茶壶带盖和滤网两升装一只加入购物车", "commits"),
        (f"View {LONG}", "opens"),
    ],
)
def test_a_name_in_the_middle_hides_no_command(words, effect):
    icons = [icon(900, 400 + 300 * place, desc=words, rid="side") for place in range(4)]
    assert decide(page(listed(*icons)), words).effect == effect


@pytest.mark.parametrize(
    ("line", "words", "tap"),
    [
        ("", "Email code", False),
        ("We will email you a copy.", "Email receipt", False),
        ("We will send an SMS to your phone.", "SMS code", False),
        ("We will email you a copy.", "Receipt history", True),
        ("Read the Privacy policy before you delete anything.", "Privacy policy", True),
        ("Choose how we write to you.", "Email preferences", True),
    ],
)
def test_a_page_can_say_that_its_button_sends(line, words, tap):
    assert decide(page(UP, label(line, 500), button(words, 900)), words).tap is tap


def test_a_bare_view_at_the_end_of_a_line_of_words_may_be_a_switch():
    switch = node((940, 500, 1030, 570), rid="a", flags="clickable")
    floating = node((900, 1500, 1040, 1640), rid="b", flags="clickable")
    screen = page(label("Work offline", 505), switch, listed(row(1490, "Milk")), floating)
    assert [decide(screen, rid).tap for rid in "ab"] == [False, True]


class TestSuggestedRules:
    def test_an_id_is_tied_to_the_label_and_the_screen(self):
        def shown(title, second):
            return page(label(title, 100), button("Wipe the cache", 400, rid="a"), button(second, 600, rid="go"))

        screen = shown("Storage", "Wipe the cache")
        rule = target_for(screen.controls[1], screen)
        assert allowed(screen, rule) == screen.controls[1:]
        assert allowed(shown("Account", "Wipe the cache"), rule) == allowed(shown("Storage", "Wipe all"), rule) == []

    def test_an_id_on_a_screen_without_a_title_is_tied_to_its_first_line(self):
        first, other = (page(label(line, 700), icon(900, 700, rid="go")) for line in ("Old drafts", "All photos"))
        assert allowed(other, target_for(first.controls[0], first)) == []

    def test_a_rows_button_is_tied_to_its_row_though_no_other_row_is_in_view(self):
        milk, eggs = (
            page(listed(node((0, 300, 1080, 450), label(name, 340), icon(940, 310, rid="go", desc="Remove"))))
            for name in ("Milk", "Eggs")
        )
        assert allowed(eggs, target_for(milk.controls[0], milk)) == []
