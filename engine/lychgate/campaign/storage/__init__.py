"""Saves on disk: paths, file format, migrations and the store."""
