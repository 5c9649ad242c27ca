"""Which control does a description mean? Selector fields, target strings, matching and healing."""
