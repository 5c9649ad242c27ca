"""Every file format as a pydantic model, and the safe reading and writing of files."""
