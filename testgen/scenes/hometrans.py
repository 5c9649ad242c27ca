"""Writes cases as `test_case.md`, which HomeTrans's test runner reads. It scans the Chinese markers literally."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from testgen.formats.base import one_line
from testgen.plan import (
    Arrive,
    ControlTarget,
    Dismiss,
    Launch,
    OpenLink,
    PressEnter,
    ScrollTo,
    Suite,
    Tap,
    Type,
    Verbatim,
)
from testgen.routes.ways import IsChecked, PressBack, ShowsPage, ShowsParts, TypeText, WayStep
from testgen.scenes.cases import Case
from testgen.scenes.document import Requirements

CASES_FILE = "test_case.md"
SCENES_FILE = "scenes.md"
_REASONS = {"missing": "输入缺失", "unobservable": "不可观测", "other_app": "跨应用"}
_WRITTEN_ACTIONS = {"fill": "在{field}输入{value}", "choose": "在{field}选择{value}", "tap": "点击{target}"}
_WRITTEN_POINTS = {"toast": "提示{target}", "value": "{target}的值为{value}", "find": "列表中有新建的一项"}
_LABELS = {"given": "前置条件：", "expect": "预期结果："}
_MAX_PARTS = 6  # of a page's content that one test point names


def hometrans_files(document: Requirements, cases: Sequence[Case], app: str, suite: Suite) -> dict[str, str]:
    """Return `test_case.md`. HomeTrans's checker knows only `## 场景N`, so other documents get a copy in that form."""
    app = _text(app)
    lines = [
        f"# {_text(document.title) or app}",
        "",
        "## 编号映射表",
        "| 功能名称 | SPEC 编号 | REQ 编号 |",
        "|---|---|---|",
    ]
    for scene in document.scenes:
        title = re.sub(r"(?<=场景)(?=\s*\w)|(?<=SPEC)-", "#", _title(scene.title))  # else it would refer to a scene
        lines.append(f"| {title.replace('|', '｜')} | 场景{_numeral(scene.number)} | REQ |")
    lines += ["", "## Scenario List"]
    first: dict[tuple[str, ...], str] = {}
    for case in (_standing_alone(case, suite) for case in cases):
        same = first.setdefault(tuple(_body(case, app)), case.id)
        mark = f"（{case.id}，同 Scenario {same}）" if same != case.id else ""
        tags = f"[{case.scene.priority or ('P1' if case.skip else 'P0')}]"
        tags += f" [SKIP: {_REASONS[case.skip.cause]}]" if case.skip else ""
        title = _title(case.scene.title) + ("（会更改数据）" if case.commits else "")
        lines += ["", f"### Scenario {case.id}: {title} {tags}", *_body(case, app, mark)]
    files = {CASES_FILE: "\n".join(lines) + "\n"}
    if not document.has_chinese_headings:
        files[SCENES_FILE] = "\n".join(_scenes(document, app)) + "\n"
    return files


def _standing_alone(case: Case, suite: Suite) -> Case:
    """The runner installs the app afresh and reads no precondition, so a sign-in is among the steps."""
    if case.account != "signed_in" or suite.sign_in is None:
        return case
    return replace(case, steps=(*suite.sign_in.steps, *case.steps))


def _scenes(document: Requirements, app: str) -> Iterator[str]:
    yield f"# {_text(document.title) or app}"
    for scene in document.scenes:
        yield from ("", f"## 场景{_numeral(scene.number)} {_text(scene.title)}", "")
        yield from (f"- {_LABELS.get(s.role, '')}{one_line(s.text)}" for s in scene.statements)


def _body(case: Case, app: str, mark: str = "") -> Iterator[str]:
    needs = [*case.givens, *(f"测试数据可以丢弃：{_copy(name)}的效果无法撤销" for name in case.commits)]
    if case.skip and case.skip.cause == "missing":
        needs.append("需补全页面地图或改写需求，原因见 review_notes.md")
    yield "- 前置条件："
    yield f"  - 条件1: 已安装 {app}（AutoTest 自动处理）"
    for number, need in enumerate(needs, 2):
        yield f"  - 条件{number}: {_text(need).replace('（', '(').replace('）', ')')}（特殊测试数据）"
    actions, points = [f"打开 {app}"], []
    for step, after in zip(case.steps[1:], (*case.steps[2:], None), strict=False):
        if action := _action(step, app):
            is_icon = isinstance(step, Tap) and not step.target.labelled and not step.target.any_item
            opens = after.plan.arrival.name if is_icon and isinstance(after, ShowsPage) else ""
            actions.append(action + (f"（{_text(opens)}）" if opens else ""))
        points += [(len(actions), point) for point in _points(step)]
    actions += map(_text, case.skip.rest if case.skip else ())
    yield f"- 动作：{' -> '.join(actions)}"
    if case.skip:
        yield f"- 预期结果：（应有）{'；'.join(map(_text, case.expected or [case.scene.title]))}{mark}"
        return
    points = list(dict.fromkeys(points)) or [(len(actions), "应用未崩溃，且显示新的页面")]
    last = "；".join(point for moment, point in points if moment == points[-1][0])
    yield f"- 预期结果：{'；'.join(map(_text, case.expected)) or last}{mark}"
    yield "- 测试点："
    for number, (moment, point) in enumerate(points, 1):
        yield f"  - TP-{number}{f'（步骤{moment}后）' * (moment < len(actions))}: {point}"


def _action(step: WayStep, app: str) -> str:
    match step:
        case Launch():
            return f"打开 {app}"
        case OpenLink():
            return f"打开链接 {_text(step.url)}"
        case Dismiss():
            return f"若出现{_copy(step.title) if step.title else ''}弹窗则点击{_target(step.target)}"
        case ScrollTo():
            return f"向{'上' if step.direction == 'down' else '左'}滑动直到看到{_target(step.target)}"
        case Tap():
            return f"{'若可见则' * step.optional}{'长按' if step.hold else '点击'}{_target(step.target)}"
        case Type():
            return f"在{_target(step.target)}输入测试数据中的{_text(step.variable)}"
        case TypeText():
            return f"在{_target(step.target)}输入{_copy(step.text)}"
        case PressEnter():
            return "按回车键"
        case PressBack():
            return "按返回键"
        case Verbatim(written):
            return _in_words(_WRITTEN_ACTIONS, written["command"], written["args"])
    return ""


def _in_words(wordings: Mapping[str, str], key: str, args: Mapping[str, Any]) -> str:
    """Return a step of a journey in words. Its fresh mark is left out, since each run starts with a new install."""
    target = args.get("target", "")
    name = target if isinstance(target, str) else target.get("innerText") or target.get("ariaLabel", "图标")
    words = {name: _copy(re.sub(r" ?\{\{unique\w*\}\}", "", str(value)) or "测试") for name, value in args.items()}
    return wordings.get(key, "").format_map({"value": "任意一项"} | words | {"target": _copy(name)})


def _points(step: WayStep) -> Iterator[str]:
    match step:
        case ShowsPage(plan):
            own = [part.words for part in plan.arrival.present if part.words and part.words in plan.arrival.name][:1]
            rest = [
                part.words
                for part in (*plan.arrival.present, *plan.content)
                if part.words and part.words not in own and not part.scroll_index and part.selector is None
            ]
            yield from (f"显示{_copy(title)}页面" for title in own)
            yield from [f"页面上有{'、'.join(map(_copy, list(dict.fromkeys(rest))[:_MAX_PARTS]))}"] * bool(rest)
            yield from ["列表中至少有一项"] * any(part.kind == "lists" for part in plan.content)
        case ShowsParts():
            for part in step.parts:
                yield f"{_copy(part.words)}处于选中状态" if part.kind == "tabs" else f"显示{_copy(part.words)}"
        case IsChecked():
            yield f"{_target(step.target)}处于{'开启' if step.on else '关闭'}状态"
        case Arrive():
            yield from (f"不显示{_copy(locator.value)}" for locator in step.absent)
        case Verbatim(written):
            yield from filter(
                None, [_in_words(_WRITTEN_POINTS, written["args"].get("type", written["command"]), written["args"])]
            )


def _target(target: ControlTarget) -> str:
    if target.any_item:
        return "列表中的任意一项"
    return _copy(target.name) if target.labelled else "位于 ({}, {}) 的图标".format(*target.point)


def _copy(words: str) -> str:
    return f"「{_text(words)}」"


def _title(text: str) -> str:
    """Square brackets would be read as a tag."""
    return _text(text).replace("[", "［").replace("]", "］") or "未命名"


def _text(text: str) -> str:
    """Return one line, in which nothing reads as the arrow between steps, as HTML, or as a source file's line."""
    text = one_line(text).replace(" -> ", " → ").replace("<", "＜")
    return re.sub(r"(?<=\w)(\.[a-z]{1,5})\s*[:：]\s*(?=\d)", r"\1 ", text)


def _numeral(number: int) -> str:
    tens, units = divmod(number, 10)
    digits = " 一二三四五六七八九"
    return f"{digits[tens] * (tens > 1)}{'十' * bool(tens)}{digits[units]}".strip() if number < 100 else str(number)
