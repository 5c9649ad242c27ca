"""Reads the app's own package beside the crawl: from the dump, from the file that the user gave, or from the phone."""

import logging
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from device.apk import Apk, ApkString, load_apk, read_apk, require_extra, save_apk
from device.protocol import PackageSource
from schemas.errors import InputError, TapatlasError

log = logging.getLogger(__name__)


class AppPackage:
    """The package, once it has been read. Until then, and if it cannot be had, it knows no string."""

    def __init__(self) -> None:
        self.apk: Apk | None = None
        self.failure = ""  # why it could not be had
        self._reader: threading.Thread | None = None
        self._announced = False

    def lookup(self, label: str) -> Sequence[ApkString]:
        return self.apk.strings.lookup(label) if self.apk else ()

    def has_string(self, line: str) -> bool:
        """Return True if all of the line's words are the package's own."""
        return any(not string.partial for string in self.lookup(line))

    def start_reading(self, package: str, saved: Path, given: Path | None, phone: object) -> None:
        """`saved` is the dump's copy of what an earlier run read. A dump is of one version of the app."""
        self.apk = None if given else load_apk(saved)
        if self.apk is None and (given or isinstance(phone, PackageSource)):
            self._reader = threading.Thread(target=self._read, args=(package, saved, given, phone), daemon=True)
            self._reader.start()

    def wait(self, seconds: float) -> bool:
        """Wait this long at most for the reading to end, and return whether it has."""
        if self._reader:
            self._reader.join(seconds)
        return not (self._reader and self._reader.is_alive())

    def has_just_arrived(self) -> bool:
        """Return True once, at the first call after the package has been read."""
        arrived = self.apk is not None and not self._announced
        self._announced |= arrived
        return arrived

    def _read(self, package: str, saved: Path, given: Path | None, phone: PackageSource) -> None:
        try:
            require_extra()  # before up to 1 GB is copied from the phone
            with tempfile.TemporaryDirectory() as scratch:
                if given is None:
                    phone.pull_package(Path(scratch))
                apk = read_apk(given or Path(scratch))
            if apk.package != package:
                raise InputError(f"{given} is the package of {apk.package}, not of {package}.", "")
            save_apk(apk, saved)
            self.apk = apk
        except TapatlasError as error:
            self.failure = str(error)
            # The crawl's summary gives the reason. Only a user who named a file needs to hear of it sooner.
            level = logging.WARNING if given else logging.DEBUG
            log.log(level, "The crawl goes on without the app's package. %s", error)
