"""Reading a typed value back, and the forms in which a secret is masked."""

import pytest

from navigation.readback import reads_as
from navigation.secrets import MASK, Secrets, environment_secrets


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("12.5", "$12.50"), ("12.50", "12,50"), ("1250", "1,250"), ("5551234567", "(555) 123-4567"),
     ("555-1234", "5551234"), ("01.02.2024", "01/02/2024"), ("ab12", "AB12"), ("13800138000", "138 0013 8000"),
     ("a 👍", "a ..")],
)  # fmt: skip
def test_a_fields_own_format_is_the_same_value(typed, shown):
    assert reads_as(typed, shown)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("12.50", "1250"), ("1250", "12.50"), ("-5", "5"), ("0.125", "0125"), ("ada@x.org", "adaxorg"), ("abcdef", "abcd"),
     ("1.5 kg", "15 kg"), ("12:30", "123")],
)  # fmt: skip
def test_a_changed_value_is_not(typed, shown):
    assert not reads_as(typed, shown)


@pytest.mark.parametrize(
    "shown", ["Top  Secret/1", "Top Secret/1", "TOP SECRET/1", "Top%20Secret%2F1", "Top+Secret%2F1"]
)
def test_a_secret_is_masked_as_an_app_shows_it(shown):
    secrets = Secrets(environment_secrets({"Key": "env:KEY", "Name": "Using"}, {"KEY": " Top  Secret/1\n"}))
    assert secrets.mask_tree(f'<node text="Using {shown}."/>') == f'<node text="Using {MASK}."/>'
