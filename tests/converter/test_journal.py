"""In our own dumps the journal is the authority."""

import shutil

import converter
from schemas import journal as j
from schemas.config import Rule
from schemas.vocabulary import VocabularyFile
from tapatlas.settings import load_vocabulary
from tests.converter.dumps import converted, edges, gaps, ref, step, tree, write_journal, write_page
from tests.viewtree.trees import APP, label, node
from viewtree.identity.template import template_of
from viewtree.screen.screen import Screen

HOME, SECOND, THIRD = (f"page_{number:04}_Main" for number in (1, 2, 3))
OPENING = (j.Started(package=APP, app_version="2.1"), j.PageFound(page=HOME, entry="launch"))


def moved(page, text, place, target="", outcome="page", **more):
    return j.Moved(page=page, control=ref(text, place), outcome=outcome, target=target, **more)


def found(page, *move):
    return j.PageFound(page=page, entry="move"), moved(*move, target=page)


def write_pages(dump, third=("Orders", "Sort")):
    write_page(dump, 1, tree("Home", "Account", "Orders", "Help"), [])
    write_page(dump, 2, tree("Sign in", "Name", "Go"), [step("Account", 0)])
    write_page(dump, 3, tree(*third), [step("Orders", 1)])


def test_every_move_to_a_page_is_a_flow_and_says_how_it_is_known(tmp_path):
    write_pages(tmp_path)
    write_journal(
        tmp_path,
        *OPENING,
        *found(SECOND, HOME, "Account", 0),
        *found(THIRD, HOME, "Orders", 1),
        moved(SECOND, "Go", 1, THIRD),
        moved(SECOND, "Go", 1, THIRD),
        moved(THIRD, "Sort", 0, SECOND, inferred=True),
        moved(HOME, "Help", 2, outcome="nothing"),
    )
    ui = converted(tmp_path)
    assert list(zip(edges(ui), (flow["source"] for flow in ui["flows"]), strict=True)) == [
        (("p0001", "Account", "p0002"), "bfs-click-path"),
        (("p0003", "Sort", "p0002"), "bfs-inferred"),
        (("p0001", "Orders", "p0003"), "bfs-click-path"),
        (("p0002", "Go", "p0003"), "bfs-observed"),
    ]
    assert [attempt.element.label for attempt in converter.load(tmp_path).dead] == ["Help"]


def test_pages_that_look_the_same_are_distinct_until_the_journal_merges_them(tmp_path):
    write_pages(tmp_path, third=("Sign in", "Name", "Go"))
    events = (*OPENING, *found(SECOND, HOME, "Account", 0), *found(THIRD, HOME, "Orders", 1))
    write_journal(tmp_path, *events)
    assert len(converted(tmp_path)["pages"]) == 3
    write_journal(tmp_path, *events, j.Merged(page=THIRD, into=SECOND), j.Merged(page=SECOND, into=THIRD))
    assert edges(converted(tmp_path)) == [("p0001", "Account", "p0002"), ("p0001", "Orders", "p0002")]


def test_a_control_that_led_to_the_sign_in_and_later_beyond_it(tmp_path):
    write_pages(tmp_path)
    typed = (j.Typed(field=ref("Name", 0), input="Password", secret=True),)
    write_journal(
        tmp_path,
        *OPENING,
        *found(SECOND, HOME, "Orders", 1),
        j.SignInTried(page=SECOND, succeeded=True),
        moved(SECOND, "Go", 1, HOME, typed=typed),
        *found(THIRD, HOME, "Orders", 1),
    )
    flows = {flow.target: flow for flow in converter.load(tmp_path).flows}
    states = {page: (flow.outdated, flow.signed_in, flow.signs_in, flow.returns) for page, flow in flows.items()}
    assert states == {
        "p0001": (False, False, True, True),
        "p0002": (True, False, False, False),
        "p0003": (False, True, False, False),
    }


def test_a_shortest_way_does_not_rely_on_where_back_once_led(tmp_path):
    write_page(tmp_path, 1, tree("Home", "Help", "More"), [])
    for number, title in enumerate(("Help", "More", "Deep", "Deeper"), 2):
        write_page(tmp_path, number, tree(title, "On", "Back"), [])
    help_page, more, deep, deeper = (f"page_{number:04}_Main" for number in range(2, 6))
    write_journal(
        tmp_path,
        *OPENING,
        *found(help_page, HOME, "Help", 0),
        *found(more, HOME, "More", 1),
        *found(deep, more, "On", 0),
        *found(deeper, deep, "On", 0),
        moved(help_page, "Back", 1, deeper),
    )
    assert [flow.label for flow in converter.load(tmp_path).path_to("p0005")] == ["More", "On", "On"]


def test_a_killed_crawl_converts_as_it_is(tmp_path):
    write_pages(tmp_path)
    skip = j.Skipped(page=HOME, control=ref("Help", 2), gap="avoided", reason="a rule")
    write_journal(tmp_path, *OPENING, skip, *found(SECOND, HOME, "Account", 0))
    with (tmp_path / j.JOURNAL_FILE).open("a") as file:
        file.write('{"event":"page","pa')
    (tmp_path / "page_0004_Main").mkdir()
    (tmp_path / "gaps.json").write_text("[]")
    (tmp_path / "crawl_stats.json").write_text('{"complete": true, "terminated_by": "normal"}')
    ui = converted(tmp_path)
    assert (edges(ui), ui["gaps"]) == ([("p0001", "Account", "p0002"), ("p0001", "Orders", "p0003")], [])
    app_map = converter.load(tmp_path)
    assert not app_map.complete
    assert [(left.type, left.element.label) for left in app_map.omissions] == [("avoided", "Help")]


def test_a_folder_that_was_taken_away_leaves_a_flow_gap(tmp_path):
    write_pages(tmp_path)
    write_journal(tmp_path, *OPENING, *found(SECOND, HOME, "Account", 0), *found(THIRD, SECOND, "Go", 1))
    shutil.rmtree(tmp_path / SECOND)
    ui = converted(tmp_path)
    assert (edges(ui), gaps(ui)) == ([(None, None, "p0003")], [("flow", "p0003")])


def test_a_control_that_no_saved_tree_has_stays_as_it_was_recorded(tmp_path):
    write_pages(tmp_path)
    write_journal(
        tmp_path,
        *OPENING,
        *found(SECOND, HOME, "Account 2", 0),
        j.Crashed(page=HOME, control=ref("Help", 2), summary="Boom"),
    )
    app_map = converter.load(tmp_path)
    element = app_map.flows[0].element
    assert (element.label, element.source, element.selector.innerText) == (
        "Account 2",
        "bfs-runtime-clicked",
        "Account 2",
    )
    assert [(crash.page, crash.element.label) for crash in app_map.crashes] == [("p0001", "Help")]


def test_a_row_of_data_that_the_lists_edge_cuts_is_still_data_and_a_menu_row_at_its_end_is_not(tmp_path):
    def listing(*rows):
        boxes = [(0, 400 + 200 * i, 1080, min(600 + 200 * i, 1150)) for i in range(4)]
        cards = [node(box, label(text, box[1] + 20), flags="clickable") for box, text in zip(boxes, rows, strict=True)]
        return tree("Shop", more=[node((0, 400, 1080, 1150), *cards, flags="scrollable")])

    top = listing("Tea", "Jam", "Oats", "Rye")
    (write_page(tmp_path, 1, top, []) / "view_scroll_1.xml").write_text(listing("Figs", "Nuts", "Rice", "More"))
    learned = j.ListLearned(page=HOME, group=Screen.parse(top).controls[0].group)
    write_journal(tmp_path, *OPENING, learned, j.Scrolled(page=HOME, count=1, to_end=True))
    assert [element.label for element in converter.load(tmp_path).pages["p0001"].elements if not element.data] == [
        "More"
    ]


def test_a_control_that_a_tap_revealed_needs_that_tap_first(tmp_path):
    write_pages(tmp_path)
    view = f"{HOME}/variant_001/view.xml"
    (tmp_path / view).parent.mkdir()
    (tmp_path / view).write_text(tree("Home", "Account", "Orders", "Help", "Contact"), "utf-8")
    opened = (moved(HOME, "Help", 2, outcome="same"), j.ViewSaved(page=HOME, view=view, cause="variant"))
    write_journal(tmp_path, *OPENING, *opened, *found(SECOND, HOME, "Contact", 3), *found(THIRD, HOME, "Orders", 1))
    flows = converter.load(tmp_path).flows
    assert [[element.label for element, _ in flow.lead_up] for flow in flows] == [["Help"], []]


def test_the_map_has_the_effects_and_remedies_of_the_journal(tmp_path):
    write_pages(tmp_path)
    remedy = "--allow 'text=Help'"
    skip = j.Skipped(page=HOME, control=ref("Help", 2), gap="avoided", reason="a verb", effect="unknown", remedy=remedy)
    tapped = moved(HOME, "Account", 0, SECOND, effect="opens", why="a row")
    write_journal(tmp_path, *OPENING, tapped, moved(HOME, "Account", 0, gesture="hold", effect="changes"), skip)
    app_map = converter.load(tmp_path)
    assert [(e.effect, e.why) for e in app_map.pages["p0001"].elements] == [
        ("opens", "a row"),
        (None, ""),
        ("unknown", "a verb"),
    ]
    assert [(o.effect, o.remedy) for o in app_map.omissions] == [("unknown", remedy)]
    write_journal(tmp_path, *OPENING, j.Ended(reason="normal"))
    (tmp_path / "gaps.json").write_text('[{"type": "avoided", "effect": "changes", "remedy": "--may change"}]')
    assert [(o.effect, o.remedy) for o in converter.load(tmp_path).omissions] == [("changes", "--may change")]


def test_a_baseline_gives_ids_and_names_and_no_id_is_used_twice(tmp_path):
    write_pages(tmp_path)
    kept = j.PageFound(page=THIRD, entry="move", id="p0002", name="Purchases")
    write_journal(tmp_path, *OPENING, j.PageFound(page=SECOND, entry="move", id="../x"), kept)
    pages = converter.load(tmp_path).pages.values()
    assert [(p.id, p.name) for p in pages] == [("p0001", "Home"), ("p0002-2", "Sign in"), ("p0002", "Purchases")]


def test_every_screen_has_the_words_of_the_crawl_and_of_the_caller(tmp_path):
    write_pages(tmp_path)
    (tmp_path / "words.toml").write_text('back = ["Help"]')
    started = j.Started(package=APP, vocabulary=(VocabularyFile(back=["Name"]),))
    write_journal(tmp_path, started, OPENING[1], *found(SECOND, HOME, "Account", 0))
    app_map = converter.load(tmp_path, load_vocabulary([tmp_path / "words.toml"]))
    words = app_map.screen(app_map.pages["p0001"].first_view).vocabulary
    assert [words["back"].is_all_of(word) for word in ("Back", "Name", "Help", "Orders")] == [True, True, True, False]


def test_a_tree_that_was_only_seen_teaches_identity_and_adds_no_element(tmp_path):
    write_pages(tmp_path)
    (tmp_path / HOME / "seen_1.xml").write_text(other := tree("Welcome", "Tour", "Tips"), "utf-8")
    started = j.Started(package=APP, avoid=(Rule(target="Sync"),))
    write_journal(tmp_path, started, OPENING[1], j.Seen(page=HOME, view=f"{HOME}/seen_1.xml"))
    app_map = converter.load(tmp_path)
    home = app_map.pages["p0001"]
    assert app_map.index.recognise(template_of(Screen.parse(other), home.activity)) == "p0001"
    assert (len(home.views), [e.label for e in home.elements]) == (1, ["Account", "Orders", "Help"])
    assert app_map.avoid == started.avoid
