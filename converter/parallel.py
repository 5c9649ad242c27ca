"""Spreads the reading of a large dump over the machine's cores."""

import copyreg
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import fields
from operator import attrgetter
from typing import Any, TypeVar

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")

MIN_ITEMS = 150  # fewer are done before the workers would pay
_MAX_WORKERS = 4
_CHUNK = 20
_work: list[Callable[[Any], Any]] = []  # in a worker, its function


def in_order(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Do as `map` does, on several cores if there are many items. What the function changes in memory is lost."""
    pool = _pool(function) if len(items) >= MIN_ITEMS else None
    if pool is None:
        yield from map(function, items)
        return
    try:
        yield from pool.map(_call, items, chunksize=_CHUNK)
    finally:
        pool.shutdown(cancel_futures=True)


def quickly_pickled(cls: type[Item]) -> type[Item]:
    """Pickle a dataclass as a call of its class. The default for one with slots takes three times as long."""
    values = attrgetter(*(field.name for field in fields(cls)))  # type: ignore[arg-type]
    copyreg.pickle(cls, lambda instance: (cls, values(instance)))
    return cls


def _pool(function: Callable[[Any], Any]) -> ProcessPoolExecutor | None:
    """Return forked workers, or None where forking is not safe. A spawned one would run the caller's script again."""
    if sys.platform != "linux" or threading.active_count() > 1 or multiprocessing.current_process().daemon:
        return None
    workers = min(len(os.sched_getaffinity(0)), _MAX_WORKERS)
    if workers < 2:
        return None
    try:
        return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _begin, (function,))
    except (OSError, NotImplementedError) as error:  # some sandboxes have no semaphores
        log.debug("Reading on one core: %s", error)
        return None


def _begin(function: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()  # collecting what was inherited would copy all of its memory
    _work.append(function)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """End this worker when its parent ends. A parent that is killed cannot tell it to."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(item: Any) -> Any:
    return _work[0](item)
