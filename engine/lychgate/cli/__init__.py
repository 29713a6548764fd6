"""The `lychgate` command: `main` dispatches to a module of `commands`."""
