"""The files of one run. Nothing that is written here shows a secret."""

import io
import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from PIL import Image, ImageDraw

from navigation.secrets import Secrets
from navigation.session import DeviceSession
from navigation.snapshot import Snapshot
from schemas.errors import InputError
from schemas.files import inside, safe_name, write_file
from schemas.result import FailureScreen, NearMiss
from viewtree.screen.screen import Screen

_MAX_LABEL_BYTES = 200
_NOT_IN_NAMES = re.compile(r'[<>:"|?*\x00-\x1f]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE)


@dataclass(frozen=True)
class Capture:
    """A screen that may be written down."""

    snapshot: Snapshot
    image: bytes | None


def capture(session: DeviceSession, secrets: Secrets) -> Capture:
    """Return the screen as it is, with its tree masked and whatever shows a secret painted over."""
    snapshot = session.snapshot
    image = session.watcher.read(session.device.screenshot)
    nodes = (node for window in snapshot.screen.windows for node in window.walk())
    boxes = [node.box for node in nodes if secrets.occur_in(f"{node.text}\n{node.desc}") and not node.box.empty]
    if (xml := secrets.mask_tree(snapshot.xml)) != snapshot.xml:
        snapshot = Snapshot(xml, Screen.parse(xml, snapshot.screen.package, vocabulary=snapshot.screen.vocabulary))
    if image is None or not boxes:
        return Capture(snapshot, image)
    picture = Image.open(io.BytesIO(image)).convert("RGB")
    scale = picture.width / display_size(snapshot.screen)[0]
    for box in boxes:
        ImageDraw.Draw(picture).rectangle([edge * scale for edge in box], fill="gray")
    return Capture(snapshot, _png(picture))


def display_size(screen: Screen) -> tuple[int, int]:
    """In the pixels of the tree. A dialog's window is smaller than the display, but is centred on it."""
    width = max((window.box.right + window.box.left for window in screen.windows), default=1)
    whole = [window.box.right for window in screen.windows if window.box.left == 0]
    return max(max(whole, default=width), 1), max(max((window.box.bottom for window in screen.windows), default=1), 1)


def as_png(image: bytes) -> tuple[bytes, tuple[int, int]]:
    picture = Image.open(io.BytesIO(image))
    return image if picture.format == "PNG" else _png(picture), picture.size


def check_label(label: str) -> None:
    written = PureWindowsPath(label)
    if label.startswith(("/", "\\")) or ".." in written.parts or (written.drive and written.root):
        raise InputError(f"The label {label!r} leads outside the run's folder.", "Use a plain name.")
    if len(label.encode("utf-8", "replace")) > _MAX_LABEL_BYTES:
        raise InputError(f"The label is over {_MAX_LABEL_BYTES} bytes long.", "Use a shorter one.")


class RunFolder:
    """Saves a run's pictures and trees. With no path, as for a crawl's set-up, nothing is kept."""

    def __init__(self, path: Path | None, secrets: Secrets) -> None:
        self.path, self._secrets = path, secrets
        self._count = 0
        self._photos: dict[int, str | None] = {}

    def save_labelled(self, kind: str, name: str, content: bytes) -> str:
        """Save the file of a screenshot or source step, and return its whole path."""
        if self.path is None:
            return ""
        parts = (_NOT_IN_NAMES.sub("_", part) for part in re.split(r"[/\\]", name))
        file = inside(self.path / kind, "/".join(parts))
        write_file(file, content)
        return str(file)

    def relative(self, path: str) -> str | None:
        return Path(path).relative_to(self.path).as_posix() if self.path else None

    def photograph(self, name: str, session: DeviceSession) -> str | None:
        """Save a screenshot and return its path. One that the run has taken already is used again."""
        snapshot = session.snapshot
        if snapshot.digest not in self._photos or snapshot.screen.bare:
            self._photos[snapshot.digest] = self._save_image(name, capture(session, self._secrets).image, "steps")
        return self._photos[snapshot.digest]

    def _save_image(self, name: str, image: bytes | None, kind: str) -> str | None:
        return self._save(kind, name, ".png" if image.startswith(b"\x89PNG") else ".jpg", image) if image else None

    def save_evidence(self, name: str, seen: Capture, candidates: list[NearMiss]) -> FailureScreen | None:
        tree = self._save("failures", name, ".xml", seen.snapshot.xml)
        screenshot = self._save_image(name, seen.image and as_png(seen.image)[0], "failures")
        return FailureScreen(screenshot=screenshot, tree=tree, candidates=candidates) if tree else None

    def _save(self, kind: str, name: str, suffix: str, content: str | bytes) -> str | None:
        if self.path is None:
            return None
        self._count += 1
        relative = f"{kind}/{self._count:03}_{safe_name(name, 40)}{suffix}"
        write_file(self.path / relative, content)
        return relative


def _png(picture: Image.Image) -> bytes:
    output = io.BytesIO()
    picture.save(output, "PNG", compress_level=3)
    return output.getvalue()
