"""The journal and the page graph that it builds: the only state that phones share, and the only lock."""
