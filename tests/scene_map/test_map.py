"""Tests `lychgate map` in the text, Mermaid and DOT formats."""

import html
import re
from pathlib import Path

import pytest

from lychgate import resources
from lychgate.scenario.loader import load_scenario

ENDING_TOML = 'ending = { outcome = "victory" }'
SPECIAL_CHARACTERS = '<b>"] --> x; `a` \\N &lt; [/] direction TB'


def write_scenes(*scenes):
    text = '[scenario]\ntitle = "T"\n' + "".join(f"[[scene]]\n{scene}\n" for scene in scenes)
    Path("t.toml").write_text(text, encoding="utf-8")
    return "t.toml"


def list_rendered_scenes(out):
    return re.findall(r"^[│ ]*[●■] (\S+)", out.split("\n", 2)[2], re.MULTILINE)


@pytest.mark.parametrize("name", resources.list_scenario_ids())
def test_scenes_render_once_and_references_point_in_correct_direction(run_in_workspace, name):
    out = run_in_workspace("map", name).stdout
    written_ids = {scene.written_id for scene in load_scenario(name).scenes.values()}
    assert sorted(list_rendered_scenes(out)) == sorted(written_ids)
    lines = out.splitlines()[2:]
    headings = (re.match(r"[│ ]*[●■◆] (pool: \S+|\S+)", line) for line in lines)
    line_indexes = {heading[1]: index for index, heading in enumerate(headings) if heading}
    for index, line in enumerate(lines):
        if reference := re.search(r"→ (.+) ([↑↓▼])$", line):
            assert (line_indexes[reference[1]] < index) == (reference[2] == "↑"), line


def test_from_option_omits_unreachable_scenes(run_in_workspace, example_scenario_path):
    out = run_in_workspace("map", example_scenario_path, "--from", "door").stdout
    assert list_rendered_scenes(out) == ["door", "named", "killed", "walked-away", "flooded"]
    assert (
        'Did you mean "door"?'
        in run_in_workspace("map", example_scenario_path, "--from", "dor").stderr
    )


def test_unreachable_scenes_are_listed_last(run_in_workspace):
    out = run_in_workspace(
        "map", write_scenes(f'id = "a"\n{ENDING_TOML}', 'id = "b"\ngoto = "a"')
    ).stdout
    assert out.endswith("No path from the start leads to these:\n\n● b\n└─→ a ↑\n")


def test_deep_scenario_has_bounded_indentation(run_in_workspace):
    scene_template = """id = "s{0}"
        choice = [{{ text = "On", goto = "s{1}" }}, {{ text = "Off", goto = "e{0}" }}]"""
    scenes = [scene_template.format(n, n + 1) for n in range(1500)]
    endings = [
        f'id = "{name}"\n{ENDING_TOML}' for name in ("s1500", *(f"e{n}" for n in range(1500)))
    ]
    lines = run_in_workspace("map", write_scenes(*scenes, *endings)).stdout.splitlines()[2:]
    assert max(map(len, lines)) < 40


def test_pool_edge_count_is_linear(run_in_workspace):
    draws = [f'id = "d{n}"\ndraw = {{ tag = "t", then = "d{n + 1}" }}' for n in range(50)]
    pool = [f'id = "p{n}"\ntags = ["t"]\nreturn = true' for n in range(50)]
    file = write_scenes(*draws, f'id = "d50"\n{ENDING_TOML}', *pool)
    assert run_in_workspace("map", file, "--format=dot").stdout.count(" -> ") == 150


def test_special_characters_are_escaped_in_every_format(run_in_workspace):
    file = write_scenes(
        f"id = 'end'\ntitle = '{SPECIAL_CHARACTERS}'\ngoto = \"\\u001b\"",
        f'id = "\\u001b"\n{ENDING_TOML}',
    )
    text, mermaid, dot = (
        run_in_workspace("map", file, "--format", output_format).stdout
        for output_format in ("text", "mermaid", "dot")
    )
    assert SPECIAL_CHARACTERS in text
    assert "\x1b" not in text + mermaid + dot

    label = re.search(r'n0\["end<br>([\w #;]+)"\]', mermaid)[1]
    assert html.unescape(label.replace("#", "&#")) == SPECIAL_CHARACTERS
    assert "direction TB" not in mermaid

    label = re.search(r'n0 \[label="end\\n((?:[^"\\]|\\.)*)", penwidth', dot)[1]
    unescaped = re.sub(r"\\(.)", lambda match: " " if match[1] == "n" else match[1], label)
    assert html.unescape(unescaped) == SPECIAL_CHARACTERS


def test_wide_characters_are_truncated_by_cell_width(run_in_workspace, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    path = write_scenes(f'id = "a"\ntitle = "{"灯" * 30}"\n{ENDING_TOML}')
    line = run_in_workspace("map", path).stdout.splitlines()[-1]
    assert line == f"■ a [victory] · {'灯' * 11}…"
