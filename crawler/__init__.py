"""From a device to a dump."""
