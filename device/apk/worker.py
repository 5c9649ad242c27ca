"""The child process of `read_apk`. It prints the package as JSON, or the cause and the next step with status 2."""

import contextlib
import gc
import json
import os
import sys
from pathlib import Path

from loguru import logger

from device.apk import archive
from device.apk.manifest import declared
from device.apk.model import Apk
from device.apk.reading import UNREADABLE_NEXT_STEP
from device.apk.resources import ResourceTable, decode_manifest, resolved
from device.apk.strings import ApkStrings
from schemas.errors import InputError
from schemas.files import MEGABYTE

_MEMORY_MEGABYTES = 2048


def parse(path: Path) -> Apk:
    resources, roots, apps = ResourceTable(), {}, set()
    for part in archive.parts(path):
        root = decode_manifest(part.manifest)
        values = resolved(root, resources).values
        apps.add(f"{values['package']} (version code {values.get('versionCode', '0')})")
        if len(apps) > 1:
            raise InputError(f"{path} holds both {' and '.join(sorted(apps))}.", archive.WHAT_TO_GIVE)
        if (split := values.get("split", "")) not in roots:  # bundletool writes one for each range of Android versions
            roots[split] = root
            if part.resources:
                resources.add(part.resources)
    if "" not in roots:
        raise InputError(f"{path} has only splits ({', '.join(roots)}) and no base APK.", archive.WHAT_TO_GIVE)
    manifests = [resolved(roots[split], resources) for split in sorted(roots)]
    base = manifests[0].values
    activities, links = declared(base["package"], manifests)
    code = base.get("versionCode", "0")
    return Apk(
        package=base["package"],
        version=base.get("versionName", ""),
        version_code=int(code, 16 if code.startswith("0x") else 10),
        activities=[each for each in activities if not each.target],
        aliases=[each for each in activities if each.target],
        links=links,
        languages=resources.languages(),
        strings=ApkStrings.of(resources.texts()),
    )


def _limit(seconds: int) -> None:
    """The limit on processor time ends this process even if its parent was killed."""
    if sys.platform == "linux":
        import resource

        for kind, wanted in ((resource.RLIMIT_AS, _MEMORY_MEGABYTES * MEGABYTE), (resource.RLIMIT_CPU, seconds)):
            soft, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (wanted if soft == resource.RLIM_INFINITY else min(soft, wanted), hard))


def _answer(path: Path) -> tuple[int, str]:
    try:
        with contextlib.redirect_stdout(sys.stderr):  # androguard prints some of its warnings
            return 0, parse(path).model_dump_json()
    except InputError as error:
        problem = [error.cause, error.next_step]
    except MemoryError:
        problem = [f"Reading {path} needs over {_MEMORY_MEGABYTES} MB of memory, the limit.", UNREADABLE_NEXT_STEP]
    except PermissionError as error:
        problem = [f"Cannot read {error.filename}: {error.strerror}.", "Check its permissions."]
    except Exception as error:  # noqa: BLE001 - on broken bytes, androguard and zipfile raise errors of every kind
        problem = [f"{path} is broken or packed ({type(error).__name__}: {str(error)[:200]}).", UNREADABLE_NEXT_STEP]
    return InputError.exit_status, json.dumps(problem)


if __name__ == "__main__":
    logger.remove()
    gc.disable()  # millions of objects are made and none is freed, so collecting only costs time
    _limit(int(sys.argv[2]))
    status, answer = _answer(Path(sys.argv[1]))
    sys.stdout.buffer.write(answer.encode())
    sys.stdout.flush()
    os._exit(status)  # without freeing those objects one by one
