import contextlib

import pytest
from hypothesis import given, settings, strategies

from tests.shared import SHARED, needs_shared
from tests.viewtree.trees import button, node, window, xml
from viewtree.identity.template import template_of
from viewtree.platforms.parse import MAX_DEPTH, MAX_TREE_BYTES, TreeError
from viewtree.screen.screen import Screen

TREE = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>" + xml(window(button("设置", 300)))


def labels(source):
    return [control.label for control in Screen.parse(source).controls]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk"])
def test_the_encoding_is_found_whatever_is_declared(encoding):
    assert labels(TREE.replace("><", ">\r\n<").encode(encoding)) == ["设置"]


def test_what_adb_prints_round_the_tree_is_left_out():
    assert labels(f"WARNING: linker: libdvm.so has <text> relocations\n{TREE}UI hierchary dumped to: /dev/tty\n") == [
        "设置"
    ]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a\x01b", "a.b"),
        ("a&#0;b", "a.b"),
        ("a&#55357;&#56397;", "a👍"),
        ("a&#xD83D;b", "a.b"),
        ("R&D", "R&D"),
        ("a&#9999999;b", "a.b"),
    ],
)
def test_bad_characters_and_references_are_mended(written, read):
    assert labels(TREE.replace("设置", written)) == [read]


def test_appium_source_names_its_tags_by_class():
    source = """<hierarchy index="0" class="hierarchy">
    <android.widget.FrameLayout package="p" bounds="[0,0][1080,2400]">
      <a.Tab$View text="Shown" clickable="true" displayed="true" bounds="[0,0][100,100]"/>
      <android.widget.Button text="Hidden" clickable="true" displayed="false" bounds="[0,200][100,300]"/>
    </android.widget.FrameLayout></hierarchy>"""
    assert labels(source) == ["Shown"]


def nested(depth):
    return xml(node((0, 0, 9, 9)).removesuffix("</node>") * depth + button("Deep", 0, 0) + "</node>" * depth)


def test_a_tree_near_the_depth_limit_is_read():
    screen = Screen.parse(nested(MAX_DEPTH - 1))
    assert template_of(screen).controls == {"deep"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "It is empty"),
        ("ERROR: could not get idle state.", "idle state"),
        (TREE[:-40], "cut short"),
        (
            '<!DOCTYPE h [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><hierarchy><node text="&b;"/></hierarchy>',
            "entities are refused",
        ),
        (nested(MAX_DEPTH + 1), "levels"),
        (b"\xff\xff\xff", "not UTF-8"),
    ],
    ids=["empty", "adb error", "truncated", "entities", "deep", "binary"],
)
def test_what_is_no_tree_is_refused_by_name_and_cause(source, cause):
    with pytest.raises(TreeError, match=rf"view\.xml.*{cause}"):
        Screen.parse(source, name="view.xml")


def test_an_oversized_tree_is_refused_unread():
    with pytest.raises(TreeError, match="limit"):
        Screen.parse(bytes(MAX_TREE_BYTES + 1))


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    start=strategies.integers(0, len(TREE)),
    length=strategies.integers(0, 30),
    junk=strategies.binary(max_size=12) | strategies.text("<>&#;x\"'/[],-09", max_size=12).map(str.encode),
)
def test_the_parser_raises_only_its_own_error(start, length, junk):
    data = TREE.encode()
    with contextlib.suppress(TreeError):
        screen = Screen.parse(data[:start] + junk + data[start + length :])
        assert all(control.box.holds(control.point) for control in screen.controls)
        assert template_of(screen) == template_of(Screen.parse(data[:start] + junk + data[start + length :]))


@needs_shared
def test_every_real_tree_parses_and_keeps_its_labelled_controls():
    paths = sorted((SHARED / "hierarchies").rglob("*.xml"))
    assert paths
    for path in paths:
        screen = Screen.parse(path.read_bytes(), name=path.name)
        taps = [
            n
            for window in screen.windows
            if window.package == screen.package
            for n in window.walk()
            if n.clickable and n.enabled and not n.box.empty
        ]
        if any(any(char.isalpha() for char in n.text + n.desc) for tap in taps for n in tap.walk()):
            assert any(control.label for control in screen.controls), path
