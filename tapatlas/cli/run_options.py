"""The flags that `run` and `benchmark` share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from schemas.errors import InputError

VocabularyFlag = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="More words for the guard, beside those of the map.")
]


MayFlag = Annotated[
    list[str] | None,
    typer.Option(
        "--may",
        metavar="change|destroy|create",
        help="Also take the steps that `crawl --may` unlocks. With create, journeys make and remove their records.",
    ),
]
StorageStateFlag = Annotated[Path | None, typer.Option(help="A signed-in Playwright storage state.")]
AdbFlag = Annotated[str | None, typer.Option(help="The adb program, if it is not on the PATH.")]
BrowserFlag = Annotated[
    str | None, typer.Option(help="The Chromium or Chrome program, or a Playwright server's ws:// URL.")
]
TrustFlag = Annotated[
    bool, typer.Option("--trust-certificate", help="Accept the site's certificate although nobody vouches for it.")
]
Options = dict[str, Any]


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command these flags, and hand them to it as `options`, ready for `RunOptions`."""

    def ready(given: Options) -> Options:
        lists = {name: given[name] or () for name in ("devices", "vocabulary", "allow", "may")}
        return given | lists | {"inputs": labelled(given["inputs"] or [])}

    return with_flags(command, _flags, ready)


def with_flags(
    command: Callable[..., None], flags: Callable[..., None], ready: Callable[[Options], Options]
) -> Callable[..., None]:
    """Return the command with the parameters of `flags` too. It gets their values, through `ready`, as `options`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    shared = inspect.signature(flags).parameters

    @functools.wraps(command)
    def combined(**values: Any) -> None:
        options = ready({name: values.pop(name) for name in shared})
        command(**values, options=options)

    parameters = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in (*shared.values(), *own)]
    combined.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    combined.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return combined


def labelled(pairs: list[str]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise InputError("An --input has no `=` in it.", "Write it as --input 'NAME=VALUE'.")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


def _flags(
    package: Annotated[
        str | None, typer.Option("--package", "--app-id", "-p", help="The Android app, in place of meta.package.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="A web app's start page, in place of meta.url.")] = None,
    devices: Annotated[
        list[str] | None, typer.Option("--device", metavar="SERIAL", help="A phone. Repeat it to share the work.")
    ] = None,
    all_devices: Annotated[bool, typer.Option("--all-devices", help="Use every phone that is online.")] = False,
    map: Annotated[Path | None, typer.Option(metavar="DUMP", help="A crawl, for routing and page assertions.")] = None,
    setup: Annotated[
        Path | None, typer.Option(metavar="SCENARIO", help="Signs in first, and again if the app signs out.")
    ] = None,
    may: MayFlag = None,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="TARGET", help="Let such a scenario tap this, even if it pays or sends.")
    ] = None,
    vocabulary: VocabularyFlag = None,
    inputs: Annotated[
        list[str] | None, typer.Option("--input", metavar="NAME=VALUE", help="Fills {{NAME}}. VALUE may be env:NAME.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Where results go.  [default: artifacts]")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Do not heal: only a selector's fields count.")] = False,
    screenshots: Annotated[bool, typer.Option(help="Keep a picture of each step, for the report.")] = True,
    enable_selector_cache: Annotated[
        bool, typer.Option("--enable-selector-cache", help="Keep what selectors resolved to, across runs.")
    ] = False,
    cache_dir: Annotated[Path, typer.Option(help="Where that cache is.")] = Path(".tapatlas"),
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A model that may help to heal.")] = None,
    vision_model: Annotated[str | None, typer.Option(metavar="NAME", help="A model that reads screenshots.")] = None,
    model_url: Annotated[str | None, typer.Option(metavar="URL", help="Their OpenAI-compatible endpoint.")] = None,
    adb_path: AdbFlag = None,
    viewport: Annotated[str | None, typer.Option(metavar="WxH", help="The browser's size.")] = None,
    storage_state: StorageStateFlag = None,
    browser: BrowserFlag = None,
    trust_certificate: TrustFlag = False,
) -> None:
    """Only its signature is used."""
