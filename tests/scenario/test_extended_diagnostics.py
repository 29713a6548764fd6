"""Each mistake in a snippet, conversation, outcome, input or query gets exactly one diagnostic."""

import pytest

from lychgate.scenario import limits
from lychgate.scenario.loader import compile_scenario
from support.games import write_scenario_file

DECLARATIONS = '[vars]\ndark = true\nword = ""\n[[clock]]\nid = "tide"\nsize = 3\n'
GOTO = 'goto = "end"\n'
CHOICE = '[[scene.choice]]\ntext = "Ask"\n'
NESTED = '[[scene.choice.choice]]\ntext = "Press"\n'
OTHER_SCENE = f'[[scene]]\nid = "b"\n{CHOICE}id = "ask"\n'


def list_diagnostics(tmp_path, body, metadata=""):
    source = f'{metadata}\n{DECLARATIONS}[[scene]]\nid = "a"\n{body}\n'
    return compile_scenario(write_scenario_file(tmp_path, source)).list_diagnostics()


def format_text(entries):
    return f"{GOTO}text = [{entries}]\n"


def format_condition(source):
    return f'{CHOICE}id = "ask"\nif = "{source}"\n'


def format_input(keys):
    return f'input = {{ ask = "?", else = "end", {keys} }}'


def format_snippet(name, *used_names):
    uses = "".join(f', {{ use = "{used_name}" }}' for used_name in used_names)
    return f'[[snippet]]\nid = "{name}"\ntext = ["x"{uses}]\n'


def format_snippet_chain(length, width=1):
    snippets = (
        format_snippet(f"s{index}", *[f"s{index + 1}"] * width) for index in range(length - 1)
    )
    return format_text('{ use = "s0" }') + "".join(snippets) + format_snippet(f"s{length - 1}")


def format_nested_choices(depth):
    return "".join(f'[[scene{".choice" * (level + 1)}]]\ntext = "x"\n' for level in range(depth))


def format_nested_groups(depth):
    return f"{GOTO}do = [{'{ do = [' * depth}{{ rest = 1 }}{'] }' * depth}]"


def format_nested_outcomes(depth):
    return f"goto = {'{ goto = ' * depth}'end'{' }' * depth}"


CASES = [
    (format_text('{ snippet = "s" }') + format_snippet("s"), "E201", 'mean "use"'),
    (format_text("{ pause = false }"), "E208", "pause = true"),
    (format_text('"Late{, and cold if dark}."'), "E501", "{', and cold' if dark}"),
    (format_text('"{dark and if dark}"'), "E501", "Something is missing"),
    (GOTO + '[[snippet]]\nid = "s"\nsay = "x"', "E201", 'mean "text"'),
    (GOTO + '[[item]]\nid = "key"\ntype = "clue"', "E201", 'mean "kind"'),
    (GOTO + 'do = [{ if = "dark", then = [{ rest = 1 }] }]', "E201", 'mean "do"'),
    (GOTO + 'do = [{ give = ["key", "map"] }]', "E204", "one step for each item"),
    (CHOICE + 'say = "No."', "E201", 'mean "reply"'),
    (CHOICE + 'goto = { text = "No." }', "E201", 'mean "say"'),
    (CHOICE + 'id = "ask"\ngoto = "ask"', "E301", "That is a choice"),
    (format_input('answers = [{ text = "1", to = "end" }]'), "E201", 'mean "is"'),
    (format_condition("ask"), "E301", "chosen('ask')"),
    (format_condition("visits('ask') > 0"), "E301", "chosen('ask')"),
    (format_condition("chosen('end')"), "E301", "visits('end') > 0"),
    (format_condition("end"), "E301", "visits('end')"),
    (format_condition("key") + '[[item]]\nid = "key"', "E301", "has('key')"),
    (format_condition("has('key', 2)"), "E501", ">= 2"),
    (format_condition("skilled('lore')"), "E301", "party.skilled(...)"),
    (format_condition("leader.wits > 0"), "E301", "leader.trait('wits')"),
    (format_condition("leader.lore"), "E301", "leader.skilled('lore')"),
    (format_condition("leader.sanity > 0"), "E301", "leader.composure"),
    (format_text('{ use = "rian" }') + format_snippet("rain"), "E301", '"rain"'),
    (format_text('{ use = "s" }') + format_snippet("s", "s"), "E306", "uses itself"),
    (GOTO + format_snippet("s", "t") + format_snippet("t", "s"), "E306", 'through "s"'),
    (GOTO + format_snippet("s") * 2, "E302", "snippet"),
    (format_text('{ use = "s" }, { use = "s" }') + '[[snippet]]\nid = "s"\ntext = "{x}"',
     "E301", '"x"'),
    (format_snippet_chain(1_500), "E105", "10 deep"),
    (format_snippet_chain(9, width=10), "E105", "1,000 entries"),
    (format_snippet_chain(3, width=30) + format_snippet("t", *["s0"] * 300), "E105", "all uses"),
    (format_text('{ say = "a", else = "b" }'), "W201", "Add an if"),
    (format_text('{ iff = "dark", say = "a", else = "b" }'), "E201", '"if"'),
    (format_text('{ say = "a", join = true }'), "W201", "comes before"),
    (format_text('"a", { pause = true }, { say = "a", join = true }'), "W201", "a pause ends"),
    (format_text('{ pause = true, style = "sign" }'), "W201", "no text"),
    (format_text('"a", { say = "b", join = true, style = "sign" }'), "W201", "Move the style"),
    (format_text('{ say = "a", pause = true }'), "E208", "own braces"),
    (format_text('"{tide if dark}"'), "E502", "Add an else"),
    (GOTO + """do = [{ set = "word = 'x' if dark" }]""", "E501", "needs its else"),
    (GOTO + "do = [{ do = [], else = [] }]", "W201", "Add an if"),
    (GOTO + 'do = [{ give = "key", count = 0 }]', "E206", "count"),
    (GOTO + 'do = [{ give = "key", count = "1 - 2" }]', "E206", "count"),
    (GOTO + 'do = [{ give = "key", count = "dark" }]', "E502", "a number"),
    (GOTO + "do = [{ rest = 1, count = 2 }]", "E208", "count"),
    (GOTO + '[[table]]\nid = "t"\nrow = [{ do = [{ do = [{ table = "t" }] }] }]', "E405", "row"),
    (GOTO + 'then = "end"', "W201", '"then"'),
    ('then = "end"', "E402", "Type goto"),
    ('then = "ennd"\n' + CHOICE + NESTED + CHOICE.replace("Ask", "Go"), "E301", '"end"'),
    ('then = "end"\n' + CHOICE + GOTO, "W201", '"then"'),
    (CHOICE + GOTO + NESTED + GOTO, "W201", '"goto"'),
    (CHOICE + 'goto = "ennd"\n' + NESTED + NESTED.replace("Press", "Go"), "E301", '"end"'),
    (CHOICE + 'id = "x"\n' + NESTED + 'id = "x"', "E302", "choice"),
    (CHOICE + NESTED * 2, "W202", "Press"),
    (CHOICE + NESTED.replace(".choice", ".choice.choice", 1), "E107", "scene.choice.choice"),
    (CHOICE + NESTED.replace(".choice", ".choice.choice", 1) + NESTED, "E107", "comes before"),
    (NESTED + CHOICE, "E107", "[[scene.choice]]"),
    (format_text('{ use = "s" }') + '[[snippet]]\nid = "s"\ntext = Rain', "E103", "Rain"),
    ('[[item]]\nid = "s"\nname = Key', "E402 E103", "no way out"),
    (CHOICE + NESTED + "reply = Hello\n", "E103", "Hello"),
    ('goto = { say = "a" }', "E406", "Add goto"),
    ('goto = { say = "a", gotoo = "end" }', "E201", '"goto"'),
    ('goto = { text = "a", goto = "end" }', "E201", '"say"'),
    ('goto = { ending = { outcome = "defeat" } }', "E201", "a scene that has the ending"),
    ('goto = { if = "dark", to = "end" }', "E204", "Put [ ] round it"),
    ('goto = { to = "end" }', "E204", "Put [ ] round it"),
    ("goto = 3", "E204", "goto"),
    ('call = { to = "end" }', "E203", "then"),
    ('test = { trait = "wits", success = "end" }', "E203", "failure"),
    ('test = { trait = "wits", modifier = "11", success = "end", failure = "a" }', "E206", "10"),
    ('input = { ask = "?", into = "word" }', "E203", "else"),
    (format_input("answers = []"), "E203", "into"),
    (format_input('into = "dark"'), "E502", 'dark = ""'),
    (format_input('into = "name"'), "E301", 'name = ""'),
    (format_input('answers = [{ is = "?!", to = "a" }]'), "E407", "a letter or a digit"),
    (format_input('answers = [{ is = 435, to = "a" }]'), "E204", '"435"'),
    (format_input('answers = [{ is = "É a", to = "a" }, { is = ["b", "ea"], to = "a" }]'),
     "E407", "É a"),
    (format_condition("chosen('asks')"), "E301", '"ask"'),
    (format_condition("chosen('Where is he?')"), "E301", "Give the choice an id"),
    (format_condition("chosen('ask')") + OTHER_SCENE, "E305", "chosen('b', 'ask')"),
    (format_condition("chosen('end', 'ask')"), "E301", "chosen('a', 'ask')"),
    (format_condition("recall('x', 'y')"), "E501", "default"),
    (format_condition("recall('x', 'y', dark)"), "E501", "written out"),
    (format_condition("leader.trait('wit') > 0"), "E301", '"wits"'),
    (format_condition("leader.skilled"), "E501", "skilled('...')"),
    (format_condition("count(key) > 0"), "E501", "count('key')"),
    (format_condition("min(1) > 0"), "E501", "min(a, b)"),
    (format_condition("max(1, dark) > 0"), "E502", "in max"),
]  # fmt: skip


@pytest.mark.parametrize(("body", "code", "expected"), CASES, ids=range(len(CASES)))
def test_mistake_has_one_diagnostic(tmp_path, body, code, expected):
    diagnostics = list_diagnostics(tmp_path, body)
    assert [diagnostic.code for diagnostic in diagnostics] == code.split()
    assert expected in f"{diagnostics[0].message} {diagnostics[0].fix}"


@pytest.mark.parametrize(
    ("names", "code"),
    [('"drak"', "E301"), ('"tide"', "E405"), ('"word"', "E305"), ('"dark", "dark"', "E302")],
)
def test_invalid_keep(tmp_path, names, code):
    diagnostics = list_diagnostics(tmp_path, GOTO + 'do = [{ give = "word" }]', f"keep = [{names}]")
    assert [diagnostic.code for diagnostic in diagnostics] == [code]


@pytest.mark.parametrize(
    ("format_body", "limit"),
    [
        (format_nested_choices, limits.MAX_CHOICE_DEPTH),
        (format_nested_groups, limits.MAX_GROUP_DEPTH),
        (format_nested_outcomes, limits.MAX_OUTCOME_DEPTH),
        (format_snippet_chain, limits.MAX_SNIPPET_DEPTH),
    ],
)
def test_nesting_limit(tmp_path, format_body, limit):
    assert list_diagnostics(tmp_path, format_body(limit)) == []
    for depth in (limit + 1, 600):
        codes = [diagnostic.code for diagnostic in list_diagnostics(tmp_path, format_body(depth))]
        assert codes == ["E105"]
