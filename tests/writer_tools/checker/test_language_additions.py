"""The checker on nested choices, in-place outcomes, groups, typed answers, items and `recall`."""

import zipfile

import pytest

from lychgate.scenario.model import GENERATED_ID_SEPARATOR
from lychgate.writer_tools.checker import check_scenario

END = '[[scene]]\nid = "end"\nending = { outcome = "victory" }\n'
LEAVE = '[[scene.choice]]\ntext = "Leave"\ngoto = "end"\n'
ASK = '[[scene.choice]]\nid = "ask"\ntext = "Ask"\nreply = "Hm."\n'
NESTED = "[[scene.choice.choice]]\n"
OUTCOMES = 'success = { say = "Yes." }, failure = { say = "No." }'
INPUT = 'input = { ask = "Code?", answers = [{ is = ["435"], to = "end" }]'


def build_scenario(scene_body, preamble=""):
    return f'[scenario]\ntitle = "T"\n{preamble}\n[[scene]]\nid = "hall"\n{scene_body}\n{END}'


def build_guarded_menu(condition, steps=""):
    return f'do = [{steps}]\n{LEAVE}[[scene.choice]]\ntext = "Go"\nif = "{condition}"\ngoto = "end"'


def assert_findings(path, source):
    """Each expected finding is a comment, such as `# W603`, on its line of `source`."""
    path.write_text(source, encoding="utf-8")
    lines = enumerate(source.split("\n"), 1)
    expected = [(number, line[-4:]) for number, line in lines if line[-6:-4] == "# "]
    findings = check_scenario(path)
    assert [(finding.line, finding.code) for finding in findings] == expected, findings
    assert not any(GENERATED_ID_SEPARATOR in str(finding) for finding in findings)
    return findings


CASES = {
    "conversation": (
        f'{LEAVE}{ASK}{NESTED}text = "Press"\ntest = {{ trait = "wits", {OUTCOMES} }}\n'
        f'{NESTED}text = "Wait"\nonce = true',
    ),
    "call_without_then": (
        f'encounter = "x"\n{LEAVE}{ASK}call = {{ to = "prayer" }}\n'
        '[[scene]]\nid = "prayer"\nencounter = "x"\nreturn = true',
    ),
    "exhausted_nested_menu_is_skipped": (
        f'{LEAVE}[[scene.choice]]\ntext = "Ask"\n{NESTED}text = "Press"\nonce = true',
    ),
    "unreachable_conversation": (
        f'{LEAVE}[[scene]]\nid = "attic" # W601\n{LEAVE}{ASK}{NESTED}text = "Press"\nreply = "No."',
    ),
    "dead_end_conversation": (
        f'{LEAVE}{ASK}goto = "attic"\n[[scene]]\nid = "attic" # E602\n{ASK}{NESTED}text = "Press"',
    ),
    "inherited_return": (f'{LEAVE}{ASK}return = true # E603\n{NESTED}text = "Press"',),
    "inherited_misspelt_skill": (
        f'{LEAVE}{ASK}test = {{ trait = "wits", skill = "notise", {OUTCOMES} }} # W614\n'
        f'{NESTED}text = "Press"\n{NESTED}text = "Wait"',
    ),
    "misspelt_skill_query": (f"text = \"{{'a' if party.skilled('notise')}}\" # W614\n{LEAVE}",),
    "trait_used_as_skill": (f"text = \"{{'a' if party.skilled('wits')}}\" # W614\n{LEAVE}",),
    "choice_only_read_by_chosen": (
        build_guarded_menu("chosen('nod')") + '\n[[scene.choice]]\nid = "nod"\ntext = "Nod"',
    ),
    "parent_is_always_chosen": (
        f'{LEAVE}{ASK}{NESTED}text = "Wait"\n{NESTED}text = "Press"\n'
        "if = \"not chosen('ask')\" # W604",
    ),
    "choice_requires_itself": (f"{LEAVE}{ASK}if = \"chosen('ask')\" # W604",),
    "choice_excludes_itself": (f"{LEAVE}{ASK}if = \"not chosen('ask')\"",),
    "retried_input": (f'{INPUT}, else = {{ say = "No.", goto = "hall" }} }}',),
    "wrong_answer_is_walked": (
        f'{INPUT}, else = "attic" }}\n[[scene]]\nid = "attic"\nreturn = true # E603',
    ),
    "unknown_answer_is_walked": (
        'input = { ask = "Code?", else = "end", answers = [\n'
        '{ is = ["1"], to = "attic", known = "false" }] }\n'
        '[[scene]]\nid = "attic"\nreturn = true # E603',
    ),
    "variable_set_by_into": (
        "do = [{ set = \"word = ''\" }]\n"
        'input = { ask = "Word?", into = "word", answers = [{ is = ["a"], to = "hall" }], '
        'else = "attic" }\n[[scene]]\nid = "attic"\n'
        'goto = [{ if = "word == \'salt\'", to = "end" }, { to = "hall" }] # W622',
        '[vars]\nword = ""',
    ),
    "kept_variable_set_in_group": (
        f'do = [{{ if = "party.size > 1", do = [{{ set = "seen = true" }}] }}]\n{LEAVE}',
        'keep = ["seen"]\n[vars]\nseen = false',
    ),
    "unused_item_and_snippet": (
        f'text = [{{ use = "rain" }}]\ndo = [{{ give = "key" }}]\n{LEAVE}',
        '[[item]]\nid = "key"\nname = "Key"\n[[item]]\nid = "map" # W609\nname = "Map"\n'
        '[[snippet]]\nid = "rain"\ntext = "Rain."\n[[snippet]]\nid = "fog" # W609\ntext = "Fog."',
    ),
    "role_in_snippet": (
        f'{LEAVE}{ASK}do = [{{ pick = "seer" }}]\n[[scene.choice]]\ntext = "Look"\n'
        'reply = [{ use = "look" }]',
        '[[snippet]]\nid = "look"\ntext = [\n"Dark.",\n"{seer} looks.", # W607\n]',
    ),
    "role_in_outcome": (
        f'{LEAVE}{ASK}do = [{{ pick = "seer" }}]\n[[scene.choice]]\ntext = "Look"\n'
        '[scene.choice.test]\ntrait = "wits"\nsuccess = "end"\n'
        'failure = { say = "{seer} falls." } # W607',
    ),
    "role_in_input_prompt": (
        f'{LEAVE}{ASK}do = [{{ pick = "seer" }}]\n[[scene.choice]]\ntext = "Dial"\n'
        f'{INPUT.replace("Code", "{seer}")}, else = "end" }} # W607',
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_findings_point_at_written_lines(tmp_path, name):
    assert_findings(tmp_path / "story.toml", build_scenario(*CASES[name]))


def test_misspelt_give_of_declared_item_is_named_in_fix(tmp_path):
    body = build_guarded_menu("has('letter')", '{ give = "leter" }')
    (tmp_path / "story.toml").write_text(build_scenario(body, '[[item]]\nid = "letter"'))
    [finding] = check_scenario(tmp_path / "story.toml")
    assert finding.fix == 'A step gives "leter". Did you mean "letter" there?'


def test_conversation_without_scene_id_has_only_that_error(tmp_path):
    source = build_scenario(*CASES["conversation"]).replace('[[scene]]\nid = "hall"', "[[scene]]")
    (tmp_path / "story.toml").write_text(source)
    [finding] = check_scenario(tmp_path / "story.toml")
    assert '"id"' in finding.message


@pytest.mark.parametrize(
    ("satisfiable", "unsatisfiable"),
    [
        ("leader.composure >= 100", "leader.composure > 100"),
        ("leader.health <= 0", "leader.health < 0"),
        ("party.composure == 100", "party.composure == 101"),
        ("leader.trait('wits') == 3", "leader.trait('wits') > 3"),
        ("count('key') == 1", "count('key') == 2"),
        ("count('candle') == 9", "count('candle') < 0"),
    ],
)
def test_query_ranges(tmp_path, satisfiable, unsatisfiable):
    steps = '{ give = "key" }, { give = "candle", count = 2 }'
    assert_findings(tmp_path / "a.toml", build_scenario(build_guarded_menu(satisfiable, steps)))
    source = build_scenario(build_guarded_menu(unsatisfiable, steps))
    assert_findings(
        tmp_path / "a.toml", source.replace(f'{unsatisfiable}"', f'{unsatisfiable}" # W604')
    )


@pytest.mark.parametrize(
    "condition",
    [
        "leader.composure < 30",
        "party.composure < 60",
        "leader.health < 45",
        "leader.skilled('lore')",
        "leader.trait('wits') == 2",
        "recall('other', 'spared', false)",
        "recall('other', 'debt', 0) == 70",
        "recall('other', 'name', '') == 'Ada'",
    ],
)
def test_walks_sample_queries(tmp_path, condition):
    body = f'goto = [{{ if = "{condition}", to = "attic" }}, {{ to = "end" }}]\n'
    source = build_scenario(f'{body}[[scene]]\nid = "attic"\nreturn = true # W616')
    assert_findings(tmp_path / "story.toml", source)


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    ("condition", "code", "expected_fix"),
    [
        ("recall('tuner', 'spared', false) and recall('tuner', 'fork', false)", "", ""),
        ("recall('elsewhere', 'spared', false) or ended('tuner', 'end')", "", ""),
        ("recall('tunner', 'spared', false)", "W620", '"tuner"'),
        ("recall('tuner', 'spard', false)", "W620", '"spared"'),
        ("recall('tuner', 'debt', 0) > 1", "W620", "to keep"),
        ("recall('tuner', 'fork', 0) > 1", "W620", "true or false"),
        ("ended('tuner', 'hall')", "W619", '"end"'),
    ],
)
def test_references_use_declared_id(tmp_path, is_zipped, condition, code, expected_fix):
    preamble = 'id = "tuner"\nkeep = ["spared", "fork"]\n[vars]\nspared = false\ndebt = 0'
    first_part = build_scenario(f'do = [{{ give = "fork" }}]\n{LEAVE}', preamble)
    if is_zipped:
        with zipfile.ZipFile(tmp_path / "draft.zip", "w") as archive:
            archive.writestr("story.toml", first_part)
    else:
        (tmp_path / "draft.toml").write_text(first_part)
    (tmp_path / "sequel.toml").write_text(build_scenario(build_guarded_menu(condition)))
    findings = check_scenario(tmp_path / "sequel.toml")
    assert [finding.code for finding in findings] == ([code] if code else [])
    assert all(expected_fix in finding.fix for finding in findings)
