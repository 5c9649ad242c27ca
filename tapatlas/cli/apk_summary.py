"""What `tapatlas apk` prints."""

from collections.abc import Iterator
from typing import Any

from device.apk import Activity, Apk


def document(apk: Apk) -> dict[str, Any]:
    def described(activity: Activity) -> dict[str, Any]:
        links = [link.model_dump(exclude={"activity"}) for link in apk.links if link.activity == activity.name]
        return {**activity.model_dump(exclude=set() if activity.target else {"target"}), "links": links}

    return {
        "package": apk.package,
        "version": apk.version,
        "version_code": apk.version_code,
        "activities": [described(activity) for activity in apk.activities],
        "aliases": [described(alias) for alias in apk.aliases],
        "links": list(dict.fromkeys(link.url for link in apk.links)),
        "languages": apk.languages,
    }


def lines(apk: Apk) -> Iterator[str]:
    yield " ".join(filter(None, (apk.package, apk.version, f"(version code {apk.version_code})")))
    own = sum(activity.own for activity in apk.activities)
    exported = sum(activity.exported for activity in apk.activities)
    yield from ("", f"Activities: {len(apk.activities)} ({own} of the app's own, {exported} exported)")
    yield from map(_activity_line, apk.activities)
    yield from ("", f"Aliases: {len(apk.aliases)}")
    yield from map(_activity_line, apk.aliases)
    yield from ("", f"Deep links: {len(apk.links)}")
    for link in apk.links:
        mark = "  [pattern]" if link.pattern else ""
        yield f"  {link.url} -> {link.activity}{mark}"
    yield from ("", f"Languages: {', '.join(['the default', *apk.languages])}")


def _activity_line(activity: Activity) -> str:
    facts = {
        "launcher": activity.launcher,
        "exported": activity.exported,
        f"needs {activity.permission}": activity.permission,
        "disabled": not activity.enabled,
        "library": not activity.own,
    }
    notes = ", ".join(words for words, holds in facts.items() if holds)
    name = f"{activity.name} -> {activity.target}" if activity.target else activity.name
    return f"  {name}  [{notes}]" if notes else f"  {name}"
