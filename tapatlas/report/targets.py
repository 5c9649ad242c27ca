"""Writes a selector in the form in which it can be pasted into a scenario."""

import json
import re

from pydantic import BaseModel

from schemas.scenario import literal

# JSON leaves these as they are, but YAML refuses them or takes them for the end of a line.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def pasteable(selector: BaseModel | str) -> str:
    """Return a selector, given as a model or as JSON, on one line that is both JSON and YAML."""
    packed = selector if isinstance(selector, str) else selector.model_dump_json(exclude_none=True)
    # In JSON, `{{` can only stand inside a string.
    line = literal(json.dumps(json.loads(packed), ensure_ascii=False))
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
