"""One pair of scenes, as people write them, gives one pair of cases."""

import random
import re
from functools import cache

import pytest

from converter import load
from testgen.names import MapNames
from testgen.plan import Arrive, Tap, Type
from testgen.routes.ways import IsChecked, PressBack, ShowsPage, ShowsParts, TypeText, Ways
from testgen.scenes.cases import CaseBuilder
from testgen.scenes.clauses import read_clauses
from testgen.scenes.document import read_requirements
from testgen.scenes.patterns import languages
from testgen.scenes.sources import blocks_of
from testgen.scenes.statements import Statement
from tests.scenes.apps import library
from tests.testgen.apps import first_crawl, shop


@cache
def builder(build):
    app_map = load(first_crawl(build).dump)
    return CaseBuilder(app_map, Ways(app_map), MapNames(app_map))


def cases(text, build=shop):
    return builder(build).cases(read_requirements(blocks_of(text), builder(build).is_whole).scenes)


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
        ('Open Storage; it says "40 MB".', "Me icon Storage [Storage] ?40 MB"),
    ],
)
def test_what_a_scene_can_say(scene, expected):
    assert list(map(told, cases(f"## Scene 1\n{scene}"))) == [expected]


@pytest.mark.parametrize(
    ("scene", "why"),
    [
        ('Tap "Helps". It shows "Help".', "“Helps” is not in the map. The nearest copy is “Help”"),
        ("Open Member settings. It shows Storage.", "“Member settings” is not in the map"),
        ("Open Help. It shows the phone number.", "“phone number” is not in the map. To expect those very words"),
        ('Swipe a product to the left. "Reviews" appears.', "“Swipe a product to the left” matches no pattern"),
        ('Open Legal and scroll to "Imprint". Terms is shown.', "“Imprint” is not in the map"),
        ('Open Legal. It shows something other than "Terms".', "“It shows something other than"),
        ('Tap "Help" twice. It shows "Write to us".', 'The nearest is: Tap "Help"'),
        ('Never tap "Help". "Legal" is shown.', '“Never tap "Help"” matches no pattern'),
        ("请勿点击“Help”，显示“Legal”。", "matches no pattern. The nearest is: 点击"),
        ('Tap Help. It shows "Write to us". The letters are blue.', "“The letters are blue” matches no pattern"),
        ("Tap Legal and confirm. Terms is shown.", "no single safe way to “confirm”"),
        ("Long-press any product and tap Hide.", "states no result"),
    ],
)
def test_a_scene_that_is_not_understood_whole_is_not_run(scene, why):
    (case,) = cases(f"## Scene 1\n{scene}")
    assert why in case.skip.why


def test_a_weak_likeness_is_no_suggestion():
    (case,) = cases('## Scene 1\nTap "Preferences".')
    assert case.skip.why == "Line 2: “Preferences” is not in the map."


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ('Open Storage. It shows "Pictures take 50 MB".', "Me icon Storage [Storage] ?Pictures take 50 MB"),
        ('Tap Help. "Small print" is shown.', "Me Help [Help] ?Small print"),
        ("Tap Help to open the Legal page.", "Me Help [Legal]"),
        ('Open Legal. "Terms" is not shown.', "Me Legal [Legal] !Terms"),
        ('Open Legal. It shows "Privacy" but not "Terms".', "Me Legal [Legal] ?Privacy !Terms"),
    ],
)
def test_what_the_app_lacks_today_is_still_expected(scene, expected):
    (case,) = cases(f"## Scene 1\n{scene}")
    assert (told(case), len(case.unmet)) == (expected, 1)
    pages = [step.plan for step in case.steps if isinstance(step, ShowsPage) and "!Terms" in expected]
    assert "Terms" not in [part.words for plan in pages for part in (*plan.content, *plan.arrival.present)]


def test_each_example_of_the_tables_is_read_as_its_own_kind():
    names = MapNames(load(first_crawl(shop).dump))
    for step in (step for language in languages() for step in language.steps if step.section != "alone"):
        kinds = {clause.kind for clause in read_clauses(Statement(step.example, "free", 1), names)}
        assert step.kind in kinds and "unclear" not in kinds, step.example


ACCEPTED = [
    ('Tap "Help" . The page shows "Write to us" .', shop, "not never twice unless without later if only no quickly"),
    ("Open Legal and tap Terms . Small print is shown .", shop, "not never twice unless without except rarely"),
    ("点击 「服务」 ， 点击 「开放时间」 ， 显示 「节假日安排」 。", library, "请勿 不要 如果 两次 禁止 可能 除非 不"),
]


@pytest.mark.parametrize(("scene", "build", "words"), ACCEPTED)
def test_no_added_word_leaves_a_sentence_its_old_meaning(scene, build, words):
    chance, pieces = random.Random(28), re.findall(r'"[^"]*"|Small print|\S+', scene)
    (meaning,) = map(told, cases(f"## Scene 1\n{scene}", build))
    assert not meaning.startswith("skip")
    for _ in range(150):
        changed = list(pieces)
        for word in chance.sample(words.split(), chance.randint(1, 2)):
            changed.insert(chance.randint(0, len(changed)), word)
        assert list(map(told, cases(f"## Scene 1\n{' '.join(changed)}", build))) != [meaning], changed


def test_a_tap_that_commits_is_marked_and_never_taken_from_another_page():
    (case,) = cases("## 场景一\n点击「清空记录」，显示借阅记录页面", library)
    assert (case.commits, case.skip) == (("清空记录",), None)
    (case,) = cases("## 场景一\n在「开放时间」页面点击「清空记录」，显示借阅记录页面", library)
    assert (case.commits, "no single safe way" in case.skip.why) == ((), True)
