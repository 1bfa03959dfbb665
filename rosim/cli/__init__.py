"""What only the `rosim` command runs."""
