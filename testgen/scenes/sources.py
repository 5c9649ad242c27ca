"""Reads a requirements file as blocks, with one library for each kind of file."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from markdown_it import MarkdownIt

from schemas.errors import InputError
from schemas.files import read_bytes, read_text
from testgen.scenes.statements import is_header

_UNREADABLE = (".doc", ".xls", ".pdf", ".rtf", ".odt", ".ods", ".pages", ".numbers")
_FEATURE = re.compile(r"(?:\s*[#@].*\n)*\s*(?:Feature|功能)[:：]")
_SCENARIO = re.compile(r"^\s*(?:Scenario(?: Outline)?|场景(?:大纲)?)[:：]", re.M)
_GHERKIN_LABELS = {"Context": "Preconditions: ", "Action": "Steps: ", "Outcome": "Expected: "}
_LEFT_OUT = re.compile(r"<!--.*?-->|~~.+?~~|!\[[^\]]*\]\([^)]*\)|\[[^\]]+\]\(#[^)]*\)", re.S)
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable(["code", "inline"])


@dataclass(frozen=True)
class Block:
    """A heading, a list's item, a paragraph or a table. Its text may have several lines."""

    kind: Literal["heading", "item", "paragraph", "table"]
    text: str
    line: int  # in a spreadsheet the row, and in a Word file the paragraph
    depth: int = 0  # a heading's level, or how deep an item is nested
    rows: tuple[tuple[int, tuple[str, ...]], ...] = ()  # each with its line


def read_blocks(file: Path) -> list[Block]:
    """Raises `InputError` for a file that cannot be read as its name says."""
    suffix = file.suffix.lower()
    if suffix in _UNREADABLE:
        raise InputError(f"{file} is a {suffix} file, which cannot be read.", "Save it as .docx, .xlsx or Markdown.")
    if suffix not in (".docx", ".xlsx"):
        return blocks_of(read_text(file), suffix, str(file))
    try:
        return list((_word if suffix == ".docx" else _workbook)(io.BytesIO(read_bytes(file))))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        advice = "Open it in the program that made it, remove any password, and save it again."
        raise InputError(f"{file} is no valid {suffix} file: {error}.", advice) from error


def blocks_of(text: str, suffix: str = ".md", name: str = "The document") -> list[Block]:
    text = _plain(text)
    if suffix == ".feature" or (_FEATURE.match(text) and _SCENARIO.search(text)):
        return list(_gherkin(text, 0, name))
    is_table = suffix in (".csv", ".tsv")
    for delimiter in ",;\t|" if is_table else "\t":
        table = _table(_delimited(text, delimiter))
        if any(is_header(cells) for _, cells in table.rows):
            return [table]
    if is_table:
        raise InputError(f"{name} has no header row.", "Name its columns, as in: Title, Steps, Expected result.")
    return list(_markdown(text, name))


def _plain(text: str) -> str:
    """Return the text with composed accents and ordinary spaces, as word processors do not always save it."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _delimited(text: str, delimiter: str) -> Iterator[tuple[int, Sequence[object]]]:
    reader, line = csv.reader(io.StringIO(text.replace("\0", "")), delimiter=delimiter), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:  # a quotation mark that never closes, so this is not the delimiter
        return


def _table(rows: Iterable[tuple[int, Sequence[object]]]) -> Block:
    texts = ((line, tuple("" if cell is None else _plain(str(cell)).strip() for cell in cells)) for line, cells in rows)
    filled = tuple((line, cells) for line, cells in texts if any(cells))
    return Block("table", "", filled[0][0] if filled else 0, rows=filled)


def _markdown(text: str, name: str) -> Iterator[Block]:
    text = re.sub(r"\A---\n(?:[\w -]+:.*\n)+---$", lambda front: "\n" * front[0].count("\n"), text, flags=re.M)
    tokens = _MARKDOWN.parse(re.sub(r"^(#{1,6})(?=[\u2e80-\u9fff])", r"\1 ", text, flags=re.M))
    rows: list[tuple[int, list[str]]] = []
    for place, token in enumerate(tokens):
        line, opener = token.map[0] + 1 if token.map else 0, tokens[place - 1]
        words = re.sub(r"\[([^\]]+)\]\([^)]*\)", r"\1", _LEFT_OUT.sub("", token.content)).strip()
        match token.type, opener.type:
            case "fence", _ if _SCENARIO.search(token.content):
                yield from _gherkin(token.content, line, name)
            case "tr_open", _:
                rows.append((line, []))
            case "inline", "th_open" | "td_open":
                rows[-1][1].append(re.sub(r"<br\s*/?>", "\n", words))
            case "table_close", _:
                yield _table(rows)
                rows = []
            case "inline", "heading_open":
                yield Block("heading", words, line, int(opener.tag[1]))
            case "inline" | "html_block" | "fence", _ if words:
                is_item = tokens[place - 2].type == "list_item_open"
                yield Block("item" if is_item else "paragraph", words, line, token.level)


def _gherkin(text: str, lines_above: int, name: str) -> Iterator[Block]:
    """Yield each scenario, with its background and each row of its examples, as a heading and labelled lines."""
    from gherkin.errors import ParserError
    from gherkin.parser import Parser
    from gherkin.pickles.compiler import Compiler
    from gherkin.token_matcher import TokenMatcher

    is_chinese = re.search(r"^\s*场景", text, re.M) is not None
    text = re.sub(r"^(\s*(?:功能|背景|场景|场景大纲|例子))：", r"\1:", text, flags=re.M)
    if not _FEATURE.match(text):
        text, lines_above = f"{'功能' if is_chinese else 'Feature'}:\n{text}", lines_above - 1
    try:
        document: Any = Parser().parse(text, TokenMatcher("zh-CN" if is_chinese else "en"))
    except ParserError as error:
        raise InputError(f"{name} is not valid Gherkin. {error}", "Correct that line.") from error
    nodes = dict(_nodes_of(document))
    for pickle in Compiler().compile(document | {"uri": name}):
        scenario = nodes[pickle["astNodeIds"][0]]
        line = scenario["location"]["line"] + lines_above
        yield Block("heading", f"Scenario: {pickle['name']}", line, 2)
        if description := scenario["description"].strip():  # a step with a slip in its keyword ends up here
            yield Block("paragraph", description, line + 1)
        for step in pickle["steps"]:
            words = _GHERKIN_LABELS.get(step["type"], "") + step["text"] + (" …" if "argument" in step else "")
            yield Block("paragraph", words, nodes[step["astNodeIds"][0]]["location"]["line"] + lines_above)


def _nodes_of(tree: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(tree, dict):
        yield tree.get("id", ""), tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _nodes_of(branch)


def _word(content: io.BytesIO) -> Iterator[Block]:
    import docx
    from docx.table import Table

    for number, part in enumerate(docx.Document(content).iter_inner_content(), 1):
        if isinstance(part, Table):
            yield _table((number, [cell.text for cell in row.cells]) for row in part.rows)
            continue
        style = part.style.name if part.style else ""
        text = "".join(
            run.text for run in part.iter_inner_content() if not getattr(getattr(run, "font", None), "strike", 0)
        )
        text = _plain(text)
        if heading := re.fullmatch(r"Title|Heading (\d)", style or ""):
            yield Block("heading", text.strip(), number, int(heading[1] or 0))
        elif text.strip():
            yield Block("item" if "List" in (style or "") else "paragraph", text.strip(), number)


def _workbook(content: io.BytesIO) -> Iterator[Block]:
    import openpyxl

    for sheet in openpyxl.load_workbook(content, data_only=True).worksheets:
        yield Block("heading", sheet.title, 0, 1)
        yield _table(enumerate(sheet.iter_rows(values_only=True), 1))
