"""The `rosim` command. Each subcommand is a module whose `main` takes its words."""
