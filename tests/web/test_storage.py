"""A site that remembers its open panel, and keeps a token that its server renews."""

import pytest

import tapatlas
from tests.web.sites import serving

APP = """<h1>Desk</h1><p id=panel></p><p id=token></p><button id=help>Help</button>
<script>
const show = () => {
  panel.innerText = localStorage.getItem("panel") ?? "Overview";
  token.innerText = localStorage.getItem("token") ?? "No token";
};
help.onclick = async () => {
  localStorage.setItem("panel", "Contents");
  await new Promise((resolve) => setTimeout(resolve, 50));
  localStorage.setItem("panel", "Manual");
  await fetch("/");
  localStorage.setItem("token", "Renewed");
  show();
};
show();
</script>"""
TAP = "{command: tap, args: {target: text=Help}}"


def scenario(steps, shows, undo=False):
    checks = ", ".join(f"{{type: visible, target: text={words}}}" for words in shows)
    return f"meta: {{name: Desk}}\nconfig: {{undoStorage: {undo}}}\nsteps: [{steps}]\nassertions: [{checks}]"


@pytest.mark.parametrize(("undo", "panel"), [(True, "Overview"), (False, "Manual")])
@pytest.mark.parametrize("relaunch", [True, False])
def test_only_a_taps_own_writes_are_undone_and_only_if_asked(browser_program, tmp_path, undo, panel, relaunch):
    launch = "{command: launch}"
    steps, shows = (f"{TAP}, {launch}", [panel]) if relaunch else (TAP, ["Manual"])
    (tmp_path / "1.yaml").write_text(scenario(steps, shows, undo))
    (tmp_path / "2.yaml").write_text(scenario(launch, [panel, "Renewed"]))
    with serving() as site:
        site.pages["/"] = APP
        suite = tapatlas.run_suite(tmp_path, url=site.origin, output=tmp_path / "out")
    assert [run.error for run in suite.runs] == [None, None]


def test_a_write_by_assignment_is_undone_too(browser_program, tmp_path):
    (tmp_path / "1.yaml").write_text(scenario(TAP, ["Manual"], undo=True))
    (tmp_path / "2.yaml").write_text(scenario("{command: launch}", ["Overview"]))
    with serving() as site:
        site.pages["/"] = APP + "<script>help.onclick = () => { localStorage.panel = 'Manual'; show(); }</script>"
        suite = tapatlas.run_suite(tmp_path, url=site.origin, output=tmp_path / "out")
    assert [run.error for run in suite.runs] == [None, None]


def test_an_earlier_scenarios_writes_are_kept(browser_program, tmp_path):
    (tmp_path / "1.yaml").write_text(scenario(TAP, ["Manual"]))
    (tmp_path / "2.yaml").write_text(scenario("{command: launch}", ["Manual"], undo=True))
    with serving() as site:
        site.pages["/"] = APP
        suite = tapatlas.run_suite(tmp_path, url=site.origin, output=tmp_path / "out")
    assert [run.error for run in suite.runs] == [None, None]
