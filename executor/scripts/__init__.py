"""Reads a scenario file, checks it, and fills in its variables."""
