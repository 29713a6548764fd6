"""Themes, the steps on triggers and bonds, and member loops: what they compile to, and mistakes."""

import pytest

from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import MemberQuery, StoryQuery
from lychgate.scenario.loader import compile_scenario, load_scenario
from lychgate.writer_tools.checker import check_scenario
from support.games import write_scenario_file

SCENE = '[[scene]]\nid = "a"\ngoto = "end"\n'


def format_step(step):
    return f'{SCENE}do = [{{ pick = "one" }}, {step}]\n'


def format_text(entry):
    return f"{SCENE}text = [{entry}]\n"


def test_themes_are_normalized_and_collected(tmp_path):
    source = f"""place = "the weir"
        {SCENE}themes = ["Water", " water", "mirrors"]
        [[horror]]
        id = "h"
        fear = "terror"
        severity = 1
        themes = ["COLD"]
    """
    scenario = load_scenario(write_scenario_file(tmp_path, source))
    assert scenario.scenes["a"].themes == ("water", "mirrors")
    assert scenario.horrors["h"].themes == ("cold",)
    assert set(scenario.themes) == {"water", "mirrors", "cold"}
    assert scenario.place == "the weir"


def test_scenario_without_themes_has_not_opted_in(tmp_path):
    scenario = load_scenario(write_scenario_file(tmp_path, SCENE))
    assert (scenario.themes, scenario.place) == ((), scenario.title)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('{ trigger = "Fire", cause = "The barn" }', model.TriggerStep("fire", "The barn")),
        ('{ confront = true, who = "one" }', model.ConfrontStep("", "one")),
        ('{ bond = -2, with = "one", over = "the door" }',
         model.BondStep(-2, "one", "party", "the door")),
        ('{ care = 2, who = "leader" }', model.CareStep(2, "leader")),
        ('{ train = "one" }', model.TrainStep("one")),
    ],
)  # fmt: skip
def test_step(tmp_path, step, expected):
    scenario = load_scenario(write_scenario_file(tmp_path, format_step(step)))
    assert scenario.scenes["a"].steps[1] == expected


@pytest.mark.parametrize(
    ("role", "source", "expected"),
    [
        ("one", "one.triggered('Water')", MemberQuery("one", "triggered", ("water",))),
        ("one", "party.triggered('Water')", StoryQuery("party.triggered", ("water",))),
        ("campaign", "campaign.hurt", MemberQuery("campaign", "hurt")),
    ],
)
def test_query(tmp_path, role, source, expected):
    body = f'{SCENE}do = [{{ pick = "{role}" }}, {{ if = "{source}", say = "x" }}]\n'
    scenario = load_scenario(write_scenario_file(tmp_path, body))
    assert scenario.scenes["a"].steps[1].condition == expected


@pytest.mark.parametrize(
    ("source", "code", "fragment"),
    [
        (f'{SCENE}themes = ["watter"]', "W205", 'Type "water"'),
        (f'{SCENE}themes = [" "]', "E207", "empty"),
        (format_step('{ trigger = "water" }'), "E203", "cause ="),
        (format_step('{ trigger = "water", cause = "{one}" }'), "W204", "plain text"),
        (format_step("{ confront = false }"), "E207", "takes a theme"),
        (format_step("{ bond = 1 }"), "E203", "with ="),
        (format_step('{ bond = 0, with = "one" }'), "W201", "it is 0"),
        (format_step('{ bond = 1, who = "one", with = "one" }'), "E405", "same member"),
        (format_step('{ bond = 1, with = "random" }'), "E405", "party, leader or a role"),
        (format_step("{ say = \"{one.bond('two')}\" }"), "E304", '"two"'),
        (format_step('{ say = "{campaign.nigth}" }'), "E301", '"night"'),
        (format_text('{ each = "one" }'), "E203", "text ="),
        (format_text('{ text = "x" }'), "E208", "say instead"),
        (format_text('{ say = "x", among = "lost" }'), "E208", "only with each"),
        (format_text('{ each = "party", text = "x" }'), "E303", "its own use"),
        (format_text('{ each = "a", text = [{ each = "b", text = "x" }] }'), "E405", "inside"),
        (format_text('{ each = "one", text = "{one}" }, "{one}"'), "E301", '"one"'),
        (format_text('{ each = "one", text = "x", join = true }'), "W201", "join"),
    ],
)
def test_mistake(tmp_path, source, code, fragment):
    diagnostics = compile_scenario(write_scenario_file(tmp_path, source)).list_diagnostics()
    assert {diagnostic.code for diagnostic in diagnostics} == {code}
    assert fragment in f"{diagnostics[0].message} {diagnostics[0].fix}"


def test_declared_theme_is_not_a_near_miss(tmp_path):
    source = f'{SCENE}themes = ["flood"]\n'
    assert [item.code for item in check_scenario(write_scenario_file(tmp_path, source))] == ["W205"]
    source += '[[theme]]\nid = "flood"\n'
    assert check_scenario(write_scenario_file(tmp_path, source)) == []


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("party.triggered('watter')", "W205"),
        ("leader.depth('watter') > 1", "W205"),
        ("leader.depth('water') > 3", "W604"),
        ("leader.fate == 'died'", "W604"),
        ("campaign.outcome == 'won'", "W604"),
    ],
)
def test_checker_reads_queries(tmp_path, condition, code):
    source = format_text(f'{{ if = "{condition}", say = "x" }}')
    assert [item.code for item in check_scenario(write_scenario_file(tmp_path, source))] == [code]
