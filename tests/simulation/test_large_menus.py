"""Menus whose `once` choices the simulator draws from a pool."""

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.scenario.loader import load_scenario
from lychgate.simulation import seed_search
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob
from support.games import write_scenario_file

CHOICE_COUNT = 260  # above the range of a one-byte pool slot


@pytest.fixture
def simulation(tmp_path):
    body = '[vars]\nn = 0\n[[scene]]\nid = "a"\n'
    for index in range(CHOICE_COUNT):
        body += f'[[scene.choice]]\ntext = "Q{index}"\nonce = true\n'
        body += f'do = [{{ set = "n += {index % 2}" }}]\n' if index else 'goto = "a"\n'
    body += '[[scene.choice]]\ntext = "Never"\nif = "n > 130"\ngoto = "end"\n'
    scenario = load_scenario(write_scenario_file(tmp_path, body))
    return run_simulation(SimulationJob(scenario, load_party("watch-sanity"), runs=20))


def test_each_run_takes_each_choice_exactly_once(simulation):
    assert [choice.mean_count for choice in simulation.choices] == [1] * CHOICE_COUNT + [0]
    assert [(stuck.reason, stuck.probability) for stuck in simulation.stuck] == [("no choice", 1)]


def test_option_limit_ends_seed_search_unless_example_is_requested(simulation, monkeypatch):
    monkeypatch.setattr(seed_search, "_MAX_OPTION_COUNT", 1_000)
    assert seed_search.find_example_runs(simulation)[0].seed is None
    assert seed_search.find_example_runs(simulation, also="a")[0].seed == 1
