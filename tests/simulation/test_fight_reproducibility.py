"""A seeded simulation with fights does not depend on the process count or on earlier tracing."""

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.scenario.loader import load_scenario
from lychgate.simulation import monte_carlo
from lychgate.simulation.monte_carlo import create_table_cache, run_simulation
from lychgate.simulation.results import SimulationJob

SCENARIO = """
[scenario]
title = "Ambush"

[[scene]]
id = "road"
text = "They come."
fight = { foes = ["ghoul", "cultist", "cultist"], won = "home", fled = "home", lost = "grave" }

[[scene]]
id = "home"
text = "Home."
ending = { outcome = "survived" }

[[scene]]
id = "grave"
text = "Not home."
ending = { outcome = "defeat" }
"""


@pytest.mark.parametrize("rule_set", RULE_SETS)
def test_result_is_independent_of_process_count_and_reused_cache(rule_set, tmp_path, monkeypatch):
    monkeypatch.setattr(monte_carlo, "_MAX_BATCH_SIZE", 100)
    path = tmp_path / "ambush.toml"
    path.write_text(SCENARIO, encoding="utf-8")
    scenario, party = load_scenario(path), load_party(f"watch-{rule_set}")
    job = SimulationJob(scenario, party, runs=300, seed=9)
    expected = run_simulation(job)
    assert run_simulation(job, jobs=2) == expected
    table_cache = create_table_cache(job)
    other_job = SimulationJob(scenario, party, runs=100, seed=10)
    run_simulation(other_job, table_cache=table_cache)
    assert table_cache.size > 0
    assert run_simulation(job, table_cache=table_cache) == expected
