"""Cuts Markdown or plain text into headings, list items, paragraphs and table rows, with wrapped lines joined."""

import html
import re
from dataclasses import dataclass
from typing import Literal

HAN = "\u2e80-\u9fff"
NUMBER = r"[0-9０-９]+|[零〇一二两三四五六七八九十百]+"
_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_HIDDEN = re.compile(r"<!--.*?-->|\A---\n(?:[\w -]+:.*?\n)+?---$|~~[^~\n]+~~|!\[[^\]\n]*\]\([^)\n]*\)", re.S | re.M)
_FENCE = re.compile(r"^ *(```|~~~)[^\n]*\n(.*?)^ *\1[^\n]*", re.S | re.M)
_GHERKIN = re.compile(r"^\s*(?:Then |那么|则)", re.M)
_LINK = re.compile(r"\[([^\]\n]+)\]\((#?)[^)\n]*\)")
_HEADING = re.compile(rf"(#{{1,6}})(?:\s+|(?=[{HAN}]))(.*?)(?:\s+#+)?")
_ITEM = re.compile(
    rf"(?:[-*+]\s+|[•·●▪◦]\s*|-(?=[{HAN}]))(?:\[[ xX]\]\s*)?"
    rf"|(?:(?:步骤|[Ss]tep )\s*(?:{NUMBER})|第(?:{NUMBER})步)[.:：、，)]?\s*"
)
_NUMBERED = re.compile(
    rf"(?:\d+(?:\.\d+)+[.、]?(?=\s|[{HAN}])|[(（]?(?:{NUMBER})(?:[)）、．]|\.(?!\d))|[a-z][.)](?=\s)|[①-⑳])\s*"
)
_RULE = re.compile(r"[-=*_+|:─━\s]{3,}")
_CELL = re.compile(r"(?<!\\)\||\t")
# A line that begins with one of these is no continuation of the line above.
_OPENING = re.compile(
    rf"[*_]*(?:(?:Given|When|Then|And|But)\b|假如|假设|那么|并且|而且|当|[\w /-]{{1,22}}[*_]*[:：])|【[{HAN}]+】"
)
_FULL_LINE = 36  # columns; a shorter line was ended by its author


@dataclass
class Block:
    kind: Literal["heading", "item", "paragraph", "row"]
    text: str
    line: int
    depth: int = 0  # a heading's level, or else the indentation
    marker: str = ""  # an item's number as it is written, or "-"
    cells: tuple[str, ...] = ()
    spaced: bool = True  # an empty line comes before it


def blocks_of(text: str) -> list[Block]:
    """Return the document's blocks. Comments, code, struck-out text and a table of contents are left out."""
    text = _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _FENCE.sub(lambda found: f"\n{found[2]}" if _GHERKIN.search(found[2]) else "\n" * found[0].count("\n"), text)
    blocks: list[Block] = []
    above = ""
    for number, raw in enumerate(text.split("\n"), 1):
        raw = re.sub(r"^(?: *>)+ ?", "", raw).replace("\u3000", "  ").replace("\xa0", " ").rstrip()
        line = "" if any(link[2] for link in _LINK.finditer(raw)) and len(_LINK.sub("", raw).strip()) < 5 else raw
        line = html.unescape(_LINK.sub(r"\1", line)).strip()
        if _RULE.fullmatch(line):
            if above and blocks[-1].kind == "paragraph" and len(set(line)) == 1 and line[0] in "=-":
                blocks[-1].kind, blocks[-1].depth = "heading", 1 + (line[0] == "-")
            above = above if "|" in line else ""
            continue
        if line:
            block = _block(line, number, len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip()), spaced=not above)
            if above and block.kind == "paragraph" and _continues(blocks[-1], above, line):
                blocks[-1].text = _joined(blocks[-1].text, line)
            else:
                blocks.append(block)
        above = line
    return blocks


def number_of(written: str) -> int | None:
    """Return the first number in the text, in Arabic or Chinese figures."""
    found = re.search(NUMBER, written)
    if found is None or found[0].isdecimal():
        return int(found[0][:9]) if found else None
    total = digit = 0
    for char in found[0]:
        total, digit = (
            (total, _DIGITS[char]) if char in _DIGITS else (total + (digit or 1) * (10, 100)[char == "百"], 0)
        )
    return total + digit


def numbered(text: str) -> tuple[str, str]:
    """Return the number that the text begins with, as it is written, and the rest."""
    found = _NUMBERED.match(text)
    return (found[0].strip(), text[found.end() :]) if found else ("", text)


def _block(line: str, number: int, indent: int, spaced: bool) -> Block:
    if heading := _HEADING.fullmatch(line):
        return Block("heading", heading[2], number, len(heading[1]))
    bullet = _ITEM.match(line)
    marker, rest = numbered(line[bullet.end() :] if bullet else line)
    if line.startswith("|") or len(_CELL.findall(rest)) > (1 if marker or bullet else 0):
        cells = tuple(cell.strip() for cell in _CELL.split(line.strip("|")))
        return Block("row", line, number, cells=cells, spaced=spaced)
    if bullet or marker:
        return Block("item", rest, number, indent, marker or "-", spaced=spaced)
    if (bold := re.fullmatch(r"\*\*([^*]+[^*.。])\*\*", line)) and spaced:
        return Block("heading", bold[1], number, 7)
    return Block("paragraph", line, number, indent, spaced=spaced)


def _continues(block: Block, above: str, line: str) -> bool:
    if block.kind in ("heading", "row"):
        return False
    is_open = any(block.text.count(start) > block.text.count(end) for start, end in ("「」", "“”", "【】"))
    if is_open or block.text.count("**") % 2 or block.text.count('"') % 2:
        return not _OPENING.match(line)
    is_full = len(above.encode("gb18030", "replace")) >= _FULL_LINE
    return not _OPENING.match(line) and not above.endswith(tuple(".。!！")) and (is_full or line[0].islower())


def _joined(start: str, rest: str) -> str:
    return start + ("" if re.search(rf"[{HAN}\uff00-\uffef]", start[-1:] + rest[0]) else " ") + rest
