"""Starts further devices for a crawl, once it has enough work for them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Spare = TypeVar("Spare")

_POLL = 0.5  # seconds


@contextmanager
def helping(
    spares: Sequence[Spare], is_needed: Callable[[], bool], drive: Callable[[Spare, Callable[[], bool]], None]
) -> Iterator[None]:
    """While the block runs, call `drive` on each spare in a thread of its own, as soon as `is_needed` holds.

    `drive` is also given a function that says whether the block has ended. What it raises is raised here.
    """
    ended = threading.Event()

    def join_when_needed(spare: Spare) -> None:
        while not ended.wait(_POLL):
            if is_needed():
                drive(spare, ended.is_set)
                return

    with ThreadPoolExecutor(len(spares) or 1, "spare") as pool:
        shares = [pool.submit(join_when_needed, spare) for spare in spares]
        try:
            yield
        finally:
            ended.set()
    for share in shares:
        share.result()
