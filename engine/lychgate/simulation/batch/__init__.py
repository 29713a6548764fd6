"""The batch interpreter, which executes many runs of a scenario at once on NumPy arrays.

`interpreter`, `steps`, `checks` and `state` mirror the modules of the same name in `runtime`. A
change to story flow must be made in both; tests/simulation compares them.
"""
