"""Small dumps in HomeTrans's layout, written by hand."""

import json

from converter import validate
from schemas.journal import JOURNAL_FILE, ControlRef, journal_line
from schemas.parsed import ParsedPage
from tapatlas.converting import convert
from tests.viewtree.trees import APP, label, row, window, xml


def top_of(place):
    return 400 + 150 * place


def tree(title, *rows, more=()):
    """A page with a title and a row for each label."""
    return xml(window(label(title, 120), *(row(top_of(i), text) for i, text in enumerate(rows)), *more))


def step(text, place, **more):
    top = top_of(place)
    return {"element": text, "text": text, "center": [540, top + 75], "bounds": f"[0,{top}][1080,{top + 150}]", **more}


def ref(text, place):
    top = top_of(place)
    return ControlRef(label=text, cls="android.view.View", bounds=(0, top, 1080, top + 150), point=(540, top + 75))


def write_page(dump, name, view, click_path, **meta):
    folder = dump / (f"page_{name:04}_Main" if isinstance(name, int) else name)
    folder.mkdir(parents=True)
    (folder / "view.xml").write_text(view, "utf-8")
    focus = {"current_focus": f"mCurrentFocus=Window{{1 u0 {APP}/.Main}}"}
    content = {"click_path": click_path, "activity_info": focus, **meta}
    (folder / "meta.json").write_text(json.dumps(content, ensure_ascii=False, indent=1), "utf-8")
    return folder


def write_journal(dump, *events):
    (dump / JOURNAL_FILE).write_text("".join(map(journal_line, events)), "utf-8")


def three_pages(dump):
    write_page(dump, 1, tree("首页", "全部职业", "Settings"), [])
    write_page(dump, 2, tree("就业", "名企招聘"), [step("全部职业", 0)])
    write_page(dump, 3, tree("Settings", "About"), [step("Settings", 1)])
    return dump


def converted(dump, **options):
    """The map, which must be valid."""
    path = convert(dump, **options).path
    assert validate(path) == []
    for file in dump.glob("*/page.parsed.json"):
        content = file.read_text("utf-8")
        assert ParsedPage.model_validate_json(content).model_dump_json(indent=2, exclude_unset=True) == content.strip()
    return json.loads(path.read_text("utf-8"))


def parsed(folder):
    return json.loads((folder / "page.parsed.json").read_text("utf-8"))


def edges(ui):
    names = {(p["page_id"], e["element_id"]): e["element_name"] for p in ui["pages"] for e in p["elements"]}
    return [
        (source, names.get((source, flow["trigger_event"]["target_element_id"])), flow["target_page_id"])
        for flow in ui["flows"]
        for source in [flow["source_page_id"]]
    ]


def gaps(ui):
    return [(gap["type"], gap["location"]) for gap in ui["gaps"]]
