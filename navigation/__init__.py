"""Moving safely on a live device: settle, scroll, dismiss, type and route."""
