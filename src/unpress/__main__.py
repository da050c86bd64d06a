"""`python -m unpress` is the `unpress` command."""

import sys

from unpress.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
