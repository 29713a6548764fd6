"""The user interfaces: `tui` (the Textual app) and `plain` (line-based)."""
