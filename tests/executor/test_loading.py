import json

import pytest
import yaml

from executor.scripts.faults import InvalidScenario
from executor.scripts.loading import load, scenario_files, unknown_types
from executor.scripts.variables import Variables
from schemas.errors import InputError
from schemas.scenario import literal
from viewtree.text.vocabulary import builtin

HEAD = "meta: {name: 设置}\nsteps:\n"
YAML = HEAD + "  - command: tap\n    args: {target: text=隐私设置}\n"
JSON = json.dumps(yaml.safe_load(YAML), ensure_ascii=False, indent="\t")


@pytest.fixture
def loaded(tmp_path):
    def write_and_load(content, name="test.yaml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name)

    return write_and_load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
@pytest.mark.parametrize(("text", "name"), [(YAML, "a b.yaml"), (JSON, "场景.JSON")])
def test_any_encoding_and_line_ending_reads_the_same(loaded, encoding, text, name):
    assert loaded(text.replace("\n", "\r\n").encode(encoding), name).steps == loaded(YAML).steps


@pytest.mark.parametrize(
    "typed", ["No", "on", "1.10", "0123", "1e3", "12:30", "2025-01-01", "null", "{{pin}}", "a\x07b"]
)
def test_a_scalar_stays_the_text_that_was_typed(loaded, typed):
    script = loaded(
        HEAD + f"- command: act\n  args:\n    name: type\n    value: {typed}\n    target:\n      innerText: {typed}\n"
    )
    assert (script.steps[0].args.value, script.steps[0].args.target.innerText) == (typed, typed)


def test_a_comment_after_a_target_is_still_a_comment(loaded):
    assert loaded(HEAD + "- command: tap\n  args:\n    target: text=Go # on").steps[0].args.target == "text=Go"


def test_numbers_flags_aliases_and_empty_sections(loaded):
    script = loaded(
        "meta: {name: x, version: 1.10}\nconfig:\nassertions:\nsteps:\n- command: launch\n  args:\n"
        "- &first {command: wait, optional: yes, args: {ms: 0500}}\n- {<<: *first, id: 7}\n"
    )
    assert script.scenario.meta.version == "1.10"
    assert [(step.id, step.optional, step.args.ms) for step in script.steps[1:]] == [
        ("s2", True, 500),
        ("7", True, 500),
    ]


@pytest.mark.parametrize("copy", ["{{x}}", "{{{x}}}", "a {{'{{'}} b", "${1+1}", "}} {{"])
def test_screen_copy_is_not_taken_for_a_variable(loaded, copy):
    script = loaded(
        HEAD + json.dumps([{"command": "tap", "args": {"target": {"innerText": literal(copy)}}}]).join(" \n")
    )
    variables = Variables(script, {}, {}, builtin())
    assert not variables.missing and variables.real(script.steps[0]).args.target.innerText == copy


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("- command: tapp\n  args: {}", "3: steps[0].command: unknown command 'tapp'. Did you mean 'tap'?"),
        ("- command: click", "Did you mean 'tap'?"),
        (
            "- command: tap\n  args:\n    taget: x",
            "5: steps[0].args.taget: unknown key 'taget'. Did you mean 'target'?",
        ),
        ("- command: tap\n  args:\n    target:\n      innertext: x", "6: steps[0].args.target.innertext: unknown key"),
        ("- action: {type: clik, selector: {text: x}}", "Did you mean 'innerText'?"),
        ("- action: {type: clik, selector: {id: x}}", "Did you mean 'click'?"),
        ("- {command: key, optinal: true, args: {key: back}}", "Did you mean 'optional'?"),
        ("- {command: tap, args: {target: x, x: 1, y: 2}}", "not both"),
        ("- {command: tap, args: {target: {}}}", "at least one field"),
        ("- {command: wait, args: {ms: soon}}", "steps[0].args.ms: it should be a valid number"),
        ("- {command: wait}", "steps[0].args: it is missing"),
        ("- tap", "steps[0]: it should be a mapping"),
        ("- command: wait\n  args: {ms: 1}\n- command: tap\n  args: {target: 'xpath=//['}", "6: steps[1].args.target"),
        ("- {command: tap, args: {target: {cssSelector: 'a >'}}}", "not a CSS selector"),
        ("- {command: tap, args: {target: predicate=x}}", "predicate= targets are for iOS only"),
        ("- {command: screenshot, args: {label: ../../up}}", "outside"),
        (r"- {command: source, args: {label: 'C:\up'}}", "outside"),
        ("- {command: source, id: /etc/up}", "outside"),
        ("- {command: assert, args: {type: text, target: x}}", "needs the text"),
        ("- {command: launch}\nformatVersion: 4", "newer"),
        ("- {command: launch}\nasserts: []", "4: asserts: unknown key 'asserts'. Did you mean 'assertions'?"),
    ],
)
def test_a_fault_names_its_line_and_the_nearest_word(loaded, steps, said):
    with pytest.raises(InvalidScenario, match=r"test\.yaml:\d+: ") as raised:
        loaded(HEAD + steps)
    assert said in str(raised.value)


def test_a_fault_in_json_has_its_line_too(loaded):
    with pytest.raises(InvalidScenario, match=r"test\.json:7: steps\[0\]\.command"):
        loaded(JSON.replace('"tap"', '"tip"'), "test.json")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        (BOMB, "t.yaml", "aliases written out"),
        ("a: &a [*a]", "t.yaml", "nested"),
        ("a: " + "[" * 5000, "t.yaml", "nested"),
        ("[" * 50_000, "t.json", "nested"),
        ("#" * 2_000_000, "t.yaml", "over the limit"),
        ("meta: !!python/object/apply:os.getcwd []", "t.yaml", "not supported"),
        ("meta: {}\nmeta: {}", "t.yaml", ":2: the key 'meta' is given twice"),
        (YAML + "---\n" + YAML, "t.yaml", "single document"),
        ("meta:\n\tname: x", "t.yaml", ":2: not valid YAML"),
        ("meta:\n  name:\u00a0x\n  tags: []", "t.yaml", "Line 2 has U.00A0"),
        ('{\n"meta": {},\n}', "t.json", "not valid JSON"),
        (YAML.replace("{target: text=隐私设置}", "\n      target: text=Order #12"), "t.yaml", ":5: .*#12.* comment"),
        ("# nothing", "t.yaml", "should be a mapping"),
        ("", "t.yaml", "empty"),
        (YAML.replace("name:", "platform: ios, name:"), "t.yaml", "iOS is not supported"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(loaded, text, name, said):
    with pytest.raises(InputError, match=said):
        loaded(text, name)


def test_an_unknown_assertion_type_is_named_with_the_nearest(loaded):
    (warning,) = unknown_types(loaded(YAML + "assertions: [{type: visable, target: x}]"))
    assert "Did you mean 'visible'?" in warning.message


def test_a_folder_gives_its_scenarios_and_no_stray_file(tmp_path):
    for name in ("b.yml", "a.yaml", "more/c.json", "notes.md", "._a.yaml", "artifacts/run_1/result.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "suite.json").write_text(JSON, "utf-8")
    assert [file.name for file in scenario_files([tmp_path])] == ["a.yaml", "b.yml", "c.json", "suite.json"]
    with pytest.raises(InputError, match="holds no scenario"):
        scenario_files([tmp_path / "artifacts"])
