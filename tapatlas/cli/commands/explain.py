from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tapatlas.cli.project_options import current_project, rules_of
from tapatlas.cli.terminal import say, say_json
from tapatlas.wording import command_line

if TYPE_CHECKING:
    from tapatlas.explaining import ExplainedScreen


def explain(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Saved view trees, or pages' folders.")],
    may: Annotated[Literal["open", "change", "destroy"], typer.Option(help="Decide as `crawl --may` would.")] = "open",
    avoid: Annotated[list[str] | None, typer.Option(metavar="RULE", help="A rule to try, as for `crawl`.")] = None,
    allow: Annotated[list[str] | None, typer.Option(metavar="RULE", help="A rule to try, as for `crawl`.")] = None,
    vocabulary: Annotated[list[Path] | None, typer.Option(help="A TOML file of more words.")] = None,
    apk: Annotated[Path | None, typer.Option(help="The app's package, whose strings translate its labels.")] = None,
    package: Annotated[str | None, typer.Option("--package", "-p", help="The app, if a tree has several.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Show what a crawl would tap in saved view trees, what it would skip, and why.

    \b
    Examples:
      tapatlas explain dump/page_0001_Home/view.xml
      tapatlas explain view.xml --may change --avoid Archive --json
    """
    from device.apk import read_apk
    from tapatlas import explaining
    from tapatlas.settings import load_vocabulary
    from viewtree.safety.guard import Guard

    project = current_project(package)
    avoid, allow = [*rules_of(project, "avoid"), *(avoid or ())], [*rules_of(project), *(allow or ())]
    words = load_vocabulary([*rules_of(project, "vocabulary"), *(vocabulary or ())])
    strings = read_apk(apk).strings if apk else None
    # A guard for each file, since the files may be of different apps.
    screens = [explaining.explain(file, Guard(may, avoid, allow, strings), words, package) for file in files]
    if as_json:
        say_json({"screens": [_as_json(screen) for screen in screens]})
    else:
        say(*[line for screen in screens for line in ("", *_as_lines(screen))][1:])


def _as_json(read: "ExplainedScreen") -> dict[str, object]:
    controls = [
        {
            "words": " ".join(one.control.words),
            "box": one.control.box,
            "effect": one.decision.effect,
            "tap": one.decision.tap,
            "why": one.decision.why,
            "target": one.target,
        }
        for one in read.controls
    ]
    about = {"file": str(read.file), "title": read.screen.title, "shape": read.screen.shape, "language": read.language}
    return {**about, "controls": controls}


def _as_lines(read: "ExplainedScreen") -> list[str]:
    title = f" “{read.screen.title}”" if read.screen.title else ""
    lines = [f"{read.file}: {read.screen.shape}{title}, language {read.language or 'not known'}"]
    if any(one.decision.unread for one in read.controls):
        lines.append("  Some words are in a language that has no vocabulary. Pass --apk, --vocabulary or --may.")
    for one in read.controls:
        decision, label = one.decision, one.control.label
        name = f"“{label[:40]}”" if label else f"icon at {one.control.box}"
        lines.append(f"  {'tap ' if decision.tap else 'skip'} {decision.effect:8} {name}: {decision.why}")
        if not decision.tap and decision.gap != "avoided":
            wider = f"  or  --may {decision.may}" if decision.may else ""
            lines.append(f"{'':16}{command_line('--allow', one.target)}{wider}")
    return lines if read.controls else [*lines, "  It has no controls."]
