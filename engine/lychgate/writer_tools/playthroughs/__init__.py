"""Scripted playthroughs (`*.test.toml`): loading, running, reporting and recording."""
