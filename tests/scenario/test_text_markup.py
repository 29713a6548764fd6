"""Emphasis, string branches, line joining and blank choice labels, from source to journal."""

import json

import pytest

from lychgate.scenario.compiler.text_parser import join_lines, parse_line
from lychgate.scenario.expressions.nodes import Variable
from lychgate.scenario.loader import compile_scenario, load_scenario
from support.games import (
    choose_options,
    list_option_labels,
    list_paragraphs,
    run_command,
    start_session,
    write_scenario_file,
)

VARIABLES = '[vars]\nwet = true\ndry = false\ncoins = 4\nword = ""\n'


def write_scene(tmp_path, body):
    return write_scenario_file(tmp_path, f'{VARIABLES}[[scene]]\nid = "a"\n{body}\n')


def render_text(tmp_path, text):
    """The first journal paragraph, with each emphasised range as <style:text>."""
    session = start_session(write_scene(tmp_path, f"text = '''\n{text}\n'''\ngoto = 'end'"))
    entry = next(entry for entry in session.journal if entry.kind == "prose")
    result = entry.text
    for begin, end, style in reversed(entry.emphasis):
        if begin < end:
            result = f"{result[:begin]}<{style}:{result[begin:end]}>{result[end:]}"
    return result.replace(session.party.leader.name, "LEADER")


@pytest.mark.parametrize(
    "text", ["Bl*st the d*vil.", "Lord H*** met Lady S*** in 17**.", "2*3*4", "Ч*рт и д*явол"]
)
def test_intraword_stars_are_literal(tmp_path, text):
    assert render_text(tmp_path, text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\*one\* *two \* three* C:\dir", r"*one* <italic:two * three> C:\dir"),
        ("*Bl*st Lord H*** now*", "<italic:Bl*st Lord H*** now>"),
        ("(*Hesper*'s) **Note:** x", "(<italic:Hesper>'s) <bold:Note:> x"),
        ("夜は*とても*長い", "夜は<italic:とても>長い"),
        ("คืนนี้*หนาว*มาก", "คืนนี้<italic:หนาว>มาก"),
        ("*문*이 김*수 이*희", "<italic:문>이 김*수 이*희"),
        ("{'*so* wet' if wet else '**dry**'}", "<italic:so> wet"),
        ("{'*so* wet' if dry else '**dry**'}", "<bold:dry>"),
        ("**{'a *b*' if wet else ''}**", "<bold:a ><bold italic:b>"),
        (r"{'\*a\*' if wet else ''}", "*a*"),
        ("Rain{', and {leader} has {coins}' if wet else ''}.", "Rain, and LEADER has 4."),
        ("Rain{', and {leader} has {coins}' if dry else ''}.", "Rain."),
        ("{'a' if dry else '{coins}' if wet else 'c'}", "4"),
        ("{'x {'y' if wet else 'z'} {{b}}' if wet else ''}", "x y {b}"),
        ("""{"{leader}'s" if wet else word} isn't {coins}""", "LEADER's isn't 4"),
        (r"{'it\'s {coins}' if wet else ''}", "it's 4"),
    ],
)
def test_markup_rendering(tmp_path, text, expected):
    assert render_text(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{'{nobody}' if dry else ''}", "E301"),
        ("{'a {coins' if dry else ''} b", "E503"),
        ("{leader's} hat isn't {coins}", "E501"),
    ],
)
def test_error_in_branch_is_reported_once(tmp_path, text, code):
    result = compile_scenario(write_scene(tmp_path, f'text = "{text}"\ngoto = "end"'))
    assert [diagnostic.code for diagnostic in result.list_diagnostics()] == [code]


def test_unclosed_braces_produce_one_span_each():
    assert len(parse_line('{ a" "' * 2_000, Variable)) == 2_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("雨の音が\n  聞こえる。\nBBCの\n*声*だ", "雨の音が聞こえる。BBCの*声*だ"),
        ("他说\n“走吧”\n{leader}", "他说“走吧” {leader}"),
        ("そして\n{leader}\nは 言う", "そして{leader}は 言う"),
        ("문이\n열린다", "문이 열린다"),
        ("ประตู\nเปิด \nลมพัด", "ประตูเปิด ลมพัด"),
        ("the sign\n出口\nglows é\n🙂\n🙂", "the sign 出口 glows é 🙂 🙂"),
    ],
)
def test_line_joining_follows_the_script(text, expected):
    assert join_lines(text) == expected


def write_menu(tmp_path, label, keys=""):
    choices = f"""
        [[scene.choice]]
        text = "{label}"
        goto = "end"
        {keys}
        [[scene.choice]]
        text = "Toggle"
        once = true
        do = [{{ set = "dry = true" }}, {{ set = "word = 'Leave'" }}]
    """
    return write_scene(tmp_path, choices)


@pytest.mark.parametrize(
    "label",
    [
        "{'Leave' if dry else ''}",
        "{' ' if not dry else '*Leave*'}",
        "{word}",
        "{word if wet else ''}{leader.response}",
    ],
)
@pytest.mark.parametrize("keys", ["", 'if = "wet"', 'if = "dry"\nlocked = "Too wet"'])
def test_choice_is_hidden_while_its_label_is_blank(tmp_path, label, keys):
    session = start_session(write_menu(tmp_path, label, keys))
    assert [option.label for option in session.prompt.options] == ["Toggle"]
    choose_options(session, "Toggle")
    assert list_option_labels(session) == ["Leave"]
    choose_options(session, "Leave")
    assert list_paragraphs(session) == ["Dawn."]


def test_nonblank_label_keeps_its_locked_reason(tmp_path):
    session = start_session(
        write_menu(tmp_path, "{'Leave' if wet else ''}", 'if = "dry"\nlocked = "No"')
    )
    assert (session.prompt.options[0].label, session.prompt.options[0].locked_reason) == (
        "Leave",
        "No",
    )


@pytest.mark.parametrize("label", ["Go {word}", "{coins}", "{'*a*' if wet else 'b'}", "{leader}"])
def test_label_that_is_never_blank_adds_no_condition(tmp_path, label):
    assert load_scenario(write_menu(tmp_path, label)).scenes["a"].choices[0].condition is None


def test_simulator_never_takes_a_blank_choice(tmp_path, capsys):
    choices = """
        [[scene.choice]]
        text = "{word}{'Jump' if dry else ''}"
        goto = "pit"
        [[scene.choice]]
        text = "Leave"
        goto = "end"
        [[scene]]
        id = "pit"
        ending = { outcome = "defeat" }
    """
    result = run_command(capsys, "simulate", write_scene(tmp_path, choices), "--runs", 50, "--json")
    assert json.loads(result.stdout)["scenes"]["pit"] == 0
