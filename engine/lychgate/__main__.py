"""Entry point of `python -m lychgate`."""

import sys

from lychgate.cli.main import run_process

if __name__ == "__main__":
    sys.exit(run_process())
