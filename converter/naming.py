"""The ids of pages and elements, which are the same on every machine."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count

HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")
KANA = re.compile("[\u3040-\u30ff]")
_SHORT_ID = re.compile(r"[pm][0-9]{4,18}(?:-[0-9]+)?")
_MAX_SLUG = 32


@lru_cache(maxsize=1 << 14)
def slug(words: str) -> str:
    """Return words as lower-case ASCII: pinyin for Chinese, else a transliteration. Empty for mere symbols."""
    words = words[: 2 * _MAX_SLUG]
    if not words.isascii():
        from anyascii import anyascii  # these two load large tables, which an English app never needs

        if HAN.search(words) and not KANA.search(words):
            from pypinyin import lazy_pinyin

            words = HAN.sub(lambda run: f" {''.join(lazy_pinyin(run[0]))} ", words)
        words = anyascii(words)
    return "_".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", "")))[:_MAX_SLUG].rstrip("_")


def element_id(label: str, position: int) -> str:
    """Return an id such as `settings_3`. The element's position in its page makes it unique."""
    return f"{slug(label) or ('text' if label else 'icon')}_{position}"


def short_ids(numbered: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """Return a distinct id for each folder: its baseline's, else its own, with a suffix if that is taken."""
    owners = {page_id: name for name in reversed([*numbered]) if _SHORT_ID.fullmatch(page_id := given.get(name, ""))}
    for name in [name for name in numbered if owners.get(given.get(name, "")) != name]:
        choices = (f"{numbered[name]}-{n}" if n > 1 else numbered[name] for n in count(1))
        owners[next(choice for choice in choices if choice not in owners)] = name
    return {name: page_id for page_id, name in owners.items()}


def valid_text(text: str | None) -> str:
    """Replace what UTF-8 cannot hold, such as half an emoji from JSON or a stray byte of a file name."""
    return (text or "").encode("utf-8", "replace").decode()
