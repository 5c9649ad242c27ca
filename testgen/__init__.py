"""From a map to scenarios, exports and review notes; and one map against another."""
