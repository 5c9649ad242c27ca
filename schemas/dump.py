"""The files of a dump folder that HomeTrans reads and writes too."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

DUMP_VERSION = 1
INDEX_FILE, GAPS_FILE, STATS_FILE = "index.json", "gaps.json", "crawl_stats.json"
DECISIONS_FILE, META_FILE = "crawl_decisions.jsonl", "meta.json"
APK_FILE = "apk.json"
VIEW_FILE, SCREENSHOT_FILE = "view.xml", "screenshot.png"
# The types of gap behind which no page of the app can lie.
HIDE_NO_PAGE = {
    "weak_locator",
    "external_app_blocked",
    "list_sampled",
    "never_settled",
    "entry_opened_nothing",
    "broken_link",
    "crash",
    "crash_on_entry",
}


class DumpModel(BaseModel):
    """Other tools add keys of their own, so unknown ones are passed over."""

    model_config = ConfigDict(extra="ignore", validate_by_name=True, serialize_by_alias=True)


class ScrollInfo(DumpModel):
    scroll_index: int = 0
    container_bounds: list[int] | str | None = None


class DumpElement(DumpModel):
    cls: str | None = Field("", alias="class")
    text: str | None = ""
    resource_id: str | None = Field("", alias="resource-id")
    content_desc: str | None = Field("", alias="content-desc")
    bounds: str | list[int] | None = None
    center: tuple[int, int] | tuple[float, float] | None = None
    long_clickable: bool | None = Field(False, alias="long-clickable")
    scroll_index: int | None = 0


class PathStep(DumpElement):
    """One step of a click path. `long-clickable` says that it was a long press."""

    origin: str | None = Field("", alias="from")
    element: str | None = "unknown"
    scroll_info: ScrollInfo | None = None
    deep_link: str | None = Field(None, description="Set where the step opens a link instead of tapping.")


class ActivityInfo(DumpModel):
    resumed_activity: str | None = None
    current_focus: str | None = None


class PageMeta(DumpModel):
    """A page's `meta.json`. Only `click_path` is required."""

    click_path: list[PathStep] | Literal["manual"]
    format_version: int = Field(DUMP_VERSION, alias="_format_version")
    page_id: str | None = None
    label: str | None = None
    description: str | None = None
    timestamp: str | None = None
    activity_info: ActivityInfo | None = None
    clickable_elements: list[DumpElement] | None = None
    clickable_count: int | None = None
    scroll_container_bounds: list[int] | str | None = None
    view_xml: str | None = None
    view_xmls: list[str] | None = None
    screenshot: str | None = None
    screenshots: list[str] | None = None
    came_from: str | None = None
    trigger_element: str | None = None
    merged_variants: list[dict[str, Any] | str] | None = Field(None, alias="_merged_variants")


class CrawlGap(DumpModel):
    """An entry of `gaps.json`: something that the crawl left out, for a person to read."""

    type: str = Field(description="One of the types that docs/crawling.md lists, such as input_required or crash.")
    page_id: str | None = None
    label: str | None = None
    element: DumpElement | str | None = None
    click_path: list[PathStep] | str | None = None
    reason: str | None = None
    suggested_resolution: str | None = None
    effect: str | None = Field(None, description="For a skipped control: opens, changes, commits or unknown.")
    remedy: str | None = Field(None, description="The option that closes the gap, as it is typed in a shell.")


class CrawlDecision(DumpModel):
    """A line of `crawl_decisions.jsonl`: a control that was tried or skipped."""

    path: str = Field(description="The page's folder.")
    elem: str = Field(description="The control's words, else its id, else `unknown`.")
    decision: str = Field(description="A try's outcome as in the journal, `inferred`, or the type of a skip's gap.")
    gesture: str | None = None
    target: str | None = Field(None, description="The page or the app that a try led to.")
    reason: str | None = Field(None, description="Why it was skipped.")
    format_version: int = Field(DUMP_VERSION, alias="_format_version")


class Suggestion(DumpModel):
    """An option that would let the crawl try more."""

    option: str = Field(description="As it is typed in a shell. Empty where the same command only has to run again.")
    note: str = Field("", description="What to know before using it.")
    controls: int = Field(description="How many untried controls it opens.")


class Coverage(DumpModel):
    """The app's own activities, as its package declares them."""

    reached: list[str]
    never_reached: list[str]


class CrawlStats(DumpModel):
    """`crawl_stats.json`, which is also what a crawl returns and prints with `--json`."""

    format_version: int = Field(DUMP_VERSION, alias="_format_version")
    package: str = ""
    terminated_by: str = Field(
        "", description="normal, max_pages, max_minutes, interrupted, device_lost, error or manual"
    )
    complete: bool = Field(False, description="Nothing that could lead to another page was left untried.")
    pages_committed: int = 0
    queue_remaining_at_end: int = 0
    seconds: float = 0.0
    stats: dict[str, Any] = Field(default_factory=dict)
    gaps: dict[str, int] = Field(default_factory=dict, description="How many there are of each type.")
    crashes: list[str] = Field(default_factory=list)
    may_have_changed: list[str] = Field(default_factory=list)
    let_through: dict[str, int] = Field(
        default_factory=dict,
        description="On the web, each request other than a GET that was sent, as its method and path, and how often.",
    )
    left: dict[str, int] = Field(default_factory=dict, description="The gaps that could hide pages, by type.")
    would_open: list[Suggestion] = Field(default_factory=list, description="The options likely to add most pages.")
    remedies: list[str] = Field(
        default_factory=list, description="An --allow for each skipped control that could lead on."
    )
    warnings: list[str] = Field(default_factory=list, description="What to read first, such as a failed sign-in.")
    activities: Coverage | None = Field(None, description="Null where the app's package could not be read.")
    package_not_read: str = Field("", description="Why the app's package could not be read.")
    entry_crashes: list[str] = Field(default_factory=list, description="On starts that no tap makes.")
    records: list[str] = Field(default_factory=list, description="Each kind of record, with what was done to one.")
    unused_rules: list[str] = Field(default_factory=list)
    unused_inputs: list[str] = Field(default_factory=list)
