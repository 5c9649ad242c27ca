"""How many of an app's own activities a crawl reached."""

from collections.abc import Iterable
from dataclasses import dataclass

from device.apk.manifest import class_name
from device.apk.model import Apk


@dataclass(frozen=True)
class ActivityCoverage:
    reached: tuple[str, ...]
    never_reached: tuple[str, ...]

    @property
    def total(self) -> int:
        return len(self.reached) + len(self.never_reached)

    def __str__(self) -> str:
        return f"{len(self.reached)} of the app's {self.total} {'activity' if self.total == 1 else 'activities'}"


def activity_coverage(apk: Apk, seen: Iterable[str]) -> ActivityCoverage:
    """Compare the activities that a crawl saw (`com.x.Main`, `.Main` or `com.x/.Main`) with those declared.

    An alias counts as its target. Libraries' activities are left out, and so are disabled ones that were not seen.
    """
    targets = {alias.name: alias.target for alias in apk.aliases}
    names = (class_name(apk.package, name.removeprefix(f"{apk.package}/")) for name in seen)
    reached = {targets.get(name, name) for name in names}
    aliased = {alias.target for alias in apk.aliases if alias.enabled}
    own = [activity for activity in apk.activities if activity.own]
    return ActivityCoverage(
        tuple(each.name for each in own if each.name in reached),
        tuple(each.name for each in own if each.name not in reached and (each.enabled or each.name in aliased)),
    )
