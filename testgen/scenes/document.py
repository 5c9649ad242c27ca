"""Finds the scenes of a requirements document, and tells each one's preconditions, steps and expected results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal

from testgen.scenes.blocks import NUMBER, Block, blocks_of, number_of, numbered
from testgen.scenes.phrasing import ACTION, RESULT

# `free` text has no label, `about` only describes the scene, and a `note` is no part of it.
Role = Literal["given", "step", "expect", "free", "about", "note"]

_LABELS: dict[Role, str] = {
    "given": "(?:前置|前提|预置|初始)(?:条件|状态)?|背景|pre-?conditions?|pre-?requisites?|set-?up|background",
    "expect": "(?:预期|期望|期待)(?:结果|效果|行为|输出)?|结果|验收(?:标准|条件|要点)?|验证点?|检查点|测试点|"
    "后置条件|系统响应|"
    "(?:expected )?(?:results?|outcomes?|behaviou?r|output)|expect(?:ed|ations?|s)?|verify|verification|checks?|"
    "post-?conditions?|system response",
    "step": "(?:测试|操作|执行|复现)?步骤|(?:用户)?(?:操作|动作)(?:路径)?|入口|路径|(?:test |user )?(?:steps?|actions?)"
    "(?: to \\w+)?|procedure|path",
    "free": "(?:场景)?逻辑步骤|(?:场景|主|基本|操作|业务|交互)?流程|(?:main |basic )?flow|acceptance criteria",
    "about": "(?:场景|功能|需求|用例)?(?:概述|描述|简介|说明|目标|目的|内容)|需求|用户故事|"
    "description|summary|overview|goal|purpose|objective|(?:user )?story|requirement",
    "note": "备注|注意?|优先级|负责人|作者|状态|版本|模块|日期|角色|实际结果|"
    "notes?|remarks?|comments?|priority|owner|author|status|version|module|date|actors?|tags?|actual results?",
}
_KEYWORDS: dict[Role, str] = {
    "given": r"given\b|假如|假设|假定|给定",
    "step": r"when\b|当(?!前)",
    "expect": r"then\b(?!,)|那么|则",
}
# What a scene's first line begins with. A document's scenes are those of the first kind that it has.
_MARKERS = [
    re.compile(rf"[*_【\[\s]*(?:{kind})(?!览)[*_】\]]*[\s:：.、—–-]*(?P<title>.*)", re.I)
    for kind in (
        rf"(?:测试)?场景\s*(?P<n>{NUMBER})(?:[.-]\d+)*|(?:场景|剧本)(?:大纲)?(?=\s*[:：])"
        rf"|scen(?:e|ario)(?: outline)?(?:\s*#?(?P<m>\d+)(?:[.-]\d+)*|(?:\s[A-Z])?(?=[*\s]*:))",
        rf"(?:(?:测试)?用例|(?:test |use )?case|test|[TU]C)[\s#_-]*(?P<n>{NUMBER})(?:[.-]\d+)*"
        r"|(?:用例|test case)(?=[:：])",
        rf"(?:SPEC|REQ|FR|US|需求|requirement|(?:user )?story)[\s#_-]*(?P<n>{NUMBER})(?:[.-]\d+)*",
    )
]
_NO_SCENE = re.compile(
    r"目录|引言|前言|附录|术语.*|名词解释|.*修订.*|变更记录|.*范围|非功能.*|参考.*|项目背景"
    r"|(?:table of )?contents|introduction"
    r"|appendix.*|glossary|.*scope|non-?functional.*|references|(?:revision|change) ?(?:history|log)|open questions",
    re.I,
)
_MAX_TITLE = 60
_ID_COLUMN = re.compile(r".*(?:编号|序号)|#|no\.?|.*\bid", re.I)
_TITLE_COLUMN = re.compile(
    r".*(?:名称|标题)|场景|用例|功能点?|测试项|.*(?:name|title)|scen(?:e|ario)|(?:test )?case|feature", re.I
)
_INLINE_LABEL = re.compile(rf"(?<![^\s。；;，,.])(?=[*_]*(?:{_LABELS['expect']}|{_LABELS['step']})[*_]*[:：])", re.I)
_INLINE_KEYWORD = re.compile(r"(?:[,，；;.。]\s*|\s)(?=[*_]*(?:when\b|then\b|当(?!前)|那么|则))", re.I)
_PRIORITY = re.compile(r"(?:[\[(（【]|(?:优先级|priority)\W*)(P[0-2])\b[\])）】]?", re.I)


@dataclass(frozen=True)
class Statement:
    text: str
    role: Role
    line: int
    listed: bool = False  # it is an item of a list


@dataclass(frozen=True)
class Scene:
    number: int  # the document's own, or else the scene's place in it
    title: str
    line: int
    statements: tuple[Statement, ...]
    priority: str = ""


@dataclass(frozen=True)
class Requirements:
    """A document, as far as tests can be made of it."""

    title: str
    scenes: tuple[Scene, ...]
    text: str


def read_requirements(text: str) -> Requirements:
    """Return the document's scenes: those that it marks, else its tables' rows, its sections, or its list's items."""
    blocks = blocks_of(text)
    scenes = _marked(blocks) or _sections(blocks)
    if not all(scene.number for scene in scenes):
        places = {line: place for place, line in enumerate(dict.fromkeys(scene.line for scene in scenes), 1)}
        scenes = [replace(scene, number=places[scene.line]) for scene in scenes]
    first = blocks[0] if blocks and blocks[0].kind != "row" and all(s.line != blocks[0].line for s in scenes) else None
    title = re.sub(r"^(?:Feature|功能)[:：]\s*", "", first.text) if first and len(first.text) < 80 else ""
    return Requirements(title, tuple(scenes), text)


def _marked(blocks: list[Block]) -> list[Scene]:
    for marker in _MARKERS:
        starts = {i: found for i, b in enumerate(blocks) if b.kind != "row" and (found := marker.fullmatch(b.text))}
        if any(blocks[i].kind == "heading" for i in starts):  # then other lines only refer to scenes
            starts = {i: found for i, found in starts.items() if blocks[i].kind == "heading"}
        scenes: list[Scene] = []
        shared = _background(blocks[: min(starts, default=0)])
        for start, end in pairwise([*starts, len(blocks)]):
            head, body = blocks[start], blocks[start + 1 : end]
            level = head.depth if head.kind == "heading" else 6
            ends = (i for i, b in enumerate(body) if b.kind == "heading" and b.depth <= level and not _label(b.text)[0])
            number = number_of(starts[start]["n"] or starts[start].groupdict().get("m") or "")
            scene = _scene(number, starts[start]["title"], head.line, body[: next(ends, len(body))])
            scenes += _examples(replace(scene, statements=(*shared, *scene.statements)), body)
        if scenes:
            # A bare title is a line of the contents, or the heading over a scene's parts.
            bare = [scene for scene in scenes if scene.statements[-1].line == scene.line]
            told = [scene for scene in scenes if scene not in bare]
            taken = {scene.title for scene in told} | {scene.number for scene in told if scene.number}
            return [s for s in scenes if s not in bare or not {s.title, s.number} & taken]
    return []


def _background(blocks: list[Block]) -> list[Statement]:
    """Return Gherkin's Background, which every scene begins with."""
    start = next((i for i, b in enumerate(blocks) if re.match(r"\W*(?:Background|背景)\W*$", b.text)), len(blocks))
    rest = blocks[start + 1 :]
    return list(_statements(rest)) if rest and _keyword(rest[0].text)[0] else []


def _examples(scene: Scene, body: list[Block]) -> Iterator[Scene]:
    """Yield a Scenario Outline once for each row of its examples, and any other scene as it is."""
    head, rows = next(_tables(body), (None, []))
    if head is None or not any(f"<{name}>" in s.text for name in head.cells for s in scene.statements):
        yield scene
        return
    own = [s for s in scene.statements if s.line < head.line and not re.match(r"\W*(?:Examples|例子)", s.text)]
    for row in rows:
        filled = own
        for name, value in zip(head.cells, row.cells, strict=False):
            filled = [
                replace(s, text=re.sub(f'"?<{re.escape(name)}>"?', f'"{value}"'.replace("\\", r"\\"), s.text))
                for s in filled
            ]
        yield replace(scene, title=f"{scene.title} ({row.cells[0]})", statements=tuple(filled))


def _sections(blocks: list[Block]) -> list[Scene]:
    heads = [i for i, b in enumerate(blocks) if b.kind == "heading" and (i == 0 or not _is_subheading(blocks, i))]
    scenes: list[Scene] = []
    for start, end in pairwise([-1, *heads, len(blocks)]):
        body, head = blocks[start + 1 : end], blocks[start] if start >= 0 else None
        marker, title = numbered(head.text.strip("* ")) if head else ("", "")
        if rows := list(_rows(body)):
            scenes += rows
        elif not body or _NO_SCENE.fullmatch(title) or (start > 0 and _label(title)[0] in ("about", "note", "given")):
            continue
        elif head is None and heads:
            continue  # what comes before the first heading
        elif head is None or len(heads) == 1:
            scenes += _listed(body) or [_scene(None, title, body[0].line, body)]
        elif start > 0 or blocks[heads[1]].depth <= head.depth:  # else it is the document's title
            listed = _listed(body, surely=True)
            scenes += listed or [_scene(None if "." in marker[:-1] else number_of(marker), title, head.line, body)]
    numbers = [scene.number for scene in scenes]
    return scenes if len(set(numbers)) == len(numbers) else [replace(scene, number=0) for scene in scenes]


def _is_subheading(blocks: list[Block], place: int) -> bool:
    """Return True for a heading such as Steps within a section. The document's own Overview is none."""
    block = blocks[place]
    role = _label(block.text)[0]
    above = [b for b in blocks[:place] if b.kind == "heading" and not _label(b.text)[0]] if role else []
    return bool(role) and (role in ("step", "expect") or (len(above) > 1 and above[-1].depth < block.depth))


def _rows(blocks: list[Block]) -> Iterator[Scene]:
    """Yield a scene for each row of a table that has a column of names or ids, and one of steps or results."""
    for head, rows in _tables(blocks):
        names = [cell.strip("*") for cell in head.cells]
        ids, titles = (
            [i for i, name in enumerate(names) if kind.fullmatch(name)] for kind in (_ID_COLUMN, _TITLE_COLUMN)
        )
        roles = {_label(name)[0] for name in names}
        is_alone = not any(block.kind == "heading" for block in blocks) and len(rows) > 1
        has_ids = bool(ids) and not all(row.cells[ids[0]].isdecimal() for row in rows if len(row.cells) > ids[0])
        if not roles & {"step", "expect", "free", "about"} or not (
            titles or has_ids or (is_alone and "given" in roles)
        ):
            continue
        for row in rows:
            cells = (*row.cells, *[""] * len(names))
            title = next(filter(None, (cells[i] for i in (*reversed(titles), *ids))), "")
            scene = _scene(
                number_of(cells[ids[0]]) if ids else None, title, row.line, [head, replace(row, spaced=False)]
            )
            priority = next((cell for cell in cells if re.fullmatch("P[0-2]", cell)), "")
            yield from [replace(scene, priority=priority)] if any(cells) else ()


def _tables(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[Block]]]:
    starts = [i for i, b in enumerate(blocks) if b.kind == "row" and (b.spaced or not i or blocks[i - 1].kind != "row")]
    for start, end in pairwise([*starts, len(blocks)]):
        yield blocks[start], [block for block in blocks[start + 1 : end] if block.kind == "row"]


def _listed(blocks: list[Block], surely: bool = False) -> list[Scene]:
    """Return a scene for each outer item, or else paragraph. Return none where they are one scene's steps.

    With `surely`, each must have its own action and its own result.
    """
    first = next((block for block in blocks if block.kind == "item"), None)
    labelled = [b for b in blocks if _label(b.text)[0] in ("step", "expect") or _keyword(b.text)[0] == "expect"]
    starts: list[int] = []
    if first and not (labelled and labelled[0].line < first.line):
        inner = None
        for i, block in enumerate(blocks):
            if block.kind == "item" and block.depth <= first.depth and _style(block.marker) == _style(first.marker):
                number = number_of(block.marker.rstrip(".").rpartition(".")[2])
                goes_on = number and starts and (number == 1 or (inner == number - 1 and not block.spaced))
                starts, inner = (starts, number) if goes_on else ([*starts, i], None)
    else:
        starts = [i for i, b in enumerate(blocks) if b.spaced and _label(b.text)[0] not in ("step", "expect")]
    groups = [blocks[start:end] for start, end in pairwise([*starts, len(blocks)])]
    texts = [" ".join(block.text for block in group) for group in groups]
    # An item with lines of its own below it needs no action: "About" and then "It shows the version".
    whole = [bool((group[1:] or ACTION.search(t)) and RESULT.search(t)) for group, t in zip(groups, texts, strict=True)]
    if (surely and not all(whole)) or sum(whole) < 2 or 2 * sum(whole) < len(whole) - 1:
        return []
    if first is None:  # a title or an introduction
        groups = [
            group for group, text in zip(groups, texts, strict=True) if ACTION.search(text) or RESULT.search(text)
        ]
    return [_scene(number_of(head.marker), head.text, head.line, body) for head, *body in groups]


def _style(marker: str) -> str:
    return re.sub("[一二三四五六七八九十]+", "一", re.sub(r"\d+|[a-z]|[①-⑳]", "1", marker))


def _scene(number: int | None, head: str, line: int, body: Sequence[Block]) -> Scene:
    """A scene's first line is its title, and may go on with the scene itself."""
    priority = _PRIORITY.search("\n".join((head, *(block.text for block in body))))
    head = _PRIORITY.sub("", head).strip()
    named = re.fullmatch(
        r"\*\*([^*]+?)[:：.]?\*\*[:：.\s—–-]+(.+)|([^:：。\"“「]{1,60}?)(?:[:：]|\s[—–-]\s|——)\s*(.+)", head
    )
    title, rest = (named[1] or named[3], named[2] or named[4]) if named else (head, "")
    statements = list(_statements(body))
    has_steps = any(s.role not in ("note", "expect", "given") for s in statements)
    if named and (_label(title)[0] or not (ACTION.search(rest) or RESULT.search(rest))):
        title, rest = head, ""
    if not rest and (not has_steps or (ACTION.search(head) and re.search("[，。,]", head))):
        rest = head
    statements = list(_statements([Block("paragraph", rest, line), *body])) if rest else statements
    about = next((s.text for s in statements if s.role == "about"), statements[0].text if statements else "")
    title = (title or about).replace("**", "").strip(" :：。.")
    title = title if len(title) <= _MAX_TITLE else re.split(r"[，。；;,.]\s|[，。；]", title)[0][:_MAX_TITLE]
    statements = [s for s in statements if s.role != "note"] or [Statement(title, "about", line)]
    return Scene(number or 0, title, line, tuple(statements), priority[1].upper() if priority else "")


def _statements(blocks: Sequence[Block]) -> Iterator[Statement]:
    """A label holds until the next one, but a note or a summary on one line holds for that line alone."""
    role: Role = "free"
    for is_table, group in groupby(blocks, lambda block: block.kind == "row"):
        for head, rows in _tables(list(group)) if is_table else ():
            roles = [_label(cell)[0] for cell in head.cells]
            if len(head.cells) == 2 and any(
                _label(row.cells[0])[0] for row in rows
            ):  # a label and its text in each row
                cells = [(_label(row.cells[0])[0], row.cells[-1], row.line) for row in (head, *rows)]
            elif any(roles):
                cells = [(r, cell, row.line) for row in rows for r, cell in zip(roles, row.cells, strict=False)]
            else:
                cells = [(role, row.cells[0], row.line) for row in rows]
            for column, cell, line in cells:
                for part in re.split(r"<br\s*/?>|(?<![^\s。；;])(?=\d+[.、)](?!\d))", cell) if column else ():
                    if column and (text := numbered(part.strip())[1].strip("-—/ ")) and not text.isdecimal():
                        yield Statement(text, column, line)
        for block in () if is_table else list(group):
            is_gherkin = _keyword(block.text)[0] == "given"
            for part in filter(None, (_INLINE_KEYWORD if is_gherkin else _INLINE_LABEL).split(block.text)):
                label, text = _label(part)
                if label is None:
                    label, text = _keyword(part)
                    # Outside Gherkin, "Then tap Save" is one more step.
                    label = "free" if label == "expect" and ACTION.match(text) else label
                if label and not (text and label in ("about", "note")):
                    role = label
                if text and (label or block.kind != "heading"):
                    yield Statement(text, label or role, block.line, block.kind == "item")
                if label == "given" and text and not _keyword(part)[0]:
                    role = "free"


def _label(text: str) -> tuple[Role | None, str]:
    for role, words in _LABELS.items():
        if found := re.match(
            rf"[*_【\[\s]*(?:{words})\s*\d*[*_\s]*(?:[】\]][:：]?|[:：]|$)(?:\*\*(?=\s|$)|\*\*(?![^*]+\*\*))?\s*",
            text,
            re.I,
        ):
            return role, text[found.end() :]
    return None, text


def _keyword(text: str) -> tuple[Role | None, str]:
    for role, words in _KEYWORDS.items():
        if found := re.match(rf"(\*\*|__)?(?:{words})[:：]?(?(1)\1)[:：\s]*", text, re.I):
            return role, text[found.end() :]
    return None, text
