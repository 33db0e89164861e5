"""`python -m aisearch`, for when the `aisearch` script is not on the PATH."""

from aisearch.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
