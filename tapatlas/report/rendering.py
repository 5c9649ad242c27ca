"""Fills a template and writes the page. Every value is escaped, and the page may run no script but ours."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from schemas.errors import InputError
from schemas.files import cannot_write, write_file
from tapatlas.wording import counted, duration

REPORT_FILE = "report.html"
_MARK = b'<meta name="generator" content="tapatlas">'
_MAP_ASSETS = ("map.css", "atlas.js", "camera.js", "map.js", "page.js", "findings.js", "search.js", "start.js")
_DOCUMENT_ASSETS = ("document.css", "document.js")


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def write_page(path: Path, name: str, **values: Any) -> Path:
    """`name` picks the template, and with it the script and the style sheet."""
    own = _MAP_ASSETS if name == "map" else _DOCUMENT_ASSETS
    script, style = (_assets(f"common{kind}", *(n for n in own if n.endswith(kind))) for kind in (".js", ".css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    refuse_to_overwrite(path)
    write_file(path, render(f"{name}.html", style=style, script=script, script_digest=Markup(digest), **values))
    return path


def refuse_to_overwrite(path: Path) -> None:
    """Only an earlier report, or an empty file, may be replaced."""
    if path.exists() and not is_report(path) and not (path.is_file() and path.stat().st_size == 0):
        raise InputError(f"{path} exists, and is not a report that tapatlas wrote.", "Move it, or choose another file.")


def is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return _MARK in file.read(1024)
    except OSError as error:
        raise cannot_write(path, error) from error


def _assets(*names: str) -> Markup:
    folder = files(__package__) / "assets"
    return Markup("\n".join((folder / name).read_text("utf-8") for name in names))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.filters |= {"counted": counted, "duration": duration}
    return templates
