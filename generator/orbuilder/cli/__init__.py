"""The `orbuilder` command. Each subcommand is a module."""
