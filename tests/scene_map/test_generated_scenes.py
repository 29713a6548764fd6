"""Tests that the map shows nested choices, outcomes and answers under their written scene."""

import re
from pathlib import Path

import pytest

from lychgate.scenario.limits import MAX_CHOICE_DEPTH
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import GENERATED_ID_SEPARATOR
from lychgate.scene_map.model import build_scene_map
from lychgate.scene_map.svg import NodeAnnotation, render_svg_rows

CONVERSATION_PATH = Path(__file__).parents[1] / "data" / "conversation.toml"


@pytest.mark.parametrize("map_format", ["text", "mermaid", "dot"])
def test_each_format_shows_written_labels_only(run_in_workspace, map_format):
    out = run_in_workspace("map", CONVERSATION_PATH, "--format", map_format).stdout
    for expected in ("Where is he", "Press her", "Let it go", "Ada", "435"):
        assert expected in out
    assert not re.search(rf"{GENERATED_ID_SEPARATOR.strip()}|#8250;|\(menu\)", out)


def test_diagram_groups_a_nested_menu_with_its_scene(run_in_workspace):
    out = run_in_workspace("map", CONVERSATION_PATH, "--format", "dot").stdout
    assert re.search(r"subgraph cluster_0 \{[^}]*\bn0 \[[^}]*\bn0_0 \[", out)
    assert 'n0 -> n0_0 [label="Where is he?"]' in out
    assert 'n0_0 -> n1 [label="Let it go"]' in out


def test_svg_has_one_box_per_written_scene_with_an_outline():
    nodes = build_scene_map(load_scenario(CONVERSATION_PATH)).nodes
    svg = "".join(render_svg_rows(dict.fromkeys(nodes, NodeAnnotation())))
    assert svg.count("<rect") == 4
    assert "Leads to tea\n“Where is he?”\n· “Press her”" in svg
    assert "\n· · success: Ada.\n" in svg


def test_outcomes_that_resume_branch_and_return(run_in_workspace, write_scenario):
    path = write_scenario(
        """id = "hall", choice = [
            { text = "Ask", choice = [{text = "Nod"}, {text = "Pray", call = { to = "rite" }}] },
            { text = "Go", goto = [{ if = "has('key')", to = "end" }, { to = { say = "Shut." } }] },
        ]""",
        'id = "rite", choice = [{ text = "Kneel", return = true, choice = [{ text = "Rise" }] }]',
    )
    assert run_in_workspace("map", path).stdout.splitlines()[3:] == [
        "● hall",
        "├─ “Ask”",
        "│  ├─ “Nod” ↺",
        "│  └─ “Pray”",
        "│     ├─ call → rite ▼",
        "│     └─ then ↺",
        "├─ “Go”",
        "│  ├─ if has('key')",
        "│  │  ■ end [survived]",
        "│  └─ else: Shut. ↺",
        "▼",
        "● rite",
        "└─ “Kneel”",
        "   └─ “Rise” ↩ return",
    ]


def test_inherited_exits_give_linear_output_at_maximum_depth(run_in_workspace):
    check = 'test = { trait = "wits", success = { say = "Yes." }, failure = { say = "No." } }'
    tables = [
        f'[[scene{".choice" * depth}]]\ntext = "Level {depth}"\n{check}\n'
        for depth in range(1, MAX_CHOICE_DEPTH + 1)
    ]
    header = '[scenario]\ntitle = "T"\n[[scene]]\nid = "a"\n'
    Path("deep.toml").write_text(header + "".join(tables), encoding="utf-8")
    out = run_in_workspace("map", "deep.toml").stdout
    assert MAX_CHOICE_DEPTH <= out.count("success: Yes.") <= 2 * MAX_CHOICE_DEPTH
    assert "as above" in out
