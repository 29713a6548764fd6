"""Limits on every TOML input file. docs/language.md lists them."""

MAX_SOURCE_BYTES = 32_000_000  # per file, and in total for the files of a scenario directory
MAX_NESTING_DEPTH = 50  # of arrays and tables in a file, and of an expression
