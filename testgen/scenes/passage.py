"""A statement's text, with the means to find names in it, whether they are quoted or not."""

import re

from testgen.names import MapNames
from testgen.scenes import phrasing as say

_FIRST_NAME, _MAX_NAMES = 0xE000, 0x18FF
_ESCAPE = re.compile(r"\\(?=\W)")
_BOLD_KEYWORD = re.compile(r"\*\*(when|then|and|but)\*\*", re.I)
_LEAD = re.compile(r"^(?:.{0,4}[角部方侧]的?)?(?:(?:the|an?|on|my) |[在到至了])*|[中里上内]$", re.I)


class Passage:
    """In `text`, each quoted name is one private-use character, so that nothing in it counts as grammar.

    The methods take parts of that text.
    """

    def __init__(self, written: str, names: MapNames) -> None:
        self.names = names
        self._quoted: list[tuple[str, str]] = []  # each name, and the same with its marks
        plain = re.sub(rf"{say.NAME}|^\W*(?:And|But)\b\W*?\s", "", _BOLD_KEYWORD.sub(r"\1", written))
        self.text = _ESCAPE.sub("", say.QUOTED.sub(self._stand_in, plain))

    def _stand_in(self, found: re.Match[str]) -> str:
        name = found[found.lastindex or 0].strip()
        if not self.names.has(name) and not self.names.within(name):
            is_emphasis = found[0][0] in "*_<" and (say.QUOTED.search(name) or say.VERB.match(name))
            if is_emphasis or say.QUOTED.fullmatch(name):
                return say.QUOTED.sub(self._stand_in, name)
            if len(path := re.split(r"\s*(?:-?>|→)\s*", name)) > 1:
                return " > ".join(say.QUOTED.sub(self._stand_in, f"「{part}」") for part in path)
        self._quoted.append((_ESCAPE.sub("", name), found[0]))
        return chr(_FIRST_NAME + min(len(self._quoted) - 1, _MAX_NAMES))

    def quotes(self, text: str) -> list[str]:
        return [self._quoted[ord(char) - _FIRST_NAME][0] for char in re.findall(say.NAME, text)]

    def written(self, text: str) -> str:
        """Return the text as the document has it."""
        return re.sub(say.NAME, lambda found: self._quoted[ord(found[0]) - _FIRST_NAME][1], text).strip()

    def trimmed(self, text: str) -> str:
        """Return a name that the map lacks, without its article, its place on the screen and its noun."""
        text = _LEAD.sub("", text.strip())
        return self.written(say.NOUN.sub("", text) or text)

    def is_filler(self, text: str) -> bool:
        return not self.quotes(text) and not say.FILLER.sub("", text)

    def name_in(self, text: str) -> str | None:
        """Return the longest unquoted name of the map in the text, if the rest is filler: 会员设置 is not 设置."""
        found = [(text[start:end], f"{text[:start]} {text[end:]}") for start, end in self.names.spans(text)]
        for name, rest in sorted(found, key=lambda pair: (self.is_filler(pair[0]), -len(pair[0]))):
            is_meant = not self.is_filler(name) or name[0].isupper() or not say.NOUN.sub("", rest.strip())
            if is_meant and self.is_filler(rest):
                return name
        return None

    def field_ends(self, text: str) -> list[int]:
        """Return where each name of a text field ends."""
        quoted = [(say.spelling_of(self.quotes(m[0])[0], self.names), m.end()) for m in re.finditer(say.NAME, text)]
        plain = [(text[start:end], end) for start, end in self.names.spans(text)]
        return sorted(end for name, end in (*quoted, *plain) if self.names.is_field(name))

    def find(self, marks: re.Pattern[str], text: str) -> list[re.Match[str]]:
        """Return the matches but for those within a longer name of the map, such as `and` in `Import and export`."""
        spans = self.names.spans(text)

        def is_inside(found: re.Match[str]) -> bool:
            start, end = found.end() - len(found[0].lstrip()), found.start() + len(found[0].rstrip())
            return any(a <= start and end <= b and (a, b) != (start, end) for a, b in spans)

        return [found for found in marks.finditer(text) if not is_inside(found)]

    def split(self, marks: re.Pattern[str], text: str) -> list[tuple[str, str]]:
        """Return each piece of the text, after the name of the group of `marks` that comes before it."""
        pieces, start, joint = [], 0, ""
        for found in self.find(marks, text):
            pieces.append((joint, text[start : found.start()].strip()))
            start, joint = found.end(), found.lastgroup or "comma"
        return [piece for piece in (*pieces, (joint, text[start:].strip())) if piece[1]]
