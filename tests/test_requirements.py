import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(("extra", "name", "version"), [("ocr", "rapidocr", "3.4.5")])
def test_a_release_that_is_known_not_to_work_cannot_be_installed(extra, name, version):
    [requirement] = [each for each in map(Requirement, PROJECT["optional-dependencies"][extra]) if each.name == name]
    assert version not in requirement.specifier
