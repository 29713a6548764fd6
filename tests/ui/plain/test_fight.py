"""The prompts of a round in plain mode."""

import re

import pytest

from support.app_driver import format_fight_scenes, write_story
from support.rule_set_names import SAMPLE_RULE_SETS


@pytest.fixture(params=SAMPLE_RULE_SETS)
def play_fight(run_cli, tmp_path, request):
    path = write_story(tmp_path, format_fight_scenes(2))
    arguments = ("play", path, "--plain", "--seed", 1, "--save")

    def play_fight_input(typed, *options, save="s", is_new=True):
        party = ("--party", f"watch-{request.param}") if is_new else ()
        return run_cli(*arguments, save, *party, *options, typed=typed)[1]

    return play_fight_input


def get_last_prompt(output):
    return output[output.rindex("Foes standing") :]


def test_blank_line_accepts_the_advised_orders(play_fight):
    output = play_fight("\n")
    assert re.search(r"The first husk goes for .+\nThe second husk goes for ", output)
    assert "> Fight, as advised" in output and output == play_fight("1\n", save="other")


def test_changed_order_survives_reload_and_is_not_journalled(play_fight):
    number = re.search(r"(\d)\. Attack the second husk$", play_fight("5\n", save="menu"), re.M)[1]
    output = play_fight(f"5\n{number}\n")
    assert "5. Bart: attack the second husk (changed)" in output and "> " not in output
    assert get_last_prompt(play_fight("", is_new=False)) == get_last_prompt(output)


def test_undo_of_a_manual_die_returns_to_the_round_prompt(play_fight):
    before, after = play_fight("\n2\nu\nu\n", "--dice", "manual").split("> Fight, as advised", 1)
    assert (
        ": roll a d" in after and get_last_prompt(after).strip() == get_last_prompt(before).strip()
    )
