"""Comparing screen copy and addresses, and the words of each language."""
