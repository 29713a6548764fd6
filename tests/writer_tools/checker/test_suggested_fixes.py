"""Each mistake in text, outcomes, inputs and items gets one diagnostic, with an applicable fix."""

import pytest

from lychgate.writer_tools.checker import check_scenario
from support.games import write_scenario_file

SCENE = '[[scene]]\nid = "a"\n'
GOTO = f'{SCENE}goto = "end"\n'
CHOICE = '[[scene.choice]]\ntext = "One"\n'
LEAVE = '[[scene.choice]]\ntext = "Out"\ngoto = "end"\n'


def format_item(name, given_id="letter"):
    return f'{GOTO}do = [{{ give = "{given_id}" }}]\n[[item]]\nid = "letter"\nname = "{name}"'


def format_comparison(literal):
    return (
        f'[vars]\ng = "nobody"\n{SCENE}input = {{ ask = "?", into = "g", '
        f"""else = {{ say = "{{'Yes' if g == '{literal}'}}", goto = "end" }} }}"""
    )


def format_check(outcome):
    return f'{SCENE}test = {{ trait = "wits", failure = "end", success = {outcome} }}'


@pytest.mark.parametrize(("source", "code", "expected_fix"), [
    (SCENE + 'input = { ask = "?", answers = [{ is = "{leader}", to = "end" }], else = "end" }',
     "W201", "without braces"),
    (format_item("{leader} book"), "W204", "plain text"),
    (format_item("The *book*"), "W204", "plain text"),
    (GOTO + 'text = [{ say = "a\\n  b", style = "verse" }]', "W201", "Type lines"),
    ('id = "ghoul-vigil"\n' + GOTO, "W621", "another id"),
    (format_comparison("annie"), "W622", 'answers = [{ is = "annie"'),
    (GOTO + 'text = { lines = "a" }', "E204", "Put [ ] round it."),
    (SCENE + LEAVE + 'id = "k"\nreply = "{1 if chosen(k) else 2}"', "E501", "chosen('k')"),
    (format_check('"You see it."'), "E301", 'success = { say = "You see it." }'),
    (format_check('{ say = "y", to = "end" }'), "E201", 'Did you mean "goto"'),
    (GOTO + 'text = [{ lines = ["a", "b"] }]', "E204", 'lines = """'),
    ("version = 1.1\n" + GOTO, "E204", 'version = "1.1"'),
    (GOTO + "text = [{ pause = 2 }]", "E204", "pause = true"),
    (GOTO + 'text = [{ verse = "a" }]', "E201", 'lines = "...", style = "verse"'),
    (GOTO + '''text = "x{'it's dark' if true}"''', "E501", "{'it’s dark' if true}"),
    (GOTO + 'text = "{w}"\n[[snippet]]\nid = "w"\ntext = "Rain."', "E301", '{ use = "w" }'),
    (GOTO + 'text = "{pause}"', "E301", "{ pause = true }"),
    (SCENE + CHOICE + '[[choice.choice]]\ntext = "Sub"\n' + LEAVE, "E201",
     "[[scene.choice.choice]]"),
    (format_item("A letter", "Letter"), "W609", 'Did you mean "letter"'),
])  # fmt: skip
def test_mistake_gets_one_diagnostic_with_its_fix(tmp_path, source, code, expected_fix):
    (diagnostic,) = check_scenario(write_scenario_file(tmp_path, source))
    assert diagnostic.code == code
    assert expected_fix in diagnostic.fix


@pytest.mark.parametrize("source", [
    format_item("A 5* letter"),
    format_comparison(""),
    format_comparison("nobody"),
    GOTO + 'text = [{ say = "a\\n\\nb\\n", style = "verse" }]',
    GOTO + '''text = "x{'it’s dark' if true}"''',
])  # fmt: skip
def test_valid_form_gets_no_diagnostic(tmp_path, source):
    assert check_scenario(write_scenario_file(tmp_path, source)) == []


def test_copy_with_a_bundled_default_id_gets_no_diagnostic(tmp_path):
    assert check_scenario(write_scenario_file(tmp_path, GOTO, name="ghoul-vigil")) == []
