"""Checks the simulated win rates of each bundled scenario under each rule set."""

import pytest

from lychgate import resources
from lychgate.campaign.party_lookup import select_party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("scenario_id", resources.list_scenario_ids())
def test_cautious_policy_wins_more_often_than_random_policy(scenario_id, rules):
    scenario = load_scenario(scenario_id)
    party = select_party(None, rules, scenario.parties)
    random_win_rate, cautious_win_rate = (
        run_simulation(SimulationJob(scenario, party, Autoplay(policy), runs=1000)).outcomes[
            "victory"
        ]
        for policy in ("random", "cautious")
    )
    assert 0.15 <= random_win_rate <= 0.6
    assert cautious_win_rate >= random_win_rate + 0.15
