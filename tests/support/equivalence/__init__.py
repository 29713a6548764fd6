"""Cases and measurements for tests/simulation/test_simulator_equivalence.py."""
