"""Leaves what a site's pages share, such as its menu, to the first scenario that checks it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from testgen.plan import Plan

_IN_A_LANDMARK = 2  # pages
_ANYWHERE = 4  # pages, which must also be half of all


def without_repeats(plans: Sequence[Plan], pages: int) -> Iterator[Plan]:
    """Yield the plans, each without the shared parts that an earlier one has. `pages` leaves out dialogs."""
    counts = Counter((plan.account, part.key) for plan in plans for part in plan.content)
    checked: set[tuple[str, str]] = set()
    for plan in plans:
        own = {part.words for part in plan.arrival.present}
        kept = []
        for part in plan.content:
            key = plan.account, part.key
            is_shared = counts[key] >= (_IN_A_LANDMARK if part.in_frame else max(_ANYWHERE, pages / 2))
            if not is_shared or key not in checked or (part.words and part.words in own):
                kept.append(part)
        if not plan.skip:
            checked.update((plan.account, part.key) for part in kept)
        yield replace(plan, content=tuple(kept))
