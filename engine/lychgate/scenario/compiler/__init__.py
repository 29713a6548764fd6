"""Compiles validated scenario files into the immutable scenario model."""
