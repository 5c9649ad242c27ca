"""Words and icons, drawn with whatever font the computer has."""

from contextlib import suppress
from functools import cache

from PIL import ImageDraw, ImageFont

from viewtree.geometry import Box, Point

# Pillow looks for these names in the system's font folders. The number picks the Simplified Chinese face.
_CJK_FONTS = (
    ("NotoSansCJK-Regular.ttc", 2), ("NotoSansSC-Regular.otf", 0), ("wqy-microhei.ttc", 0), ("wqy-zenhei.ttc", 0),
    ("msyh.ttc", 0), ("simhei.ttf", 0), ("PingFang.ttc", 0), ("Hiragino Sans GB.ttc", 0), ("Arial Unicode.ttf", 0),
)  # fmt: skip
_FIRST_CJK = "\u2e80"
# Words in an icon's name -> its strokes, as points around its centre.
_STROKES = {
    ("up", "back", "返回"): [[(24, 0), (-24, 0)], [(-2, -22), (-24, 0), (-2, 22)]],
    ("drawer", "menu", "菜单"): [[(-26, y), (26, y)] for y in (-18, 0, 18)],
    ("more", "更多"): [[(0, y - 4), (0, y + 4)] for y in (-20, 0, 20)],
    ("add", "new", "新"): [[(-24, 0), (24, 0)], [(0, -24), (0, 24)]],
    ("sort", "filter", "排序"): [[(-26, y), (x, y)] for x, y in ((26, -18), (10, 0), (-8, 18))],
    ("share", "分享"): [[(22, -22), (-22, 0), (22, 22)]],
    ("close", "关闭"): [[(-20, -20), (20, 20)], [(-20, 20), (20, -20)]],
}


@cache
def cjk_font() -> ImageFont.FreeTypeFont | None:
    for name, face in _CJK_FONTS:
        with suppress(OSError):  # not on this computer
            return ImageFont.truetype(name, index=face, layout_engine=ImageFont.Layout.BASIC)
    return None


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    found = cjk_font()
    return found.font_variant(size=size) if found else ImageFont.load_default(size)


def draw_words(draw: ImageDraw.ImageDraw, words: str, box: Box, size: int, ink: str, centred: bool = False) -> None:
    """Draw one line of text, cut to fit. Without a font for it, Chinese shows as a bar of its length."""
    if box.height < size or not words:
        return
    font, (x, y) = _font(size), box.center
    words = words.replace("\n", " ")[: box.width * 4 // size]
    while len(words) > 2 and font.getlength(words) > box.width:
        words = words[:-2] + "…"
    if cjk_font() is None and max(words, default="") >= _FIRST_CJK:
        width = min(box.width, len(words) * size * 3 // 4)
        left = x - width // 2 if centred else box.left
        draw.rounded_rectangle((left, y - size // 5, left + width, y + size // 5), size // 5, ink)
    else:
        draw.text((x if centred else box.left, y), words, ink, font, anchor="mm" if centred else "lm")


def draw_glyph(draw: ImageDraw.ImageDraw, name: str, centre: Point, ink: str) -> None:
    (x, y), name = centre, name.lower()
    if "search" in name or "搜索" in name:
        draw.ellipse((x - 26, y - 26, x + 12, y + 12), None, ink, 6)
        draw.line((x + 6, y + 6, x + 26, y + 26), ink, 7)
    elif strokes := next((lines for words, lines in _STROKES.items() if any(w in name for w in words)), None):
        for stroke in strokes:
            draw.line([(x + dx, y + dy) for dx, dy in stroke], ink, 7, joint="curve")
    else:
        draw.ellipse((x - 26, y - 26, x + 26, y + 26), None, ink, 6)
        draw.ellipse((x - 8, y - 8, x + 8, y + 8), ink)
