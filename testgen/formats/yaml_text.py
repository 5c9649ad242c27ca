"""Writes YAML that people read: short mappings on one line, and control characters escaped."""

from typing import Any

import yaml


class OneLine(dict[str, Any]):
    """A mapping that is written on one line. So is a tuple."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # YAML readers disagree on which bare words are numbers, such as `1e3`.
    style = '"' if not text.isprintable() else "'" if text[:1].isdigit() else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(OneLine, lambda dumper, line: dumper.represent_mapping("tag:yaml.org,2002:map", line, True))
_Dumper.add_representer(tuple, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True))


def not_empty(**values: Any) -> dict[str, Any]:
    """Return the entries that are worth writing: those that are not empty or false."""
    return {key: value for key, value in values.items() if value}


def yaml_text(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 20)
