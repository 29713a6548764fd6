"""Renders a simulation as one self-contained HTML page, with no scripts or external resources."""
