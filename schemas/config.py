"""Every option of a crawl. The `--config` file is this model in TOML."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field

from schemas.errors import InputError
from schemas.waits import Waits

May = Literal["open", "change", "destroy"]


class Permits(NamedTuple):
    """What `--may` has allowed. `create` stands apart from the levels, and can be given beside one."""

    level: May = "open"
    create: bool = False


def read_may(given: str | Iterable[str]) -> Permits:
    """Return what these values of `--may` allow. Raises `InputError` for any other value."""
    values = [given] if isinstance(given, str) else given
    names = {name.strip() for value in values for name in value.split(",")}
    levels: tuple[May, ...] = get_args(May)
    if unknown := sorted(names - {*levels, "create"}):
        raise InputError(f"--may cannot be {unknown[0]!r}.", "Use one of: open, change, destroy, create.")
    return Permits(next((level for level in reversed(levels) if level in names), "open"), "create" in names)


class Rule(BaseModel):
    """A target string, and optionally where it holds."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    target: str
    activity: str | None = Field(None, description="An activity's full or simple name; on the web, a path.")
    title: str | None = Field(None, description="A page's whole title.")

    def __str__(self) -> str:
        return " on ".join(filter(None, (self.target, self.activity, self.title)))


class CrawlConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    version: Literal[1] = 1
    package: str | None = None
    url: str | None = None
    output: Path = Path("dump")
    devices: list[str] = Field(default_factory=list)
    all_devices: bool = False
    adb_path: str | None = None
    inputs: dict[str, str] = Field(default_factory=dict, description="A field's label, and a value or `env:NAME`.")
    avoid: list[Rule | str] = Field(default_factory=list)
    allow: list[Rule | str] = Field(default_factory=list)
    drop_avoid: list[str] = Field(default_factory=list, description="Rules of earlier runs that are to hold no more.")
    may: May = Field("open", description="Also tap what changes things, or what destroys them.")
    create: bool = Field(False, description="As `--may create`: make records, and edit and delete only those.")
    include: list[str] = Field(default_factory=list, description="On the web, follow only links to these paths.")
    exclude: list[str] = Field(default_factory=list, description="On the web, never follow links to these paths.")
    vocabulary: list[Path] = Field(default_factory=list, description="Files that add to the built-in words.")
    setup: Path | None = None
    deep_links: list[str] = Field(default_factory=list)
    apk: Path | None = Field(None, description="The app's package, if it is not to be taken from the phone.")
    start_activities: bool = Field(False, description="Also start the exported activities that no tap reached.")
    baseline: Path | None = Field(None, description="An earlier dump, whose pages keep their ids and names.")
    max_pages: int = Field(500, ge=1)
    max_depth: int = Field(12, ge=0)
    max_scrolls: int = Field(10, ge=0)
    max_minutes: float = Field(120, gt=0)
    manual: bool = False
    allow_pm_clear: bool = False
    fresh: bool = False
    viewport: str | None = None
    storage_state: Path | None = None
    browser: str | None = None
    browsers: int | None = Field(None, ge=1, description="How many share a site; by default one for each core.")
    trust_certificate: bool = Field(False, description="Accept the site's certificate although nobody vouches for it.")
    waits: Waits = Waits()
