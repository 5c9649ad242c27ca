"""Which control does a description mean? Selector fields, matching and healing."""
