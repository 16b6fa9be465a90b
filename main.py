"""Start wiresnake from a checkout."""

import sys
from importlib.util import find_spec

if __name__ == "__main__":
    if find_spec("wiresnake") is None:
        sys.exit("wiresnake is not installed yet. Run `pip install uv && uv run main.py`, or `pip install .` first.")
    from wiresnake.cli import main

    main()
