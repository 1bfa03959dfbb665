"""The `rosim` command. Each subcommand is a module whose `run` takes the parsed arguments."""
