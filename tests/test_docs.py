"""The manual's commands and examples are run, so that they cannot go stale."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import typer

from device.virtual import Phone, VirtualDevice
from device.virtual.demo import demo_app
from schemas.config import CrawlConfig
from schemas.project import Project
from schemas.vocabulary import VocabularyFile
from tapatlas.cli.main import build_app, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(build_app()).commands


def blocks(language, pages=PAGES):
    fence = re.compile(rf"^```{language}\b([^\n]*)\n(.*?)^```", re.S | re.M)
    return [(found[1], found[2]) for page in pages for found in fence.finditer(page.read_text("utf-8"))]


def command_lines(text):
    lines = re.findall(r"^ *(?:tapatlas |(?=crawl |convert ))(.*)", text.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def status_of(*arguments):
    with pytest.raises(SystemExit) as ending:
        main([str(argument) for argument in arguments])
    return ending.value.code


@pytest.fixture
def demo_phone(monkeypatch, tmp_path):
    """Whichever app an example names, the demo app answers."""
    phone = Phone(demo_app(1))
    monkeypatch.setattr("device.android.connect", lambda *_: VirtualDevice(phone))
    monkeypatch.chdir(tmp_path)
    return phone


EXAMPLES = [words for _, text in blocks("sh") for words in command_lines(text)]
EXAMPLES += [
    words for command in COMMANDS.values() for words in command_lines(command.help) if words[0] == command.name
]


@pytest.mark.parametrize("words", EXAMPLES, ids=" ".join)
def test_each_command_line_is_accepted(words):
    arguments = [word for word in words[1:] if word != "--verbose"]
    assert COMMANDS[words[0]].make_context(words[0], arguments).params


def test_the_readme_leads_from_a_phone_to_passing_tests(demo_phone):
    stories = [text for _, text in blocks("sh", [ROOT / "README.md"]) if "tapatlas run" in text]
    statuses = [(words[0], status_of(*words)) for story in stories for words in command_lines(story)]
    assert statuses == [(name, 0) for name in ("build", "run", "build", "run", "run")]
    assert len(list(Path("suite").glob("*_journey.yaml"))) == 1
    for file in (*Path("suite").glob("*_journey.yaml"), *Path("suite").glob("*_refusal.yaml")):
        file.unlink()
    assert len(list(Path("suite").glob("p*.yaml"))) == len(demo_phone.truth().screens)


def test_the_api_example_runs(demo_phone):
    ((_, code),) = blocks("python", [ROOT / "docs/api.md"])
    exec(code, names := {})
    assert (names["stats"].terminated_by, names["suite"].status) == ("normal", "ok")


@pytest.mark.parametrize("text", [text for _, text in blocks("yaml") if re.search(r"^meta:", text, re.M)])
def test_each_scenario_is_valid(text, tmp_path):
    (tmp_path / "scenario.yaml").write_text(text, "utf-8")
    assert status_of("validate", tmp_path / "scenario.yaml") == 0


@pytest.mark.parametrize(("title", "text"), blocks("toml"))
def test_each_toml_file_is_valid(title, text):
    assert (VocabularyFile if title else Project).model_validate(tomllib.loads(text)).model_fields_set


def test_the_waits_shown_are_the_defaults():
    (shown,) = (
        tomllib.loads(text)["waits"] for _, text in blocks("toml", [ROOT / "docs/crawling.md"]) if "[waits]" in text
    )
    assert shown == CrawlConfig().waits.model_dump()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
