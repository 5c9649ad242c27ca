"""A back office that is a menu round one large frame."""

import converter
from tapatlas.crawling import crawl
from tests.web.sites import QUICK, Reply, serving

SHELL = "<body style=margin:0><h1>Office</h1><iframe src=/wares style='width:98%;height:80vh'></iframe>"


def test_each_page_that_the_frame_goes_to_is_waited_for_and_mapped(browser_program, tmp_path):
    late = "<script>setTimeout(() => document.body.innerHTML += '<label>Price <input></label>', 250)</script>"
    with serving() as site:
        site.pages |= {
            "/": SHELL,
            "/wares": "<p><a href=/wares/7>Green tea</a><p><a href=/wares/help>Help</a>",
            "/wares/7": Reply(f"<body><label>Name <input></label>{late}", delay=0.5),
            "/wares/help": "<p>Ask at the desk",
        }
        crawl(url=site.origin, output=tmp_path, waits=QUICK.model_copy(update={"settle": 5}))
    pages = {page.activity: page for page in converter.load(tmp_path).pages.values()}
    assert list(pages) == ["/", "/wares/{id}", "/wares/help"]
    assert [element.label for element in pages["/wares/{id}"].elements] == ["Name", "Price"]
    assert pages["/wares/{id}"].address == ""
