import pytest

from schemas.config import Rule
from schemas.errors import InputError
from tapatlas.settings import load_config, load_vocabulary

CONFIG = r"""package = "cn.example.shop"
output = 'out\转储'
max_pages = 50
avoid = ["text=归档", { target = "id=sync", activity = "MainActivity" }]

[inputs]
"手机号" = "0123"

[waits]
load = 30
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "crawl.toml").write_bytes(CONFIG.replace("\n", "\r\n").encode(encoding))
    config = load_config(tmp_path / "crawl.toml")
    assert config.output == tmp_path / "out" / "转储"
    assert config.avoid == ["text=归档", Rule(target="id=sync", activity="MainActivity")]
    assert (config.inputs, config.waits.load, config.waits.settle) == ({"手机号": "0123"}, 30, 4)


@pytest.mark.parametrize(("word", "encoding"), [("étagère", "cp1252"), ("归档", "gbk")])
def test_toml_in_a_legacy_encoding_is_refused_rather_than_losing_a_rule(tmp_path, word, encoding):
    for load, key in ((load_config, "avoid"), (load_vocabulary, "harm")):
        (tmp_path / "rules.toml").write_text(f'{key} = ["{word}"]', encoding)
        with pytest.raises(InputError, match=r"rules\.toml is not UTF-8 text.*Save it as UTF-8"):
            load(tmp_path / "rules.toml")


def test_options_replace_values_and_add_to_lists(tmp_path):
    (tmp_path / "crawl.toml").write_text(CONFIG, "utf-8")
    config = load_config(tmp_path / "crawl.toml", package=None, max_pages=7, avoid=["Sync"], inputs={"City": "Oulu"})
    assert (config.package, config.max_pages, len(config.avoid)) == ("cn.example.shop", 7, 3)
    assert config.inputs == {"手机号": "0123", "City": "Oulu"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max_page = 3", "max_page is not a known key. Did you mean max_pages"),
        ("max_pages = 0", "max_pages: Input should be greater"),
        ("[inputs]\nPassword = 90210777", "inputs.Password.*quotes"),
        ("package = com.example", "not valid TOML.*line 1"),
        ('max_pages = 3\npackage =\u00a0"a.b"', "Line 2 has U.00A0"),
        ('```toml\npackage = "a.b"\n```', "Markdown fence on line 1"),
        ("version = 2", "newer tapatlas"),
        ("avoid = [{ target = 'x', activty = 'Main' }]", "Did you mean activity"),
    ],
)
def test_a_fault_names_the_file_and_the_cause_but_no_value(tmp_path, text, said):
    (tmp_path / "crawl.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=rf"crawl\.toml.*{said}") as error:
        load_config(tmp_path / "crawl.toml")
    assert "90210777" not in str(error.value)
