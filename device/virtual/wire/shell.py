"""`adb shell`: lists, pipes, files and text tools. What it does not model fails and is counted as unsupported."""

import hashlib
import inspect
import re
import shlex
from collections.abc import Callable
from functools import cache

from device.virtual.phone import Phone
from device.virtual.wire.services import Failed, Services, Unsupported

_OPERATORS = (";", "&&", "||", "|")
_TOKEN = re.compile(r"""2>\s*(?:&1|/dev/null)|&&|\|\||[;|>]|(?:'[^']*'|"[^"]*"|\\.|[^\s;|>&])+|\S""")
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*"|\\.|\$\?""")
_EXPANSION = re.compile(r"""[$`&()<'"]""")
Output = str | bytes | None


class Shell:
    """Runs one command line on a phone."""

    def __init__(self, phone: Phone) -> None:
        self._phone, self._services = phone, Services(phone)
        self._status = 0
        self._stdin = b""

    def run(self, line: str) -> bytes:
        if not line.startswith("pm path"):  # see `Services.do_pm`
            self._phone.charge("adb")
        self._phone.write_log("adbd", f"service requested 'shell:{line}'")
        output, joint, skipping = b"", ";", False
        words: list[str] = []
        for token in [*_TOKEN.findall(line), ";"]:
            if token not in _OPERATORS:
                words += [] if token.startswith("2>") else [token]
                continue
            if joint != "|":
                skipping = (joint == "&&" and self._status != 0) or (joint == "||" and self._status == 0)
            result = b"" if skipping or not words else self._command(words)
            self._stdin, output = (result, output) if token == "|" else (b"", output + result)
            words, joint = [], token
        return output

    def _command(self, words: list[str]) -> bytes:
        redirected = words[-2:-1] == [">"]
        try:
            plain = [self._unquoted(word) for word in words]
            result, self._status = self._dispatch(*(plain[:-2] if redirected else plain)), 0
        except Failed as failure:
            result, self._status, redirected = failure.message, failure.status, False
        except Unsupported:
            self._phone.log.unsupported[" ".join(words)] += 1
            result, self._status, redirected = f"/system/bin/sh: {words[0]}: not modelled", 127, False
        data = result if isinstance(result, bytes) else f"{result}\n".encode() if result else b""
        if redirected:
            self._phone.files[plain[-1]] = data
        return b"" if redirected else data

    def _unquoted(self, word: str) -> str:
        if _EXPANSION.search(_QUOTED.sub("", word)) or word.endswith("\\"):
            raise Unsupported  # a real shell would expand it, so the client forgot to quote
        return shlex.split(word if "'" in word else word.replace("$?", str(self._status)))[0]

    def _dispatch(self, name: str, *args: str) -> Output:
        owner = self if hasattr(self, f"do_{name}") else self._services
        command: Callable[..., Output] | None = getattr(type(owner), f"do_{name}", None)
        if command is None:
            raise Unsupported
        try:
            _signature(command).bind(owner, *args)
        except TypeError as error:
            raise Unsupported from error
        return command(owner, *args)

    def _file(self, path: str) -> bytes:
        if path not in self._phone.files:
            raise Failed(f"{path}: No such file or directory")
        return self._phone.files[path]

    def do_true(self) -> None:
        return None

    def do_echo(self, *words: str) -> bytes:
        return f"{' '.join(words)}\n".encode()

    def do_toybox(self, name: str, *args: str) -> Output:
        return self._dispatch(name, *args)

    def do_cat(self, path: str = "") -> bytes:
        return self._file(path) if path else self._stdin

    def do_rm(self, *args: str) -> None:
        for path in args:
            self._phone.files.pop(path, None)

    def do_md5sum(self, path: str) -> str:
        return f"{hashlib.md5(self._file(path), usedforsecurity=False).hexdigest()}  {path}"

    def do_tail(self, _option: str, count: str) -> bytes:
        return b"".join(self._stdin.splitlines(keepends=True)[-int(count) :])

    def do_grep(self, *args: str) -> str:
        flags = "".join(arg[1:] for arg in args[:-1])
        if not args or set(flags) - set("Eiv"):
            raise Unsupported
        pattern = re.compile(args[-1].replace("\\|", "|"), re.IGNORECASE if "i" in flags else 0)
        lines = [line for line in self._stdin.decode().splitlines() if bool(pattern.search(line)) != ("v" in flags)]
        if not lines:
            raise Failed("")
        return "\n".join(lines)


@cache
def _signature(command: Callable[..., Output]) -> inspect.Signature:
    return inspect.signature(command)
