import pytest

from device.apk.languages import own_languages

EVERY = frozenset({"de", "zh-CN", *(f"l{number}" for number in range(80))})


def strings(prefix, count, locales=()):
    return {f"{prefix}{number}": frozenset(locales) for number in range(count)}


@pytest.mark.parametrize(
    ("table", "languages"),
    [
        pytest.param(strings("own", 5) | strings("abc_", 30, EVERY), [], id="one language"),
        pytest.param(
            strings("own", 5, ["de"]) | strings("abc_", 30, EVERY) | strings("close_drawer", 40, EVERY),
            ["de"],
            id="a library's strings that have no prefix",
        ),
        pytest.param(
            strings("a", 4000, ["zh-CN"]) | strings("b", 150, EVERY), ["zh-CN"], id="obfuscated names in a large app"
        ),
        pytest.param(strings("own", 5, ["de"]) | strings("abc_", 30, ["de"]), ["de"], id="a build that kept one"),
        pytest.param(strings("own", 5, ["de", "en-XA", "ar-XB"]), ["de"], id="pseudo-locales"),
        pytest.param(strings("new", 80) | strings("old", 20, ["de"]), ["de"], id="a partial translation"),
        pytest.param({}, [], id="no strings"),
    ],
)
def test_an_apps_languages_are_those_of_its_own_strings(table, languages):
    assert own_languages(table) == languages
