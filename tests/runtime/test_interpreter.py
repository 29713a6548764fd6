"""Scene transitions and paragraph assembly."""

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.runtime.paragraph_builder import EvaluatedSpan, build_paragraph
from lychgate.runtime.state_machine import SceneMachine
from lychgate.scenario.loader import load_scenario

ALL_TRANSITIONS = """
scenario = { title = "T", wipe = "end" }
clock = [{ id = "c", size = 1, goto = "=" }]
scene = [
  { id = "a", call = { to = "*", then = "b" } },
  { id = "*", return = true },
  { id = "b", draw = { tag = "x", empty = "end" } },
  { id = "drawn", tags = ["x"], do = [{ tick = "c" }], goto = "end" },
  { id = "=", do = [{ kill = "party" }], goto = "a" },
  { id = "end", ending = { outcome = "defeat" } },
]
"""


def play_source(tmp_path, source, party):
    (tmp_path / "story.toml").write_text(source, encoding="utf-8")
    return play_headless(Interpreter(load_scenario(tmp_path / "story.toml")), party, 1, Autoplay())


def test_every_scene_change_is_a_trigger(tmp_path, monkeypatch):
    monkeypatch.setattr(SceneMachine, "restore_scene", lambda *_: None)
    result = play_source(tmp_path, ALL_TRANSITIONS, load_party("watch-sanity"))
    assert not result.runtime_error
    assert list(result.state.run.visits) == ["a", "*", "b", "drawn", "=", "end"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They will {''} come.", "They will come."),
        ("They will {''} {''}, then.", "They will, then."),
        ("{''} Go {''}", "Go"),
        ("Go ({''} now {''}).", "Go (now)."),
        ("Go{''} on", "Go on"),
        ("{leader} nods. {leader} sees {leader}.", "The curate nods. The curate sees the curate."),
        ("‘Run!’ {leader} says. ‘{leader}?’", "‘Run!’ the curate says. ‘The curate?’"),
    ],
)
def test_paragraph_text(tmp_path, source, expected):
    party = load_party("watch-sanity")
    party.leader.name = "the curate"
    scene = f'{{ id = "a", text = "{source}", ending = {{ outcome = "survived" }} }}'
    result = play_source(tmp_path, f'scenario = {{ title = "T" }}\nscene = [{scene}]', party)
    assert [entry.text for entry in result.journal if entry.kind == "prose"] == [expected]


def test_emphasis_offsets_follow_removed_spaces():
    spans = [("a ", "italic"), ("", "italic"), (", ", ""), ("", ""), (" b", "bold")]
    entry = build_paragraph(EvaluatedSpan(*span) for span in spans)
    assert (entry.text, entry.emphasis) == ("a, b", [(0, 1, "italic"), (3, 4, "bold")])
