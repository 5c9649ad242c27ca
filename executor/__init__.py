"""From a scenario to a run: selector resolution, assertions and determinism."""
