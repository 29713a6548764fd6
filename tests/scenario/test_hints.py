"""Foreign markup warnings, syntax error recovery, and hints that preserve the writer's meaning."""

import pytest

from lychgate.scenario.loader import compile_scenario
from support.games import write_scenario_file

DECLARATIONS = """[vars]
locked = true
coins = 4
code = "1234"
[[clock]]
id = "tide"
size = 3
[[scene]]
id = "a"
"""
FIRST_BODY_LINE = 12


def get_diagnostics(tmp_path, body):
    return compile_scenario(write_scenario_file(tmp_path, DECLARATIONS + body)).list_diagnostics()


def get_text_diagnostics(tmp_path, text):
    return get_diagnostics(tmp_path, f"goto = 'end'\ntext = '''\n{text}\n'''")


@pytest.mark.parametrize(
    ("text", "expected_fix"),
    [
        ("It stops <>", "lines are joined"),
        ("+ [Climb down] -> well", 'text = "Climb down" and goto = "well"'),
        ("* [Climb down]", "once = true"),
        ("* Climb down -> end", 'text = "Climb down" and goto = "end"'),
        ("You run. -> end", 'type goto = "end"'),
        ("-> end ->", "call = {"),
        ("-> END", "ending = {"),
        ("~ coins -= 1", '{ set = "coins -= 1" }'),
        ("VAR lamp = 1", "[vars]"),
        ("=== well ===", 'id = "well"'),
        ("// shorten this", "with #"),
        ("*goto well", "goto ="),
        ('(go-to: "well")', "goto ="),
        ("It is <i>cold</i>.", "*like this*"),
        ("It is [b]cold[/b].", "**like this**"),
        ("{'<EM>so</EM>' if locked else ''}", "*like this*"),
        ("One<br />two", "{ lines ="),
        ("<p>One", "blank line"),
        ("* * [Press her]", "[[scene.choice.choice]]"),
        ('<span class="red">No</span>', "Remove it"),
        ("Wait&mdash;no", "—"),
    ],
)
def test_foreign_markup_warns_once_with_a_fix(tmp_path, text, expected_fix):
    (diagnostic,) = get_text_diagnostics(tmp_path, text)
    assert (diagnostic.code, diagnostic.line) == ("W204", FIRST_BODY_LINE + 2)
    assert expected_fix in diagnostic.fix


@pytest.mark.parametrize(
    "text",
    [
        "* * *\n~ Agnes ~\n=== NOTICE ===",
        "* [illegible] came back\n* [ ] candles\n+ two more",
        "The sign says EXIT -> Platform, and 3 < 4 > 2 <> 5.",
        "<static> <a voice> <I am here> see [b] and [i]",
        "Marks & Sons; and/or http://example.org // twice",
        "*set the table*\n// ALL STOP //",
    ],
)
def test_ordinary_prose_has_no_markup_warning(tmp_path, text):
    assert get_text_diagnostics(tmp_path, text) == []


@pytest.mark.parametrize(
    ("body", "expected_line_offsets"),
    [
        ('title = "The "old" well"\ndo = [{ rest = 1 } { rest = 2 }]\ngoto = end', [0, 1, 2]),
        ("do = [\n{ give = key },\n{ rest = 1 },\n{ take = key },\n]\ngoto = end", [1, 3, 5]),
        ('fight = {\nfoes = [ghoul],\nwon = "end",\n}\ntitle = Well', [1, 4]),
        ('text = "One line\nand another."\ngoto = end', [0, 2]),
        ('title = Well\ntext = """\nx = y\n"""\ngoto = "end"', [0]),
        ("do = [{ rest = 1 }\n[[scene.choice]]\ntext = Go", [1, 2]),
        ('text = "x"\n[[scene.choice]\ntext = "Go"\n[[scene.choice]]\ntext = Stay', [1, 4]),
        ('text = """\nOne.\n[[scene.choice]]\nreply = """\nx = y\n"""', [0]),
    ],
)
def test_each_syntax_error_in_a_scene_is_reported_once(tmp_path, body, expected_line_offsets):
    diagnostics = get_diagnostics(tmp_path, body)
    assert [
        diagnostic.line - FIRST_BODY_LINE for diagnostic in diagnostics
    ] == expected_line_offsets


@pytest.mark.parametrize(
    ("body", "expected", "forbidden"),
    [
        ('do = [{ call = "end" }]', "way out, not a step", "calm"),
        ('do = [{ goto = "end" }]', "way out, not a step", "move it"),
        ('do = [{ text = "Hush." }]', '"say"', "move it"),
        ("do = [{ wait = true }]", "It takes", "set ="),
        ("do = [{ locked = false }]", 'set = "locked = false"', "It takes"),
        ("do = [{ deal = 2 }]", "It takes", "mean"),
        ('do = [{ unset = "locked" }]', "It takes", "mean"),
        ("do = [{ pause = true }]", "say = [{ pause", "It belongs"),
        ('do = [{ if = "locked", rest = 1, else = [] }]', "Group the steps", "It takes"),
        ('do = [{ if = "locked", say = "A", else = "B" }]', "Group the steps", "round it"),
        ('do = [{ if = "locked", rest = 1, give = "key" }]', "group them", "mean"),
        ("do = [{ kill = 1 }]", "", '"1"'),
        ('do = "coins = 1"', "", "[ ]"),
        ('ask = "Who?"', 'inside "do"', "It is a step"),
        ('do = [{ set = "tide -= 2" }]', "by = -2", '"tide" }'),
        ('do = [{ set = "tide = 0" }]', "cannot be set", "tick ="),
        ('do = [{ if = "leader", rest = 1 }]', "leader.present", "!="),
        ('do = [{ if = "unlocked", rest = 1 }]', "Declare it", "mean"),
        ("do = [{ if = \"code == '1' and coins\", rest = 1 }]", "Compare", "without quotes"),
        ('text = "{leader.her}"', "leader.them or leader.their", "They"),
        ('text = "{leader.She}"', "leader.They", "leader.they"),
        ('text = "{rain|hail}"', "cycle", "Type or"),
        (r'text = "\*"', r"\\*", "show one"),
        ("text = Yes", '"Yes"', "true"),
        ("text = Well, now", '"Well, now"', '"Well"'),
        ("text = " + "long " * 20, '"""', "…"),
        ("title = 007", '"007"', "Type 7"),
        ("VAR lamp = 1", "type lamp =", "VAR_"),
        ("set coins = 1", 'set = "coins =', "set_coins"),
    ],
)
def test_hint_preserves_meaning(tmp_path, body, expected, forbidden):
    (diagnostic,) = get_diagnostics(tmp_path, f'goto = "end"\n{body}')
    assert expected in diagnostic.fix
    assert forbidden not in diagnostic.fix


@pytest.mark.parametrize(
    ("body", "expected_fix"),
    [
        ('then = "end"', "On a choice, type goto"),
        ('[[scene.foe]]\nid = "rat"', "type [[foe]]"),
        ('title = "Well"', "If it is meant for the scene, move it up"),
    ],
)
def test_misplaced_key_hint_depends_on_its_syntax(tmp_path, body, expected_fix):
    (diagnostic,) = get_diagnostics(tmp_path, f'[[scene.choice]]\ntext = "Ask"\n{body}')
    assert expected_fix in diagnostic.fix
