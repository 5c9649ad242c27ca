"""A vocabulary file: the words of one language. `viewtree/text/languages/en.toml` explains each list."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"\w")]

# Lists that only version 1 has, and where their phrases go. What any of them refused stays refused.
_VERSION_1_LISTS = {
    **dict.fromkeys(("dealing", "harm_whole", "harm_first", "harm_in_id"), "harm"),
    "effect": "verbs",
    "feed": "place",
    "switches": "change",
}


class VocabularyFile(BaseModel):
    """Phrases that add to the built-in ones on every screen. A file of version 1 is migrated as it is read."""

    model_config = ConfigDict(extra="forbid")

    version: Literal[2] = 2
    language: str = Field("", description="With a code such as `it`, screens in no built-in language are read by this.")
    verb_position: Literal["first", "last", "anywhere"] = "first"
    capital_nouns: bool = False
    verbs_marked: bool = True
    destroy: list[Phrase] = Field(default_factory=list)
    pay: list[Phrase] = Field(default_factory=list)
    reach: list[Phrase] = Field(default_factory=list)
    change: list[Phrase] = Field(default_factory=list)
    editor: list[Phrase] = Field(default_factory=list)
    open: list[Phrase] = Field(default_factory=list)
    viewing: list[Phrase] = Field(default_factory=list)
    verbs: list[Phrase] = Field(default_factory=list)
    setting: list[Phrase] = Field(default_factory=list)
    conjugation: list[Phrase] = Field(default_factory=list)
    verb_forms: list[Phrase] = Field(default_factory=list)
    objects: list[Phrase] = Field(default_factory=list)
    ambiguous: list[Phrase] = Field(default_factory=list)
    command: list[Phrase] = Field(default_factory=list)
    topic: list[Phrase] = Field(default_factory=list)
    nouns: list[Phrase] = Field(default_factory=list)
    things: list[Phrase] = Field(default_factory=list)
    place: list[Phrase] = Field(default_factory=list)
    lead_in: list[Phrase] = Field(default_factory=list)
    then: list[Phrase] = Field(default_factory=list)
    harmless: list[Phrase] = Field(default_factory=list)
    harmless_whole: list[Phrase] = Field(default_factory=list)
    harm: list[Phrase] = Field(default_factory=list)
    warning: list[Phrase] = Field(default_factory=list)
    denial: list[Phrase] = Field(default_factory=list)
    common: list[Phrase] = Field(default_factory=list)
    refusal: list[Phrase] = Field(default_factory=list)
    assent: list[Phrase] = Field(default_factory=list)
    acknowledgement: list[Phrase] = Field(default_factory=list)
    back: list[Phrase] = Field(default_factory=list)
    consent: list[Phrase] = Field(default_factory=list)
    agreement: list[Phrase] = Field(default_factory=list)
    negation: list[Phrase] = Field(default_factory=list)
    quit: list[Phrase] = Field(default_factory=list)
    nag: list[Phrase] = Field(default_factory=list)
    terms: list[Phrase] = Field(default_factory=list)
    skip: list[Phrase] = Field(default_factory=list)
    loading: list[Phrase] = Field(default_factory=list)
    submit: list[Phrase] = Field(default_factory=list)
    search: list[Phrase] = Field(default_factory=list)
    language_names: list[Phrase] = Field(default_factory=list)
    next: list[Phrase] = Field(default_factory=list)
    checkout: list[Phrase] = Field(default_factory=list)
    sign_in: list[Phrase] = Field(default_factory=list)
    new_secret: list[Phrase] = Field(default_factory=list)
    returning: list[Phrase] = Field(default_factory=list)
    secret: list[Phrase] = Field(default_factory=list)
    reveal: list[Phrase] = Field(default_factory=list)
    undo: list[Phrase] = Field(default_factory=list)
    absence_first: list[Phrase] = Field(default_factory=list)
    absence_last: list[Phrase] = Field(default_factory=list)
    adding: list[Phrase] = Field(default_factory=list)
    editing: list[Phrase] = Field(default_factory=list)
    deleting: list[Phrase] = Field(default_factory=list)
    bulk: list[Phrase] = Field(default_factory=list)
    not_records: list[Phrase] = Field(default_factory=list)
    storing: list[Phrase] = Field(default_factory=list)
    locale: list[Phrase] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, values: object) -> object:
        if not isinstance(values, dict) or values.get("version", 1) != 1:
            return values
        migrated = {**values, "version": 2}
        for old, new in _VERSION_1_LISTS.items():
            if old in migrated:
                phrases, kept = migrated.pop(old), migrated.get(new, [])
                if not (isinstance(phrases, list) and isinstance(kept, list)):
                    raise ValueError(f'{old} and {new} must be lists of phrases, such as ["delete"]')
                migrated[new] = [*kept, *phrases]
        return migrated
