"""Activities and deep links, by Android's rules, from manifests whose resource references are resolved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from device.apk.model import Activity, Link

# Parts of a package name that do not yet say whose code it is: registries, code hosts, and the companies that
# publish libraries for other people's apps as well as apps of their own.
_SHARED_NAMES = re.compile(
    "com?|org|net|gov|edu|ac|or|ne|github|gitlab|android|apps"
    "|google|facebook|microsoft|amazon|huawei|xiaomi|tencent|baidu|alibaba|bytedance|unity3d|flutter"
)
# The libraries of WeChat, Alipay and DingTalk have an app put their callbacks under its own package, by these names.
_CALLBACK_PACKAGE = re.compile(r"\.(?:wxapi|apshare|ddshare)\.")
# These name no page of an app unless a host follows.
_GENERAL_SCHEMES = {"http", "https", "tel", "mailto", "sms", "smsto", "mms", "mmsto", "geo", "market"}
_PLACEHOLDER = re.compile(r"[*{}]|@(?:android:)?[0-9A-F]{8}")  # the last is a reference that could not be resolved


@dataclass(frozen=True)
class ManifestElement:
    """An element of a manifest. Attribute names have no namespace."""

    tag: str
    values: dict[str, str]
    children: Sequence["ManifestElement"] = ()

    def all(self, *tags: str) -> list["ManifestElement"]:
        return [child for child in self.children if child.tag in tags]

    def values_of(self, tag: str, attribute: str = "name") -> list[str]:
        return [child.values[attribute] for child in self.all(tag) if attribute in child.values]

    def flag(self, attribute: str, default: bool) -> bool:
        return {"true": True, "false": False, "0": False}.get(self.values.get(attribute, ""), default)


def class_name(package: str, name: str) -> str:
    if name.startswith("."):
        return package + name
    return name if "." in name else f"{package}.{name}"


def declared(package: str, manifests: Sequence[ManifestElement]) -> tuple[list[Activity], list[Link]]:
    """Return the activities with their aliases, and the deep links. The base APK's manifest comes first."""
    applications = [application for manifest in manifests for application in manifest.all("application")]
    activities: dict[str, Activity] = {}
    links: list[Link] = []
    for application in applications:
        for element in application.all("activity", "activity-alias"):
            activity = _activity(package, element, applications[0])
            activities.setdefault(activity.name, activity)  # a base repeats what its feature splits declare
            if activity.exported and activity.enabled:
                links += _links(element, activity.name)

    # A build puts the app's own entries first, so a later launcher entry may be a debugging library's.
    launchers = [each.target or each.name for each in activities.values() if each.launcher and each.enabled]
    classes = [class_name(package, name) for name in manifests[0].values_of("application")]
    owners = tuple(_owner(name) for name in (package, *classes, *(launchers or list(activities))[:1]))
    marked = [
        each.model_copy(update={"own": _is_own(each.target or each.name, owners)}) for each in activities.values()
    ]
    return marked, list(dict.fromkeys(links))


def _is_own(name: str, owners: tuple[str, ...]) -> bool:
    return f"{name}.".startswith(owners) and not _CALLBACK_PACKAGE.search(name)


def _owner(name: str) -> str:
    """Return the start of a name that says whose code it is: `com.example.`, `io.github.ann.`, `com.tencent.mm.`."""
    parts = name.split(".")
    last = next((at for at in range(1, len(parts)) if not _SHARED_NAMES.fullmatch(parts[at])), len(parts))
    return ".".join(parts[: last + 1]) + "."


def _activity(package: str, element: ManifestElement, application: ManifestElement) -> Activity:
    filters = [each for each in element.all("intent-filter") if each.all("action")]  # Android drops the others
    target = element.values.get("targetActivity")
    return Activity(
        name=class_name(package, element.values["name"]),
        target=target and class_name(package, target),
        exported=element.flag("exported", default=bool(filters)),
        enabled=application.flag("enabled", default=True) and element.flag("enabled", default=True),
        launcher=any(
            "android.intent.action.MAIN" in each.values_of("action")
            and "android.intent.category.LAUNCHER" in each.values_of("category")
            for each in filters
        ),
        permission=element.values.get("permission", None if target else application.values.get("permission")) or None,
    )


def _links(element: ManifestElement, activity: str) -> Iterator[Link]:
    for intent_filter in element.all("intent-filter"):
        # A filter with a MIME type takes files, and a bare URL does not match it.
        views = "android.intent.action.VIEW" in intent_filter.values_of("action")
        if views and not intent_filter.values_of("data", "mimeType"):
            browsable = "android.intent.category.BROWSABLE" in intent_filter.values_of("category")
            for url in _urls(intent_filter):
                yield Link(url=url, pattern=bool(_PLACEHOLDER.search(url)), activity=activity, browsable=browsable)


def _urls(intent_filter: ManifestElement) -> Iterator[str]:
    """Android combines every scheme of a filter with every host and every path, whichever `data` element has them."""
    hosts = [
        ":".join(filter(None, (data.values["host"], data.values.get("port"))))
        for data in intent_filter.all("data")
        if data.values.get("host")
    ]
    paths, opaque_parts = _parts(intent_filter, "path"), _parts(intent_filter, "ssp")
    for scheme in intent_filter.values_of("data", "scheme"):
        if scheme in ("", "file", "content"):
            continue
        yield from (f"{scheme}://{host}{path}" for host, path in product(hosts, paths or [""]))
        yield from (f"{scheme}:{part}" for part in opaque_parts)
        if not hosts and not opaque_parts:
            yield f"{scheme}:*" if scheme in _GENERAL_SCHEMES else f"{scheme}://"


def _parts(intent_filter: ManifestElement, kind: str) -> list[str]:
    """Return a filter's paths or scheme-specific parts, with `*` wherever something must be filled in."""
    exact, prefixes, suffixes, patterns, advanced = (
        intent_filter.values_of("data", kind + way) for way in ("", "Prefix", "Suffix", "Pattern", "AdvancedPattern")
    )
    return [
        *exact,
        # `/settings` is a page as it stands, while `/item/` is what a build makes of `/item/{id}`.
        *(prefix + "*" * bool(re.search(".[-/=_:@]$", prefix)) for prefix in prefixes),
        *(f"/*{suffix}" for suffix in suffixes),
        *(re.sub(r"^\*", "/*", re.sub(r"\.+\*", "*", pattern)).replace("\\", "") for pattern in patterns),
        *(f"/{{{pattern.removeprefix('/')}}}" for pattern in advanced),
    ]
