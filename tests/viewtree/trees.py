"""Small view trees, written by hand."""

from xml.sax.saxutils import quoteattr

from viewtree.screen.screen import Screen

APP = "org.example.app"


def node(box, *children, cls="android.view.View", text="", desc="", rid="", flags="", package=APP, **more):
    attrs = {"class": cls, "text": text, "content-desc": desc, "package": package, **more}
    attrs |= {"resource-id": rid and f"{package}:id/{rid}", "bounds": "[{},{}][{},{}]".format(*box)}
    attrs |= dict.fromkeys(flags.split(), "true")
    return f"<node {' '.join(f'{k}={quoteattr(v)}' for k, v in attrs.items())}>{''.join(children)}</node>"


def label(text, top, left=40, **more):
    return node((left, top, left + 500, top + 60), cls="android.widget.TextView", text=text, **more)


def button(text, top, left=100, **more):
    return node((left, top, left + 300, top + 120), cls="android.widget.Button", text=text, flags="clickable", **more)


def row(top, *texts, **more):
    lines = [label(text, top + 75 - 30 * len(texts) + 60 * i) for i, text in enumerate(texts)]
    return node((0, top, 1080, top + 150), *lines, flags="clickable", **more)


def window(*children, box=(0, 0, 1080, 2400), **more):
    return node(box, *children, cls="android.widget.FrameLayout", **more)


def xml(*windows):
    return f'<hierarchy rotation="0">{"".join(windows)}</hierarchy>'


def page(*children):
    return Screen.parse(xml(window(*children)), APP)


def dialog(*children):
    return Screen.parse(xml(window(*children, box=(60, 800, 1020, 1600))), APP)
