"""From a requirements document to test cases: its scenes, their clauses, and a walk over the map for each."""
