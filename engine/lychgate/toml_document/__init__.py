"""Reads hand-edited TOML files, and reports each error with its source location."""
