"""What a crawl with `--may create` learns about each kind of record. Steps have `{{unique}}` in place of its mark."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

WrittenSteps = tuple[dict[str, Any], ...]  # as a scenario has them


class RecordKind(BaseModel):
    """The steps of a journey, but for the ways to its two pages. Those that the app does not allow are empty."""

    model_config = ConfigDict(frozen=True)

    form: str = Field(description="The page with the form that makes one.")
    name: str = Field(description="What the app calls that page.")
    home: str = Field(description="The page whose list has the record after a new launch.")
    needs: tuple[str, ...] = Field((), description="The forms of the kinds that must be made first.")
    create: WrittenSteps = Field(description="From the form's page, until it is stored.")
    refuse: WrittenSteps = Field((), description="From the form's page: a required field is left empty.")
    check: WrittenSteps = Field(description="From the list: finds it, and checks each value that was entered.")
    edit: WrittenSteps = Field((), description="From where `check` ends, until a change is stored.")
    check_edit: WrittenSteps = Field((), description="From the list: finds it, and checks that change.")
    search: WrittenSteps = Field((), description="From the list: finds it by the app's search.")
    delete: WrittenSteps = Field((), description="From the list: finds it, and deletes it.")
