"""One reading of a dump: what is on top, its controls, lists, tabs, title and forms."""
