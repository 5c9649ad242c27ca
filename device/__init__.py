"""One narrow `Device` protocol, its Android and web drivers, and the virtual phone."""
