"""A suite passes on the next day and fails without a fixed heading, whatever the app's language."""

import pytest

import tapatlas
from device.virtual import Button, Phone, Screen, Spec, Text
from tests.crawler.crawls import crawled
from tests.testgen.apps import run_suite

WORDS = {  # three tabs; a date on two days; an inbox on two days; a heading and its line
    "en": "Diary|Inbox|Museum|Monday, 4 May|Tuesday, 5 May|No letters|A card from Bo|Visiting|Coats go downstairs",
    "de": "Termine|Post|Museum|Montag, 4. Mai|Dienstag, 5. Mai|Keine Briefe|Karte von Bo|Besuch|Mäntel nach unten",
    "ja": "予定|受信箱|博物館|5月4日 月曜日|5月5日 火曜日|手紙はありません|ボーさんの葉書|ご来館|上着は下の階へ",
    "fi": "Päivyri|Posti|Museo|4. toukokuuta|5. toukokuuta|Ei kirjeitä|Kortti Bolta|Käynti|Takit alakertaan",
}


def phone(language, day=0, has_heading=True):
    words = WORDS[language].split("|")
    bodies = [[words[3 + day]], [words[5 + day]], words[7 if has_heading else 8 :]]
    tabs = [Button(name, f"={name}") for name in words[:3]]
    screens = [Screen(name, name, [*map(Text, body)], tabs=tabs) for name, body in zip(words, bodies, strict=False)]
    return Phone(Spec("org.example.day", "views", screens))


@pytest.mark.parametrize("language", WORDS)
def test_dates_and_empty_states_are_left_out_and_headings_are_checked(tmp_path, language):
    files = tapatlas.generate(crawled(phone(language), tmp_path / "dump").dump, tmp_path / "suite").scenarios
    assert len(files) == 3
    assert run_suite(files, phone(language, day=1)).failures == 0
    assert run_suite(files, phone(language, has_heading=False)).failures == 1
