"""`.tapatlas-generated`: what `generate` wrote into a folder, so that it can tell a file that was edited since."""

from pydantic import BaseModel, Field

GENERATED_FILE = ".tapatlas-generated"
GENERATED_VERSION = 1


class GeneratedFile(BaseModel):
    sha256: str = Field(description="Of its text as UTF-8, with LF line ends.")
    suite: str = Field(description="The format and the cover that it was written for, such as `tapatlas/pages`.")


class Generated(BaseModel):
    version: int = GENERATED_VERSION
    files: dict[str, GeneratedFile] = Field(default_factory=dict)
