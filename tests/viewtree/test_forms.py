"""A screen's forms: their fields, their button and their purpose."""

import pytest

from tests.viewtree.trees import button, label, node, page, window, xml
from viewtree.screen.forms import FieldKind, Purpose, forms_of, is_sign_in, sign_in_button
from viewtree.screen.screen import Screen

SITE = "http://site.test"


def box(top, text="", flags="", left=40, right=1040, cls="android.widget.EditText", **more):
    return node((left, top, right, top + 120), cls=cls, text=text, flags=f"clickable {flags}", **more)


def element(box, cls, flags="clickable", **more):
    return node(box, cls=cls, flags=flags, package=SITE, **more)


def web_page(*elements):
    return Screen.parse(xml(window(*elements, box=(0, 0, 1280, 800), package=SITE)), SITE)


def web_sign_in(left, top=300):
    form = {"form": "1", "form-method": "post"}
    return (
        element((left, top, left + 100, top + 30), "input", "clickable editable", label="Name", **form),
        element((left, top + 40, left + 100, top + 70), "input", "clickable editable password", **form),
        element((left + 110, top + 40, left + 170, top + 70), "button", text="Sign in", submits="post", **form),
    )


def test_a_field_is_named_by_the_label_beside_it_before_its_id():
    (form,) = forms_of(page(label("Town *", 500), box(580, rid="et_2"), button("Save", 900)))
    (town,) = form.fields
    assert (town.name, town.required, town.value, town.kind) == ("Town", True, "", FieldKind.TEXT)
    assert "et_2" in town.names
    assert form.button.label == "Save"


def test_fields_have_their_kinds_values_and_errors():
    screen = page(
        box(500, "Oulu", hint="Town"),
        label("Too short", 625, rid="textinput_error"),
        box(800, "Size", hint="Size", cls="android.widget.Spinner"),
        box(1000, "Gift", "checkable checked", cls="android.widget.CheckBox"),
        box(1200, "Post", "checkable", cls="android.widget.RadioButton"),
        box(1320, "Van", "checkable checked", cls="android.widget.RadioButton"),
    )
    (form,) = forms_of(screen)
    assert [(field.kind, field.value, field.error) for field in form.fields] == [
        (FieldKind.TEXT, "Oulu", "Too short"),
        (FieldKind.PICKER, "", ""),
        (FieldKind.TOGGLE, "true", ""),
        (FieldKind.RADIO, "Van", ""),
    ]
    assert form.fields[-1].options == ("Post", "Van")
    assert form.purpose is Purpose.EDIT


@pytest.mark.parametrize(
    ("parts", "purpose"),
    [
        ((box(500, hint="Search"),), Purpose.SEARCH),
        ((box(500, hint="Title"), button("Save", 900)), Purpose.CREATE),
        ((box(500, hint="Name"), box(700, flags="password"), button("Log in", 900)), Purpose.SIGN_IN),
        ((box(500, hint="Name"), box(700, flags="password"), button("Sign up", 900)), Purpose.ACCOUNT),
    ],
)
def test_a_form_has_a_purpose(parts, purpose):
    assert [form.purpose for form in forms_of(page(*parts))] == [purpose]


def test_switches_alone_are_no_form():
    assert forms_of(page(box(500, "Wi-Fi", "checkable", cls="android.widget.Switch"), button("OK", 900))) == ()


def test_cancel_is_never_the_button():
    (form,) = forms_of(page(box(500, hint="Title"), button("Cancel", 900), button("Keep it safe", 900, left=600)))
    assert [one.label for one in form.buttons] == ["Keep it safe"]


def test_the_button_that_a_page_declares_may_stand_beside_the_password():
    screen = web_page(*web_sign_in(600), element((100, 500, 1200, 540), "a", text="Read our news", route="/news"))
    assert sign_in_button(screen).label == "Sign in"
    assert is_sign_in(screen)


def test_a_form_in_a_side_bar_signs_in_but_its_page_is_no_sign_in_page():
    rows = [element((400, 50 * n, 900, 50 * n + 30), "a", text=f"Issue {n}", route="/issue") for n in range(1, 12)]
    search = element((1000, 0, 1200, 30), "input", "clickable editable", role="searchbox", form="2")
    screen = web_page(search, *web_sign_in(10), *rows)
    assert [form.purpose for form in forms_of(screen)] == [Purpose.SEARCH, Purpose.SIGN_IN]
    assert sign_in_button(screen).label == "Sign in"
    assert not is_sign_in(screen)
