"""Rules of the source's layout that `lint-imports` cannot express."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

import networkx as nx

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["root_packages"]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
    for package in PACKAGES
    for path in sorted((ROOT / package).rglob("*.py"))
}
# These read a platform's trees, speak its query languages, drive it, or write code for it.
KNOW_PLATFORMS = ("viewtree.node", "viewtree.platforms", "viewtree.targets", "device", "testgen.formats")
PLATFORM_STRING = re.compile(r"\bandroidx?\.[a-z]+\.|:id/|^\w+(?:View|Layout|EditText)$")


def imported(tree):
    """The modules that a file imports, inside functions and for type checking too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (part if part in MODULES else node.module for part in parts)


def platform_knowledge(tree):
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        is_string = isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose
        if is_string and " " not in node.value and PLATFORM_STRING.search(node.value):
            yield node.value
        elif isinstance(node, ast.Attribute) and node.attr == "attrs" and isinstance(node.ctx, ast.Load):
            yield ast.unparse(node)


def test_no_imports_form_a_circle():
    graph = nx.DiGraph((name, other) for name, tree in MODULES.items() for other in imported(tree) if other in MODULES)
    assert [sorted(group) for group in nx.strongly_connected_components(graph) if len(group) > 1] == []


def test_class_names_and_raw_attributes_stay_with_the_platforms():
    found = {name: list(platform_knowledge(tree)) for name, tree in MODULES.items()}
    assert found["viewtree.platforms.android"]
    assert {name: uses for name, uses in found.items() if uses and not name.startswith(KNOW_PLATFORMS)} == {}


def test_no_two_classes_have_one_name():
    """The virtual phone's `Screen` describes an app for a test, and never meets the product's."""
    homes = defaultdict(list)
    for name, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert {name: found for name, found in homes.items() if len(found) > 1} == {
        "Screen": ["device.virtual.spec", "viewtree.screen.screen"]
    }


def test_a_users_package_of_the_same_name_is_named_as_the_cause(tmp_path):
    (tmp_path / "schemas").mkdir()
    (tmp_path / "schemas" / "__init__.py").touch()
    script = [sys.executable, "-c", "import tapatlas; tapatlas.convert"]
    said = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True).stderr.splitlines()[-1]
    assert said.startswith("ImportError") and str(tmp_path / "schemas") in said and "another folder" in said
