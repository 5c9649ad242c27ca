"""Copies an installed app's APK files from the phone, within limits of time and size."""

import re
import time
from pathlib import Path, PurePosixPath
from shlex import quote
from tempfile import TemporaryDirectory
from threading import Event

from device.android import problems
from device.android.adb import AdbLink
from schemas.errors import StorageError

MAX_BYTES = 1 << 30
MAX_SECONDS = 180.0


def pull_package(link: AdbLink, package: str, folder: Path, cancelled: Event) -> list[Path]:
    """Return the copies, the base first. They appear in `folder` only once all are whole; else this raises."""
    paths = re.findall(r"^package:(/.+?)\s*$", link.run(f"pm path {quote(package)}"), re.MULTILINE)
    sizes = {path: link.file_size(path) for path in sorted(paths, key=lambda path: not path.endswith("/base.apk"))}
    if not sizes:
        raise problems.package_not_pulled(package, "`pm path` names no file")
    if not all(sizes.values()):
        raise problems.package_not_pulled(package, "the phone does not let adb read it")
    if (total := sum(sizes.values())) > MAX_BYTES:
        raise problems.package_not_pulled(package, f"it has {total >> 20} MB, and the limit is {MAX_BYTES >> 20} MB")
    deadline = time.monotonic() + MAX_SECONDS

    def copy(path: str, target: Path) -> Path:
        with target.open("wb") as file:
            for chunk in link.file_chunks(path):
                if cancelled.is_set():
                    raise problems.package_not_pulled(package, "the run ended first")
                if time.monotonic() > deadline:
                    raise problems.package_not_pulled(package, f"it took more than {MAX_SECONDS:.0f} s")
                file.write(chunk)
                if file.tell() > sizes[path]:
                    break
            if file.tell() != sizes[path]:
                raise problems.package_not_pulled(package, f"expected {sizes[path]} bytes, but {file.tell()} came")
        return target

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as partial:
            copies = [copy(path, Path(partial, re.sub(r"[^\w.-]", "_", PurePosixPath(path).name))) for path in sizes]
            return [file.replace(folder / file.name) for file in copies]
    except OSError as error:
        raise StorageError(
            f"The APK of {package} could not be written to {folder}: {error.strerror}.",
            "Check that the folder can be written and that the disk has room.",
        ) from error
