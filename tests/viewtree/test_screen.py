from itertools import combinations

import pytest

from tests.viewtree.trees import APP, button, dialog, label, node, page, row, window, xml
from viewtree.identity.index import PageIndex
from viewtree.identity.template import template_of
from viewtree.screen.screen import Screen

LIST = (0, 250, 1080, 2400)


def labels(screen):
    return [control.label for control in screen.controls]


def test_system_bars_and_the_keyboard_are_not_the_app():
    bar = window(
        button("Wi-Fi", 0, package="com.android.systemui"), box=(0, 0, 1080, 80), package="com.android.systemui"
    )
    ime = "com.sohu.inputmethod.sogou"
    keys = window(button("g", 1900, package=ime), box=(0, 1500, 1080, 2400), package=ime)
    screen = Screen.parse(xml(bar, keys, window(button("Send", 1800))))
    assert (screen.package, screen.front_package, labels(screen)) == (APP, APP, ["Send"])
    assert screen.keyboard.holds(screen.controls[0].point)


def test_a_dialog_window_hides_its_page_in_either_order():
    windows = [window(button("Behind", 300)), window(button("OK", 1400), box=(60, 800, 1020, 1600))]
    for order in (windows, windows[::-1]):
        screen = Screen.parse(xml(*order))
        assert (screen.shape, labels(screen)) == ("dialog", ["OK"])


def test_each_toolkit_gives_the_words_a_person_would_use():
    screen = page(
        node((0, 300, 200, 400), node((0, 300, 200, 400), desc="搜索"), flags="clickable"),
        node((0, 500, 1080, 600), desc="Sights\n12 places", flags="clickable"),
        row(700, "3", "Messages"),
        node((0, 900, 100, 1000), text="\ue88a", flags="clickable"),
        node((0, 1100, 900, 1200), cls="android.widget.EditText", text="typed", hint="Name"),
    )
    assert labels(screen) == ["搜索", "Sights", "Messages", "", "Name"]


def test_rows_of_a_list_view_are_controls_and_empty_boxes_are_not():
    rows = [node((0, top, 1080, top + 150), label(text, top + 45)) for top, text in [(300, "One"), (450, "Two")]]
    screen = page(
        node(LIST, *rows, cls="android.widget.ListView", flags="clickable"),
        node((0, 128, 1084, -1174), text="Inverted", flags="clickable"),
        button("Off", 100, enabled="false"),
    )
    assert labels(screen) == ["One", "Two"]


def test_a_covered_control_is_left_out_and_a_half_covered_one_is_tapped_where_it_shows():
    sheet = node((0, 1000, 1080, 2400), label("Sheet", 1100), cls="android.widget.LinearLayout", flags="clickable")
    screen = page(button("Half", 920), button("Under", 1500), sheet)
    assert labels(screen) == ["Half", "Sheet"]
    assert screen.controls[0].point[1] < 1000


def test_drawing_order_goes_before_document_order():
    over, under = (button(text, 500, **{"drawing-order": rank}) for text, rank in [("Over", "2"), ("Under", "1")])
    assert labels(page(over, under)) == ["Over"]


def settings(title, *rows, tab="", scrolls=True):
    tabs = [
        node((i * 540, 2250, i * 540 + 540, 2400), text=name, flags="selected" if name == tab else "clickable")
        for i, name in enumerate(["A", "B"])
    ]
    body = node(
        (0, 250, 1080, 2250),
        *(row(250 + 150 * i, text) for i, text in enumerate(rows)),
        cls="android.widget.ScrollView",
        flags="scrollable" * scrolls,
    )
    return template_of(page(label(title, 120), body, node((0, 2250, 1080, 2400), *tabs if tab else ())))


def same_screen(first, second):
    index = PageIndex()
    index.add("first", first)
    return index.recognise(second) == "first"


def test_scrolling_and_counters_leave_a_screen_the_same():
    assert same_screen(
        settings("Inbox (3)", "Sound", "Display", "Storage"), settings("Inbox (12)", "Display", "Storage", "About")
    )


def test_two_lists_under_one_title_that_share_no_row_are_two_screens():
    assert not same_screen(
        settings("Settings", "Sound", "Display", "Storage"), settings("Settings", "Fonts", "Colours", "Margins")
    )


def test_a_template_is_the_same_for_other_data_and_differs_with_a_control():
    def orders(*rows, action="Filter"):
        items = (row(250 + 150 * i, name, f"{price} · 3 May") for i, (name, price) in enumerate(rows))
        body = node((0, 250, 1080, 2250), *items, cls="android.widget.ListView")
        return template_of(page(label("Orders", 120), button(action, 100, 700), body), ".Main")

    first = orders(("Lamp", "$12"), ("Desk", "$80"))
    assert first == orders(("Rug", "$5"), ("Mug", "$3"), ("Fan", "$9"))
    assert first != orders(("Lamp", "$12"), ("Desk", "$80"), action="Sort")


def test_another_title_tab_or_menu_makes_another_screen():
    assert not same_screen(settings("Sound", "On"), settings("Display", "On"))
    assert not same_screen(settings("App", "On", tab="A"), settings("App", "On", tab="B"))
    assert not same_screen(
        settings("App", "Sound", "Tones", scrolls=False), settings("App", "Fonts", "Size", scrolls=False)
    )


def test_two_questions_with_the_same_answers_are_two_screens():
    def question(text):
        return template_of(
            dialog(
                label("Are you sure?", 850, 100), label(text, 1000, 100), button("No", 1400), button("Yes", 1400, 600)
            )
        )

    assert not same_screen(question("The draft goes."), question("The alarm stops."))


def test_a_page_whose_every_word_is_common_is_found_in_a_large_map():
    words = ["Code", "Issues", "Wiki", "Pulls", "Tags", "Stars"]
    choices = [chosen for count in (6, 5, 4, 3) for chosen in combinations(words, count)]
    templates = [template_of(page(*(button(w, 500 + 200 * i) for i, w in enumerate(chosen)))) for chosen in choices]
    index = PageIndex()
    for number, template in enumerate(templates):
        index.add(str(number), template)
    assert all(index.is_page(str(number), template) for number, template in enumerate(templates))


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("Gift\n Ideas", ("Gift Ideas",)),
        ("Wi-Fi\nConnected", ("Wi-Fi", "Connected")),
        ("\uf101 Offers", ("Offers",)),
        ("\uf101, Offers, \uf102", ("Offers",)),
        ("Offers, 2 of 4", ("Offers",)),
        ("Offers, tab, 2 of 4", ("Offers",)),
        ("Offers\nTab 2 of 4", ("Offers",)),
        ("优惠\n第 2 个标签，共 4 个", ("优惠",)),
        ("Step 2 of 4", ("Step 2 of 4",)),
    ],
)
def test_a_label_is_what_a_person_reads(written, words):
    assert page(node((0, 400, 300, 520), desc=written, flags="clickable")).controls[0].words == words
