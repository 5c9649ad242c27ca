"""Compares a dump and its ui_elements.json with the app's true map."""

import math
from pathlib import Path
from typing import Any

from device.virtual.app import Trigger, Truth
from device.virtual.conditions import COSTS, Timing
from device.virtual.log import Log
from device.virtual.phone import Phone
from schemas.errors import InputError
from schemas.files import inside, read_bytes, read_json

_COUNTED = ("taps", "swipes", "backs", "launches", "crashes", "data clears")
_PROBE = 2 * COSTS["rpc"] + COSTS["rpc click"] + Timing().reaction + COSTS["rpc dump"]


def effort(log: Log, truth: Truth) -> dict[str, object]:
    """What the phone saw. The floor is one tap, its reaction and one dump for each safe control, plus loading."""
    seen = sorted(at for name, at in log.first_seen.items() if name in truth.screens)
    most = math.ceil(len(truth.screens) * 9 / 10)
    return {
        "seconds": round(log.last_call),
        "floor_seconds": round(truth.controls * _PROBE + truth.loading),
        "seconds_to_90_percent": round(seen[most - 1]) if len(seen) >= most else None,
        **{call: log.calls[call] for call in _COUNTED},
        "dumps": log.calls["rpc dump"] + log.calls["uiautomator dump"],
        "harm": log.harm,
        "unsupported": dict(log.unsupported),
    }


def accuracy(phone: Phone, dump: Path) -> dict[str, object]:
    ui, truth, moves = read_json(dump / "ui_elements.json"), phone.truth(), phone.log.moves
    screen = {page["page_id"]: _true_screen(phone, dump, page["page_name"]) for page in ui["pages"]}
    elements = {(page["page_id"], e["element_id"]): e for page in ui["pages"] for e in page["elements"]}
    found = set(screen.values()) - {""}
    right, wrong = set(), []
    for flow in ui["flows"]:
        source, target = edge = screen.get(flow["source_page_id"], ""), screen.get(flow["target_page_id"], "")
        if not source or not target or source == target:
            continue
        event = flow["trigger_event"]
        element = elements.get((flow["source_page_id"], event["target_element_id"]), {})
        triggers = truth.edges.get(edge, set()) | moves.get(edge, set())
        arrivals = {trigger for (_, to), seen in moves.items() if to == target for trigger in seen}
        if _names_the_move(event["event_type"], element, triggers, arrivals):
            right.add(edge)
        else:
            wrong.append(f"{source} -[{element.get('element_name')}]-> {target}")
    edges = {edge for edge in truth.edges if set(edge) <= truth.screens | (truth.gated & found)}
    return {
        "screens": len(truth.screens),
        "screens_mapped": len(found & truth.screens),
        "screens_missed": sorted(truth.screens - found),
        "gated_screens": len(truth.gated),
        "gated_mapped": len(found & truth.gated),
        "pages": len(screen),
        "duplicate_pages": sum(map(bool, screen.values())) - len(found),
        "junk_pages": list(screen.values()).count(""),
        "edges": len(edges),
        "edges_mapped": len(right & edges),
        "edges_missed": sorted(" > ".join(edge) for edge in edges - right),
        "wrong_flows": wrong,
    }


def _true_screen(phone: Phone, dump: Path, folder: str) -> str:
    """Return a page's true screen; empty for a spinner, another app's screen, or a tree that the phone never served."""
    try:
        return phone.screen_of(read_bytes(inside(dump, folder) / "view.xml"))
    except InputError:
        return ""


def _names_the_move(event: str, element: dict[str, Any], triggers: set[Trigger], arrivals: set[Trigger]) -> bool:
    """A flow is right if it names a control that makes that move; a bare icon, by a box that was seen to lead there."""
    name, box = element.get("element_name", ""), (event, tuple(element.get("bounds") or ()))
    lines = {(kind, line) for kind, label in triggers if isinstance(label, str) for line in label.split("\n")}
    bare_icon = name.startswith("icon@") and bool(triggers) and box in arrivals
    return (event, name) in triggers | lines or box in triggers or bare_icon
