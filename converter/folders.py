"""Finds a dump's page folders, and reads what each one's `meta.json` and file names say."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from converter.clickpaths import ClickPath, click_path
from converter.model import View
from converter.naming import short_ids, valid_text
from schemas.dump import DUMP_VERSION, META_FILE, VIEW_FILE, PageMeta, PathStep
from schemas.errors import InputError, NewerFormat
from schemas.files import inside, read_json
from schemas.outputs import PAGE_FOLDER
from schemas.parsed import PARSED_FILE
from viewtree.platforms.android_focus import component

_VARIANT = re.compile(r"variant_[0-9]+")
_VIEW = re.compile(r"view(?:_(scroll|side)_([0-9]{1,9}))?\.xml")
_META_KEYS = {"click_path", "description", "activity_info", "view_xml", "view_xmls", "screenshot", "_merged_variants"}
_STEPS = TypeAdapter(list[PathStep])


@dataclass(slots=True)
class Folder:
    """One page folder of a dump: its short id, its trees, and the click paths that lead to it."""

    name: str
    id: str
    manual: bool
    package: str = ""
    activity: str = ""
    description: str = ""
    views: list[View] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)  # its other trees, which the journal may name as the same page
    paths: list[tuple[ClickPath, str]] = field(default_factory=list)  # each with the folder, or variant, that it led to
    damage: list[str] = field(default_factory=list)


def find_folders(dump: Path, given_ids: Mapping[str, str]) -> list[Folder]:
    """Return the page folders in the order of their numbers, manual pages last."""
    try:
        named = [found for entry in dump.iterdir() if (found := PAGE_FOLDER.fullmatch(entry.name)) and entry.is_dir()]
    except OSError as error:
        raise InputError(
            f"Cannot read the dump {dump}: {error.strerror}.", "Give the folder that a crawl wrote."
        ) from error
    if not named:
        raise InputError(f"{dump} is not a dump: it has no page_0001_… folder.", "Give the folder that a crawl wrote.")
    named.sort(key=lambda found: (found[1] == "manual", int(found[2]), found[0]))
    ids = short_ids({found[0]: f"{found[1][0]}{int(found[2]):04}" for found in named}, given_ids)
    return [Folder(found[0], ids[found[0]], found[1] == "manual") for found in named]


def read_folder(dump: Path, folder: Folder, with_paths: bool) -> Folder:
    """Fill in `folder` and return it. What cannot be read goes into its `damage`."""
    try:
        files = _list_files(dump, folder)
    except (InputError, OSError) as error:
        folder.damage.append(describe(error, dump))
        return folder
    try:
        meta = _read_meta(dump, folder.name, with_paths)
    except NewerFormat:
        raise
    except InputError as error:
        folder.damage.append(describe(error, dump))
        meta = PageMeta(click_path="manual")
    else:
        folder.manual |= with_paths and meta.click_path == "manual"
    folder.description = valid_text(meta.description)
    lines = (meta.activity_info.resumed_activity, meta.activity_info.current_focus) if meta.activity_info else ()
    folder.package, folder.activity = next(filter(None, (component(line or "") for line in lines)), ("", ""))
    folder.views = _views(folder.name, meta, files)
    shown = {view.path for view in folder.views}
    paths = (f"{folder.name}/{name}" for name in sorted(files) if name.endswith(".xml"))
    folder.seen = [path for path in paths if path not in shown]
    if meta.click_path != "manual":
        folder.paths.append((click_path(meta.click_path), folder.name))
    if with_paths:
        _add_variant_paths(folder, meta.merged_variants or [])
    return folder


def describe(error: InputError | OSError, dump: Path) -> str:
    """Return an error's cause without the dump's own path, so that the map is the same on every machine."""
    if isinstance(error, OSError):
        return f"Its folder cannot be read: {error.strerror}."
    cause = error.cause.replace(f"leads outside {dump}.", "leads outside the dump.")
    if dump.parts:
        cause = cause.replace(f"{dump}{os.sep}", "")
    return valid_text(cause.replace(os.sep, "/"))


def _list_files(dump: Path, folder: Folder) -> set[str]:
    """Return the folder's files that are safe to open. A link that leads out of the dump is recorded as damage."""
    files, places = set(), [""]
    for place in places:
        with os.scandir(inside(dump, f"{folder.name}/{place}")) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            name = place + entry.name
            if _VARIANT.fullmatch(name) and entry.is_dir():
                places.append(f"{name}/")
            elif name != PARSED_FILE and (not entry.is_symlink() or _stays_inside(dump, folder, name)):
                files.add(name)
    return files


def _stays_inside(dump: Path, folder: Folder, name: str) -> bool:
    try:
        inside(dump, f"{folder.name}/{name}")
    except InputError as error:
        if name in (META_FILE, VIEW_FILE):
            raise  # these two are read whether or not they are listed
        folder.damage.append(describe(error, dump))
        return False
    return True


def _read_meta(dump: Path, folder: str, with_paths: bool) -> PageMeta:
    """Read a `meta.json`. Only the keys that the map needs are checked, so a fault in another does no harm."""
    name = f"{folder}/{META_FILE}"
    raw = read_json(dump / name)
    if not isinstance(raw, dict):
        raise InputError(f"{name} is not a JSON object.", "")
    if isinstance(version := raw.get("_format_version"), int) and version > DUMP_VERSION:
        raise NewerFormat.of(dump / name, version)
    wanted = {key: raw[key] for key in _META_KEYS & raw.keys()} | ({} if with_paths else {"click_path": "manual"})
    try:
        return PageMeta.model_validate(wanted)
    except ValidationError as error:
        faults = error.errors()
    if fault := next((fault for fault in faults if fault["loc"][0] == "click_path"), None):
        raise InputError(f"{name} has no usable click_path ({fault['msg']}).", "")
    faulty = {fault["loc"][0] for fault in faults}
    return PageMeta.model_validate({key: value for key, value in wanted.items() if key not in faulty})


def _own_files(written: Iterable[str | None], files: set[str]) -> list[str]:
    """Return the page's files that these paths name. Only a path's end counts, as it may be another machine's."""
    ends = [path.replace("\\", "/").split("/")[-2:] for path in written if path]
    names = ["/".join(end if _VARIANT.fullmatch(end[0]) else end[-1:]) for end in ends]
    return [name for name in names if name in files]


def _views(folder: str, meta: PageMeta, files: set[str]) -> list[View]:
    listed = [name for name in _own_files([meta.view_xml, *(meta.view_xmls or [])], files) if name.endswith(".xml")]
    top = VIEW_FILE if VIEW_FILE in files or not listed or _VIEW.search(listed[0]) else listed[0]
    others = {*listed, *(name for name in files if _VIEW.fullmatch(name.rpartition("/")[2]))} - {top}
    shot = next(iter(_own_files([meta.screenshot], files)), "") or _screenshot(top, files)
    views = [View(f"{folder}/{top}", shot and f"{folder}/{shot}")]
    for name in sorted(others, key=_view_order):
        variant, sideways, count, _ = _view_order(name)
        shot = _screenshot(name, files)
        path, screenshot = f"{folder}/{name}", shot and f"{folder}/{shot}"
        if variant or not count:
            views.append(View(path, screenshot, "variant", count))
        else:
            views.append(View(path, screenshot, "sideways") if sideways else View(path, screenshot, "scroll", count))
    return views


def _view_order(name: str) -> tuple[str, bool, int, str]:
    variant, _, file = name.rpartition("/")
    usual = _VIEW.fullmatch(file)
    return variant, bool(usual and usual[1] == "side"), int(usual[2] or 0) if usual else 0, file


def _screenshot(view: str, files: set[str]) -> str:
    stem = view.removesuffix(".xml").replace("view", "screenshot", 1)
    return next((name for name in (f"{stem}.png", f"{stem}.jpg") if name in files), "")


def _add_variant_paths(folder: Folder, variants: list[dict[str, Any] | str]) -> None:
    for variant in variants:
        if isinstance(variant, dict) and isinstance(steps := variant.get("click_path"), list):
            try:
                path = click_path(_STEPS.validate_python(steps))
            except ValidationError as error:
                folder.damage.append(f"A merged variant has no usable click_path ({error.errors()[0]['msg']}).")
            else:
                folder.paths.append((path, f"{folder.name}/{variant.get('variant_id')}"))
