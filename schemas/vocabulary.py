"""A vocabulary file: the words of one language. `viewtree/text/languages/en.toml` explains each list."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Phrases = list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"\w")]]


class VocabularyFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    harm: Phrases = Field(default_factory=list)
    dealing: Phrases = Field(default_factory=list)
    topic: Phrases = Field(default_factory=list)
    command: Phrases = Field(default_factory=list)
    harm_whole: Phrases = Field(default_factory=list)
    place: Phrases = Field(default_factory=list)
    feed: Phrases = Field(default_factory=list)
    harm_first: Phrases = Field(default_factory=list)
    harm_in_id: Phrases = Field(default_factory=list)
    effect: Phrases = Field(default_factory=list)
    objects: Phrases = Field(default_factory=list)
    harmless: Phrases = Field(default_factory=list)
    harmless_whole: Phrases = Field(default_factory=list)
    viewing: Phrases = Field(default_factory=list)
    then: Phrases = Field(default_factory=list)
    lead_in: Phrases = Field(default_factory=list)
    warning: Phrases = Field(default_factory=list)
    refusal: Phrases = Field(default_factory=list)
    assent: Phrases = Field(default_factory=list)
    acknowledgement: Phrases = Field(default_factory=list)
    back: Phrases = Field(default_factory=list)
    consent: Phrases = Field(default_factory=list)
    agreement: Phrases = Field(default_factory=list)
    negation: Phrases = Field(default_factory=list)
    quit: Phrases = Field(default_factory=list)
    nag: Phrases = Field(default_factory=list)
    terms: Phrases = Field(default_factory=list)
    skip: Phrases = Field(default_factory=list)
    loading: Phrases = Field(default_factory=list)
    submit: Phrases = Field(default_factory=list)
    search: Phrases = Field(default_factory=list)
    language_names: Phrases = Field(default_factory=list)
    next: Phrases = Field(default_factory=list)
    sign_in: Phrases = Field(default_factory=list)
    new_secret: Phrases = Field(default_factory=list)
    returning: Phrases = Field(default_factory=list)
    secret: Phrases = Field(default_factory=list)
    switches: Phrases = Field(default_factory=list)
    reveal: Phrases = Field(default_factory=list)
    locale: Phrases = Field(default_factory=list)
