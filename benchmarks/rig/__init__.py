"""Scores any crawler against an app's true map, on the virtual phone. README.md has the manual."""
