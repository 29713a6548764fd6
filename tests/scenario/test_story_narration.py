"""The `narration` and `body` keys: compilation, diagnostics and the proof."""

import pytest

from lychgate.scenario.loader import load_scenario
from support.games import run_command, write_scenario_file

FIGHT = """
[[scene]]
id = "start"
fight = { foes = ["foe"], won = "end", fled = "end", lost = "end" }

[[foe]]
id = "foe"
threat = 1
"""
TEST = """
[[scene]]
id = "start"
test = { trait = "wits", success = "end", failure = "end" }
"""


def check_source(tmp_path, capsys, source):
    return run_command(capsys, "check", write_scenario_file(tmp_path, source)).stdout


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", "thing"),
        ("human = true", "person"),
        ('abilities = ["undead"]', "corpse"),
        ('abilities = ["undead", "invulnerable"]', "thing"),
        ('abilities = ["undead", "swarm"]', "swarm"),
        ('abilities = ["undead"]\nbody = "spirit"', "spirit"),
    ],
)
def test_body_is_inferred_unless_stated(tmp_path, keys, expected):
    scenario = load_scenario(write_scenario_file(tmp_path, FIGHT + keys))
    assert scenario.scenes["start"].exit.foes[0][0].body == expected


@pytest.mark.parametrize(
    ("narration", "expected"),
    [
        ('hits = "{nmae} bleeds."', "{name}"),
        ('hits = ["Fine.", "{name.pronouns}"]', "{name.pronouns}"),
        ('hits = "{name!r}"', "{name!r}"),
        ('hits = "{name:>999}"', "{name:>999}"),
        ('hits = "{a.b/c}"', "{a.b/c}"),
        ('hits = "{a/b/c}"', "{a/b/c}"),
        ('hits = "{NAME}"', "{NAME}"),
        ('hits = "An open { brace"', "Type {{"),
        ('hits = "{}"', "cannot use {}"),
        ('misses = "{attack}"', "{attack}"),
        ('falls = "{name} wins."', "It can use {foe} and {is/are}."),
    ],
)
def test_invalid_placeholder_is_an_error(tmp_path, capsys, narration, expected):
    output = check_source(tmp_path, capsys, f"{FIGHT}narration.{narration}")
    assert "E510" in output
    assert expected in " ".join(output.split())


def test_valid_placeholders_pass(tmp_path, capsys):
    line = "{Foe} {bites/bite} {name}. {They} {is|are} cut by {attack} {{sic}}."
    output = check_source(tmp_path, capsys, f'{FIGHT}narration.hits = "{line}"')
    assert "E510" not in output and "W2" not in output


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (TEST + 'narration.success = "{foe}"', "E510"),
        (TEST + 'narration.success = "It is *done*."', "W204"),
        ('[[scene]]\nid = "start"\ngoto = "end"\nnarration.success = "Done."', "W201"),
        (FIGHT + 'horror = { fear = "terror", severity = 1, narration.fails = "{foe}" }', "E510"),
    ],
)
def test_misplaced_narration_is_reported(tmp_path, capsys, source, code):
    assert code in check_source(tmp_path, capsys, source)


def test_proof_lists_each_line(tmp_path, capsys):
    source = (
        FIGHT.replace("[[foe]]", '[[scene]]\nid = "x"\nnarration.failure = "Slips."\n'
        'test = { trait = "wits", success = "end", failure = "end" }\n[[foe]]')
        + 'narration.hits = ["Bites.", "Claws."]\n'
        + 'horror = { fear = "terror", severity = 1, narration.fails = "Stares." }'
    )  # fmt: skip
    output = run_command(capsys, "proof", write_scenario_file(tmp_path, source)).stdout
    for expected in ("failure:** Slips.", "hits:** Bites.", "hits:** Claws.", "fails:** Stares."):
        assert expected in output
