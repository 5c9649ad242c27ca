"""Finds the scenes of a requirements document. Each part that is not read as one is named, so none is lost."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from testgen.scenes.patterns import any_language
from testgen.scenes.sources import Block
from testgen.scenes.statements import NUMBER, NUMBERED, Statement, is_header, label_of, statements_of, unnumbered

_SCENE = re.compile(
    rf"[*_【\[\s]*(?:{any_language('document', 'scene')})"
    rf"(?:[\s#_-]*(?P<number>{NUMBER})(?:[.-]\d+)*(?!览)|(?=[*\s]*[:：]))"
    r"[*_】\]]*[\s:：.、—–-]*(?P<title>.*)",
    re.I | re.S,
)
_NOT_A_SCENE, _ID_COLUMN, _TITLE_COLUMN = (
    re.compile(any_language("document", key), re.I) for key in ("not_a_scene", "id_column", "title_column")
)
_TITLED = re.compile(r"[*_]*([^:：。.\"“「\n*]{1,60})[*_]*[:：][*_]*\s*(.+)", re.S)
_PRIORITY = re.compile(r"(?:[\[(（【]|(?:优先级|priority)\W*)(P[0-2])\b[\])）】]?", re.I)
_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_MAX_TITLE = 60
_ORDER = {"given": -1, "expect": 1}


@dataclass(frozen=True)
class Scene:
    number: int  # the document's own, or else one that no other scene has
    title: str
    line: int
    statements: tuple[Statement, ...]
    priority: str = ""


@dataclass
class Requirements:
    """A document, as far as tests can be made of it."""

    title: str = ""
    scenes: list[Scene] = field(default_factory=list)
    other_parts: list[tuple[int, str]] = field(default_factory=list)  # the line and the first words of each
    has_chinese_headings: bool = False  # every scene is headed 场景N, which HomeTrans's checker needs


IsWhole = Callable[[Scene], bool]  # True if it has both an action and a result


def read_requirements(blocks: Sequence[Block], is_whole: IsWhole) -> Requirements:
    """Return the scenes: one for each section, each row of a table of cases, or each whole item of a list."""
    document, sections = Requirements(), _sections(blocks)
    for place, (head, body) in enumerate(sections):
        has_subsections = any(other.depth > head.depth for other, _ in sections[place + 1 : place + 2])
        tables = [block for block in body if _header_of(block) is not None]
        document.scenes += (scene for table in tables for scene in _rows(table, document))
        rest = [block for block in body if block not in tables]
        title = unnumbered(head.text).strip("* ")
        if marked := _SCENE.fullmatch(head.text):
            if rest or not (tables or has_subsections):
                document.scenes.append(_scene(_number_of(marked["number"] or ""), marked["title"], head.line, rest))
        elif rest and (tables or _NOT_A_SCENE.fullmatch(title) or label_of(title)[0]):
            document.other_parts.append((head.line or rest[0].line, title or rest[0].text))
        elif rest:
            _add_section(document, title, head.line, rest, is_whole, is_preface=place == 0 and has_subsections)
    _name_and_number(document, [head for head, _ in sections])
    return document


def _name_and_number(document: Requirements, heads: list[Block]) -> None:
    """Give the document its title, and each scene that has no number the next free one."""
    first = heads[0] if heads else Block("heading", "", 0)
    document.title = "" if _SCENE.fullmatch(first.text) else first.text
    headed = {head.line for head in heads if head.depth == 2 and re.match(f"场景\\s*(?:{NUMBER})", head.text)}
    document.has_chinese_headings = all(scene.line in headed for scene in document.scenes)
    free = count(max((scene.number for scene in document.scenes), default=0) + 1)
    document.scenes = [replace(scene, number=scene.number or next(free)) for scene in document.scenes]


def _sections(blocks: Sequence[Block]) -> list[tuple[Block, list[Block]]]:
    """Return each heading with what is under it. A label, such as Steps, heads no section of its own.

    Where no heading names a scene, a line that does counts as a heading.
    """
    has_scene_headings = any(block.kind == "heading" and _SCENE.fullmatch(block.text) for block in blocks)
    sections: list[tuple[Block, list[Block]]] = [(Block("heading", "", 0), [])]
    for block in blocks if has_scene_headings else (part for whole in blocks for part in _cut_at_scenes(whole)):
        role, head = label_of(block.text)[0], sections[-1][0]
        is_label = role in ("step", "expect", "free") or (role and head.depth > 1 and block.depth > head.depth)
        if block.kind == "heading" and (_SCENE.fullmatch(block.text) or not is_label):
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    return sections if sections[0][1] else sections[1:]


def _cut_at_scenes(block: Block) -> Iterator[Block]:
    lines = block.text.split("\n")
    starts = [place for place, line in enumerate(lines) if _SCENE.fullmatch(line) and not label_of(line)[0]]
    if block.kind == "heading" or not starts:
        yield block
        return
    for start, end in pairwise(sorted({0, len(lines), *starts, *(place + 1 for place in starts)})):
        part = replace(block, text="\n".join(lines[start:end]), line=block.line + start)
        yield replace(part, kind="heading", depth=7) if start in starts else part


def _add_section(
    document: Requirements, title: str, line: int, body: list[Block], is_whole: IsWhole, is_preface: bool
) -> None:
    """Add a section as one scene, or as several where its items or its paragraphs are each a whole one."""
    listed = [_listed_scene(group) for group in _groups(body)]
    whole, one = list(map(is_whole, listed)), _scene(0, title, line or body[0].line, body)
    if sum(whole) > 1 and (all(whole) or not title or line == 1):
        is_intro = not whole[0] and body[0].kind == "paragraph" and not NUMBERED.match(body[0].text)
        document.other_parts += [(body[0].line, body[0].text)] if is_intro else []
        document.scenes += listed[is_intro:]
    elif is_preface and not is_whole(one):
        document.other_parts.append((body[0].line, body[0].text))
    else:
        document.scenes.append(one)


def _groups(body: list[Block]) -> list[list[Block]]:
    """Cut a section where a scene could begin: at each item with its own steps, else outer item, else paragraph."""
    blocks = [part for block in body for part in _cut_at_numbers(block)]
    items = [place for place, block in enumerate(blocks) if block.kind == "item"]
    with_steps = [i for i in items if label_of("".join(blocks[i].text.split("\n")[1:2]))[0] == "step"]
    outer = [i for i in items if blocks[i].depth <= blocks[items[0]].depth]
    starts = sorted({0, *(with_steps or outer or range(len(blocks)))})
    return [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]


def _cut_at_numbers(block: Block) -> Iterator[Block]:
    """Markdown does not know 1、 or 一、 as a list, so a paragraph of them is cut here."""
    lines = block.text.split("\n")
    style = NUMBERED.match(block.text) if block.kind == "paragraph" else None
    if style is None:
        yield block
        return
    starts = [i for i, line in enumerate(lines) if NUMBERED.match(line) and line[0].isascii() == style[0][0].isascii()]
    for start, end in pairwise([*starts, len(lines)]):
        text = unnumbered("\n".join(lines[start:end]))
        yield replace(block, kind="item", text=text, line=block.line + start)


def _listed_scene(group: list[Block]) -> Scene:
    """A title stands before a colon, or is a short first line with no full stop."""
    head, *rest = group
    first, _, below = head.text.partition("\n")
    titled = _TITLED.fullmatch(head.text)
    if titled and not label_of(head.text)[0]:
        return _scene(0, titled[1], head.line, [replace(head, text=titled[2]), *rest])
    if (below or rest) and re.fullmatch(r"[^。，,.\"“「【]{1,30}", first):
        return _scene(0, first, head.line, [replace(head, text=below, line=head.line + 1), *rest])
    return _scene(0, "", head.line, group)


def _header_of(block: Block) -> int | None:
    """Return which row is the header of a table of cases. None for any other table, such as one scene's steps."""
    for place, (_, cells) in enumerate(block.rows):
        if is_header(cells):
            ids = _columns(_ID_COLUMN, cells)
            has_own_ids = any(not row[i].isdecimal() for _, row in block.rows[place + 1 :] for i in ids if i < len(row))
            return place if _columns(_TITLE_COLUMN, cells) or has_own_ids or block.line == 1 else None
    return None


def _columns(kind: re.Pattern[str], header: Sequence[str]) -> list[int]:
    return [place for place, name in enumerate(header) if kind.fullmatch(name.strip("* "))]


def _rows(table: Block, document: Requirements) -> Iterator[Scene]:
    """Yield a scene for each row. A row with neither a title nor an id, as under a merged cell, is of the one above."""
    place = _header_of(table) or 0
    header = table.rows[place][1]
    ids, titles = _columns(_ID_COLUMN, header), _columns(_TITLE_COLUMN, header)
    rows = [(line, (*cells, *[""] * len(header))) for line, cells in table.rows[place + 1 :] if cells != header]
    names = [next(filter(None, (cells[i] for i in (*reversed(titles), *ids))), "") for _, cells in rows]
    starts = [i for i, name in enumerate(names) if name or not i or not (ids or titles)]
    for start, end in pairwise([*starts, len(rows)]):
        (line, cells), own = rows[start], replace(table, rows=(table.rows[place], *rows[start:end]))
        if not any(_table_statements(own)):
            document.other_parts.append((line, " ".join(filter(None, cells))))
            continue
        scene = _scene(_number_of(cells[ids[0]]) if ids else 0, names[start], line, [own])
        yield replace(scene, priority=next((cell for cell in cells if re.fullmatch("P[0-2]", cell)), ""))


def _table_statements(table: Block) -> Iterator[Statement]:
    """Yield what stands in the labelled columns. Without a header, each row is a line such as `Steps: …`."""
    (_, header), *rows = table.rows or ((0, ()),)
    if not is_header(header) or (len(header) == 2 and any(label_of(cells[0])[0] for _, cells in rows)):
        yield from statements_of((line, ": ".join(filter(None, cells))) for line, cells in table.rows)
        return
    roles = [label_of(name)[0] for name in header]
    for line, cells in rows:
        # Whatever the order of the columns, preconditions come first and results last.
        for role, cell in sorted(zip(roles, cells, strict=False), key=lambda pair: _ORDER.get(pair[0] or "", 0)):
            own = statements_of([(line, cell)], role) if role and not cell.isdecimal() else []
            yield from (replace(statement, line=line) for statement in own)


def _scene(number: int, title: str, line: int, body: Sequence[Block]) -> Scene:
    """A summary counts only in a scene that has nothing else, and the title only if it has not even that."""
    priority = _PRIORITY.search("\n".join((title, *(block.text for block in body))))
    title = _PRIORITY.sub("", title).replace("**", "").strip(" :：")
    statements = statements_of((block.line, block.text) for block in body)
    statements += (statement for block in body for statement in _table_statements(block))
    statements.sort(key=lambda statement: statement.line)
    own = [statement for statement in statements if statement.role not in ("about", "note")]
    if all(statement.role in ("given", "expect") for statement in own):
        own = [statement for statement in statements if statement.role != "note"]
    own = own or [Statement(title, "free", line)]
    title = re.split(r"[。；\n]|[.;]\s", title or own[0].text)[0][:_MAX_TITLE].strip(". ")
    return Scene(number, title, line, tuple(own), priority[1].upper() if priority else "")


def _number_of(written: str) -> int:
    """Return the first number in the text, in Arabic or Chinese figures, or 0."""
    found = re.search(NUMBER, written)
    if found is None or found[0].isdecimal():
        return int(found[0][:9]) if found else 0
    total = digit = 0
    for char in found[0]:
        if char in _DIGITS:
            digit = _DIGITS[char]
        else:
            total, digit = total + (digit or 1) * {"十": 10, "百": 100}[char], 0
    return total + digit
