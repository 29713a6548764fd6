"""Plain-mode transcripts under each rule set. See `ScriptedInput` for the syntax of `answers`."""

import pytest

from support.cli_driver import assert_matches_golden, capture_transcript
from support.rule_set_names import SAMPLE_RULE_SETS

pytestmark = pytest.mark.parametrize("rule_set", SAMPLE_RULE_SETS)
SHOW_DICE_DETAILS = ["o", "Show the dice"]


def play_ossuary(rule_set, *options, answers=(), seed=1):
    party_options = ("--party", f"{rule_set}.party.toml", "--seed", seed, "--save", "game")
    return capture_transcript(
        "play", "ossuary.toml", "--plain", *party_options, *options, answers=answers
    )


def test_steps_and_exits(rule_set):
    answers = [
        *SHOW_DICE_DETAILS,
        *("Take the lamp", "Enter the chapel", "Search a niche", "Ring the bell"),
        *("Enter the chapel", "Step outside"),
        *("Walk the yard", "Climb the wall", "Walk the yard", "Creep along it"),
        *("Perform the rites", "Bram", "Go home"),
    ]
    assert_matches_golden(f"play-{rule_set}-steps", play_ossuary(rule_set, answers=answers))


def test_clock_ending(rule_set):
    answers = ["Take the lamp", *["Walk the yard", "Climb the wall"] * 7, "Walk the yard"]
    transcript = play_ossuary(rule_set, answers=answers)
    assert "The end: defeat. Flooded" in transcript
    assert_matches_golden(f"play-{rule_set}-clock", transcript)


def test_wipe(rule_set):
    answers = ["Take the lamp", "Enter the chapel", "Ring", "Enter the chapel", "Pull the keystone"]
    transcript = play_ossuary(rule_set, answers=answers)
    assert "The end: defeat. Wiped out" in transcript
    assert_matches_golden(f"play-{rule_set}-wipe", transcript)


def test_fight_orders(rule_set):
    """One fight is fled and then undone; the second runs to its end."""
    answers = [*SHOW_DICE_DETAILS, "Open the crypt", "p", "Flee", "u"]
    answers += ["Bram:", "Guard", "Fight", "All attack the sexton", "Let it run", "Go home"]
    transcript = play_ossuary(rule_set, answers=answers, seed=3)
    assert_matches_golden(f"play-{rule_set}-fight", transcript)


def test_real_dice(rule_set):
    answers = [*SHOW_DICE_DETAILS, "Perform the rites", "Bram", "x", "8", "", "", "d"]
    answers += ["Walk the yard", "Climb the wall", "Go home"]
    transcript = play_ossuary(rule_set, "--dice", "manual", answers=answers)
    assert_matches_golden(f"play-{rule_set}-real-dice", transcript)


def test_letter_commands(rule_set):
    answers = ["?", "u", "d", "9", "1", "u", "Take the lamp", "Perform the rites"]
    answers += ["Bram", "Walk the yard", "d", "h", "p", "s", "Bram", "r", "2", "a", "1", "j", "q"]
    transcript = play_ossuary(rule_set, answers=answers, seed=2)
    assert_matches_golden(f"play-{rule_set}-commands", transcript)


def test_party_actions(rule_set):
    options = ("--party", f"watch-{rule_set}", "--seed", 1, "--save", "game")
    answers = ["Open the crypt", "Let it run", "Take the lamp", "a", "1", "a", "1", "p"]
    transcript = capture_transcript("play", "ossuary.toml", *options, answers=answers)
    assert_matches_golden(f"play-{rule_set}-actions", transcript)


def test_downtime_and_second_night(rule_set):
    first_night = ["Perform the rites", "Bram", "Open the crypt", "Go home"]
    downtime = ["See to Bram", "1", "Bury", "Hire a retainer", "2", "Do the sensible", "Rest for"]
    second_night = ["Walk the yard", "Climb the wall", "p", "Go home"]
    play_ossuary(rule_set, answers=first_night)
    outputs = [
        capture_transcript(
            "play", "ossuary.toml", "--save", "game", answers=downtime + second_night
        ),
        capture_transcript("saves", "show", "game"),
        capture_transcript("saves", "journal", "game"),
    ]
    assert_matches_golden(f"play-{rule_set}-campaign", "\n".join(outputs))


@pytest.mark.parametrize("policy", ["random", "cautious", "reckless"])
def test_policy_plays_two_nights(rule_set, policy):
    transcript = play_ossuary(rule_set, "--policy", policy, seed=4)
    transcript += capture_transcript("play", "ossuary.toml", "--save", "game", "--policy", policy)
    assert_matches_golden(f"play-{rule_set}-policy-{policy}", transcript)


def test_bundled_scenario(rule_set):
    scenario_id = {"sanity": "ghoul-vigil", "dread": "stand-to"}[rule_set]
    options = ("--rules", rule_set, "--seed", 1, "--policy", "cautious", "--save", "game")
    assert_matches_golden(
        f"play-{rule_set}-bundled", capture_transcript("play", scenario_id, *options)
    )
