"""The neutral keys of `[[foe]]`."""

import pytest

from lychgate.scenario.loader import load_scenario
from support.games import write_scenario_file


@pytest.fixture
def load_foe(tmp_path):
    def load_first_foe(keys):
        body = f"""
        [[horror]]
        id = "smell"
        fear = "nausea"
        severity = 2

        [[foe]]
        id = "troll"
        name = "the troll"
        {keys}

        [[scene]]
        id = "bog"
        fight = {{ foes = ["troll"], won = "end", fled = "end", lost = "end" }}
        """
        return load_scenario(write_scenario_file(tmp_path, body)).scenes["bog"].exit.foes[0][0]

    return load_first_foe


def test_foe_with_threat_has_no_tables(load_foe):
    foe = load_foe('threat = 4\nabilities = ["hardy"]\nweakness = ["fire"]\nplural_name = "trolls"')
    assert (foe.threat, foe.stats, foe.plural_name) == (4, (), "trolls")
    assert (foe.abilities, foe.weakness) == (("hardy",), ("fire",))


def test_threat_is_estimated_from_the_given_table(load_foe):
    weak_foe = load_foe('sanity = { hit_dice = 1, damage = "1d2" }')
    strong_foe = load_foe('sanity = { hit_dice = 20, damage = "3d10", attacks = 3 }')
    assert (weak_foe.threat, strong_foe.threat) == (1, 5)
    assert [name for name, _ in strong_foe.stats] == ["sanity"]


@pytest.mark.parametrize(
    ("abilities", "morale", "is_reported"),
    [('"fearless"', 7, True), ('"fearless"', 12, False), ('"hardy"', 7, False)],
)
def test_unused_morale_is_reported(load_foe, run_cli, tmp_path, abilities, morale, is_reported):
    load_foe(f"abilities = [{abilities}]\nsanity = {{ morale = {morale} }}")
    (path,) = tmp_path.rglob("*.toml")
    assert ('"morale" does nothing here' in run_cli("check", str(path)).stdout) == is_reported


def test_horror_is_an_id_or_a_table(load_foe):
    assert load_foe('horror = "smell"').horror.fear == "nausea"
    horror = load_foe('horror = { fear = "terror", severity = 3 }').horror
    assert (horror.name, horror.thing, horror.severity) == ("The troll", "troll", 3)
