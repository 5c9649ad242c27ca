"""Reads a dump's saved trees."""

from pathlib import Path

from schemas.files import inside, read_bytes
from viewtree.platforms.parse import MAX_TREE_BYTES, parse_windows
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


def read_screen(dump: Path, view: str, package: str, vocabulary: Vocabulary) -> Screen:
    """For a path that a file gave. Raises `InputError`."""
    return read_tree(inside(dump, view), view, package, vocabulary)


def read_tree(file: Path, name: str, package: str, vocabulary: Vocabulary) -> Screen:
    """A tree with no window of `package` is read as whichever app it does show. Raises `InputError`."""
    windows = parse_windows(read_bytes(file, MAX_TREE_BYTES), name)
    return Screen(windows, package if any(window.package == package for window in windows) else None, vocabulary)
