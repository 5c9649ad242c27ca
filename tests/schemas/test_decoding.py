import pytest

from schemas.errors import InputError
from schemas.files import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", ["", "**权限**\n", "- 设置", "steps:\n  - tap: 确定\n", "a: 1\n" * 900 + "b: 全部职业"]
)
def test_short_and_long_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.encode(encoding), "file") == text


def test_bytes_that_are_no_text_name_the_file_and_the_next_step():
    with pytest.raises(InputError, match=r"notes\.md is not UTF-8, UTF-16 or GBK text\. Save it as UTF-8"):
        decode("à la carte".encode("cp1252"), "notes.md")
