"""Formats encounter odds and simulation results as terminal text, JSON and HTML."""
