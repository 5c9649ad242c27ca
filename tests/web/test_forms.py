"""What a page declares of its forms reaches the typed form."""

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
