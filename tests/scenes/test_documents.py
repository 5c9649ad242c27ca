"""One pair of scenes, as people write them, gives one pair of cases."""

from functools import cache

import pytest

from converter import load
from testgen.names import MapNames
from testgen.plan import Arrive, Tap, Type
from testgen.routes.ways import IsChecked, PressBack, ShowsPage, ShowsParts, TypeText, Ways
from testgen.scenes.cases import CaseBuilder
from testgen.scenes.document import read_requirements
from tests.scenes.apps import library
from tests.testgen.apps import first_crawl, shop


@cache
def builder(build):
    app_map = load(first_crawl(build).dump)
    return CaseBuilder(app_map, Ways(app_map), MapNames(app_map))


def cases(text, build=shop):
    return builder(build).cases(read_requirements(text).scenes)


def told(case):
    """Its taps as words, a checked page in brackets, and checked words after a question mark."""

    def words(step):
        match step:
            case Tap(optional=False):
                return "any" if step.target.any_item else step.target.name if step.target.labelled else "icon"
            case ShowsPage():
                return f"[{step.plan.arrival.name.partition(':')[0]}]"
            case ShowsParts():
                return " ".join(f"?{part.words}" for part in step.parts)
            case Arrive():
                return f"!{step.absent[0].value}"
            case IsChecked():
                return f"={step.on}"
            case TypeText():
                return f"<{step.text}>"
            case Type():
                return f"{{{step.variable}}}"
        return "back" if isinstance(step, PressBack) else ""

    return f"skip: {case.skip.why}" if case.skip else " ".join(filter(None, map(words, case.steps)))


ENGLISH = {
    "headings": """# Shop\n\n## Overview\nA "small" shop.\n\n## Help\nTap "Help". The Help page shows "Write to us".\n
## Terms\nOpen **Legal** and tap **Terms**. You see *Small print*.\n\n## Out of scope\nTap to pay.""",
    "labels": """## Scene 1: Help\n**Steps:**\n1. Launch the app\n2. Tap Help\n\n**Expected:** “Write to us” is shown.
## Scene 2: Terms\n### Steps\n- Me > Legal > Terms\n### Expected result\n- Small print\n\nNote: ask "Legal" first.""",
    "gherkin": """Feature: Shop\n  Background:\n    Given the app is installed\n  Scenario: Help\n    When I tap "Help"
    Then I should see "Write to us"\n  Scenario: Terms\n    Given I am on the Legal page\n    When I choose Terms
    Then the text 'Small print' should be displayed""",
    "outline": """```gherkin\nScenario Outline: Read\n  When I open <page>\n  Then I see "<text>"\n  Examples:
  | page | text |\n  | Help | Write to us |\n  | Terms | Small print |\n```""",
    "numbered and wrapped": """Shop checks\n\n1. Help: on the Me tab, tapping Help opens a page that shows "Write
   to us".\n2. Terms: the user goes to Legal, then clicks the Terms link, and the page
displays Small print.""",
    "table": """| ID | Name | Steps | Expected |\n|--|--|--|--|\n| T1 | Help | Tap `Help` | Write to us |
| T2 | Terms | 1. Open Legal<br>2. Tap Terms | Shows Small print |""",
    "nested numbers": """1. Help\nSteps:\n1. Tap Me\n2. Tap Help\nExpected: Write to us\n\n2. Terms\nSteps:
1. Tap Legal\n2. Tap Terms\nExpected: Small print""",
    "paragraphs": "Shop\n\nTap Help to see Write to us.\n\nGo to Legal and select Terms; Small print appears.",
    "contents": """- [Scene 1](#a)\n- [Scene 2](#b)\n\nScene 1\n-------\nTap Help, which shows Write to us.\n
Scene 2\n-------\n<!-- Tap "Orders" -->\nThe Terms page has the text «Small print».""",
}
CHINESE = {
    "场景": "# 图书馆\n## 场景一 开放时间\n点击「服务」，点击「开放时间」，显示「节假日安排」。\n"
    "## 场景二 须知\n进入“借阅须知页面”，可以看到“每次限借五本”",
    "概述": "## 场景一\n### 场景概述\n用户想知道何时开门\n### 场景逻辑步骤\n- 1. 用户在“服务”页点击“开放时间按钮”\n"
    "- 2. 显示”节假日安排“\n## 场景二\n### 场景逻辑步骤\n- 1. 点击借阅须知\n- 2. 页面展示每次限借五本",
    "无引号": "一、开放时间\n依次点击服务→开放时间后显示节假日安排\n\n"
    "二、须知\n步骤：服务-借阅须知\n预期：每次限借五本",
    "换行": "1、点击【开放\n时间】，应显示《节假日安排》。\n2、当用户点击借阅须知时，系统展示每次限借五本",
    "分节": "## 场景一览\n见下\n## 场景1\n### 场景1.1\n点击开放时间，显示节假日安排\n"
    "## 场景2\n点击借阅须知，显示每次限借五本",
    "表格": "编号\t用例名称\t操作步骤\t预期结果\n"
    "1\t时间\t点击开放时间\t节假日安排可见\n2\t须知\t打开借阅须知\t有每次限借五本",
}


@pytest.mark.parametrize("form", ENGLISH)
def test_english_documents(form):
    expected = ["Me Help [Help] ?Write to us", "Me Legal Terms [Terms] ?Small print"]
    assert list(map(told, cases(ENGLISH[form]))) == expected


@pytest.mark.parametrize("form", CHINESE)
def test_chinese_documents(form):
    found = cases(CHINESE[form], library)
    assert list(map(told, found)) == ["服务 开放时间 [开放时间] ?节假日安排", "服务 借阅须知 [借阅须知] ?每次限借五本"]
    assert [case.id for case in found] == ["1-1", "2-1"]


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ("Open Legal.", "Me Legal [Legal]"),
        ("Tap the Settings icon. The Settings page opens.", "Me icon [Settings]"),
        ("Tap any product. Its details page shows Reviews.", "any [Corner shop · Details] ?Reviews"),
        *(
            (f'Tap "{row}". It has Reviews.', f"{row} [Corner shop · Details] ?Reviews")
            for row in ("Green tea", "Rye bread", "Oat biscuits")
        ),
        ('Tap "Plum jam". "Plum jam" is shown.', "Plum jam [Corner shop · Details] ?Plum jam"),
        ("Open Terms and go back. The Legal page is shown.", "Me Legal Terms back [Legal]"),
        ("Open Help, then open Legal. Privacy and Terms are listed.", "Me Help back Legal [Legal] ?Privacy ?Terms"),
        ('Open Legal. It does not show "Imprint".', "Me Legal [Legal] !Imprint"),
        ("Turn on Option B. Option B is on.", "Me icon Option B =True [Settings] =True Option B"),
        ('Open Sign in, and type "ada" into Name. Password is visible.', "Me Orders <ada> [Sign in] ?Password"),
        ("Given I am signed in\nWhen I tap Orders\nThen I see Nothing yet", "Me Orders [Orders] ?Nothing yet"),
        ("A signed-out user taps Orders and is taken to the Sign in page.", "Me Orders [Sign in]"),
        (
            'The Help page has "Write to us". The Terms page has Small print.',
            "Me Help [Help] ?Write to us back Legal Terms [Terms] ?Small print",
        ),
        ('**Given** I am on Me, **when** I tap Legal, **then** "Terms" is in the list', "Me Legal [Legal] ?Terms"),
        ("Open Terms and tap the back button. Privacy is visible.", "Me Legal Terms back [Legal] ?Privacy"),
        ("Open Storage; it says 40 MB.", "Me icon Storage [Storage] ?40 MB"),
    ],
)
def test_what_a_scene_can_say(scene, expected):
    assert list(map(told, cases(f"## Scene 1\n{scene}"))) == [expected]


@pytest.mark.parametrize(
    ("scene", "why"),
    [
        (
            'Tap "Helps desk", then "Wallet". It shows "Help".',
            "“Helps desk” is not in the map. The nearest copy is “Help”",
        ),
        ("Open Member settings. It shows Storage.", "“Member settings” is not in the map"),
        ('Open Storage. It shows "Pictures take 50 MB".', "The nearest copy is “Pictures take 40 MB”"),
        ("Open Help. It shows the phone number.", "“phone number” is not in the map"),
        ('Tap Help. "Small print" is shown.', "the steps end on p0008 (Help)"),
        ("Tap Help to open the Legal page.", "the steps end on p0008 (Help)"),
        ("Tap Legal. The Terms page opens.", "the steps end on p0009 (Legal)"),
        ('The Help page shows "Small print".', "does not bear out"),
        ('"Write to us" and "Small print" are shown.', "does not bear out"),
        ('Swipe a product to the left. "Reviews" appears.', "could not be read"),
        ('Open Legal and scroll to "Imprint". Terms is shown.', "“Imprint” is not in the map"),
        ('Open Legal. It shows something other than "Terms".', "names nothing that a check could find"),
        ('Steps: Open Legal\nExpected: it selects "Terms"', "names nothing that a check could find"),
        ("Tap Legal. A dialog opens.", "could not be read"),
        ('Open Legal. "Terms" is not shown.', "does not bear out"),
        ("Tap Help. It loads within a second.", "names nothing that a check could find"),
        ("Tap Help. A message is shown.", "names nothing that a check could find"),
        ('Shake the phone, and "Help" is shown.', "Shake the phone"),
        ('1. Shake the phone\n2. "Help" is shown', "could not be read"),
        ("Long-press any product and tap Hide.", "states no result"),
    ],
)
def test_nothing_is_invented_and_no_result_goes_unchecked(scene, why):
    (case,) = cases(f"## Scene 1\n{scene}")
    assert why in case.skip.why


def test_a_result_that_cannot_be_checked_is_a_skipped_case_of_its_own():
    ready, skipped = cases('## Scene 7\nTap Help. It shows "Write to us". The letters are blue.')
    assert (ready.id, ready.skip, ready.expected) == ("7-1", None, ('It shows "Write to us"',))
    assert (skipped.id, skipped.skip.cause, skipped.expected) == ("7-2", "unobservable", ("The letters are blue",))


def test_a_tap_that_commits_is_marked_and_never_taken_from_another_page():
    (case,) = cases("## 场景一\n点击「清空记录」，显示借阅记录页面", library)
    assert (case.commits, case.skip) == (("清空记录",), None)
    (case,) = cases("## 场景一\n在「开放时间」页面点击「清空记录」，显示借阅记录页面", library)
    assert (case.commits, "no single safe way" in case.skip.why) == ((), True)
