"""Pages, elements, flows and gaps, from dumps that have only click paths."""

import json
import shutil

import pytest

import converter
from converter.naming import element_id
from tests.converter.dumps import converted, edges, gaps, parsed, step, three_pages, tree, write_page
from tests.shared import SHARED, needs_shared
from tests.viewtree.trees import APP, label, node, window, xml
from viewtree.screen.screen import Screen

ICON = node((900, 100, 1000, 200), cls="android.widget.ImageButton", rid="more", flags="clickable")


def test_a_page_and_a_flow_are_as_the_schema_has_them(tmp_path):
    ui = converted(three_pages(tmp_path), app_name="Jobs")
    assert (ui["app_info"]["app_name"], ui["app_info"]["package_name"]) == ("Jobs", APP)
    assert ui["app_info"]["tech_stack"] == "Jetpack Compose (single-Activity)"
    page = ui["pages"][0]
    assert (page["page_id"], page["page_name"], page["page_name_cn"]) == ("p0001", "page_0001_Main", "首页")
    assert (page["component_name"], page["repr_text"]) == ("Main", ["首页", "全部职业", "Settings"])
    assert page["_display_texts_ref"] == "page_0001_Main/page.parsed.json#display_texts"
    assert page["elements"][0] == {
        "element_id": "quanbuzhiye_0",
        "element_name": "全部职业",
        "element_type": "Clickable",
        "locator": {"type": "text", "value": "全部职业"},
        "bounds": [0, 400, 1080, 550],
        "source": "bfs-runtime",
    }
    assert edges(ui) == [("p0001", "全部职业", "p0002"), ("p0001", "Settings", "p0003")]
    assert (ui["flows"][0]["flow_id"], ui["flows"][0]["source"], ui["gaps"]) == ("p0002_e1", "bfs-click-path", [])


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("全部职业", "quanbuzhiye_3"),
        ("重新登录 QQ", "chongxindenglu_qq_3"),
        ("What's new?", "whats_new_3"),
        ("Größe", "grosse_3"),
        ("Настройки", "nastroyki_3"),
        ("설정", "seoljeong_3"),
        ("ホーム", "homu_3"),
        ("+", "text_3"),
        ("", "icon_3"),
    ],
)
def test_element_ids(words, wanted):
    assert element_id(words, 3) == wanted


def test_a_bare_icon_goes_by_its_bounds_and_never_by_its_id(tmp_path):
    write_page(tmp_path, 1, tree("Home", more=[ICON]), [])
    by_id = {"element": f"{APP}:id/more", "resource-id": f"{APP}:id/more", "center": [910, 110]}
    write_page(tmp_path, 2, tree("Menu", "Help"), [by_id])
    write_page(tmp_path, 3, tree("Hidden", "Close"), [{"element": "unknown", "center": [5, 2000]}])
    ui = converted(tmp_path)
    icon, unknown = ui["pages"][0]["elements"]
    assert (icon["element_name"], icon["element_type"]) == ("icon@950,150", "Image")
    assert icon["locator"] == {"type": "bounds", "value": "[900,100][1000,200]"}
    assert (unknown["element_name"], unknown["source"]) == ("icon@5,2000", "bfs-runtime-clicked")
    assert gaps(ui) == [("element", "p0001")]
    assert ui["app_info"]["tech_stack"] == "Android (runtime view-tree)"


def test_a_clicked_control_that_the_page_lacks_is_added_with_its_own_words(tmp_path):
    write_page(tmp_path, 1, tree("News", "Today's story"), [])
    write_page(tmp_path, 2, tree("Story", "Share"), [step("Another story\n5 min", 0)])
    ui = converted(tmp_path)
    assert [e["source"] for e in ui["pages"][0]["elements"]] == ["bfs-runtime", "bfs-runtime-clicked"]
    assert edges(ui) == [("p0001", "Another story", "p0002")]


def test_a_duplicate_gives_its_page_its_controls_texts_and_children(tmp_path):
    first = write_page(tmp_path, 1, tree("Home", "Alpha", "Beta", "Expand"), [])
    expanded = tree("Home", "Alpha", "Beta", "Expand", "Gamma", more=[label("More to see", 1500)])
    second = write_page(tmp_path, 2, expanded, [step("Expand", 2)])
    write_page(tmp_path, 3, tree("Gamma", "Close"), [step("Expand", 2), step("Gamma", 3)])
    ui = converted(tmp_path)
    assert [page["page_id"] for page in ui["pages"]] == ["p0001", "p0003"]
    assert edges(ui) == [("p0001", "Gamma", "p0003")]
    assert (parsed(first)["duplicate_of"], parsed(second)["duplicate_of"]) == (None, first.name)
    assert [text["text"] for text in parsed(first)["display_texts"]] == ["Home", "More to see"]
    assert [(element.label, how) for element, how in converter.load(tmp_path).flows[0].lead_up] == [("Expand", "tap")]


def test_scrolled_views_add_up_without_repeats(tmp_path):
    folder = write_page(tmp_path, 1, tree("Home", "Alpha", "Beta"), [])
    for number, rows in ((2, ("Beta", "Gamma")), (10, ("Gamma", "Delta"))):
        (folder / f"view_scroll_{number}.xml").write_text(tree("Home", *rows, more=[label("The end", 2000)]), "utf-8")
    converted(tmp_path)
    found = parsed(folder)
    assert [(e["text"], e["scroll_index"]) for e in found["clickable_elements"]] == [
        ("Alpha", 0),
        ("Beta", 0),
        ("Gamma", 2),
        ("Delta", 10),
    ]
    assert found["clickable_elements"][0]["selector"]["innerText"] == "Alpha"
    assert (found["display_texts"][1], found["display_text_count"]) == (
        {"text": "The end", "bounds": "[40,2000][540,2060]"},
        2,
    )


def test_two_controls_with_one_label_at_two_scroll_positions_stay_two(tmp_path):
    folder = write_page(tmp_path, 1, tree("Home", "See all"), [])
    (folder / "view_scroll_1.xml").write_text(tree("Home", "Shops", "See all"), "utf-8")
    write_page(tmp_path, 2, tree("Offers", "A"), [step("See all", 0)])
    write_page(tmp_path, 3, tree("Shops", "B"), [step("See all", 1, scroll_info={"scroll_index": 1})])
    assert [flow.element.scroll_index for flow in converter.load(tmp_path).flows] == [0, 1]


def test_a_missing_parent_is_a_null_source_and_a_gap(tmp_path):
    write_page(three_pages(tmp_path), 4, tree("About", "Licence"), [step("Settings", 1), step("About", 0)])
    shutil.rmtree(tmp_path / "page_0003_Main")
    ui = converted(tmp_path)
    assert (edges(ui)[-1], gaps(ui)) == ((None, None, "p0004"), [("flow", "p0004")])


def test_a_parent_is_matched_on_the_centre_too_and_must_be_unique(tmp_path):
    write_page(three_pages(tmp_path), 4, tree("About", "Licence"), [step("Settings", 5), step("About", 0)])
    write_page(tmp_path, 5, tree("Offer", "Later"), [step("全部职业", 0)])
    write_page(tmp_path, 6, tree("Firms", "Filter"), [step("全部职业", 0), step("名企招聘", 0)])
    assert gaps(converted(tmp_path)) == [("flow", "p0004"), ("flow", "p0006")]


def test_a_long_press_is_its_own_event_and_its_own_parent(tmp_path):
    held = step("Settings", 1, **{"long-clickable": True})
    write_page(three_pages(tmp_path), 4, tree("Shortcut", "Pin"), [held])
    write_page(tmp_path, 5, tree("Pinned", "Done"), [held, step("Pin", 0)])
    ui = converted(tmp_path)
    assert [flow["trigger_event"]["event_type"] for flow in ui["flows"]] == ["CLICK", "CLICK", "LONG_CLICK", "CLICK"]
    assert edges(ui)[-1] == ("p0004", "Pin", "p0005")


def test_a_merged_variant_brings_its_flow_its_controls_and_its_children(tmp_path):
    write_page(tmp_path, 1, tree("Home", "Inbox", "Unread"), [])
    variant = {"variant_id": "variant_001", "click_path": [step("Unread", 1)]}
    folder = write_page(tmp_path, 2, tree("Mail", "Sort"), [step("Inbox", 0)], _merged_variants=[variant])
    (folder / "variant_001").mkdir()
    (folder / "variant_001" / "view.xml").write_text(tree("Mail", "Sort", "Filter"), "utf-8")
    write_page(tmp_path, 3, tree("Filters", "Starred"), [step("Unread", 1), step("Filter", 1)])
    ui = converted(tmp_path)
    assert edges(ui) == [("p0001", "Inbox", "p0002"), ("p0001", "Unread", "p0002"), ("p0002", "Filter", "p0003")]
    assert {element["source"] for element in ui["pages"][1]["elements"]} == {"bfs-runtime"}


def test_manual_pages_have_ids_of_their_own_and_neither_flow_nor_gap(tmp_path):
    write_page(three_pages(tmp_path), "manual_0001_Pay", tree("Wallet", "Cards"), "manual", description="By hand")
    ui = converted(tmp_path)
    assert (ui["pages"][-1]["page_id"], ui["pages"][-1]["description"]) == ("m0001", "By hand")
    assert (len(ui["flows"]), ui["gaps"]) == (2, [])


def test_a_deep_link_has_no_invented_source(tmp_path):
    link = {"element": "app://gift", "deep_link": "app://gift"}
    write_page(three_pages(tmp_path), 4, tree("Gift", "Rules"), [link])
    write_page(tmp_path, 5, tree("Rules", "Print"), [link, step("Rules", 0)])
    ui = converted(tmp_path)
    assert edges(ui)[2:] == [(None, None, "p0004"), ("p0004", "Rules", "p0005")]
    assert [flow.link for flow in converter.load(tmp_path).path_to("p0005")] == ["app://gift", ""]


def test_a_field_is_a_text_input_and_a_childs_description_is_a_label(tmp_path):
    field = node((0, 400, 1080, 500), cls="android.widget.EditText", hint="Name", flags="clickable")
    icon = node((0, 600, 100, 700), node((0, 600, 100, 700), desc="Scan"), flags="clickable")
    write_page(tmp_path, 1, xml(window(field, icon)), [])
    elements = converted(tmp_path)["pages"][0]["elements"]
    assert [(e["element_name"], e["element_type"]) for e in elements] == [("Name", "TextInput"), ("Scan", "Clickable")]


def test_load_writes_nothing(tmp_path):
    before = sorted(three_pages(tmp_path).rglob("*"))
    assert list(converter.load(tmp_path).routes.graph.edges()) == [("p0001", "p0002"), ("p0001", "p0003")]
    assert sorted(tmp_path.rglob("*")) == before


@needs_shared
@pytest.mark.parametrize("name", ["musicplayer", "wikipedia"])
def test_hometrans_dumps_convert_with_every_path_resolved(name):
    app_map = converter.load(SHARED / "dumps" / name)
    assert {gap.type for gap in app_map.gaps} <= {"element"}
    assert all(app_map.path_to(page) is not None for page in app_map.pages)
    assert all(flow.element.source == "bfs-runtime" for flow in app_map.flows)


@needs_shared
def test_each_real_tree_with_a_labelled_control_yields_a_text_locator(tmp_path):
    labelled = {}
    for number, file in enumerate(sorted((SHARED / "hierarchies").rglob("*.xml")), 1):
        folder = write_page(tmp_path, number, "", "manual", activity_info=None)
        shutil.copyfile(file, folder / "view.xml")
        labelled[folder] = any(control.label for control in Screen.parse(file.read_bytes()).controls)
    converted(tmp_path)
    assert sum(labelled.values()) > 50
    assert {f: any(e["text"] for e in parsed(f)["clickable_elements"]) for f in labelled} == labelled


def test_validation_names_every_fault_with_its_place(tmp_path):
    ui = converted(three_pages(tmp_path))
    ui["pages"][0]["elements"][0]["locator"] = {"type": "text", "value": ""}
    ui["pages"][0]["elements"][1]["element_id"] = "quanbuzhiye_0"
    ui["pages"][1] |= {"platform_path": "x", "_mine": 1}
    ui["flows"][0]["target_page_id"] = "p0009"
    ui["flows"].append(ui["flows"][1] | {"flow_id": "x", "source_page_id": None})
    ui["gaps"].append({"type": "weak_locator", "location": "p0008", "reason": ""})
    (tmp_path / "bad.json").write_text(json.dumps(ui), "utf-8")
    assert sorted(fault.place for fault in converter.validate(tmp_path / "bad.json")) == [
        "flows[0].target_page_id",
        "flows[1].trigger_event.target_element_id",
        "flows[2].source_page_id",
        "gaps[0].location",
        "gaps[0].type",
        "pages[0].elements[0].locator.value",
        "pages[0].elements[1].element_id",
        "pages[1].platform_path",
    ]
