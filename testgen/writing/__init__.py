"""Writes a planned suite and its review notes into a folder that may hold an earlier one."""
