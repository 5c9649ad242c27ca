"""From a dump to `ui_elements.json`. Needs no device."""
