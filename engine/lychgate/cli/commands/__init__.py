"""One module for each command, imported only when that command is run.

Each has `run_command(args)`, which returns the exit status. All but `menu` have
`configure_parser(parser)`.
"""
