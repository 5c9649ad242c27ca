"""Chooses the taps that lead to each page, and turns them into steps."""
