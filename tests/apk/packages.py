"""The packages that tests read. `python -m tests.apk.packages` builds our own again, from fixtures/notes/."""

import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"
NOTES = FIXTURES / "notes.apk"
SPLITS = FIXTURES / "splits"  # the same app: base.apk, with its Thai strings in config.th.apk
FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
API_DEMOS = Path(os.environ.get("TAPATLAS_API_DEMOS", Path(__file__).parents[2] / "build/ApiDemos-debug.apk"))

needs_extra = pytest.mark.skipif(not find_spec("androguard"), reason="needs the apk extra")
needs_aapt = pytest.mark.skipif(
    not (shutil.which("aapt") and FRAMEWORK.exists()), reason="needs Debian's aapt and android-framework-res"
)
needs_api_demos = pytest.mark.skipif(not API_DEMOS.exists(), reason="needs ApiDemos, which .ci/run fetches")


def aapt(*arguments):
    return subprocess.run(["aapt", "dump", *arguments], capture_output=True, check=True).stdout.decode(errors="replace")


def build(source, apk, *options):
    """Compile a folder that has AndroidManifest.xml and res/."""
    with tempfile.TemporaryDirectory() as scratch:
        compiled = Path(scratch) / "compiled.zip"
        subprocess.run(["aapt2", "compile", "--dir", source / "res", "-o", compiled], check=True)
        manifest = source / "AndroidManifest.xml"
        subprocess.run(
            ["aapt2", "link", "-I", FRAMEWORK, "--manifest", manifest, "-o", apk, *options, compiled], check=True
        )
    return apk


if __name__ == "__main__":
    SPLITS.mkdir(exist_ok=True)
    build(FIXTURES / "notes", NOTES)
    build(FIXTURES / "notes", SPLITS / "base.apk", "--split", f"{SPLITS / 'config.th.apk'}:th")
