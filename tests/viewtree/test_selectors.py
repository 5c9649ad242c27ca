"""Target strings, the fourteen fields, and the selectors that are built for controls."""

from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from schemas.errors import InputError
from schemas.selector import Selector
from tests.shared import SHARED, needs_shared
from viewtree.screen.screen import Screen
from viewtree.selectors.any_item import any_item_selector, rows_of
from viewtree.selectors.building import selectors_for
from viewtree.selectors.healing import candidates, clear_winner
from viewtree.selectors.matching import find
from viewtree.targets.strings import parse_target
from viewtree.text.rewording import EXTENDED, SAME, TOUCHED_UP, id_likeness, likeness


def node(cls, box, *children, **attrs):
    attrs = {"class": cls, "bounds": "[{},{}][{},{}]".format(*box)} | attrs
    names = {"id": "resource-id", "desc": "content-desc"}
    written = " ".join(f"{names.get(k, k.replace('_', '-'))}={quoteattr(v)}" for k, v in attrs.items())
    return f"<node {written}>{''.join(children)}</node>"


def widget(name, top, *children, **attrs):
    return node(f"android.widget.{name}", (40, top, 1040, top + 100), *children, **attrs)


def screen(*nodes, package="app"):
    window = node("android.widget.FrameLayout", (0, 0, 1080, 2400), *nodes, package=package)
    return Screen.parse(f"<hierarchy>{window}</hierarchy>")


def row(top, words):
    return widget("LinearLayout", top, widget("TextView", top, text=words, id="app:id/title"), clickable="true")


SITE = "https://example.org"
ANDROID = screen(
    widget("TextView", 100, text="Profile", index="0"),
    widget("TextView", 400, text="Email *"),
    widget("EditText", 500, id="app:id/mail", hint="you@example.org", clickable="true"),
    widget("EditText", 700, id="app:id/pw", password="true", clickable="true"),
    widget("Button", 900, text="Save", id="app:id/save", clickable="true"),
    widget("ImageButton", 1100, desc="Share", id="share_tag", clickable="true", checked="true"),
    row(1300, "It's on"),
    row(1500, "Profile"),
    widget("Button", 1700, text="More", clickable="true"),
    widget("Button", 1900, text="More", clickable="true"),
)
WEB = screen(
    node("input", (0, 100, 400, 150), id="q", label="Query", name="term", hint="Find", role="searchbox",
         input_type="search", clickable="true"),
    node("a", (0, 200, 400, 250), text="Docs", role="link", href="/docs", html_class="nav main", clickable="true",
         data_testid="docs", data_row_id="42"),
    package=SITE,
)  # fmt: skip


def tops(nodes):
    return [found.box.top for found in nodes]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("text=rofi", [100, 1500]),
        ("text=It's", [1300]),
        ("text=Shar", [1100]),
        ("Share", [1100]),
        ("accessibility=Shar", []),
        ("Save", []),
        ("1 + 1 = 2", []),
        ("id=save", [900]),
        ("id=app:id/save", [900]),
        ("xpath=//android.widget.Button[@text='More']", [1700, 1900]),
        ("xpath=(//node[@text='More'])[2]", [1900]),
        ("xpath=/hierarchy/android.widget.FrameLayout/android.widget.ImageButton", [1100]),
        ('uiautomator=new UiSelector().className("android.widget.Button").instance(1)', [1700]),
        ('uiautomator=new UiSelector().textStartsWith("sa").clickable(true);', [900]),
        ('uiautomator=new UiSelector().resourceIdMatches(".*/p\\\\w")', [700]),
        ('uiautomator=new UiSelector().clickable(true).childSelector(new UiSelector().text("Profile"))', [1500]),
        ("uiautomator=new UiSelector().index(0).fromParent(new UiSelector().checked(true))", [1100]),
    ],
)
def test_target_strings(target, expected):
    assert tops(parse_target(target).find(ANDROID)) == expected


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("text=", "empty"),
        (" ", "empty"),
        ("txet=Save", "Did you mean 'text='"),
        ("Text=Save", "Did you mean 'text='"),
        ("resource-id=save", "Did you mean 'id='"),
        ("xpath=//a[", "not valid XPath"),
        ("xpath=count(//a)", "gives a value"),
        ("classchain=**/Button", "iOS"),
        ('uiautomator=new UiSelector().txt("a")', "Did you mean 'text'"),
        ('uiautomator=new UiSelector().text("a"', "cannot be read"),
        ('uiautomator=new UiSelector().checked("a")', "cannot be read"),
        ('uiautomator=new UiSelector().textMatches("(")', "regular expression"),
    ],
)
def test_a_malformed_target_is_refused(target, said):
    with pytest.raises(InputError, match=said):
        parse_target(target)


def at(top):
    return {"x": 40, "y": top, "width": 1000, "height": 100}


@pytest.mark.parametrize(
    ("on", "fields", "by", "expected"),
    [
        (ANDROID, {"id": "app:id/mail", "ariaLabel": "Share"}, "id", [500]),
        (ANDROID, {"id": "gone", "ariaLabel": "Share", "innerText": "Save"}, "ariaLabel", [1100]),
        (ANDROID, {"dataTestId": "share_tag"}, "dataTestId", [1100]),
        (ANDROID, {"dataAttributes": {"checked": "true"}}, "dataAttributes", [1100]),
        (ANDROID, {"cssSelector": "FrameLayout > android.widget.Button#save"}, "cssSelector", [900]),
        (ANDROID, {"xPath": "//*[@password='true']"}, "xPath", [700]),
        (ANDROID, {"labelText": "Email"}, "labelText", [500]),
        (ANDROID, {"placeholder": "you@example.org"}, "placeholder", [500]),
        (ANDROID, {"name": "pw"}, "name", [700]),
        (ANDROID, {"rect": at(900), "tagName": "button"}, "rect", [900]),
        (ANDROID, {"role": "textbox", "inputType": "password"}, "filters", [700]),
        (ANDROID, {"innerText": "Save", "role": "textbox"}, "", []),
        (ANDROID, {"innerText": "Save", "tagName": "Switch"}, "", []),
        (ANDROID, {"innerText": "Profile"}, "innerText", [1500]),
        (ANDROID, {"id": "title", "innerText": "It's on"}, "id", [1300]),
        (ANDROID, {"id": "title", "innerText": "Gone", "rect": at(1300)}, "", []),
        (ANDROID, {"innerText": "More"}, "innerText", [1700, 1900]),
        (ANDROID, {"innerText": "More", "rect": at(1900)}, "innerText", [1900]),
        (ANDROID, {"innerText": "More", "neighbours": ["Profile"]}, "innerText", [1700]),
        (ANDROID, {"innerText": "Send", "rect": at(900)}, "", []),
        (ANDROID, {"id": "gone", "rect": at(500), "role": "button"}, "", []),
        (WEB, {"id": "q", "tagName": "INPUT", "inputType": "search", "role": "textbox"}, "id", [100]),
        (WEB, {"labelText": "Query"}, "labelText", [100]),
        (WEB, {"name": "term"}, "name", [100]),
        (WEB, {"dataTestId": "docs"}, "dataTestId", [200]),
        (WEB, {"dataAttributes": {"row-id": "42"}}, "dataAttributes", [200]),
        (WEB, {"cssSelector": "a.nav[href^='/d']"}, "cssSelector", [200]),
        (WEB, {"cssSelector": "input[type=search][placeholder=Find]"}, "cssSelector", [100]),
        (WEB, {"xPath": "//a[text()='Docs']", "role": "link"}, "xPath", [200]),
    ],
)
def test_fields_filters_and_narrowing(on, fields, by, expected):
    found = find(Selector(**fields), on, "tap")
    assert (found.field, tops(match.subject for match in found.matches)) == (by, expected)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Sign in", "SIGN IN…", SAME),
        ("Inbox (2)", "Inbox (15)", SAME),
        ("消息", "【消息】", SAME),
        ("Licences", "Licenses", TOUCHED_UP),
        ("订单", "我的订单", TOUCHED_UP),
        ("Save", "Save draft", EXTENDED),
        ("Level 1", "Level 2", 0),
        ("Allow", "Don't allow", 0),
        ("同意", "不同意", 0),
        ("Next", "Text", 0),
        ("+", "-", 0),
    ],
)
def test_likeness_of_labels(old, new, expected):
    assert likeness(old, new) == expected


def test_likeness_of_ids():
    assert id_likeness("app:id/login_btn", "btnLogin_v2") == TOUCHED_UP
    assert max(id_likeness("login_btn", "logout_btn"), id_likeness("field1", "field2")) == 0


def assert_each_selector_finds_its_control(built, again):
    for place, selector in enumerate(selectors_for(built)):
        found = find(Selector.model_validate_json(selector.model_dump_json()), again, "tap")
        assert found.only and found.only.control is again.controls[place], selector
        assert not found.missed, selector


WORDS = st.sampled_from(
    ["", "", "OK", "ok", "OK go", "Delete", "设置", "a\nb", " 3 ", "..", "'\"<&", "x" * 250, "\ue001"]
)
BOXES = st.builds(
    lambda x, y, w, h: (x, y, x + w, y + h),
    *(st.sampled_from(v) for v in ([0, 500], range(0, 2300, 150), [200, 500], [100, 300])),
)
ATTRIBUTES = st.fixed_dictionaries(
    {"text": WORDS, "desc": WORDS, "id": st.sampled_from(["", "app:id/a", "app:id/b", "android:id/text1", "tag"])},
    optional={"hint": WORDS} | dict.fromkeys(["clickable", "checkable", "selected", "password"], st.just("true")),
)
CLASSES = st.sampled_from(["Button", "EditText", "TextView", "Switch", "LinearLayout", "ListView", "RecyclerView"])


def trees(children):
    return st.builds(
        lambda cls, box, inside, attrs: node(f"android.widget.{cls}", box, *inside, **attrs),
        CLASSES,
        BOXES,
        children,
        ATTRIBUTES,
    )


@settings(max_examples=120, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(st.lists(trees(st.lists(trees(st.just(())), max_size=3)), min_size=1, max_size=5))
def test_a_selector_built_for_a_control_finds_that_control(nodes):
    assert_each_selector_finds_its_control(screen(*nodes), screen(*nodes))


@needs_shared
def test_so_it_does_in_real_trees():
    files = sorted((SHARED / "hierarchies").rglob("*.xml"))
    assert files
    for file in files:
        assert_each_selector_finds_its_control(*(Screen.parse(file.read_bytes()) for _ in range(2)))


def icon(left):
    return node("android.widget.ImageButton", (left, 400, left + 100, 500), clickable="true")


def floating(top, words):
    return widget("EditText", top, widget("TextView", top, text=words), text="12", clickable="true")


@pytest.mark.parametrize(
    ("gone", "others"),
    [
        (row(400, "Idea"), [widget("LinearLayout", 600, widget("TextView", 600, text="Trip\nIdea"), clickable="true")]),
        (icon(200), [icon(0), row(600, "Help")]),
        (floating(500, "Hours"), [widget("TextView", 400, text="Duration"), floating(610, "Minutes")]),
    ],
    ids=["a subtitle", "the bare icon beside it", "a field under the same heading"],
)
def test_what_is_left_does_not_pass_for_a_removed_control(gone, others):
    before = screen(*others[:-1], gone, others[-1])
    after = screen(*others)
    boxes = {control.box for control in after.controls}
    (selector,) = (s for c, s in zip(before.controls, selectors_for(before), strict=True) if c.box not in boxes)
    assert not find(selector, after, "tap").matches
    assert clear_winner(candidates(selector, after)) is None


def link(top, words, href, route, width=100):
    return node("a", (0, top, width, top + 40), text=words, role="link", clickable="true", href=href, route=route)


def test_links_are_told_apart_by_where_they_lead():
    adds = [link(400, "Add", "/groups/add/", "/groups/add/"), link(500, "Add", "/users/add/", "/users/add/")]
    before = screen(*adds, link(600, "ada", "/users/1/", "/users/{id}/"), package=SITE)
    after = screen(link(400, "Add", "/users/add/", "/users/add/"), link(500, "Add", "/groups/add/", "/groups/add/"),
                   link(600, "bartholomew", "/users/7/", "/users/{id}/", width=700), package=SITE)  # fmt: skip
    assert find(selectors_for(before)[1], after).only.node.attrs["href"] == "/users/add/"
    shape = any_item_selector(before.controls[2], before).anyItem
    assert [row.label for row in rows_of(shape, after)] == ["bartholomew"]


def test_a_link_is_known_by_its_address_when_its_words_change():
    before, after = (
        screen(link(400, words, "/explore", "/explore"), package=SITE) for words in ("Explore", "Discover")
    )
    assert find(selectors_for(before)[0], after, "tap").only.label == "Discover"


@pytest.mark.parametrize(
    ("old", "new", "heals"),
    [
        ("Daily alert", "Daily reminder", True),
        ("Night theme", "Night", True),
        ("Export list", "Import list", False),
        ("Sign in", "Sign up", False),
        ("Next month", "Previous month", False),
        ("Level 1", "Level 2", False),
        ("导出列表", "导入列表", False),
        ("Shop", "Careers", False),
        ("Old photos", "Delete photos", False),
    ],
)
def test_a_row_between_the_same_neighbours_heals_only_to_a_rephrasing(old, new, heals):
    before, after = (screen(row(400, "Sound"), row(600, words), row(800, "Help")) for words in (old, new))
    winner = clear_winner(candidates(selectors_for(before)[1], after))
    assert (winner and winner.match.label) == (new if heals else None)


def test_an_icon_beside_a_posts_age_is_found_when_the_post_is_older():
    icon = node("android.widget.ImageButton", (900, 500, 1000, 600), clickable="true")
    before, after = (
        screen(node("android.widget.ScrollView", (0, 300, 1080, 2400), row(400, age), icon))
        for age in ("22 minutes ago", "yesterday")
    )
    assert find(selectors_for(before)[1], after, "tap").only.control is after.controls[1]


@pytest.mark.parametrize(("new_id", "heals"), [("a3c", True), ("share", False)])
def test_an_icon_in_the_same_place_heals_unless_its_id_names_another(new_id, heals):
    before, after = (
        screen(node("android.widget.ImageButton", (900, 80, 1000, 180), clickable="true", id=f"app:id/{name}"))
        for name in ("settings", new_id)
    )
    assert bool(clear_winner(candidates(selectors_for(before)[0], after))) == heals
