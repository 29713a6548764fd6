"""Plain mode: the game as lines of text and numbered options."""
