"""Lowering of text entries, conversations, outcomes, inputs, items and queries to the model."""

import pytest

from lychgate.scenario import model
from lychgate.scenario.expressions.nodes import Constant, StoryQuery, Variable, evaluate_expression
from lychgate.scenario.graph import format_expression, list_edges
from lychgate.scenario.loader import compile_scenario, load_scenario
from support.games import write_scenario_file

VARIABLES = '[vars]\ndark = true\nword = "*{dark}*"\ncount = 2\nmin = 5\n'


@pytest.fixture
def load_scene(tmp_path):
    def load_scene(body, before=""):
        source = f'{before}\n{VARIABLES}[[scene]]\nid = "a"\n{body}\n'
        return load_scenario(write_scenario_file(tmp_path, source))

    return load_scene


def format_choice(text, *lines, depth=1):
    return "\n".join([f"[[scene{'.choice' * depth}]]", f'text = "{text}"', *lines, ""])


def get_choices(scenario):
    return {choice.key: choice for scene in scenario.scenes.values() for choice in scene.choices}


def get_goto(scene_id):
    return model.GotoExit((model.Branch(scene_id),))


def render_passages(scenario, **overrides):
    """Return (joins_previous, paragraphs) for each passage of scene "a" whose condition holds."""
    values = scenario.variables | overrides

    def evaluate_content(content):
        if isinstance(content, str):
            return content
        return evaluate_expression(content, lambda variable: values[variable.name])

    return [
        (
            passage.joins_previous,
            [
                "".join(str(evaluate_content(span.content)) for span in spans)
                for spans in passage.variants[0]
            ],
        )
        for passage in scenario.scenes["a"].text
        if passage.condition is None or evaluate_content(passage.condition)
    ]


@pytest.mark.parametrize(
    ("text", "when_dark", "when_lit"),
    [
        ("Late{', *{count}* left' if dark}.", "Late, 2 left.", "Late."),
        ("{'a' if count > 5 else 'b' if dark}", "b", ""),
        ("{('a' if dark) if (count > 1)}", "a", ""),
        ("{word if dark}", "*{dark}*", ""),
        ("{min(count, min)} {max(count, min)}", "2 5", "2 5"),
    ],
)
def test_interpolation(load_scene, text, when_dark, when_lit):
    scenario = load_scene(f'goto = "end"\ntext = "{text}"')
    assert render_passages(scenario) == [(False, [when_dark])]
    assert render_passages(scenario, dark=False) == [(False, [when_lit])]


def test_lines_keep_breaks_and_relative_indents(load_scene):
    lines = "\n      One *two  \n    three*  {count}\n  \n\n\t\tFour\n  "
    scenario = load_scene(f'goto = "end"\ntext = [{{ lines = """{lines}""", style = "Verse" }}]')
    assert render_passages(scenario) == [(False, ["  One two\nthree  2", "    Four"])]
    (passage,) = scenario.scenes["a"].text
    assert (passage.keeps_lines, passage.style) == (True, "verse")
    assert passage.variants[0][0][1] == model.Span("two\nthree", "italic")


def test_use_applies_its_condition_and_joins_only_the_first_entry(load_scene):
    scenario = load_scene(
        'goto = "end"\ntext = ["A", { use = "outer", join = true, if = "count > 0", else = "E" }]',
        before="""
        [[snippet]]
        id = "outer"
        text = [{ use = "inner" }, "D"]
        [[snippet]]
        id = "inner"
        text = [{ if = "dark", say = "B", else = "C" }]
        """,
    )
    assert render_passages(scenario)[1:] == [(True, ["B"]), (False, ["D"])]
    assert render_passages(scenario, dark=False)[1:] == [(True, ["C"]), (False, ["D"])]
    assert render_passages(scenario, count=0)[1:] == [(True, ["E"])]


def test_uses_of_a_snippet_share_one_variation_key(load_scene):
    scenario = load_scene(
        'goto = "end"\ntext = [{ use = "s" }, { cycle = ["x"] }, { use = "s" }]',
        before='[[snippet]]\nid = "s"\ntext = [{ sequence = ["a", "b"] }]',
    )
    keys = [passage.key for passage in scenario.scenes["a"].text]
    assert keys == ["snippet s 1", "scene a 1", "snippet s 1"]


@pytest.mark.parametrize(
    ("then", "parent_exit", "expected"),
    [
        ("", "", model.ResumeExit("a")),
        ('then = "end"', "", get_goto("end")),
        ('then = "end"', 'goto = "a"', get_goto("a")),
        ("", "return = true", model.ReturnExit()),
    ],
)
def test_nested_choice_takes_the_nearest_exit(load_scene, then, parent_exit, expected):
    scenario = load_scene(
        f"{then}\n"
        + format_choice("Top", parent_exit)
        + format_choice("Middle", depth=2)
        + format_choice("Leaf", 'id = "leaf"', depth=3)
        + format_choice("Outcome", 'id = "outcome"', 'goto = { say = "Hm." }', depth=3)
        + format_choice("Call", 'id = "call"', 'call = { to = "end" }', depth=3)
        + format_choice("Flat")
    )
    choices = get_choices(scenario)
    assert choices["leaf"].exit == expected
    assert scenario.scenes[choices["outcome"].exit.branches[0].to].exit == expected
    assert scenario.scenes[choices["call"].exit.then].exit == expected
    assert choices["Flat"].exit == (get_goto("end") if then else None)


def test_flat_scene_numbers_variations_in_source_order(load_scene):
    reply = 'reply = [{ cycle = ["x"] }]'
    scenario = load_scene(
        'text = [{ once = ["x"] }]\n'
        + format_choice("Go", reply)
        + format_choice("Go", reply, 'if = "dark"')
    )
    keys = {key: choice.reply[0].key for key, choice in get_choices(scenario).items()}
    assert keys == {"Go": "scene a 2", "Go (2)": "scene a 3"}


def test_ids_and_keys_survive_reordering_and_insertion(load_scene):
    def format_topic(name, step=1):
        reply = 'reply = [{ cycle = ["x"] }]'
        outcome = 'goto = { say = [{ cycle = ["y"] }] }'
        children = [
            format_choice("Go on", reply, outcome, depth=2),
            format_choice("Go on", reply, outcome, 'if = "dark"', depth=2),
        ]
        return format_choice(name, reply) + "".join(children[::step])

    before = load_scene(format_topic("One") + format_topic("Two"))
    after = load_scene(format_topic("New") + format_topic("Two", -1) + format_topic("One"))
    assert len(get_choices(before)) == 6
    assert get_choices(before).items() <= get_choices(after).items()
    outcomes = {key: scene for key, scene in before.scenes.items() if scene.owner_id and scene.text}
    assert len(outcomes) == 4
    assert outcomes.items() <= after.scenes.items()


def test_generated_id_avoids_a_written_id(load_scene):
    body = 'goto = { say = "x", goto = "end" }\n'
    generated_id = load_scene(body).scenes["a"].exit.branches[0].to
    scenario = load_scene(f'{body}[[scene]]\nid = "{generated_id}"\ngoto = "end"')
    assert not scenario.scenes[generated_id].owner_id
    assert scenario.scenes[scenario.scenes["a"].exit.branches[0].to].owner_id == "a"


@pytest.mark.parametrize(
    "scene_exit",
    [
        "goto = OUTCOME",
        'goto = [{ if = "dark", to = OUTCOME }, { to = { goto = OUTCOME } }]',
        'test = { trait = "wits", success = OUTCOME, raise = OUTCOME, failure = OUTCOME }',
        'fight = { foes = ["ghoul"], won = OUTCOME, fled = OUTCOME, lost = OUTCOME }',
        "call = { to = OUTCOME, then = OUTCOME }",
        'tags = ["t"]\ndraw = { tag = "t", then = OUTCOME, empty = OUTCOME }',
        'input = { ask = "?", answers = [{ is = "x", to = OUTCOME }], else = OUTCOME }',
        "goto = {}\nthen = OUTCOME",
    ],
)
def test_every_target_accepts_an_outcome_that_declares_a_role(load_scene, scene_exit):
    count = scene_exit.count("OUTCOME")
    for index in range(count):
        group = f'{{ if = "dark", do = [], else = [{{ pick = "r{index}" }}] }}'
        outcome = f'{{ say = "{{r{index}}}", do = [{group}], goto = "end" }}'
        scene_exit = scene_exit.replace("OUTCOME", outcome, 1)
    scenes = [scene for scene in load_scene(scene_exit).scenes.values() if scene.steps]
    assert [(scene.owner_id, scene.exit) for scene in scenes] == [("a", get_goto("end"))] * count


def test_shared_exit_keeps_the_edge_count_linear(load_scene):
    branches = "".join(f'{{ if = "count == {index}", to = "end" }}, ' for index in range(50))
    choices = "".join(format_choice(f"C{index}") for index in range(50))
    assert len(list_edges(load_scene(f'then = [{branches}{{ to = "a" }}]\n{choices}'))) == 101


def test_locations_point_at_the_written_tables(tmp_path):
    body = format_choice("Top") + format_choice("Leaf", 'id = "leaf"', "goto = {}", depth=2)
    result = compile_scenario(write_scenario_file(tmp_path, f'[[scene]]\nid = "a"\n{body}'))
    leaf_path = ("scene", 0, "choice", 0, "choice", 0)
    assert result.choice_locations["a", "leaf"].path == leaf_path
    paths = [result.scene_locations[scene_id].path for scene_id in result.scenario.scenes]
    assert paths == [("scene", 0), leaf_path[:4], (*leaf_path, "goto"), ("scene", 1)]


def test_input_counts_modifier_and_keep(load_scene):
    scenario = load_scene(
        'do = [{ give = "key", count = 2 }, { take = "key", count = "count" }]\n'
        + format_choice(
            "Dial",
            'input = { ask = "?", into = "word", '
            'answers = [{ is = "4", to = "end", known = "dark" }] }',
        )
        + format_choice(
            "Try", 'test = { trait = "wits", modifier = "count", success = "end", failure = "a" }'
        ),
        before='keep = ["key", "dark", "map"]\n[[item]]\nid = "map"\nkind = "clue"',
    )
    scene = scenario.scenes["a"]
    assert [step.count for step in scene.steps] == [Constant(2), Variable("count")]
    dial, check = (choice.exit for choice in scene.choices)
    assert dial.answers == (model.InputAnswer(("4",), "end", Variable("dark")),)
    assert (dial.variable, scenario.scenes[dial.otherwise].exit) == ("word", model.ResumeExit("a"))
    assert check.modifier == Variable("count")
    assert (scenario.kept_variables, scenario.kept_items) == (("dark",), ("key", "map"))
    assert scenario.items == {"map": model.Item("map", "map", "clue")}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("chosen('go')", "chosen('a', 'go')"),
        ("party.skilled(' Lore')", "party.skilled('lore')"),
        ("leader.trait('Wits') > party.composure", "leader.trait('wits') > party.composure"),
        (
            "recall('x', 'n', -1) < max(count('key'), 1)",
            "recall('x', 'n', -1) < max(count('key'), 1)",
        ),
    ],
)
def test_query_compiles_and_formats(load_scene, source, expected):
    scenario = load_scene(format_choice("Go", 'id = "go"', f'if = "{source}"'))
    assert format_expression(get_choices(scenario)["go"].condition) == expected


def test_recall_defaults_of_different_types_are_distinct(load_scene):
    scenario = load_scene("goto = 'end'\ntext = \"{recall('x', 'n', 0)}{recall('x', 'n', false)}\"")
    first, second = (span.content for span in scenario.scenes["a"].text[0].variants[0][0])
    assert first == StoryQuery("recall", ("x", "n"), 0)
    assert (type(first.default), type(second.default)) == (int, bool)
