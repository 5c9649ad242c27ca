"""Pinyin for the report's search."""

import re
from collections.abc import Iterable

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
_WORD = re.compile(r"[^\W_]+")


def pinyin_of(texts: Iterable[str]) -> dict[str, str]:
    """Return the pinyin and then the initials of each text that has Chinese in it: 设置 gives `shezhi sz`."""
    chinese = [text for text in dict.fromkeys(texts) if _HAN.search(text)]
    if not chinese:
        return {}
    from pypinyin import lazy_pinyin  # its tables are slow to load

    def spelled(text: str) -> str:
        syllables = ["".join(_WORD.findall(part.lower())) for part in lazy_pinyin(text)]
        return f"{''.join(syllables)} {''.join(syllable[:1] for syllable in syllables)}"

    return {text: spelled(text) for text in chinese}
