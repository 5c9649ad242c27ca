from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapatlas.cli.project_options import current_project, with_project
from tapatlas.cli.run_options import with_run_options
from tapatlas.cli.terminal import note, say, say_json

if TYPE_CHECKING:
    from schemas.result import RunResult


@with_run_options
def benchmark(
    scenario: Annotated[Path, typer.Argument(help="A scenario file.")],
    runs: Annotated[int, typer.Option(min=1, help="Each starts from a fresh launch.")] = 20,
    threshold: Annotated[float, typer.Option(min=0, max=100, help="The lowest score that passes.")] = 95,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Run a scenario many times, and score how alike the runs are.

    It passes when the score reaches the threshold and no run failed.

    \b
    Example:
      tapatlas benchmark checkout.yaml --runs 20 --threshold 95
    """
    from tapatlas import running
    from tapatlas.cli.run_summary import benchmark_lines, exit_status, headline, run_lines

    done: list[RunResult] = []

    def progress(run: "RunResult") -> None:
        done.append(run)
        note(f"{len(done)}/{runs}  {headline(run)}", *([] if run.passed else list(run_lines(run))[1:]))

    options = with_project(options, current_project(options["package"], options["url"]), [scenario])
    result = running.benchmark(scenario, runs, threshold, **options, on_result=progress)
    (note if as_json else say)(*benchmark_lines(result))
    if as_json:
        say_json(result.model_dump(mode="json"))
    raise typer.Exit(0 if result.passed else exit_status(done) or 1)
