"""Takes the manifest and the resource table out of an APK, or out of each APK in a folder or archive."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo, is_zipfile

from schemas.errors import InputError
from schemas.files import MEGABYTE

_MANIFEST, _RESOURCES = "AndroidManifest.xml", "resources.arsc"
_MEGABYTES = {_MANIFEST: 8, _RESOURCES: 128}
_INNER_APK_MEGABYTES = 1024
_MOST_SPLITS = 500
WHAT_TO_GIVE = "Give an APK, or a folder or archive (.apks, .xapk, .zip) of one app's split APKs."


@dataclass(frozen=True)
class ApkPart:
    """The base APK or one split. Its code and pictures are never unpacked, so their size does not matter."""

    manifest: bytes
    resources: bytes | None


def parts(path: Path) -> Iterator[ApkPart]:
    if path.is_dir():
        for name in _apk_names([file.name for file in path.iterdir() if file.is_file()], path):
            with _opened(path / name) as apk:
                yield _part(apk, str(path / name))
        return
    with _opened(path) as outer:
        names = outer.namelist()
        if _MANIFEST in names:
            yield _part(outer, str(path))
            return
        if f"base/manifest/{_MANIFEST}" in names:
            raise InputError(f"{path} is an app bundle, not an APK.", "Make APKs of it with `bundletool build-apks`.")
        for name in _apk_names(names, path):
            with outer.open(_checked(outer, name, _INNER_APK_MEGABYTES, str(path))) as stream, ZipFile(stream) as apk:
                yield _part(apk, f"{name} in {path}")


def _opened(path: Path) -> ZipFile:
    if not path.is_file():
        raise InputError(f"There is no file or folder at {path}.", WHAT_TO_GIVE)
    with path.open("rb") as stream:  # `is_zipfile` would hide why a file cannot be opened
        if not is_zipfile(stream):
            raise InputError(f"{path} is not an APK: it is no zip file, or its end is missing.", WHAT_TO_GIVE)
    return ZipFile(path)


def _apk_names(names: list[str], path: Path) -> list[str]:
    # macOS adds a hidden `._base.apk` beside each file.
    found = [name for name in names if name.lower().endswith(".apk") and not PurePosixPath(name).name.startswith(".")]
    if not found:
        raise InputError(f"{path} is not an APK and holds no .apk file.", WHAT_TO_GIVE)
    if len(found) > _MOST_SPLITS:
        raise InputError(f"{path} holds {len(found)} APKs, over the limit of {_MOST_SPLITS}.", WHAT_TO_GIVE)
    return sorted(found)


def _part(apk: ZipFile, source: str) -> ApkPart:
    def content(name: str) -> bytes:
        member = _checked(apk, name, _MEGABYTES[name], source)
        member.flag_bits &= ~1  # packers claim encryption to stop tools; Android ignores the claim
        with apk.open(member) as stream:
            return stream.read(member.file_size)  # with a size, a member that lies about its own is not unpacked whole

    if _MANIFEST not in apk.namelist():
        raise InputError(f"{source} is not an APK: it has no {_MANIFEST}.", WHAT_TO_GIVE)
    return ApkPart(content(_MANIFEST), content(_RESOURCES) if _RESOURCES in apk.namelist() else None)


def _checked(archive: ZipFile, name: str, megabytes: int, source: str) -> ZipInfo:
    member = archive.getinfo(name)
    if member.file_size > megabytes * MEGABYTE:
        raise InputError(
            f"{name} in {source} unpacks to {member.file_size / MEGABYTE:.0f} MB, over the limit of {megabytes} MB.",
            "Check that it is the right file.",
        )
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(
            f"{name} in {source} is compressed by method {member.compress_type}, not stored or deflated.",
            "Use a build that is not packed; if this is an archive of APKs, unpack it and give the folder.",
        )
    return member
