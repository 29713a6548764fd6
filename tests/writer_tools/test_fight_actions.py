"""A fight's goals and actions in the checker, playthroughs, the recorder, the map and the proof."""

from pathlib import Path

import pytest

from lychgate.writer_tools.checker import check_scenario
from lychgate.writer_tools.language_server.occurrences import SourceFile
from support.fight_scenario import FIGHT_SCENARIO
from support.games import write_scenario_file

NURSE_NAME = 'name = "the nurse"'
STUN_STEP = 'foe = "nurse", effect = "stun"'


def check_edited_scenario(directory, *replacements):
    body = FIGHT_SCENARIO
    for old, new in replacements:
        assert old in body
        body = body.replace(old, new)
    return check_scenario(write_scenario_file(directory, body))


def test_valid_fight_has_no_findings(tmp_path):
    assert check_edited_scenario(tmp_path) == []


@pytest.mark.parametrize(
    ("old", "new", "code", "expected_text"),
    [
        (STUN_STEP, 'foe = "nruse", effect = "stun"', "E301", '"nurse"'),
        (STUN_STEP, 'foe = "ghoul", effect = "stun"', "E301", "no foe in this fight"),
        ("once = true", 'spare = ["nruse"]', "E301", '"nurse"'),
        (STUN_STEP, 'foe = "nurse"', "E203", 'Add effect = "stun"'),
        ('effect = "stun"', 'effect = "expose"', "W201", "no resistance to lose"),
        ('text = "Go in"', f'text = "Go in"\ndo = [{{ {STUN_STEP} }}]', "E405", "fight's action"),
        ("armor = 10", "undead = true", "E201", 'abilities = ["undead"]'),
        (NURSE_NAME, 'horror = "smell"', "E301", "no horror"),
        (NURSE_NAME, 'weakness = ["sliver"]', "W623", '"silver"'),
        (NURSE_NAME, 'weakness = ["iron"]', "W623", 'attack_kinds = ["iron"]'),
        ('until = "barred"', 'until = "barred and not barred"', "W604", "never"),
        ('text = "Ring the bell"', 'text = "Ring, {ringer}"', "W607", "ringer"),
    ],
)
def test_mistake_has_one_finding(tmp_path, old, new, code, expected_text):
    (finding,) = check_edited_scenario(tmp_path, (old, new))
    assert finding.code == code
    assert expected_text in f"{finding.message} {finding.fix}"


def test_attack_kind_of_given_item_meets_weakness(tmp_path):
    findings = check_edited_scenario(
        tmp_path,
        (NURSE_NAME, 'weakness = ["iron"]'),
        ("[[foe]]", '[[item]]\nid = "poker"\nattack_kinds = ["iron"]\n[[foe]]'),
        ('text = "Go in"', 'text = "Go in"\ndo = [{ give = "poker" }]'),
    )
    assert findings == []


@pytest.mark.parametrize(("effect", "is_reported"), [("stun", True), ("expose", False)])
def test_invulnerable_foe_needs_a_way_to_end_the_fight(tmp_path, effect, is_reported):
    findings = check_edited_scenario(
        tmp_path,
        (NURSE_NAME, 'abilities = ["invulnerable"]'),
        ('rounds = 4\nuntil = "barred"', ""),
        (', goto = "bed"', ""),
        ('"stun"', f'"{effect}"'),
    )
    assert ("W624" in [finding.code for finding in findings]) == is_reported


def test_walk_finds_role_that_only_an_action_picks(tmp_path):
    (finding,) = check_edited_scenario(tmp_path, ('id = "bed"', 'id = "bed"\ntext = "{ringer}."'))
    assert "ringer" in finding.message
    assert finding.source == 'text = "{ringer}."'


@pytest.fixture
def run_steps(workspace, run_in_workspace):
    def run_playthrough(step, keys=""):
        write_scenario_file(workspace, FIGHT_SCENARIO)
        text = f'[[playthrough]]\nname = "x"\n{keys}\nsteps = [{{ choose = "Go in", {step} }}]\n'
        (workspace / "story.test.toml").write_text(text, encoding="utf-8")
        return run_in_workspace("test", "story.toml")

    return run_playthrough


@pytest.mark.parametrize("keys", ["", "seed = 3"])
@pytest.mark.parametrize(
    "step",
    [
        'action = ["ring", "Bar"], test = "success", expect = "barred", fight = "won"',
        'action = ["ring", "Bar"], test = "failure", shown = "not lift", fight = "fled"',
        'action = "promise", fight = "left", shown = "She smiles", ending = "bed"',
    ],
)
def test_playthrough_takes_actions(run_steps, step, keys):
    result = run_steps(step, keys)
    assert result.exit_code == 0, result.stdout


def test_playthrough_picks_actor_and_covers_action(run_steps):
    step = 'action = "ring", pick = { ringer = "Bart" }, shown = "Bart rings it"'
    result = run_steps(step, 'rules = "sanity"')
    assert result.exit_code == 0, result.stdout
    assert "2 of 4 choices" in result.stdout


@pytest.mark.parametrize(
    ("step", "expected_text"),
    [
        ('action = "Bar"', "its `if` does not hold"),
        ('action = ["ring", "ring"]', "it has been taken once"),
        ('action = "Sing"', "no fight with that action"),
        ('action = "i"', "Give more of one"),
        ('action = "Promise", fight = "won"', "the action ended the fight as left"),
        ('fight = "left"', "no action left the fight"),
    ],
)
def test_playthrough_explains_unattainable_action(run_steps, step, expected_text):
    result = run_steps(step)
    assert (result.exit_code, expected_text in result.stdout) == (1, True), result.stdout


@pytest.mark.parametrize("seed", range(4))
def test_recording_of_policy_replays(workspace, run_in_workspace, seed):
    write_scenario_file(workspace, FIGHT_SCENARIO)
    arguments = "--policy", "reckless", "--seed", seed, "--record", "story.test.toml"
    played = run_in_workspace("play", "story.toml", "--plain", *arguments)
    recording = (workspace / "story.test.toml").read_text(encoding="utf-8")
    assert "action = " in recording
    assert "seed" not in recording
    assert ('ending = "bed"' in recording) == ("She smiles" in played.stdout)
    assert ('"ring"' in recording) == ("rings it" in played.stdout)
    assert run_in_workspace("test", "story.toml").exit_code == 0


def test_map_and_proof_show_goal_and_actions(workspace, run_in_workspace):
    write_scenario_file(workspace, FIGHT_SCENARIO)
    map_text = " ".join(run_in_workspace("map", "story.toml").stdout.split())
    assert "for 4 rounds, until barred" in map_text
    assert "“Promise to be good”" in map_text
    proof = run_in_workspace("proof", "story.toml").stdout
    assert "**Action:** Ring the bell" in proof
    assert "It will not lift." in proof


def test_language_server_finds_names_in_fight():
    occurrences = SourceFile(Path("story.toml"), FIGHT_SCENARIO, "scenario").occurrences
    names = [(occurrence.kind, occurrence.name) for occurrence in occurrences]
    assert names.count(("foe", "nurse")) == 3
    assert names.count(("choice", "ring")) == 2
    assert names.count(("identifier", "barred")) == 2
