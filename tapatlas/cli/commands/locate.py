from pathlib import Path
from typing import Annotated

import typer

from tapatlas.cli.run_options import VocabularyFlag
from tapatlas.cli.terminal import say, say_json


def locate(
    view: Annotated[Path, typer.Argument(metavar="VIEW.xml", help="A saved view tree.")],
    target: Annotated[str, typer.Argument(help="A target string, or a selector as JSON.")],
    package: Annotated[str | None, typer.Option("--package", "-p", help="The app, if the tree has several.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Do not heal: only a selector's fields count.")] = False,
    vocabulary: VocabularyFlag = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the matches as JSON.")] = False,
) -> None:
    """Show what a target matches in a saved tree, and the selector of each match.

    It exits with 1 when nothing matches, or when a selector is ambiguous.

    \b
    Examples:
      tapatlas locate dump/page_0001_Home/view.xml text=Settings
      tapatlas locate view.xml '{"id": "submit", "innerText": "Send"}'
    """
    from schemas.result import STAGES
    from tapatlas import locating
    from tapatlas.report.targets import pasteable
    from tapatlas.settings import load_vocabulary
    from tapatlas.wording import counted
    from viewtree.selectors.building import selector_for_node

    found = locating.locate(view, target, package, strict, load_vocabulary(vocabulary or ()))
    matches = [(match, selector_for_node(match.node, match.screen)) for match in found.matches]
    if as_json:
        described = [
            {"words": m.label, "box": m.subject.box, "point": m.point, "selector": s.model_dump(exclude_none=True)}
            for m, s in matches
        ]
        near = [miss.model_dump(exclude_none=True) for miss in found.nearest]
        say_json({"status": found.status, "stage": found.stage, "by": found.by, "matches": described, "nearest": near})
    elif found.stage:
        taken = (
            "; a run would use none" if found.status == "ambiguous" else "; a run takes the first" * (len(matches) > 1)
        )
        many = "1 match" if len(matches) == 1 else f"{len(matches)} matches"
        say(
            f"{found.status.capitalize()}: {many} at stage {found.stage} ({STAGES[found.stage]}), by {found.by}{taken}."
        )
        for match, selector in matches:
            say(f"  “{match.label}” {match.subject.short_class} {match.subject.box}", f"      {pasteable(selector)}")
    else:
        say(f"No match. The {counted(len(found.nearest), 'nearest control')}:" if found.nearest else "No match.")
        say(*(f"  {miss.score:.2f} “{miss.words}” {miss.objection}".rstrip() for miss in found.nearest))
    raise typer.Exit(0 if found.status == "found" else 1)
