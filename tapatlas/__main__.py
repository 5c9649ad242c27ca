"""`python -m tapatlas`."""

from tapatlas.cli.main import main

main()
