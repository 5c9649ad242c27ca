"""What a page declares of its forms reaches the typed form."""

import pytest

from device.protocol import BrowserAnswer, Upload
from viewtree.safety.guard import Guard
from viewtree.screen.forms import FieldKind, forms_of

FORMS = """
<form action=/find><input type=search name=q></form>
<form method=post action=/things?token=abc>
<p><label>Code <input name=code required maxlength=8 pattern="[A-Z]+"></label>
<p><label>Count <input type=number min=5 max=40 aria-invalid=true aria-describedby=why></label><i id=why>Too few</i>
<p>Size <select><option value="">---<option>Small<option disabled>Huge<option>Large</select>
<p><label>Picture <input type=file accept="image/*"></label>
<p><button type=button>Preview</button> <button>Store</button>
</form>
"""


def test_a_form_has_the_limits_options_and_button_that_its_page_declares(web):
    search, form = forms_of(web.show(FORMS))
    code, count, size, picture = form.fields
    assert search.purpose == "search"
    assert (code.name, code.required, code.node.max_length, code.node.pattern) == ("Code", True, 8, "[A-Z]+")
    assert (count.kind, count.node.minimum, count.node.maximum, count.error) == (FieldKind.NUMBER, "5", "40", "Too few")
    assert (size.name, size.kind, size.options, size.value) == ("Size", FieldKind.SELECT, ("Small", "Large"), "")
    assert (picture.kind, picture.node.accepts) == (FieldKind.FILE, "image/*")
    assert form.button.label == "Store"
    assert "abc" not in code.node.form_action


def test_the_browsers_own_refusal_is_the_fields_error(web):
    web.show(FORMS)
    code = forms_of(web.press("Store"))[1].fields[0]
    assert code.node.invalid
    assert code.error


@pytest.mark.parametrize(
    ("ask", "answer", "shown"),
    [
        ("confirm('Sure?')", BrowserAnswer(), "true"),
        ("confirm('Sure?')", BrowserAnswer(accepts=False), "false"),
        ("prompt('Name?')", BrowserAnswer(text="Ada"), "Ada"),
    ],
)
def test_a_tap_answers_one_dialog_of_the_browser(web, ask, answer, shown):
    web.show(f'<button onclick="out.textContent = {ask}">Ask</button><p id=out></p>')
    assert web.tap_and_answer(web.control("Ask").point, answer)
    assert web.texts == [shown]
    web.press("Ask")
    assert web.texts in (["false"], [])


def test_a_tap_gives_a_file(web):
    picture = forms_of(web.show(FORMS))[1].fields[-1]
    assert web.tap_and_answer(picture.control.point, BrowserAnswer(file=Upload("cat.png", b"x")))
    assert forms_of(web.snapshot.screen)[1].fields[-1].value == "cat.png"


@pytest.mark.parametrize(
    ("name", "is_tapped"),
    [("radix-:rm:-trigger", True), ("radix-_r_del_-trigger", True), ("radix-:r1:-rm", False), ("delete-3", False)],
)
def test_the_counter_in_a_made_up_id_is_no_word(web, name, is_tapped):
    screen = web.show(f"<h1>Budgets</h1><div role=tablist><button role=tab id='{name}'>Policies</button></div>")
    assert Guard().decide(web.control("Policies"), screen).tap is is_tapped
