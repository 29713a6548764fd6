"""Common argument errors in `odds` and `simulate`, and report wording for extreme encounters."""

import pytest

from support.games import SALT_CELLAR


@pytest.mark.parametrize(
    "horrors", [["terror:3 regret:1@Squire Deegan"], ["terror:3,", "regret:1@Deegan"]]
)
def test_horrors_split_on_spaces_and_commas(run_in_workspace, horrors):
    expected = run_in_workspace("odds", "watch-sanity", "terror:3", "regret:1@Deegan")
    assert run_in_workspace("odds", "watch-sanity", *horrors) == expected


def test_foe_given_as_horror_suggests_foe_option(run_in_workspace):
    result = run_in_workspace("odds", "watch-sanity", "--foe", "ghoul", "zombie:2")
    assert result.exit_code == 2 and "--foe zombie:2" in result.stderr


def test_party_given_as_scenario_is_identified(run_in_workspace):
    run_in_workspace("new", "party", "crew")
    result = run_in_workspace("simulate", "crew.party.toml")
    assert result.exit_code == 1 and "is a party" in result.stderr


def test_scenario_given_as_party_is_identified(run_in_workspace):
    result = run_in_workspace("odds", SALT_CELLAR, "terror:3")
    assert result.exit_code == 1 and "is a scenario" in result.stderr


def test_party_file_without_suffix_gets_suggestion(run_in_workspace):
    run_in_workspace("new", "party", "crew")
    assert 'Did you mean "crew.party.toml"?' in run_in_workspace("odds", "crew", "terror:3").stderr


def test_unknown_option_prints_subcommand_usage(run_in_workspace):
    result = run_in_workspace("odds", "watch-dread", "terror:3", "--rules", "dread")
    assert (
        result.exit_code == 2
        and result.stderr.startswith("usage: lychgate odds")
        and "--foe" in result.stderr
    )


def test_harmless_versions_compare_as_equal(run_in_workspace):
    out = run_in_workspace("odds", "investigator-sanity", "terror:1", "--vs", "nausea:1").stdout
    assert "There is little to choose between A and B" in out


@pytest.mark.parametrize("extra_arguments", [[], ["--vs", "--foe ghoul:6"]])
def test_often_lost_fight_is_not_rated_mild(run_in_workspace, extra_arguments):
    out = run_in_workspace(
        "odds", "watch-sanity", "--foe", "ghoul:4", "--runs", 200, *extra_arguments
    ).stdout
    assert "the fight is lost" in " ".join(out.split())
    assert "Body: Gentle" not in out and "Body: Tense" not in out
