"""`tapatlas.toml`: the options that every command in its folder shares. `build` writes it."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from schemas.config import CrawlConfig

PROJECT_FILE = "tapatlas.toml"


class Project(CrawlConfig):
    """A crawl's options, where its suite is, and the words of its requirements."""

    suite: Path = Path("suite")
    requirements: Path | None = Field(None, description="A document whose scenes become scenarios too.")
    glossary: dict[str, str] = Field(default_factory=dict, description="The document's words, each with the app's.")

    @model_validator(mode="after")
    def _grants_nothing(self) -> Self:
        if {"may", "create"} & self.model_fields_set:
            raise ValueError("a permission is never remembered, so give --may on the command line")
        return self
