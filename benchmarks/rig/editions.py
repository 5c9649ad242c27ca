"""Any modelled app's next release. Of its controls it rewords three in ten, and it drops one row in twelve."""

from dataclasses import replace

from device.virtual.spec import Item, Screen, Spec, Text
from device.virtual.widgets import dice


def next_edition(spec: Spec) -> Spec:
    return replace(spec, screens=[_revised(screen) for screen in spec.screens], version="2.0", rename_id=_renamed)


def _revised(screen: Screen) -> Screen:
    body = list(screen.body)
    if screen.kind == "page":
        if dice(screen.name) % 2 and len(body) > 2 and all(item.kind != "feed" for item in body[:3]):
            body[0], body[2] = body[2], body[0]
        body = [Text("★"), *(item for item in body if item.kind != "row" or dice("gone", item.label) % 12)]
    return replace(
        screen,
        body=[_reworded(item) for item in body],
        actions=[_reworded(item) for item in screen.actions],
        lead=screen.lead and _reworded(screen.lead),
    )


def _reworded(item: Item) -> Item:
    if item.go in ("", "back"):
        return item
    label, latin = item.label, item.label.isascii()
    wordings = {
        1: label.upper() if latin else f"【{label}】",
        2: f"{label} (3)",
        3: f"{label}…",
        4: f"My {label.lower()}" if latin else f"我的{label}",
        5: f"{label} & more" if latin else f"{label}与更多",
        6: label[:-1] if len(label) > 3 else f"{label} ›",
    }
    return replace(item, wording=wordings.get(dice("words", label) % 20, item.wording))


def _renamed(name: str) -> str:
    return name if dice("ids", name) % 3 else f"{name}_v2"
