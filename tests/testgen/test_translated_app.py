"""A translated app gives the same map and the same verdicts as the English one."""

from dataclasses import replace
from functools import cache

import pytest

import tapatlas
from converter import load
from device.virtual import Button, Feed, Icon, Phone, Row, Screen, Spec, Switch, Text
from tests.testgen.apps import first_crawl, run_suite

LANGUAGES = ("en", "de", "ru", "ja", "fi")
READABLE = LANGUAGES[:-1]  # Finnish has no vocabulary, so the guard lets the crawl tap only the tabs
WORDS = [  # model-translated
    ("Books", "Bücher", "Книги", "本棚", "Kirjat"),
    ("Inbox", "Posteingang", "Входящие", "受信箱", "Saapuneet"),
    ("Profile", "Profil", "Профиль", "プロフィール", "Profiili"),
    ("Settings", "Einstellungen", "Настройки", "設定", "Asetukset"),
    ("Help", "Hilfe", "Справка", "ヘルプ", "Ohje"),
    ("Reviews", "Rezensionen", "Отзывы", "レビュー", "Arvostelut"),
    ("Details", "Details", "Подробности", "詳細", "Tiedot"),
    ("History", "Verlauf", "История", "履歴", "Historia"),
    ("Tour", "Rundgang", "Обзор", "ツアー", "Esittely"),
    ("Next", "Weiter", "Далее", "次へ", "Seuraava"),
    ("Navigate up", "Nach oben", "Перейти вверх", "上へ移動", "Siirry ylös"),
    ("Delete account", "Konto löschen", "Удалить аккаунт", "アカウントを削除", "Poista tili"),
    ("Night mode", "Nachtmodus", "Ночной режим", "夜間モード", "Yötila"),
    ("All about {}", "Alles über {}", "Всё о книге {}", "{}について", "Kaikki kirjasta {}"),
    ("Step {n} of 3", "Schritt {n} von 3", "Шаг {n} из 3", "ステップ {n}/3", "Vaihe {n}/3"),
    ("No letters", "Keine Briefe", "Нет писем", "手紙はありません", "Ei kirjeitä"),
    ("A card from Bo", "Karte von Bo", "Открытка от Бо", "ボーさんの葉書", "Kortti Bolta"),
    ("Monday, 4 May", "Montag, 4. Mai", "понедельник, 4 мая", "5月4日 月曜日", "4. toukokuuta"),
    ("Tuesday, 5 May", "Dienstag, 5. Mai", "вторник, 5 мая", "5月5日 火曜日", "5. toukokuuta"),
    ("Opening hours", "Öffnungszeiten", "Часы работы", "開館時間", "Aukioloajat"),
    ("Coats go downstairs", "Mäntel nach unten", "Гардероб внизу", "上着は下の階へ", "Takit alakertaan"),
    ("Readers liked it", "Leser mochten es", "Читателям понравилось", "読者に好評です", "Lukijat pitivät siitä"),
    ("Printed on paper", "Auf Papier gedruckt", "Бумажное издание", "紙の本です", "Painettu paperille"),
    ("Lent twice", "Zweimal verliehen", "Выдавалась дважды", "貸出は二回", "Lainattu kahdesti"),
    ("Pick a shelf", "Regal wählen", "Выберите полку", "棚を選ぶ", "Valitse hylly"),
]


def library(language, day=0):
    say = {row[0]: row[LANGUAGES.index(language)] for row in WORDS}.__getitem__

    def page(name, *body, **more):
        return Screen(name, say(name), list(body), **more)

    def row(name):
        return Row(say(name), name)

    def step(number, *more):
        heading = Text(say("Step {n} of 3").format(n=number))
        return Screen(f"step {number}", say("Tour"), [heading, Text(say("Pick a shelf")), *more])

    tabs = [Button(say(name), f"={name}") for name in ("Books", "Inbox", "Profile")]
    titles = ("Emma|Ulysses|Beloved|Dracula", "Rebecca|Ivanhoe|Walden|Carrie")[day]
    today = Text(say(("Monday, 4 May", "Tuesday, 5 May")[day]))
    profile = row("Help"), Row(say("Tour"), "step 1"), Row(say("Delete account"), "harm:deleted")
    screens = [
        page("Books", today, Feed("books", titles, "book", hold="menu"), tabs=tabs),
        page("Inbox", Text(say(("No letters", "A card from Bo")[day])), tabs=tabs),
        page("Profile", *profile, actions=[Icon(say("Settings"), "Settings")], tabs=tabs),
        Screen("book", "{}", [Text(say("All about {}")), row("Reviews")]),
        Screen("menu", "", [row("Details"), row("History")], "menu"),
        page("Reviews", Text(say("Readers liked it"))),
        page("Details", Text(say("Printed on paper"))),
        page("History", Text(say("Lent twice"))),
        page("Settings", Switch(say("Night mode"))),
        page("Help", Text(say("Opening hours")), Text(say("Coats go downstairs"))),
        step(1, Button(say("Next"), "step 2")),
        step(2, Button(say("Next"), "step 3")),
        step(3),
    ]
    return Spec("org.example.library", "views", screens, up=say("Navigate up"))


@cache
def crawl_in(language):
    return first_crawl(lambda: library(language))


def verdicts(language, spec, folder):
    """The true screens whose scenarios fail on this release of the app."""
    run, app_map = crawl_in(language), load(crawl_in(language).dump)
    files = tapatlas.generate(run.dump, folder).scenarios
    assert len(files) == len(app_map.pages)
    failed = [file for file in files if run_suite([file], Phone(spec)).failures]
    return sorted(run.screen(app_map.pages[file.name[:5]].folder) for file in failed)


def with_faults(spec):
    """Help has lost its heading, Settings its switch, and the row Reviews does nothing."""
    faults = {
        "Help": lambda body: body[1:],
        "Settings": lambda body: [],
        "book": lambda body: [body[0], replace(body[1], go="")],
    }
    return replace(spec, screens=[replace(s, body=faults.get(s.name, list)(s.body)) for s in spec.screens])


@pytest.mark.parametrize("language", READABLE)
def test_the_map_is_the_same(language):
    run = crawl_in(language)
    assert run.screens == sorted(screen.name for screen in library(language).screens)
    assert (run.edges, run.phone.harm) == (crawl_in("en").edges, [])


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_suite_passes_on_the_next_day(tmp_path, language):
    assert verdicts(language, library(language, day=1), tmp_path) == []


@pytest.mark.parametrize("language", READABLE)
def test_the_same_scenarios_fail_on_a_faulty_release(tmp_path, language):
    assert verdicts(language, with_faults(library(language)), tmp_path) == ["Help", "Reviews", "Settings"]
