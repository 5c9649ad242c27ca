"""Search and "The way here", on a bank whose words have characters with several readings."""

import pytest

import tapatlas
from converter import load
from crawler.crawl import crawl
from device.virtual import INSTANT, Button, Field, Gap, Icon, Phone, Row, Screen, Spec, Switch, Text, VirtualDevice
from schemas.config import CrawlConfig
from tapatlas.report import write_report
from tapatlas.report.pinyin import Fit, readings_of, spelling

expect = pytest.importorskip("playwright.sync_api", reason="needs the web extra").expect

TOPICS = ["Account", "Battery", "Calendar", "Display", "Fonts", "Gestures", "History", "Keyboard", "Labels", "Music"]
SPELLINGS = [
    ("huankuan", "还款记录", Fit.PART, Fit.NONE),
    ("hkjl", "还款记录", Fit.NONE, Fit.WHOLE),
    ("huán kuǎn jì lù", "还款记录", Fit.WHOLE, Fit.NONE),
    ("chongzhi", "重置", Fit.WHOLE, Fit.NONE),
    ("通知shezhi", "通知设置", Fit.WHOLE, Fit.NONE),
    ("tongzhi设", "通知设置", Fit.PART, Fit.NONE),
    ("通知sz", "通知设置", Fit.NONE, Fit.WHOLE),
    ("zhishez", "通知设置", Fit.PART, Fit.NONE),
    ("ongzhi", "通知设置", Fit.NONE, Fit.NONE),
    ("wifishezhi", "Wi-Fi 设置", Fit.WHOLE, Fit.NONE),
    ("lüse", "绿色", Fit.WHOLE, Fit.NONE),
    ("?", "绿色", Fit.NONE, Fit.NONE),
]


def bank():
    tabs = [Button("首页", "=home"), Button("理财", "=funds"), Button("我的", "=me")]
    home = [Row("还款记录", "repayments"), Field("Search"), Button("搜索", "results", needs={"Search": "*"})]
    mine = [Row("通知设置", "notices"), Row("Idle", ""), Gap(2600), Row("帮助", "help")]
    icons = [Icon("", "inbox"), Icon("", "")]
    screens = [
        Screen("home", "好运银行", home, actions=icons, tabs=tabs),
        Screen("funds", "理财", [Text("首页推荐"), Text("绿色")], tabs=tabs),
        Screen("me", "我的", mine, tabs=tabs),
        Screen("repayments", "还款记录", [Text("本月已还清"), Button("重置", "harm:reset")]),
        Screen("notices", "通知设置", [*map(Switch, TOPICS), Text("Wi-Fi 设置")]),
        Screen("help", "帮助", [Text("常见问题")]),
        Screen("inbox", "消息", [Text("没有新消息")]),
        Screen("results", "结果", [Text("找到一条")]),
    ]
    return Spec("org.example.bank", "views", screens)


@pytest.fixture(scope="module")
def bank_dump(tmp_path_factory):
    dump = tmp_path_factory.mktemp("bank") / "dump"
    config = CrawlConfig(package=bank().package, output=dump)
    crawl(config, [lambda: VirtualDevice(Phone(bank(), timing=INSTANT), painted=True)])
    return dump


@pytest.fixture(scope="module")
def report(bank_dump):
    return write_report(bank_dump)


@pytest.fixture(scope="module")
def pages(bank_dump):
    return {page.title: page for page in load(bank_dump).pages.values()}


def hits(tab, typed):
    tab.fill("#search", typed)
    return [tuple(row.locator("span").all_text_contents()[:2]) for row in tab.locator(".result").all()]


@pytest.mark.parametrize(("query", "text", "in_full", "by_initials"), SPELLINGS)
def test_a_query_fits_under_any_reading(query, text, in_full, by_initials):
    assert spelling(query, text, readings_of([text])) == (in_full, by_initials)


def test_the_report_finds_what_path_finds(visit, report):
    tab = visit(report)
    for query, text, *fits in SPELLINGS:
        assert (text in [label for _, label in hits(tab, query)]) == (set(fits) != {Fit.NONE}), query


@pytest.mark.parametrize(
    ("words", "found"),
    [("huankuan", "还款记录"), ("chongzhi", "重置"), ("通知shezhi", "通知设置"), ("hkjl", "还款记录")],
)
def test_path_knows_every_reading(bank_dump, words, found):
    assert [route.words for route in tapatlas.path(bank_dump, words)] == [found]


def test_a_page_ranks_above_controls_and_texts_with_its_words(visit, report):
    tab = visit(report)
    for typed in ("shouye", "首页", "sy"):
        assert hits(tab, typed)[0] == ("page", "首页")
    assert hits(tab, "shouye")[-1] == ("text", "首页推荐")
    assert hits(tab, "shezhi")[0] == ("page", "通知设置")


def test_the_way_says_where_to_scroll_and_where_an_icon_is(visit, report, pages):
    tab = visit(report, f"#{pages['帮助'].id}")
    expect(tab.locator(".way li").last).to_have_text("Scroll down. Tap 帮助 → 帮助")
    tab.locator(".way li").last.get_by_role("link").click()
    expect(tab.locator(".way li").last).to_have_text("Scroll down to 帮助")
    tab = visit(report, f"#{pages['消息'].id}")
    expect(tab.locator(".way li").last).to_have_text("Tap the first icon at the top right → 消息")
    tab.click("#show-findings")
    assert "icon@" not in tab.locator("main").inner_text()


@pytest.mark.parametrize("width", [1400, 400])
def test_the_way_stays_in_sight_of_the_last_control(visit, report, pages, width):
    page = pages["通知设置"]
    tab = visit(report, f"#{page.id}/{page.elements[-1].id}", width)
    tab.locator("#page").press("End")
    expect(tab.locator("#page .listed li").last).to_be_in_viewport()
    expect(tab.locator(".way ol")).to_be_in_viewport(ratio=1)


def test_a_count_opens_a_group_of_that_size(visit, report, first_dump):
    for path in (report, write_report(first_dump)):
        tab = visit(path)
        tab.click("#show-findings")
        lines = tab.locator("#not-tried li").all()
        assert lines
        for line in lines:
            line.get_by_role("link").click()
            rows = tab.locator(f"[data-kind={line.get_by_role('link').get_attribute('data-group')}] li")
            expect(rows).to_have_count(int(line.locator(".badge").inner_text()))


def test_esc_closes_a_screenshot_and_leaves_its_page_open(visit, report, pages):
    tab = visit(report, f"#{pages['帮助'].id}")
    tab.get_by_text("Enlarge the screenshot").click()
    expect(tab.locator("#enlarged img")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(tab.locator("#enlarged")).to_be_hidden()
    expect(tab.get_by_text("Enlarge the screenshot")).to_be_focused()


def test_a_reload_keeps_the_view(visit, report, pages):
    tab = visit(report, f"#{pages['帮助'].id}")
    card = tab.locator(f".node[data-page={pages['帮助'].id}]")
    tab.click("#zoom-in")
    tab.click("#theme")
    tab.click("#show-map")  # which brings the selected page into view
    place = card.bounding_box()
    tab.click("#show-findings")
    tab.locator("[data-kind=dead] summary").click()
    tab.reload()
    expect(tab.locator("#findings")).to_be_visible()
    expect(tab.locator("[data-kind=dead] li").first).to_be_hidden()
    expect(tab.locator("html")).to_have_attribute("data-theme", "dark")
    expect(tab.locator("#page h2")).to_have_text("帮助")
    tab.click("#show-map")
    assert card.bounding_box() == pytest.approx(place, abs=1)
