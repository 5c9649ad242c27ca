"""`crawl_journal.jsonl`: all that a crawl saw and learned, one event a line, in order.

It is the crawl's only state. Resuming replays it, and the converter reads it for what trees alone cannot tell.
Pages are named by their folders, and files by their paths from the dump's root. A later event outdates an earlier one.
"""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from schemas.config import May, Rule
from schemas.errors import InputError, NewerFormat
from schemas.files import MEGABYTE, read_text
from schemas.records import RecordKind
from schemas.vocabulary import VocabularyFile

JOURNAL_FILE = "crawl_journal.jsonl"
JOURNAL_VERSION = 3
MAX_JOURNAL_BYTES = 256 * MEGABYTE

Gesture = Literal["tap", "hold"]
ControlKind = Literal["button", "field", "toggle", "choice", "slider"]
Effect = Literal["opens", "changes", "commits", "unknown"]
Outcome = Literal["page", "same", "nothing", "external", "crash", "unreachable"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class ControlRef(Record):
    """A control as it was first seen; `find_again` finds it on another tree of its page."""

    label: str = ""
    resource_id: str = ""
    cls: str = ""
    kind: ControlKind = "button"
    bounds: tuple[int, int, int, int]
    point: tuple[int, int]
    group: str = Field("", description="Shared by the rows of one list.")
    route: str = Field("", description="For a link, the path that it names, with ids masked.")
    sole_id: bool = Field(False, description="No other control had this id, so it holds when the words change.")
    scroll_index: int = 0
    view: str = ""


class Typed(Record):
    """A field that was filled first. The value is never stored."""

    field: ControlRef
    input: str = Field(description="The label given to --input.")
    secret: bool = False


class Started(Record):
    """A run began. `package` is what the app's nodes carry; on the web, the origin of `url`."""

    event: Literal["started"] = "started"
    version: int = JOURNAL_VERSION
    package: str
    app_version: str = ""
    platform: str = "android"
    url: str = ""
    vocabulary: tuple[VocabularyFile, ...] = Field((), description="The files given with --vocabulary.")
    may: May = "open"
    avoid: tuple[Rule, ...] = Field((), description="Every --avoid in force, those of earlier runs too.")
    exclude: tuple[str, ...] = Field((), description="Every --exclude in force.")
    dropped: tuple[str, ...] = Field((), description="What --drop-avoid named.")
    setup: str = Field("", description="The scenario given with --setup, as a path from the dump.")
    baseline: str = Field("", description="The dump whose pages give these their ids and names.")


class PageFound(Record):
    """A new page. `entry` says how it was reached; for `move`, a `Moved` with it as the target follows."""

    event: Literal["page"] = "page"
    page: str
    entry: Literal["launch", "link", "manual", "move"]
    id: str = Field("", description="Its short id in the map, where a baseline gives it one other than its number.")
    name: str = Field("", description="Its name in the baseline.")
    link: str = ""
    description: str = ""
    activity: str = ""
    address: str = Field("", description="A link that reopens the page.")
    resumed_line: str = ""
    focus_line: str = ""
    timestamp: str = ""
    restless: bool = Field(False, description="It never stood still.")


class ViewSaved(Record):
    """Another tree of a page: scrolled down or sideways, or in another state."""

    event: Literal["view"] = "view"
    page: str
    view: str
    cause: Literal["scroll", "sideways", "variant"]
    scroll_index: int = 0


class Seen(Record):
    """A tree that was recognised as this page, but differs from its others. It has no control that they lack."""

    event: Literal["seen"] = "seen"
    page: str
    view: str


class PageNamed(Record):
    """The page's short id and name in the map, as the baseline has them. A new page gets only an id."""

    event: Literal["named"] = "named"
    page: str
    id: str
    name: str = ""


class EntryFailed(Record):
    """A link or an activity that the app declares opened no page, or was left alone. `gap` is as in `gaps.json`."""

    event: Literal["entry_failed"] = "entry_failed"
    link: str
    gap: str
    reason: str
    stack: str = ""


class Launched(Record):
    """A launch of the app showed this page. It is recorded when that differs from the launch before."""

    event: Literal["launched"] = "launched"
    page: str
    signed_in: bool = False


class Entered(Record):
    """A deep link opened a page that was already known."""

    event: Literal["entered"] = "entered"
    page: str
    link: str = ""


class Moved(Record):
    """A control was tried. `same`: the page changed but is the same page. `nothing`: the control is dead."""

    event: Literal["move"] = "move"
    page: str
    control: ControlRef
    gesture: Gesture = "tap"
    outcome: Outcome
    target: str = Field("", description="The page that opened, or for `external` the other app.")
    inferred: bool = Field(False, description="Not walked from this page: the same tab bar did so on two others.")
    typed: tuple[Typed, ...] = ()
    enter: bool = Field(False, description="`control` is a field, and the Enter key sent it.")
    effect: Effect | None = Field(None, description="What the guard took the tap to do, or what it was seen to do.")
    why: str = Field("", description="The evidence for `effect`.")
    allowed: bool = Field(False, description="An `--allow` rule named the control.")
    observed: bool = Field(False, description="`effect` is what this tap was seen to do.")
    stopped: tuple[str, ...] = Field((), description="The writes that it sent, which were stopped.")
    options: tuple[str, ...] = Field((), description="On the web, the choices in the list that it opened.")


class Skipped(Record):
    """A control was left alone. `gap` is its type in `gaps.json`. A later `Moved` of the control outdates this."""

    event: Literal["skipped"] = "skipped"
    page: str
    control: ControlRef
    gap: str
    reason: str
    effect: Effect | None = Field(None, description="What the guard took a tap on it to do.")
    remedy: str = Field("", description="The option that would have it tried, as it is typed in a shell.")
    may: May | None = Field(None, description="The least --may that would have it tried.")
    unread: bool = Field(False, description="Its words are in a language that has no vocabulary.")
    observed: bool = Field(False, description="It was tapped once, and `effect` is what that was seen to do.")


class ListLearned(Record):
    """The rows of `group` are data, so only some were tried. `target` is the page that they open, if any."""

    event: Literal["list"] = "list"
    page: str
    group: str
    gesture: Gesture = "tap"
    target: str = ""


class DataPage(Record):
    """The page shows one item of data. Each of `words` is an item's own, and is not the page's fixed copy."""

    event: Literal["data_page"] = "data_page"
    page: str
    words: tuple[str, ...] = ()
    any_title: bool = Field(False, description="Its title is data too.")
    paths: tuple[str, ...] = Field((), description="On the web, the paths of the items that it stands for.")


class TextSources(Record):
    """Where words on one of the page's trees came from, as far as that is known."""

    event: Literal["text_sources"] = "text_sources"
    page: str
    typed: tuple[str, ...] = Field((), description="Words on it that were given with --input. Never a secret.")
    packaged: tuple[str, ...] = Field((), description="Lines on it that are among the strings of the app's package.")


class Merged(Record):
    """`page` turned out to be `into`. Pages of one journal that no such event joins are distinct."""

    event: Literal["merged"] = "merged"
    page: str
    into: str


class Split(Record):
    """A screen that was taken for `page` is the page `new`: the same control leads elsewhere from it."""

    event: Literal["split"] = "split"
    page: str
    new: str


class Scrolled(Record):
    """Scrolling ended after `count` swipes, at the page's end or else at the budget."""

    event: Literal["scrolled"] = "scrolled"
    page: str
    count: int
    to_end: bool
    endless: bool = Field(False, description="It was given up, since only data kept coming.")


class Interrupted(Record):
    """A dialog or an advert that is no page was dismissed by `control`."""

    event: Literal["interruption"] = "interruption"
    kind: str
    title: str
    control: ControlRef
    view: str = ""
    at_launch: bool = False


class Crashed(Record):
    event: Literal["crash"] = "crash"
    page: str = Field("", description="Empty where the app crashed while it was starting.")
    control: ControlRef | None = None
    gesture: Gesture = "tap"
    summary: str
    stack: str = ""


class Chose(Record):
    """A choice row was tapped. With `restored`, it was the one first found chosen."""

    event: Literal["chose"] = "chose"
    page: str
    control: ControlRef
    restored: bool = False


class SignInTried(Record):
    event: Literal["sign_in"] = "sign_in"
    page: str
    succeeded: bool
    reason: str = Field("", description="Why it failed.")


class Reopened(Record):
    """What a control did no longer holds, say after a sign-in, so it is to be tried again."""

    event: Literal["reopened"] = "reopened"
    page: str
    control: ControlRef
    gesture: Gesture = "tap"


class RecordSent(Record):
    """A form is about to be sent with this mark in it, so the app may have such a record from now on."""

    event: Literal["record_sent"] = "record_sent"
    mark: str
    form: str
    shows: str = Field("", description="For a record with no text of its own: the mark of the one that it refers to.")


class RecordFound(Record):
    """The record with this mark is in the list of `page`."""

    event: Literal["record_found"] = "record_found"
    mark: str
    page: str


class RecordGone(Record):
    """The app has no record with this mark: it was deleted, or never stored."""

    event: Literal["record_gone"] = "record_gone"
    mark: str


class KindLearned(Record):
    """How a kind of record is made, checked, edited and deleted, as far as that has worked."""

    event: Literal["kind"] = "kind"
    kind: RecordKind


class FormFailed(Record):
    """A form made no record that could be found again, or was left alone. `gap` is as in `gaps.json`."""

    event: Literal["form_failed"] = "form_failed"
    page: str
    gap: str
    reason: str
    remedy: str = ""


class Ended(Record):
    event: Literal["ended"] = "ended"
    reason: str
    seconds: float = 0.0
    let_through: dict[str, int] = Field(
        default_factory=dict,
        description="On the web, this run's requests other than GET that were sent, and how often.",
    )


Event = Annotated[
    Started
    | PageFound
    | ViewSaved
    | Seen
    | PageNamed
    | Launched
    | Entered
    | EntryFailed
    | Moved
    | Skipped
    | ListLearned
    | DataPage
    | TextSources
    | Merged
    | Split
    | Scrolled
    | Interrupted
    | Crashed
    | Chose
    | SignInTried
    | Reopened
    | RecordSent
    | RecordFound
    | RecordGone
    | KindLearned
    | FormFailed
    | Ended,
    Field(discriminator="event"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)


def read_journal(path: Path) -> list[Event]:
    """Every event. A last line that a kill cut short is not one."""
    lines = read_text(path, MAX_JOURNAL_BYTES).split("\n")
    events = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            event = EVENT.validate_json(line)
        except ValidationError as error:
            if number == len(lines):
                break
            fault = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
            raise InputError(
                f"{path}:{number}: not a journal event ({cause}).",
                "Restore the file, or remove that line.",
            ) from error
        if isinstance(event, Started) and event.version > JOURNAL_VERSION:
            raise NewerFormat.of(path, event.version)
        events.append(event)
    return events


def journal_line(event: Event) -> str:
    """ASCII only, so that a line cut anywhere is still readable text."""
    fields = {"event": event.event} | event.model_dump(mode="json", exclude_defaults=not isinstance(event, Started))
    return json.dumps(fields, separators=(",", ":")) + "\n"
