"""Tab bars that run down the screen."""

import pytest

from viewtree.screen.screen import Screen


def column(width, scrollable=False):
    rows = "".join(
        f'<node class="android.widget.FrameLayout" package="a.b" text="{name}" clickable="true" '
        f'selected="{str(name == "Music").lower()}" bounds="[0,{200 * n}][{width},{200 * n + 200}]"/>'
        for n, name in enumerate(("Films", "Music", "Books"))
    )
    bar = f'<node class="android.view.ViewGroup" package="a.b" scrollable="{str(scrollable).lower()}" '
    root = '<node class="android.widget.FrameLayout" package="a.b" bounds="[0,0][1600,1000]">'
    return Screen.parse(f'<hierarchy>{root}{bar} bounds="[0,0][{width},1000]">{rows}</node></node></hierarchy>')


@pytest.mark.parametrize(
    ("screen", "tabs"), [(column(200), ["Music"]), (column(1600), []), (column(200, scrollable=True), [])]
)
def test_a_narrow_rail_has_tabs_and_a_list_with_a_selected_row_has_none(screen, tabs):
    assert [words for words, _ in screen.selected_tabs] == tabs
