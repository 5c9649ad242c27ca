"""Screenshots that look like an app."""

import io
from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw

from device.virtual.glyphs import draw_glyph, draw_words
from device.virtual.phone import Phone
from device.virtual.tree import Widget
from device.virtual.widgets import dice
from viewtree.geometry import Box

PAPER, WHITE, INK, GREY, LINE = "#F7F8FB", "#FFFFFF", "#1D2130", "#737A8C", "#E1E4EC"
_TINTS = ("#E8684A", "#2E9E6B", "#3F7FE0", "#E0A22E", "#8E62D9", "#1FA3B0", "#D9578F")
_CENTRED = ("button", "tab", "chip")
_DIMMING = 0.55
_THUMBNAIL = (54, 120)


def screenshot(phone: Phone, kind: str = "JPEG") -> bytes | None:
    view = phone.visible()
    if view.secure:
        return None
    painter = _Painter(phone.app.size, phone.app.colour)
    if view.behind:
        painter.paint(view.behind())
        painter.dim()
    painter.paint(view.panel if view.behind else view.root)
    if view.popup:
        painter.paint(view.popup.root)
    for _, bar in phone.bars.windows(phone.setup, phone.now()):
        painter.paint(bar)
    if phone.keyboard:
        painter.keyboard(phone.windows.keys)
    return _encoded(painter.image, kind)


def thumbnail(phone: Phone) -> bytes | None:
    """A patch of colour that differs from screen to screen. A screen with content that no dump shows is painted."""
    view = phone.visible()
    if view.secure or any(widget.opaque for widget in view.root.walk()):
        return screenshot(phone)
    return _patch(dice(view.screen) % (1 << 24))


@lru_cache(maxsize=256)
def _patch(colour: int) -> bytes:
    return _encoded(Image.new("RGB", _THUMBNAIL, f"#{colour:06x}"), "PNG")


def _encoded(image: Image.Image, kind: str) -> bytes:
    out = io.BytesIO()
    image.save(out, kind, quality=80, compress_level=1)
    return out.getvalue()


class _Painter:
    def __init__(self, size: tuple[int, int], accent: str) -> None:
        self.image = Image.new("RGB", size, PAPER)
        self._draw, self._accent = ImageDraw.Draw(self.image), accent
        self._pale = "#" + "".join(f"{255 - (255 - part) // 6:02x}" for part in ImageColor.getrgb(accent))

    def dim(self) -> None:
        self.image.paste(self.image.point(lambda level: int(level * _DIMMING)))

    def paint(self, widget: Widget, ink: str = INK, control: Widget | None = None) -> None:
        """Paint a widget and its children. `control` is the clickable widget that it lies in."""
        if widget.box.empty:
            return
        ink = self._shape(widget, ink, control)
        control = widget if widget.control else control
        self._words(widget, ink, control)
        for child in widget.children:
            self.paint(child, ink, control)

    def keyboard(self, area: Box) -> None:
        self._draw.rectangle(area, LINE)
        for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm")):
            for i, letter in enumerate(letters):
                left, top = (area.width - len(letters) * 104) // 2 + i * 104, area.top + 140 + row * 170
                key = Box(left + 6, top, left + 98, top + 140)
                self._draw.rounded_rectangle(key, 14, WHITE)
                draw_words(self._draw, letter, key, 48, INK, centred=True)

    def _shape(self, widget: Widget, ink: str, control: Widget | None) -> str:
        """Paint what lies under the words, and return their colour."""
        draw, box, accent = self._draw, widget.box, self._accent
        match widget.look:
            case "toolbar":
                draw.rectangle(box._replace(top=0), accent)
                draw_words(draw, "9:00", Box(48, 14, 200, 74), 36, WHITE)
                draw.rounded_rectangle((box.right - 110, 30, box.right - 50, 58), 7, WHITE)
                return WHITE
            case "dialog" | "drawer":
                radius = 36 if widget.look == "dialog" else 0
                draw.rounded_rectangle(box._replace(bottom=box.bottom + 20), radius, WHITE)
            case "paper":
                draw.rectangle(box, PAPER)
            case "tabs":
                draw.rectangle(box._replace(bottom=self.image.height), WHITE, LINE, 2)
            case "card":
                draw.rounded_rectangle(box, 30, self._pale)
            case "spinner":
                draw.arc(box, 30, 300, accent, 12)
            case _:
                return self._control_shape(widget, ink, control)
        return ink

    def _control_shape(self, widget: Widget, ink: str, control: Widget | None) -> str:
        draw, box, (x, y), accent = self._draw, widget.box, widget.box.center, self._accent
        match widget.look:
            case "tab" | "chip":
                chosen = widget.has("selected")
                if chosen or widget.look == "chip":
                    pill = Box(box.left + 20, y - 46, max(box.left + 20, box.right - 20), y + 46)
                    draw.rounded_rectangle(pill, 46, self._pale if chosen else LINE)
                return accent if chosen else GREY
            case "button":
                draw.rounded_rectangle(box, 40, accent if widget.has("enabled") else GREY)
                return WHITE
            case "field":
                draw.rounded_rectangle(box, 18, WHITE, accent if widget.has("focused") else GREY, 3)
                return GREY if widget.text == widget.hint else INK
            case "row" | "feed" | "switch" | "choice":
                self._row(widget)
            case "picture" if control:
                initial = next((child.text for child in control.children if child.text), "?")
                draw.rounded_rectangle(box, 48 if control.look == "row" else 22, _TINTS[dice(initial) % len(_TINTS)])
                draw_words(draw, initial[0].upper(), box, 46, WHITE, centred=True)
            case "icon":
                draw_glyph(draw, widget.control, (x, y), ink)
        return ink

    def _row(self, row: Widget) -> None:
        draw, box, y = self._draw, row.box, row.box.center[1]
        draw.rectangle(box, WHITE)
        draw.line((box.left + 40, box.bottom - 1, box.right - 40, box.bottom - 1), LINE, 2)
        on, right = any(widget.has("checked") for widget in row.walk()), box.right - 48
        colour = self._accent if on else GREY
        if box.height < 100:  # mostly scrolled out of view
            return
        if row.look == "switch":
            draw.rounded_rectangle((right - 130, y - 36, right, y + 36), 36, self._accent if on else LINE)
            knob = right - (36 if on else 94)
            draw.ellipse((knob - 26, y - 26, knob + 26, y + 26), WHITE if on else GREY)
        elif row.look == "choice":
            draw.ellipse((right - 56, y - 28, right, y + 28), None, colour, 5)
            if on:
                draw.ellipse((right - 43, y - 15, right - 13, y + 15), colour)
        elif row.look == "row":
            draw.line((right - 22, y - 18, right - 4, y, right - 22, y + 18), GREY, 4)

    def _words(self, widget: Widget, ink: str, control: Widget | None) -> None:
        words, box = widget.text or widget.desc, widget.box
        if not words or (control and control.look == "icon"):
            return
        centred = control is not None and control.look in _CENTRED
        if control and centred:
            box = box._replace(left=control.box.left, right=control.box.right)
        elif widget.control:
            box = box._replace(left=box.left + 40)
        label, _, sub = words.partition("\n")
        if sub:
            draw_words(self._draw, sub, box._replace(top=box.top + 64), 36, GREY, centred)
            box = box._replace(bottom=box.bottom - 56)
        size = {"heading": 54, "sub": 36}.get(widget.look, 42 if centred else 44)
        draw_words(self._draw, label, box, size, GREY if widget.look == "sub" else ink, centred)
