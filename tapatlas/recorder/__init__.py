"""`tapatlas record`: a page on this machine that turns a person's steps into a scenario."""
