"""The encounter lab."""
