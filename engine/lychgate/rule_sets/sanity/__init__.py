"""Old-school Sanity, on Basic/Expert characters. Start reading at `rule_set.py`."""
