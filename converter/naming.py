"""Ids and names, the same on every machine."""

import re
from collections import Counter
from functools import lru_cache

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")
_KANA = re.compile("[\u3040-\u30ff]")
_MAX_SLUG = 32


@lru_cache(maxsize=1 << 14)
def slug(words: str) -> str:
    """Lower-case ASCII: pinyin for Chinese, a transliteration for other scripts. Empty where nothing can be said."""
    words = words[: 2 * _MAX_SLUG]
    if not words.isascii():
        from anyascii import anyascii  # these two load large tables, which an English app never needs

        if _HAN.search(words) and not _KANA.search(words):
            from pypinyin import lazy_pinyin

            words = _HAN.sub(lambda run: f" {''.join(lazy_pinyin(run[0]))} ", words)
        words = anyascii(words)
    return "_".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", "")))[:_MAX_SLUG].rstrip("_")


def element_id(label: str, position: int) -> str:
    """The position in its page makes it unique."""
    return f"{slug(label) or ('text' if label else 'icon')}_{position}"


class ShortIds:
    """`p0017` for `page_0017_Main`, `m0001` for `manual_0001`. A number that two folders have gets a suffix."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def take(self, prefix: str, number: int) -> str:
        name = f"{prefix[0]}{number:04}"
        self._used[name] += 1
        return name if self._used[name] == 1 else f"{name}-{self._used[name]}"


def valid_text(text: str | None) -> str:
    """JSON can hold half an emoji, and a file name stray bytes; UTF-8 cannot."""
    return (text or "").encode("utf-8", "replace").decode()
