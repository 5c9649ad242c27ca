"""The entry points: `tapatlas`, `crawl` and `convert`. Every way that a command ends becomes an exit status here."""

import atexit
import contextlib
import gc
import importlib
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer

from schemas.errors import InputError, TapatlasError
from tapatlas.cli import commands, terminal
from tapatlas.cli.interrupts import INTERRUPTED, handling

# In the order of use. The other modules of `commands` follow them in `--help`.
_MAIN_COMMANDS = (
    "demo",
    "doctor",
    "build",
    "run",
    "accept",
    "record",
    "crawl",
    "convert",
    "report",
    "generate",
    "diff",
)
_BROKEN_PIPE = 141  # as a shell reports it for any other tool


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    _run("tapatlas", None, _own_arguments() if arguments is None else arguments)


def crawl_main() -> NoReturn:
    _run("crawl", "crawl", _own_arguments())


def convert_main() -> NoReturn:
    _run("convert", "convert", _own_arguments())


def build_app() -> typer.Typer:
    app = typer.Typer(
        rich_markup_mode=None,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_tapatlas)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [*_MAIN_COMMANDS, *sorted(set(names) - set(_MAIN_COMMANDS))]:
        function = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        app.command(name, short_help=function.__doc__.split("\n")[0].split(". ")[0].rstrip(".") + ".")(function)
    return app


def _own_arguments() -> list[str]:
    """Under a C locale with UTF-8 mode turned off, Python cannot read a Chinese rule or path; it then starts again."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    atexit.register(gc.freeze)  # the last collection would only walk what is about to go
    return sys.argv[1:]


def _verbose(wanted: bool) -> None:
    if wanted:
        terminal.be_verbose()


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"tapatlas {version('tapatlas')}")
        raise typer.Exit


def _everywhere(callback: Any, name: str, words: str) -> Any:
    return typer.Option(name, help=words, callback=callback, is_eager=True, expose_value=False)


def _tapatlas(
    verbose: Annotated[bool, _everywhere(_verbose, "--verbose", "Log more, and show tracebacks.")] = False,
    version: Annotated[bool, _everywhere(_version, "--version", "Show the version and exit.")] = False,
) -> None:
    """Map an Android or web app, generate tests from the map, and run them.

    \b
    Examples:
      tapatlas demo                                 the whole story, on a virtual phone
      tapatlas build --package com.example.shop     make a suite for an app on your phone
      tapatlas build --help                         each command has an example
    """


def _run(program: str, only: str | None, arguments: Sequence[str]) -> NoReturn:
    terminal.prepare_streams()
    with terminal.logging_to_stderr(), handling(signal.default_int_handler, signal.SIGTERM):
        try:
            status = _status_of(program, only, arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            status = _BROKEN_PIPE
    _drop_unread_output()
    sys.exit(status)


def _status_of(program: str, only: str | None, arguments: Sequence[str]) -> int:
    as_json = "--json" in arguments
    try:
        _invoke(program, only, arguments)
    except typer.Exit as ending:
        return ending.exit_code
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, typer.Abort):
        terminal.note("Interrupted.")
        if as_json:
            _say_error("INTERRUPTED", "Interrupted.", "Run the same command again.")
        return INTERRUPTED
    except Exception as raised:  # noqa: BLE001 - the last place where anything can be reported
        if terminal.is_verbose():
            terminal.note_traceback(raised)
        error = _explained(raised, program)
        terminal.note(*f"error: {error}".replace("\n", "\n  ").split("\n"))
        if as_json:
            _say_error(error.code, error.cause, error.next_step)
        return error.exit_status
    return 0


def _invoke(program: str, only: str | None, arguments: Sequence[str]) -> None:
    group: Any = typer.main.get_command(build_app())
    for command in group.commands.values():
        command.params += group.params
    command = group.commands[only] if only else group
    with command.make_context(program, list(arguments) if arguments or only else ["--help"]) as context:
        command.invoke(context)


def _explained(error: Exception, program: str) -> TapatlasError:
    if isinstance(error, TapatlasError):
        return error
    if isinstance(error, typer.TyperException):
        context = getattr(error, "ctx", None)
        cause = error.format_message()
        stop = "" if cause.endswith((".", "?", "?)")) else "."
        return InputError(cause + stop, f"See `{context.command_path if context else program} --help`.")
    cause = " ".join(f"Unexpected {type(error).__name__}: {error}".split())[:300].rstrip(".:")
    again = "" if terminal.is_verbose() else "Run it again with --verbose for the traceback. "
    return TapatlasError(f"{cause}.", f"{again}This is a fault in tapatlas; please report it.")


def _say_error(code: str, cause: str, next_step: str) -> None:
    """In the shape of a run's result, so that a script reads every failure the same way."""
    terminal.say_json(
        {"status": "fail", "error": {"code": code, "message": cause, "likely_cause": cause, "next_step": next_step}}
    )


def _drop_unread_output() -> None:
    """Python flushes once more as it exits, and would complain of a pipe that has been closed."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
