"""Chooses what each page's scenario checks: its fixed content, its arrival and its controls."""
