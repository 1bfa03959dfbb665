"""`python -m rosim` is the `rosim` command, for when that is not on the PATH."""

from rosim.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
