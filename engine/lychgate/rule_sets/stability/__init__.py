"""Stability: pools of points that are spent on d6 tests. Start reading at `rule_set.py`."""
