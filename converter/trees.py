"""Reads a dump's saved trees."""

from pathlib import Path

from schemas.files import inside, read_bytes
from viewtree.platforms.parse import MAX_TREE_BYTES, parse_windows
from viewtree.screen.screen import Screen
from viewtree.text.vocabulary import Vocabulary


def read_screen(dump: Path, view: str, package: str, vocabulary: Vocabulary) -> Screen:
    """Read a tree by its path from the dump's root. Raise `InputError` if it is damaged or outside the dump."""
    return read_tree(inside(dump, view), view, package, vocabulary)


def read_tree(file: Path, name: str, package: str, vocabulary: Vocabulary) -> Screen:
    """Read a tree as `package`'s screen, or as whichever app it shows instead. Raise `InputError` if it is damaged."""
    windows = parse_windows(read_bytes(file, MAX_TREE_BYTES), name)
    return Screen(windows, package if any(window.package == package for window in windows) else None, vocabulary)
