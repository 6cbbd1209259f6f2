"""Lets `python -m slamvision` stand in for the command."""

import sys

from slamvision.cli import main

if __name__ == "__main__":
    sys.exit(main())
