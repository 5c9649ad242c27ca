"""Decodes binary manifests and resource tables. This is the only module that uses androguard."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from androguard.core import axml

from device.apk.languages import own_languages
from device.apk.manifest import ManifestElement
from device.apk.strings import DEFAULT

_REFERENCE = re.compile(r"@(?:android:)?([0-9A-F]{8})")
_MOST_REFERENCES = 8  # in a chain; a longer one is taken for a circle
_QUANTITY_OTHER = 0x01000004
# Android's resource folders keep the codes that ISO 639 has withdrawn.
_RENAMED_LANGUAGES = {"iw": "he", "in": "id", "ji": "yi"}
_SURROGATE_PAIR = re.compile(rb"\xed[\xa0-\xaf][\x80-\xbf]\xed[\xb0-\xbf][\x80-\xbf]")


def _decode_string(data: bytes, encoding: str, _length: int) -> str:
    """Return a string of a pool. aapt2's UTF-8 is Java's, in which each half of an emoji is encoded by itself."""
    if encoding == "utf-8":
        data = _SURROGATE_PAIR.sub(_as_utf8, data)
    return data.decode(encoding, "replace")


def _as_utf8(pair: re.Match[bytes]) -> bytes:
    halves = pair[0].decode("utf-8", "surrogatepass")
    return halves.encode("utf-16", "surrogatepass").decode("utf-16").encode("utf-8")


# androguard has no setting for this. Only the child process of `read_apk` imports this module.
axml.StringBlock._decode_bytes = staticmethod(_decode_string)


class _Variant(NamedTuple):
    """A resource's value in one configuration."""

    locale: str
    other_qualifiers: bool  # it is for some devices only, such as watches or one carrier's phones
    sdk: int
    entry: Any


class ResourceTable:
    """The resources of a base APK and its splits, which share one range of ids."""

    def __init__(self) -> None:
        self._variants: dict[int, list[_Variant]] = defaultdict(list)
        self._types: dict[int, str] = {}

    def add(self, table: bytes) -> None:
        for chunks in axml.ARSCParser(table).packages.values():
            kind, configuration = "", (DEFAULT, False, 0)
            for chunk in chunks:  # each type and configuration is followed by its entries
                if isinstance(chunk, axml.ARSCResTableEntry):
                    if kind in ("string", "plurals", "array", "bool", "integer"):
                        self._types[chunk.mResId] = kind
                        self._variants[chunk.mResId].append(_Variant(*configuration, chunk))
                elif isinstance(chunk, axml.ARSCResType):
                    kind, configuration = chunk.get_type(), _configuration(chunk.config)

    def languages(self) -> list[str]:
        """Return the locales into which the app itself is translated."""
        locales_by_name = {}
        for key, variants in self._variants.items():
            if self._types[key] in ("string", "plurals"):
                name = f"{variants[0].entry.get_value()} {key}"  # an obfuscator can give all strings one name
                locales_by_name[name] = frozenset(variant.locale for variant in variants) - {DEFAULT}
        return own_languages(locales_by_name)

    def resolve(self, value: str) -> str:
        """Return what a manifest's value refers to, on a recent phone. Any other value is returned as it is."""
        for _ in range(_MOST_REFERENCES):
            reference = _REFERENCE.fullmatch(value)
            variants = self._variants.get(int(reference[1], 16)) if reference else None
            if not variants:
                break
            entry = min(variants, key=lambda each: (each.locale != DEFAULT, each.other_qualifiers, -each.sdk)).entry
            if entry.is_complex():
                break
            value = axml.format_value(*_value(entry), entry.parent.stringpool_main.getString)
        return value

    def texts(self) -> Iterator[tuple[str, dict[str, list[str]]]]:
        """Yield the name and the wordings by locale of each string, plural and array item."""
        for key, variants in self._variants.items():
            if self._types[key] in ("string", "plurals", "array"):
                items: dict[tuple[int, int], dict[str, list[str]]] = defaultdict(dict)
                for item, locale, text in self._wordings(key, ()):
                    items[item].setdefault(locale, []).append(text)
                for by_locale in items.values():
                    yield variants[0].entry.get_value(), by_locale

    def _wordings(self, key: int, chain: tuple[int, ...]) -> Iterator[tuple[tuple[int, int], str, str]]:
        """Yield (item, locale, text). An array's items line up only between translations of the same length."""
        if key in chain or len(chain) > _MOST_REFERENCES:
            return
        for locale, _, _, entry in sorted(self._variants.get(key, ()), key=lambda each: each.other_qualifiers):
            if not entry.is_complex():
                values = [((0, 0), *_value(entry))]
            elif self._types[key] == "plurals":
                forms = sorted(entry.item.items, key=lambda form: form[0] != _QUANTITY_OTHER)
                values = [((0, 0), form.data_type, form.data) for _, form in forms]
            else:
                rows = entry.item.items
                values = [((len(rows), at), row.data_type, row.data) for at, (_, row) in enumerate(rows)]
            for item, data_type, data in values:
                if data_type == axml.TYPE_STRING:
                    yield item, locale, entry.parent.stringpool_main.getString(data)
                # A string that an array refers to is found under its own name, which says more than the array's.
                elif data_type == axml.TYPE_REFERENCE and self._types.get(data) == self._types[key] == "string":
                    for _, its_locale, text in self._wordings(data, (*chain, key)):
                        if locale in (DEFAULT, its_locale):
                            yield item, its_locale, text


def decode_manifest(data: bytes) -> Any:
    """Return the root of a binary manifest as an lxml element."""
    printer = axml.AXMLPrinter(data)
    root = printer.get_xml_obj()
    if not printer.is_valid() or root is None or root.tag != "manifest" or not root.get("package"):
        raise ValueError("AndroidManifest.xml is not a compiled manifest")
    return root


def resolved(element: Any, resources: ResourceTable) -> ManifestElement:
    return ManifestElement(
        element.tag.rpartition("}")[2],
        {name.rpartition("}")[2]: resources.resolve(value) for name, value in element.items()},
        [resolved(child, resources) for child in element if isinstance(child.tag, str)],
    )


def _value(entry: Any) -> tuple[int, int]:
    return (entry.datatype, entry.data) if entry.is_compact() else (entry.key.data_type, entry.key.data)


def _configuration(config: Any) -> tuple[str, bool, int]:
    language, _, region = config.get_language_and_region().strip("\0").partition("-r")
    script = getattr(config, "localeScript", b"").strip(b"\0").decode("ascii", "replace")
    locale = "-".join(filter(None, (_RENAMED_LANGUAGES.get(language, language), script, region)))
    others = (config.imsi, config.screenType, config.input, config.screenConfig, config.screenSizeDp)
    return locale if language else DEFAULT, any(others), config.version & 0xFFFF
