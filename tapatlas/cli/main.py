"""The entry points: `tapatlas`, `crawl` and `convert`."""

import importlib
import pkgutil
import sys

import typer

from schemas.errors import TapatlasError
from tapatlas.cli import commands


def build_app() -> typer.Typer:
    app = typer.Typer(rich_markup_mode=None, add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))
    return app


def main(arguments: list[str] | None = None) -> None:
    try:
        build_app()(arguments)
    except TapatlasError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)


def crawl_main() -> None:
    main(["crawl", *sys.argv[1:]])


def convert_main() -> None:
    main(["convert", *sys.argv[1:]])
