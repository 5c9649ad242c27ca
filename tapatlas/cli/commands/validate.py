from pathlib import Path
from typing import Annotated

import typer

from tapatlas.cli.terminal import say, say_json


def validate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenarios, folders of them, or maps.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the faults as JSON.")] = False,
) -> None:
    """Check scenarios, or a ui_elements.json, without a device.

    \b
    Example:
      tapatlas validate suite/ dump/ui_elements.json
    """
    from dataclasses import asdict

    from executor.scripts.loading import scenario_files
    from tapatlas import validating

    maps = [path / "ui_elements.json" if (path / "ui_elements.json").is_file() else path for path in files]
    results = [validating.validate(file) for file in scenario_files(maps)]
    valid = all(result.valid for result in results)
    if as_json:
        say_json({"valid": valid, "files": [asdict(result) for result in results]})
    for result in [] if as_json else results:
        for finding in result.findings:
            where = f"{result.file}:{finding.line}" if finding.line else result.file
            say(": ".join(filter(None, (where, "warning" * finding.warning, finding.place, finding.message))))
        if result.valid:
            say(f"{result.file}: a valid {result.kind}")
    raise typer.Exit(0 if valid else 1)
