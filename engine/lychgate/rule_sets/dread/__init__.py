"""Creeping Dread, on Savage Worlds Deluxe. Start reading at `rule_set.py`."""
