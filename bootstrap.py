"""Sets up `.venv` with pinned versions, then runs the demo or the tests in it. It needs nothing but Python.

python bootstrap.py demo [OPTIONS]     runs `tapatlas demo`
python bootstrap.py test [OPTIONS]     runs pytest
python bootstrap.py install            only installs what the tests need
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EVERYTHING = "[dev,web,ocr,llm,apk,mcp]"


def install(extras: str) -> None:
    """Does nothing if these pins and extras are installed already."""
    pins = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = ENVIRONMENT / "installed.txt"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() in (pins.hexdigest() + e for e in (extras, EVERYTHING)):
        return
    print(f"Installing tapatlas{extras} into {ENVIRONMENT}", file=sys.stderr)
    try:
        if not PYTHON.exists():
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "-c", "constraints.txt", "-e", f".{extras}"], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The set-up failed: {error}\nFix the error shown above, remove {ENVIRONMENT}, and try again.")
    stamp.write_text(pins.hexdigest() + extras)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may run
        sys.exit("tapatlas needs Python 3.11 or later.")
    task, options = (arguments[0], arguments[1:]) if arguments else ("", [])
    if task == "demo":
        install("")
        return subprocess.call([str(PYTHON), "-m", "tapatlas", "demo", *options])
    if task == "test":
        install(EVERYTHING)
        return subprocess.call(
            [str(PYTHON), "-m", "pytest", "-n", "auto", "--maxprocesses=4", "-rs", *options], cwd=ROOT
        )
    if task == "install":
        install(EVERYTHING)
        return 0
    print(__doc__, file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
