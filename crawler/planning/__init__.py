"""Decisions, with no I/O: which control is next, what a screen is, and which phone takes which page."""
