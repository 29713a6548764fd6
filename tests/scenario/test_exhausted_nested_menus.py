"""A nested menu with no open choice is skipped, and its parent's continuation is taken."""

import pytest

from lychgate.scenario.loader import load_scenario
from lychgate.writer_tools.checker import check_scenario
from support.games import (
    choose_options,
    list_option_labels,
    run_command,
    start_session,
    write_scenario_file,
)

NEXT_SCENE = '[[scene]]\nid = "b"\n[[scene.choice]]\ntext = "Back"\ngoto = "a"\n'


def write_conversation(directory, nested_keys, parent_keys="", scene_keys=""):
    source = (
        f'[[scene]]\nid = "a"\n{scene_keys}\n[[scene.choice]]\ntext = "One"\n{parent_keys}\n'
        f'[[scene.choice.choice]]\ntext = "Sub"\n{nested_keys}\n'
        '[[scene.choice]]\ntext = "Out"\ngoto = "end"\n'
    )
    return write_scenario_file(directory, source + NEXT_SCENE * bool(parent_keys or scene_keys))


def test_exhausted_menu_returns_to_the_scene_menu(tmp_path, capsys):
    path = write_conversation(tmp_path, "once = true")
    session = start_session(path)
    choose_options(session, "One", "Sub", "One")
    assert list_option_labels(session) == ["One", "Out"]
    assert check_scenario(path) == []
    result = run_command(capsys, "simulate", path, "--runs=200", "--seed=1")
    assert result.exit_code == 0
    assert "no open choice" not in result.stdout + result.stderr


@pytest.mark.parametrize("keys", [{"parent_keys": 'goto = "b"'}, {"scene_keys": 'then = "b"'}])
def test_closed_menu_takes_the_inherited_exit(tmp_path, keys):
    nested_keys = 'if = "party.gold > 99999"\nlocked = "Too poor"\ngoto = "end"'
    path = write_conversation(tmp_path, nested_keys, **keys)
    session = start_session(path)
    choose_options(session, "One")
    assert list_option_labels(session) == ["Back"]
    assert check_scenario(path) == []


def test_map_does_not_show_the_generated_guard(tmp_path, capsys):
    output = run_command(capsys, "map", write_conversation(tmp_path, "once = true")).stdout
    assert "“Sub” (once)" in output and "chosen" not in output and "else" not in output


def test_reworded_parent_is_named_instead_of_its_taken_child(tmp_path):
    path = write_conversation(tmp_path, "once = true")
    session = start_session(path)
    choose_options(session, "One", "Sub")
    path.write_text(path.read_text().replace('"One"', '"Uno"'))
    session.reload_scenario(load_scenario(path))
    (notice,) = session.take_notices()
    assert notice.startswith('The choice "One" in "a"')
