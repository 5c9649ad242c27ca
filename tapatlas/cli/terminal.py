"""All that reaches the terminal. An app's text is data here: no escape code acts, and no markup is read."""

import contextlib
import io
import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

# Control codes, line separators, the marks that reverse text, and halves of emoji.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PACKAGES = ("tapatlas", "testgen", "executor", "crawler", "converter", "navigation", "device", "viewtree", "schemas")


def printable(text: str) -> str:
    """One line: line breaks, escape codes and the like are spelled out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(*lines: str) -> None:
    """Results, to standard output. Each argument is one line."""
    sys.stdout.write(_joined(lines))
    sys.stdout.flush()


def note(*lines: str) -> None:
    """Progress and warnings, to standard error. Work goes on when nobody reads them any more."""
    with contextlib.suppress(BrokenPipeError):
        sys.stderr.write(_joined(lines))
        sys.stderr.flush()


def say_json(document: Any) -> None:
    """ASCII only, so that it is whole through any pipe and code page."""
    say(*json.dumps(document, indent=2).split("\n"))


def note_traceback(error: BaseException) -> None:
    note(*"".join(traceback.format_exception(error)).rstrip().split("\n"))


def prepare_streams() -> None:
    """A stream that cannot hold Chinese, as under a C locale or a Western Windows pipe, becomes UTF-8."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            holds_chinese = "中".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=stream.encoding if holds_chinese else "utf-8", errors="backslashreplace")


@contextlib.contextmanager
def logging_to_stderr() -> Iterator[None]:
    handler, levels = _Notes(), {name: logging.getLogger(name).level for name in _PACKAGES}
    logging.getLogger().addHandler(handler)
    _set_level(logging.INFO)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)


def be_verbose() -> None:
    """Only our own logs: those of the libraries would show what is typed, secrets included."""
    _set_level(logging.DEBUG)


def is_verbose() -> bool:
    return logging.getLogger("tapatlas").level == logging.DEBUG


def _set_level(level: int) -> None:
    for name in _PACKAGES:
        logging.getLogger(name).setLevel(level)


def _joined(lines: tuple[str, ...]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        ours = record.name.partition(".")[0] in _PACKAGES
        if not ours and not (is_verbose() and record.levelno >= logging.WARNING):
            return
        prefix = "" if record.levelno == logging.INFO else f"{record.levelname.lower()}: "
        note(prefix + record.getMessage())
        if is_verbose() and record.exc_info and record.exc_info[1]:
            note_traceback(record.exc_info[1])
