"""Finds a step's target on a live device: by its fields first, and then by each stage of healing."""
