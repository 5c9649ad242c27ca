"""The controls that bear on the user's access to the app: signing in, passwords, languages and regions."""

import re
from functools import cached_property

from viewtree.data.wording import is_prose
from viewtree.safety.reading import Reader
from viewtree.safety.verbs import Kind
from viewtree.screen.controls import Control
from viewtree.screen.forms import fields, sign_in_button, takes_secret
from viewtree.screen.screen import Screen
from viewtree.text.words import id_words

_EMAIL = re.compile(r"[\w.+-]+@[\w-]+\.\w+")
_MANY_OPTIONS = 4


class Access:
    """Says which controls of one screen sign in, and which could expose a password or lock the user out."""

    def __init__(self, screen: Screen, reader: Reader) -> None:
        self._screen, self._reader, self._words = screen, reader, screen.vocabulary
        self._fields = fields(screen)
        self._secrets = [field for field in self._fields if takes_secret(field, self._words)]

    @cached_property
    def password_button(self) -> Control | None:
        """The button that signs in with a password. One that asks for it to confirm a deed is none."""
        button = sign_in_button(self._screen) if self._secrets else None
        if button is None or self._words["sign_in"].is_all_of(button.label):
            return button
        return None if self._reader.read(button.label).kind in (Kind.DESTROY, Kind.PAY) else button

    def signs_in(self, control: Control) -> bool:
        """Return True for the button of a form that signs in: by password, by code, or in a first step."""
        if self._secrets:
            return control is self.password_button
        if control is not sign_in_button(self._screen):
            return False
        # Unlock can also spend something.
        return bool(self._words["agreement"].find(control.label)) or not self._reader.read(control.label).commits

    def sets_secret(self, control: Control) -> bool:
        """Return True for the button of a form that registers or changes a password."""
        below = any(secret.box.top < control.box.top for secret in self._secrets)
        if not below or self.password_button or is_prose(control.label):
            return False
        return self._reader.says("new_secret", control.label, "anywhere")

    def reveals_secret(self, control: Control) -> bool:
        """Return True for the eye at the end of a password field, whether or not it has words."""
        if not self._secrets or control is self.password_button:
            return False
        named = any(map(self._words["reveal"].find, (*control.words, id_words(control.node.rid))))
        x, y = control.box.center
        beside = any(
            secret.box.top <= y < secret.box.bottom and secret.box.left <= x + control.box.width
            for secret in self._secrets
        )
        return named or (beside and control.box.width < 2 * control.box.height)

    def picks_locale(self, control: Control, opened_by: str) -> bool:
        """Return True for a row that may choose a language, a region or an account."""
        screen = self._screen
        if self._words.is_plain_answer(control.label):
            return False
        options = screen.shape == "dialog" or control.kind == "choice"
        if control.group in self._language_groups or (options and any(map(_EMAIL.search, control.words))):
            return True
        headings = (
            heading for heading in (screen.title, opened_by) if not is_prose(heading)
        )  # a post names no setting
        if not any(self._reader.says("locale", heading, "anywhere") for heading in headings):
            return False
        rows = [other for other in screen.controls if other.group == control.group]
        return options or len(rows) >= _MANY_OPTIONS or (len(rows) > 1 and all(len(c.words) == 1 for c in rows[1:]))

    @cached_property
    def _language_groups(self) -> set[str]:
        """The lists whose rows are names of languages."""
        rows: dict[str, list[bool]] = {}
        for control in self._screen.controls:
            rows.setdefault(control.group, []).append(self._words["language_names"].is_all_of(control.label))
        return {group for group, named in rows.items() if sum(named) >= min(2, len(named))}
