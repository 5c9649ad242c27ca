"""`.tapatlas-generated`: what `generate` wrote into a folder, and which page each file tests."""

from pydantic import BaseModel, Field

GENERATED_FILE = ".tapatlas-generated"
GENERATED_VERSION = 1


class RecordedPage(BaseModel):
    """What a page is known by in a later crawl, in which it may have another number. It holds no data."""

    title: str = Field("", description="The fixed words of its title, and of its selected tab.")
    shape: str = "page"
    words: list[str] = Field([], description="Its fixed labels and text.")
    parent: str = Field("", description="The key of the page that opens it.")
    opener: str = Field("", description="The fixed words of the control that does so.")
    signed_in: bool = Field(False, description="It was seen only after a sign-in.")


class GeneratedFile(BaseModel):
    sha256: str = Field(description="Of its text as UTF-8, with LF line ends.")
    earlier_sha256: str = Field("", description="That of the text it replaces, until the file has been written.")
    accepted_sha256: str = Field("", description="That of its text once `accept` had changed it, and nobody else.")
    suite: str = Field(description="The format and the cover that it was written for, such as `tapatlas/pages`.")
    pages: list[str] = Field([], description="The keys of the pages that it tests.")
    complete: bool = Field(False, description="It was made from a crawl that was not cut short.")


class Generated(BaseModel):
    version: int = GENERATED_VERSION
    app: str = Field("", description="The package, or a web app's origin.")
    pages: dict[str, RecordedPage] = Field({}, description="Each by its key, which its files are named after.")
    files: dict[str, GeneratedFile] = Field(default_factory=dict)
