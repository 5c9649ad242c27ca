"""The parts of a live connection to an app, which the MCP server and the recorder's page share."""
