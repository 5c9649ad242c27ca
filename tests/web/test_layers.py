"""Menus, panels and sections that do not say what they are, in a desktop browser."""

import pytest

VIEWPORT = "1280x800"
PAGE = """<style>.l {position: absolute; top: 20px; width: 200px; background: #fff; box-shadow: 0 0 4px}
    .l a {display: block; height: 30px}</style><body style=margin:0>{}<h1>Page</h1><a href=/x>Under</a><p>Words"""
ITEMS = "<a href=/a>One</a><a href=/b>Two</a>"
OPEN = "<span style=cursor:pointer id=o onclick='m.hidden = false'>Open</span>"
SIDE = "id=m hidden style='position:fixed;inset:0 0 0 900px;background:#fff'"


def show(web, html):
    return web.show(PAGE.replace("{}", html))


@pytest.mark.parametrize(
    "html",
    [
        f"{OPEN}<div class=l id=m hidden>{ITEMS}</div><script>onkeydown = () => m.hidden = true</script>",
        f"{OPEN}<div class=l id=m hidden>{ITEMS}</div><script>onclick = (e) => m.hidden = e.target != o</script>",
        f"<button onclick='m.hidden = !m.hidden'>Open<div class=l id=m hidden>{ITEMS}</div></button>",
        f"{OPEN}<div {SIDE}>{ITEMS}<button onclick='m.hidden = true'>&times;</button></div>",
        f"<style>li:not(:hover) .l {{display: none}}</style><li style=width:90px>Open<div class=l>{ITEMS}</div></li>",
        f"<span onmouseenter='setTimeout(() => m.hidden = false, 400)' onmouseleave='m.hidden = true'>Open</span>"
        f"<hr><div class=l id=m hidden>{ITEMS}</div><hr>",
    ],
    ids=["escape", "tap outside", "toggle", "side panel", "hover by style", "hover by script"],
)
def test_a_tap_opens_a_layer_and_back_closes_it(web, html):
    show(web, html)
    assert web.control("Open").node.expanded is None
    assert (web.press("Open").shape, web.labels[:2]) == ("dialog", ["One", "Two"])
    assert (web.back().screen.shape, web.labels) == ("page", ["Open", "Under"])


def test_a_link_with_a_menu_does_both_and_back_leaves_a_sub_menu_for_its_menu(web):
    show(
        web,
        f"""<style>li:not(:hover) > .l {{display: none}}</style><li style=width:200px><a href=/shop>Products</a>
        <ul class=l style=margin:0;padding:0><li>More<div class=l style=left:200px;top:0>{ITEMS}</div></li>
        <li><a href=/c>All</a></ul></li>""",
    )
    assert web.press("Products ▾") and web.labels == ["More", "All"]
    assert web.press("More") and web.labels == ["One", "Two"]
    assert web.back().screen.shape == "page"  # with the mouse gone, the style hides both
    assert web.press("Products").title == "Not found"


@pytest.mark.parametrize(
    "html",
    [
        f"{OPEN}<div id=m hidden style='position:fixed;inset:auto 0 0;height:50px;background:#fff'>{ITEMS}</div>",
        f"<button onclick='m.hidden = !(n.hidden = true)'>Open</button><div class=l id=n style=left:500px>Old</div>"
        f"<div class=l id=m hidden style=left:500px>{ITEMS}</div>",
        f"<button onclick='m.hidden = false; document.body.style.marginLeft = `300px`'>Open</button>"
        f"<div id=m hidden style='position:fixed;inset:0 980px 0 0;background:#fff'>{ITEMS}</div>",
        f"{OPEN}<div class='l toast' id=m hidden style=left:500px>{ITEMS}</div>",
    ],
    ids=["bar", "pane that replaces another", "panel that pushes", "toast"],
)
def test_what_hides_nothing_is_part_of_the_page(web, html):
    show(web, html)
    assert web.press("Open").shape == "page" and {"One", "Under"} <= set(web.labels)


CARD = "<div class=l id=m hidden onclick=''><p>What it does</p><button style=width:20px;height:20px></button></div>"


def test_a_tooltip_that_takes_taps_is_no_page(web):
    hover = "onmouseenter='setTimeout(() => m.hidden = false, 300)' onmouseleave='m.hidden = true'"
    show(web, f"<button style=margin-left:600px {hover}>Open</button><hr>{CARD}")  # away from where the mouse was
    assert (web.press("Open").shape, web.labels) == ("page", ["Open", "Under"])


def test_the_same_card_is_a_page_if_a_click_opens_it(web):
    show(web, f"{OPEN}<hr>{CARD}")
    assert web.press("Open").shape == "dialog" and "What it does" in web.texts + web.labels


def test_a_sign_in_form_with_nothing_behind_it_is_a_page(web):
    assert web.show("<h1>Site</h1><dialog open><input type=password><button>Go</button></dialog>").shape == "page"


def test_a_folded_section_says_so(web):
    fold = "style=cursor:pointer onclick='this.nextSibling.hidden ^= 1'"
    show(web, f"<div><div {fold}>Shut</div><p hidden>a</div><div class=is-open><div {fold}>Wide</div><p>b</div>")

    def states():
        return [web.control(label).node.expanded for label in ("Shut", "Wide", "Under")]

    assert states() == [False, True, None]
    assert web.press("Shut") and web.press("Wide") and states() == [True, False, None]


def test_the_tree_has_the_title_the_landmarks_the_column_heads_and_plain_tabs(web):
    screen = web.show("""<title>Orders | Shop</title><header><h1>Shop</h1><a href=/out>Account</a></header>
        <h2>All orders</h2><div class=tabs><button class="tab active">New</button><button class=tab>Old</button></div>
        <table><tr><th><a href=?o=1>Date</a><tr><th><a href=/o/1>First</a><td>1</table>""")
    assert (screen.title, screen.nodes[0].document_title) == ("All orders", "Orders | Shop")
    assert [web.control(label).node.landmark for label in ("Account", "Date")] == ["banner", ""]
    assert [control.label for control in screen.controls if control.node.column_head] == ["Date"]
    assert [words for words, _ in screen.selected_tabs] == ["New"]
    assert web.control("New").group == web.control("Old").group
