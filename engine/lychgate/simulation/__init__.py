"""Probabilities for a scenario and a party. Computes results and prints nothing.

`monte_carlo.run_simulation` samples whole runs with the `batch` interpreter. `exact_odds` computes
exact distributions for a sequence of horrors. Both apply rules through `outcome_tables`.
"""
