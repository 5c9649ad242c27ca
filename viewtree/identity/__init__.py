"""Is this the same screen? A template key, one similarity, and the index of known pages."""
