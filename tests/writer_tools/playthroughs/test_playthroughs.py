"""`lychgate test`: forced outcomes, initial state, failure reports and coverage."""

from pathlib import Path

import pytest
from rich.cells import cell_len

from lychgate.runtime.state_machine import SceneMachine

SCENARIO_TOML = """
[scenario]
title = "Chances"
wipe = "wiped"
[vars]
pips = 0
omen = ""
[[horror]]
id = "h"
name = "A shape"
fear = "terror"
severity = 5
[[clock]]
id = "tide"
name = "Tide"
size = 3
[[table]]
id = "omens"
row = [
  { do = [{ set = "omen = 'crow'" }], weight = 10000 },
  { do = [{ set = "omen = 'owl'" }] },
  { do = [{ set = "omen = 'bat'" }], if = "pips == 6" },
]
[[scene]]
id = "hub"
text = "It’s *very* dark."
do = [{ pick = "seer" }]
[[scene.choice]]
id = "climb"
text = "Climb the wall"
[scene.choice.test]
trait = "wits"
who = "seer"
difficulty = "incredible"
modifier = -10
success = "a"
raise = "b"
failure = "c"
[[scene.choice]]
text = "Climb all together"
test = { trait = "wits", who = "each", success = "a", raise = "b", failure = "c" }
[[scene.choice]]
text = "Fight"
fight = { foes = ["ghoul:30"], won = "a", fled = "b", lost = "c" }
[[scene.choice]]
text = "Draw"
draw = { tag = "t", empty = "c" }
[[scene.choice]]
text = "Omen"
do = [{ set = "pips = roll('1d6')" }, { table = "omens" }]
[[scene.choice]]
text = "Look"
do = [{ horror = "h", who = "seer" }]
[[scene.choice]]
text = "Send away"
once = true
do = [{ leave = "seer" }]
[[scene.choice]]
text = "Ask"
do = [{ pick = "asked", ask = "Who?", except = "leader" }]
[[scene.choice]]
text = "Loop"
goto = "loop"
[[scene]]
id = "loop"
goto = "loop"
[[scene]]
id = "a"
tags = ["t"]
weight = 10000
ending = { outcome = "victory" }
[[scene]]
id = "b"
tags = ["t"]
ending = { outcome = "survived" }
[[scene]]
id = "c"
ending = { outcome = "defeat" }
[[scene]]
id = "wiped"
ending = { outcome = "defeat" }
"""


@pytest.fixture
def run_steps(run_in_workspace):
    Path("chances.toml").write_text(SCENARIO_TOML, encoding="utf-8")

    def write_and_run(steps, extra_keys=""):
        text = f'[[playthrough]]\nname = "P"\nsteps = [\n{steps}\n]\n{extra_keys}\n'
        Path("chances.test.toml").write_text(text, encoding="utf-8")
        return run_in_workspace("test", "chances.toml")

    return write_and_run


@pytest.mark.parametrize("seed", ["", "seed = 5"])
@pytest.mark.parametrize(
    "steps",
    [
        '{ choose = "climb", test = "success", ending = "a" }',
        '{ choose = "climb", test = "raise", ending = "b" }',
        '{ choose = "climb", test = "Failure", ending = "Defeat" }',
        '{ choose = "together", test = "success", ending = "a" }',
        '{ choose = "together", test = "raise", ending = "b" }',
        '{ choose = "together", test = "failure", ending = "c" }',
        '{ choose = "fight", fight = "won", ending = "a", expect = "party.lost == 0" }',
        '{ choose = "fight", fight = "fled", ending = "b" }',
        '{ choose = "fight", fight = "lost", ending = "c" }',
        '{ choose = "fight", fight = "wiped", ending = "wiped", expect = "party.size == 0" }',
        '"Draw", { draw = "b" }, { scene = "b" }',
        """{ choose = "Omen", table = { omens = 2 }, expect = "omen == 'owl'" }""",
        """{ choose = "Omen", table = { omens = 3 }, roll = 6, expect = "omen == 'bat'" }""",
        '{ choose = "Omen", dice = 4, expect = "pips == 4" }',
        '{ choose = "Look", horrors = "withstood", expect = "not seer.failed" }',
        '{ pick = { seer = "deegan" }, expect = "seer.retainer" }',
        '{ pick = { seer = "Bart" } }, { choose = "Send away", shown = "Bart" }',
        '{ choose = "Ask", pick = "Squire Deegan", expect = "asked.retainer" }',
        """{ shown = "it's *very*  dark", not_shown = "light", offered = ["climb", "Draw"] }""",
    ],
)
def test_forced_outcomes_apply_under_every_rule_set(run_steps, steps, seed):
    result = run_steps(steps, seed)
    assert result.exit_code == 0, result.stdout + result.stderr
    assert "ok    P (every rule set)" in result.stdout


@pytest.mark.parametrize("seed", ["", "seed = 5"])
def test_forced_horror_failure_sets_the_response(run_steps, seed):
    steps = """{ choose = "Look", horrors = "failed", expect = "seer.response == 'freeze'" }"""
    result = run_steps(steps, seed)
    assert "ok    P (sanity, dread and percentile)" in result.stdout


@pytest.mark.parametrize(
    "steps",
    [
        '"climb", { ending = "a" }',
        '"Fight", { ending = "a" }',
        '"Look", { expect = "not seer.failed" }',
    ],
)
def test_unseeded_outcomes_default_to_success(run_steps, steps):
    assert run_steps(steps).exit_code == 0


def test_seeded_playthrough_rolls_unforced_outcomes(run_steps):
    assert run_steps('"climb", { ending = "c" }', "seed = 1").exit_code == 0


def test_forced_dice_and_answers_are_passed_to_rules(run_steps):
    steps = """{ pick = { seer = "Bart" } },
        { choose = "Look", dice = [3, 5], answer = "appease" },
        { expect = "seer.response == 'appease'" }"""
    assert run_steps(steps, 'rules = "dread"').exit_code == 0
    assert run_steps(steps.replace("[3, 5]", "[6, 5, 1]"), 'rules = "dread"').exit_code == 1


def test_initial_state_keys_are_applied(run_steps):
    extra_keys = """
        from = "b"
        party = "watch-dread"
        vars = { pips = 3 }
        clocks = { tide = 2 }
        roles = { seer = "Deegan" }
        items = ["key"]
        ended = { ghoul-vigil = "released" }
        buried = ["Agnes"]"""
    conditions = "pips == 3", "tide == 2", "seer.retainer", "has('key')", "ended('ghoul-vigil')"
    result = run_steps(
        f'{{ ending = "b", expect = {[*conditions, "party.buried == 1"]} }}', extra_keys
    )
    assert "ok    P (dread)" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ('"Fihgt"', 'Did you mean "Fight"?'),
        ('"2"', "not its number"),
        ('"limb"', 'fit "Climb the wall" and "Climb all together"'),
        ('"Send away", "Send away"', "it has been taken once"),
        ('"Draw", "Draw"', "the run has already ended"),
        ('{ ending = "a" }', 'has not ended: it waits at "hub"'),
        ('"Draw", { ending = "defeat" }', 'it ended at "a" (victory)'),
        ('{ scene = "a" }', 'play is at "hub"'),
        ('{ expect = "pips > 2" }', "pips is 0"),
        ('{ shown = "light" }', "It’s very dark."),
        ('{ not_shown = "dark" }', "it was shown"),
        ('"Omen", { shown = "dark" }', 'to read "dark"'),
        ('{ not_offered = "Draw" }', '"Draw" is on offer'),
        ('{ not_offered = "Drwa it" }', "no choice here has those words"),
        ('{ choose = "Omen", test = "success" }', "no test was left to force"),
        ('"Send away", { choose = "climb", test = "success" }', "cannot bring that about"),
        ('{ choose = "Omen", roll = 1, table = { omens = 3 } }', "can give only 1 or 2"),
        ('{ choose = "Omen", roll = 7 }', "gives 1 to 6"),
        ('{ choose = "Omen", dice = [7] }', "that die is a d6"),
        ('{ choose = "Ask", pick = "Xameck" }', "only with Bart, Montjoy or Squire Deegan"),
        ('"Loop"', "1,000 scenes went by"),
    ],
)
def test_failure_reports_line_and_cause(run_steps, steps, cause):
    result = run_steps(steps)
    assert result.exit_code == 1
    assert "chances.test.toml:4\n" in result.stdout
    assert cause in result.stdout


def test_failure_lists_available_choices(run_steps):
    assert (
        "On offer: Climb the wall (id climb)\n              Climb all" in run_steps('"Swim"').stdout
    )


def test_all_validation_errors_are_reported_with_line_numbers(run_steps):
    result = run_steps('{ scene = "hubb" },\n{ expect = "pisp == 1" },', 'vars = { pips = "3" }')
    assert result.exit_code == 1
    for expected_text in ("toml:4:", '"hub"?', "toml:5:", '"pips"?', "toml:7:", "a whole number"):
        assert expected_text in result.stderr
    assert 'Did you mean "choose"?' in run_steps('{ chose = "Draw" }').stderr


def test_coverage_lists_uncovered_items_and_creates_no_save(run_steps, saves_directory):
    output = run_steps('{ choose = "Draw", draw = "b" }').stdout
    assert "Covered: 2 of 6 scenes, 1 of 9 choices, 1 of 4 endings." in output
    assert "Scenes not covered: loop, a, c, wiped\n" in output
    assert 'hub: "Fight"' in output and 'hub: "Draw"' not in output
    assert not saves_directory.exists()


def test_scenario_is_resolved_from_subdirectory(run_in_workspace):
    run_in_workspace("new", "well")
    Path("well/tests").mkdir()
    file = Path("well/story.test.toml").rename("well/tests/paths.test.toml")
    assert "2 passed" in run_in_workspace("test", file).stdout
    assert "2 passed" in run_in_workspace("test", "well").stdout


def test_file_without_playthrough_heading_fails(run_in_workspace, example_scenario_path):
    Path("salt-cellar.test.toml").write_text('name = "P"\nsteps = []')
    result = run_in_workspace("test", example_scenario_path)
    assert result.exit_code == 1 and "no [[playthrough]] heading" in result.stderr


def test_scenario_without_playthroughs_fails(run_in_workspace, example_scenario_path):
    result = run_in_workspace("test", example_scenario_path.name)
    assert result.exit_code == 1
    assert "lychgate play salt-cellar.toml --record salt-cellar.test.toml" in result.stderr


@pytest.mark.parametrize(("outcome", "scene_id"), [("won", "a"), ("fled", "b"), ("lost", "c")])
def test_forced_fight_result_fires_state_machine_trigger(run_steps, monkeypatch, outcome, scene_id):
    entered_scenes = []
    follow_exit = SceneMachine.follow_exit

    def record_exit(machine, *args):
        follow_exit(machine, *args)
        entered_scenes.append(machine.current_scene)

    monkeypatch.setattr(SceneMachine, "follow_exit", record_exit)
    assert (
        run_steps(f'{{ choose = "Fight", fight = "{outcome}" }}', 'rules = "dread"').exit_code == 0
    )
    assert entered_scenes == [scene_id]


def test_coverage_is_wrapped_by_cell_width(run_in_workspace):
    scene_ids = ["start", *(f"地下墓地の奥の部屋{index}" for index in range(10))]
    ending = 'ending = { outcome = "victory" }'
    scenes = "".join(f'[[scene]]\nid = "{scene_id}"\n{ending}\n' for scene_id in scene_ids)
    Path("wide.toml").write_text(f'[scenario]\ntitle = "T"\n{scenes}', encoding="utf-8")
    Path("wide.test.toml").write_text('[[playthrough]]\nname = "P"\nsteps = []\n')
    output = run_in_workspace("test", "wide.toml").stdout
    assert "Scenes not covered: 地下" in output
    assert max(map(cell_len, output.splitlines())) <= 100
