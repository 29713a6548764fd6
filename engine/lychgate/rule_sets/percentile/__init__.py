"""Percentile Sanity, after Call of Cthulhu and Basic Roleplaying. See docs/percentile.md."""
