"""Map an app, generate tests from the map, and run them."""
