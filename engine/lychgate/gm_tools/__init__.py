"""Tools for GMs: encounter odds, risk ratings, the lab and reports."""
