"""What the two pytest formats share: a test function, and a `conftest.py` made from a template."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import resources

from testgen.plan import Dismiss, Plan, Step

Calls = Callable[[Step, list[str]], Iterator[str]]  # a step's calls on the `app` fixture; it notes what it leaves out


def test_text(plan: Plan, calls: Calls, checks: Sequence[str], left_out: list[str]) -> str:
    """Return the plan as a test function. `checks` are the arguments of `expect_content`, one for each line."""
    lines = [*opening_lines(plan, "app"), *body([*plan.steps, plan.arrival], calls, left_out)]
    if checks:
        lines += ["    app.expect_content(", *(f"        {check}," for check in checks), "    )"]
    return "\n".join(lines) + "\n"


def opening_lines(plan: Plan, fixtures: str) -> list[str]:
    """Return a test function's first lines: its signature, its docstring and any sign-in."""
    lines = [f"def test_{plan.stem.replace('-', '_')}({fixtures}):", f"    {plan.name!r}"]
    return [*lines, "    app.sign_in()"] if plan.account == "signed_in" else lines


def template_text(name: str) -> str:
    return resources.files(__package__).joinpath("templates", name).read_text("utf-8")


def support_files(
    source: str, facts: dict[str, str], dialogs: Iterable[tuple[Dismiss, str]], sign_in: Sequence[str]
) -> dict[str, str]:
    """Return `conftest.py`, with the app's facts, dialogs and sign-in in it, and `pytest.ini`."""
    lines = [f"{name} = {value!r}" for name, value in facts.items()]
    lines += ["# Each dialog's title, and what closes it.", "DIALOGS = ["]
    lines += [f"    ({'' if d.target.name == d.title else d.title!r}, dict({way_out}))," for d, way_out in dialogs]
    lines += ["]", "", "", "def sign_in(app):", *(sign_in or ["    pass"])]
    # Files are named after their pages, which is not how pytest finds tests by default.
    return {
        "conftest.py": source.replace("# FACTS", "\n".join(lines)),
        "pytest.ini": "[pytest]\npython_files = p[0-9]*.py m[0-9]*.py test_*.py\n",
    }


def body(steps: Sequence[Step], calls: Calls, left_out: list[str]) -> list[str]:
    return [f"    app.{call}" for step in steps for call in calls(step, left_out)]
