"""Playthroughs and recordings that give members triggers, answer their prompts and expect them."""

import tomllib
from pathlib import Path

import pytest

from support.rule_set_names import SAMPLE_RULE_SETS

SCENARIO_TOML = """
[scenario]
title = "Ford"
[[horror]]
id = "eel"
name = "The eel"
fear = "terror"
severity = 1
themes = ["water"]
[[scene]]
id = "bank"
[[scene.choice]]
text = "Ford it"
themes = ["water"]
goto = [{ if = "party.size == 1", to = "alone" }, { to = "river" }]
[[scene]]
id = "river"
do = [{ horror = "eel" }]
ending = { outcome = "victory" }
[[scene]]
id = "alone"
ending = { outcome = "survived" }
"""
PARTY_TOML = 'rules = "{rules}"\n[[member]]\nname = "Ann"\n[[member]]\nname = "Bob"\n'
TRIGGER = '{ theme = "water", cause = "The well" }'
PLAYTHROUGH_PATH = Path("ford.test.toml")


@pytest.fixture(params=SAMPLE_RULE_SETS)
def run_steps(request, run_in_workspace):
    Path("ford.toml").write_text(SCENARIO_TOML)
    Path("pair.party.toml").write_text(PARTY_TOML.format(rules=request.param))

    def run_playthrough(keys, triggers=f"Bob = [{TRIGGER}]"):
        PLAYTHROUGH_PATH.write_text(
            f'[[playthrough]]\nname = "P"\nparty = "pair.party.toml"\ntriggers = {{ {triggers} }}\n'
            f'steps = [{{ choose = "Ford", {keys} }}]'
        )
        return run_in_workspace("test", "ford.toml")

    return run_playthrough


@pytest.mark.parametrize(
    "keys",
    [
        'ending = "river", shown = "The well"',
        'balk = "leave", ending = "alone"',
        'confront = "success", triggers = { Bob = { water = 0 } }',
        'confront = "failure", triggers = { Bob = { water = 2 }, Ann = { water = 0 } }',
        'confront = "avoid", triggers = { Bob = { water = 1 } }',
    ],
)
def test_forced_answers_and_defaults_pass(run_steps, keys):
    result = run_steps(keys)
    assert result.exit_code == 0, result


@pytest.mark.parametrize(
    ("keys", "triggers", "message"),
    [
        ("triggers = { Bob = { water = 3 } }", "", "Bob to have water at depth 3"),
        ("triggers = { Bob = { watr = 1 } }", "", 'Did you mean "water"?'),
        ('balk = "leave"', "", "no one who could be left behind balked"),
        ('confront = "success"', "", "no trigger was left to face down"),
        ('ending = "river"', f"Zed = [{TRIGGER}]", "the party is Ann and Bob"),
    ],
)
def test_mismatch_is_reported(run_steps, keys, triggers, message):
    result = run_steps(keys, triggers)
    assert result.exit_code == 1
    assert message in " ".join((result.stdout + result.stderr).split())


def test_recording_keeps_the_answer_that_decides_the_route(run_in_workspace):
    Path("ford.toml").write_text(SCENARIO_TOML)
    Path("pair.party.toml").write_text(
        PARTY_TOML.format(rules="sanity") + f"triggers = [{TRIGGER}]"
    )
    options = "--plain", "--party", "pair.party.toml", "--record", PLAYTHROUGH_PATH
    run_in_workspace("play", "ford.toml", *options, typed="1\n2\n")
    (playthrough,) = tomllib.loads(PLAYTHROUGH_PATH.read_text())["playthrough"]
    assert playthrough["steps"][-1] == {"choose": "Ford it", "balk": "leave", "ending": "alone"}
    assert run_in_workspace("test", "ford.toml").exit_code == 0
