"""Target strings, such as `text=Settings`, and the query languages that they can hold."""
