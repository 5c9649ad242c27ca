"""Every state of a recording as one page of a dump, for scoring a converter's de-duplication alone.

python -m benchmarks.rig.pages write RECORDING DUMP, then convert DUMP, then
python -m benchmarks.rig.pages score RECORDING DUMP
"""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.rig.recorded import RecordedApp
from device.virtual.tree import Widget, to_xml
from schemas.errors import TapatlasError
from schemas.files import read_json, write_file, write_json


def write(app: RecordedApp, dump: Path) -> None:
    paths = _click_paths(app)
    for folder, name in state_folders(app).items():
        state = app.states[name]
        widgets, component = app.widgets(state), f"{app.package}/{state.activity}"
        meta = {
            "page_id": folder,
            "activity_info": {
                "resumed_activity": f"topResumedActivity=ActivityRecord{{5d1c0a7 u0 {component} t41}}",
                "current_focus": f"mCurrentFocus=Window{{91b2e44 u0 {component}}}",
            },
            "clickable_elements": [_element(widget) for widget in widgets if widget.tap],
            "view_xml": f"{folder}/view.xml",
            "view_xmls": [f"{folder}/view.xml"],
            "click_path": paths.get(name, "manual"),
        }
        write_file(dump / folder / "view.xml", to_xml([(app.package, widgets[0])], rich=False))
        write_json(dump / folder / "meta.json", meta)


def score(app: RecordedApp, dump: Path) -> dict[str, object]:
    screen = {folder: app.states[name].screen for folder, name in state_folders(app).items()}
    kept = [screen[page["page_name"]] for page in read_json(dump / "ui_elements.json")["pages"]]
    every = set(screen.values())
    return {
        "states": len(screen),
        "screens": len(every),
        "screens_kept": len(set(kept)),
        "pages": len(kept),
        "duplicate_pages": len(kept) - len(set(kept)),
        "screens_lost": sorted(every - set(kept)),
    }


def state_folders(app: RecordedApp) -> dict[str, str]:
    order = dict.fromkeys([*_click_paths(app), *sorted(app.states)])
    return {f"page_{i:04}_{app.states[name].activity.rpartition('.')[2]}": name for i, name in enumerate(order, 1)}


def _click_paths(app: RecordedApp) -> dict[str, list[dict[str, Any]]]:
    paths: dict[str, list[dict[str, Any]]] = {app.start: []}
    queue = [app.start]
    for name in queue:
        widgets = app.widgets(app.states[name])
        for (verb, index), target in app.states[name].moves.items():
            if target in app.states and target not in paths:
                step = _element(widgets[index]) | {"long-clickable": verb == "hold", "scroll_info": None}
                step["element"] = step["text"] or step["content-desc"] or step["resource-id"] or "unknown"
                paths[target] = [*paths[name], step]
                queue.append(target)
    return paths


def _element(widget: Widget) -> dict[str, Any]:
    return {
        "class": widget.cls,
        "text": next((inner.text for inner in widget.walk() if inner.text), ""),
        "resource-id": widget.rid,
        "content-desc": widget.desc,
        "bounds": str(widget.box),
        "center": list(widget.box.center),
        "long-clickable": False,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rig.pages", description=__doc__)
    parser.add_argument("verb", choices=["write", "score"])
    parser.add_argument("recording", type=Path)
    parser.add_argument("dump", type=Path)
    options = parser.parse_args()
    try:
        if options.verb == "write":
            write(RecordedApp(options.recording), options.dump)
        else:
            print(json.dumps(score(RecordedApp(options.recording), options.dump), ensure_ascii=False))
    except TapatlasError as error:
        parser.exit(error.exit_status, f"error: {error}\n")


if __name__ == "__main__":
    main()
