"""Fills a template and writes the page. Every value is escaped, and the page may run no script but ours."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from schemas.files import write_file
from schemas.outputs import REPORT, output_file
from tapatlas.wording import counted, duration, gap_title

REPORT_FILE = REPORT.default_name
_MAP_ASSETS = (
    "map.css",
    "map_data.js",
    "icons.js",
    "pan_zoom.js",
    "map.js",
    "panel.js",
    "findings.js",
    "pinyin.js",
    "search.js",
    "kept_view.js",
    "navigation.js",
)
_DOCUMENT_ASSETS = ("document.css", "document.js")


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def write_page(path: Path, name: str, **values: Any) -> Path:
    """Fill the template `name` with `values`, add its script and style sheet, and write it to `path`."""
    own = _MAP_ASSETS if name == "map" else _DOCUMENT_ASSETS
    script = _assets("common.js", *(asset for asset in own if asset.endswith(".js")))
    style = _assets("common.css", *(asset for asset in own if asset.endswith(".css")))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    path = output_file(path, REPORT)
    write_file(path, render(f"{name}.html", style=style, script=script, script_digest=Markup(digest), **values))
    return path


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
    templates.filters |= {"counted": counted, "duration": duration, "gap_title": gap_title}
    return templates
