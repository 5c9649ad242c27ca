"""Pinyin for the report's search."""

import re
from collections.abc import Iterable

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]")


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """For each text with Chinese in it, its pinyin and then its initials: 设置 is `shezhi sz`."""
    chinese = [text for text in dict.fromkeys(texts) if _HAN.search(text)]
    if not chinese:
        return {}
    from pypinyin import lazy_pinyin  # its tables are slow to load

    def spelled(text: str) -> str:
        syllables = ["".join(part.lower().split()) for part in lazy_pinyin(text)]
        return f"{''.join(syllables)} {''.join(syllable[:1] for syllable in syllables)}"

    return {text: spelled(text) for text in chinese}
