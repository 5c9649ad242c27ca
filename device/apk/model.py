"""What was read from a package. `Apk` is also the format of the saved file."""

from typing import Literal

from pydantic import BaseModel, Field

from device.apk.strings import ApkStrings


class Link(BaseModel, frozen=True):
    """A deep link that an exported, enabled activity takes."""

    url: str
    pattern: bool  # it has a wildcard or a placeholder, so it cannot be opened as it is written
    activity: str
    browsable: bool  # a web page may open it too, not only another app


class Activity(BaseModel, frozen=True):
    """An activity, or an alias if it has a `target`. Names are full class names."""

    name: str
    target: str | None = None
    exported: bool
    enabled: bool
    launcher: bool
    permission: str | None = None  # what a caller needs, even if it is exported
    own: bool = True  # the app's own, not a library's


class Apk(BaseModel, frozen=True):
    """One version of an app, with all its splits."""

    # Raise it when a field changes or `strings.py` makes other keys. Files of another version are read again.
    format_version: Literal[1] = 1
    package: str
    version: str
    version_code: int
    activities: list[Activity]
    aliases: list[Activity]
    links: list[Link]
    # BCP 47 tags of the app's own translations. The language of the default strings is not recorded in a package.
    languages: list[str]
    strings: ApkStrings = Field(repr=False)
