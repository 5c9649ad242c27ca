"""A screen's forms: their fields, the button that sends each, and what each is for."""

from viewtree.screen.forms.field import FieldKind, FormField, fields, is_search_box, names_a_code, takes_secret
from viewtree.screen.forms.form import (
    Form,
    Purpose,
    field_named,
    field_of,
    form_of,
    forms_of,
    is_sign_in,
    sign_in_button,
    sign_in_form,
)

__all__ = [
    "FieldKind",
    "Form",
    "FormField",
    "Purpose",
    "field_named",
    "field_of",
    "fields",
    "form_of",
    "forms_of",
    "is_search_box",
    "is_sign_in",
    "names_a_code",
    "sign_in_button",
    "sign_in_form",
    "takes_secret",
]
