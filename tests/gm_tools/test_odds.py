"""Tests `lychgate odds`: reference probabilities, horror parsing, usage errors and the report."""

from collections import Counter
from copy import deepcopy

import pytest
from rich.cells import cell_len

from lychgate.campaign.party_lookup import load_party
from lychgate.dice.enumeration import EnumeratingSource
from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.gm_tools.encounter_odds import compute_odds
from lychgate.gm_tools.horror_notation import parse_horror_spec
from lychgate.rules.common_rules import apply_horror
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import FEARS

SANITY_HARMS = "failed", "unnerved", "deep_shock", "permanent_loss", "morale_check", "flees"
DREAD_HARMS = "failed", "derangement", "permanent_derangement", "severe_reaction"


@pytest.mark.parametrize(
    ("sheet", "probabilities", "loss"),
    [
        ("wisdom = 13", [0.784, 0, 0, 0, 0, 0], 4.458075),
        ("wisdom = 9", [0.936, 0.40005, 0, 0, 0, 0], 6.438612),
        ("wisdom = 3", [0.999, 0.991762, 0.643238, 0.418104, 0, 0], 8.591625),
        ("wisdom = 8, retainer = true", [0.957125, 0.383462, 0, 0, 0.79931, 0.333046], 6.228154),
    ],
)
def test_sanity_odds_match_reference_values(
    run_json_report, write_party, sheet, probabilities, loss
):
    party_path = write_party("sanity", 'name = "Leader"', f'name = "A", {sheet}')
    member = run_json_report("odds", party_path, "terror:1", "terror:3", "trauma:5")["members"][1]
    assert [member["chances"][harm] for harm in SANITY_HARMS] == pytest.approx(
        probabilities, abs=1e-6
    )
    assert member["mean_loss"] == pytest.approx(loss, abs=1e-6)
    assert set(member["chances"]) == {*SANITY_HARMS, "mad"}


@pytest.mark.parametrize(
    ("horrors", "probabilities"),
    [
        ("terror:1", [0.25, 0.027778, 0.006944, 0.000772]),
        ("terror:4", [0.694444, 0.25, 0.0625, 0.006944]),
        ("terror:2 nausea:3 terror:4 regret:2", [0.877588, 0.33883]),
    ],
)
def test_dread_odds_match_reference_values(run_json_report, write_party, horrors, probabilities):
    party_path = write_party("dread", 'name = "A"')
    result = run_json_report(
        "odds", party_path, "--bennies", "never", "--jaded", "always", *horrors.split()
    )
    actual = [result["members"][0]["chances"][harm] for harm in DREAD_HARMS]
    assert actual[: len(probabilities)] == pytest.approx(probabilities, abs=1e-6)


class HarmRecordingContext(RuleContext):
    def record_metric(self, member, harm, amount=1):
        self.harms.add(harm)


@pytest.mark.parametrize(
    ("rules", "sheet", "specs"),
    [
        (
            "sanity",
            "wisdom = 3, permanent_sanity = 2, sanity = -3",
            [
                HorrorSpec("terror", 1, cosmic=True),
                HorrorSpec("regret", 2),
                HorrorSpec("terror", 1),
            ],
        ),
        (
            "dread",
            'hindrances = ["yellow"], distress = { terror = 3 }, '
            'derangements = [{ name = "sociopath" }, { name = "angst" }, { name = "angst" }]',
            [HorrorSpec("regret", 2), HorrorSpec("terror", 3)],
        ),
        (
            "dread",
            'edges = ["brave"], retainer = true, jaded = { terror = 1 }',
            [HorrorSpec("terror", 3), HorrorSpec("terror", 1)],
        ),
    ],
)
def test_exact_odds_match_exhaustive_enumeration(write_party, rules, sheet, specs):
    party = load_party(write_party(rules, 'name = "Leader"', f'name = "A", {sheet}'))
    encounter, initial_member = Encounter(tuple(specs)), party.copy_for_new_run().members[1]
    context = HarmRecordingContext(EnumeratingSource(), DecisionPolicy())

    def apply_horrors():
        member, context.harms = deepcopy(initial_member), set()
        for horror in encounter.build_horrors():
            apply_horror(context, party.rule_set.resolve_horror, [member], horror)
        return context.harms

    expected = Counter()
    for harms, probability in context.random_source.enumerate_paths(apply_horrors):
        expected.update(dict.fromkeys(harms, probability))
    probabilities = compute_odds(party, encounter).risks.members[1].probabilities
    assert probabilities == pytest.approx(
        {harm: expected[harm] for harm in probabilities}, abs=1e-12
    )


def test_member_odds_in_long_encounter_are_independent_of_party(write_party):
    encounter = Encounter(tuple(HorrorSpec(FEARS[n % 2], n % 5 + 1) for n in range(14)))
    members = 'name = "A", spirit = "d8"', 'name = "B", retainer = true'
    alone = compute_odds(load_party(write_party("dread", members[0])), encounter).risks
    together = compute_odds(load_party(write_party("dread", *members[::-1])), encounter).risks
    assert together.members[1].probabilities == pytest.approx(alone.members[0].probabilities)


def test_party_probability_is_for_at_least_one_member(run_json_report, write_party):
    result = run_json_report(
        "odds", write_party("sanity", 'name = "A"', 'name = "B", wisdom = 16'), "terror:1"
    )
    assert result["party"]["failed"] == pytest.approx(1 - 0.45 * 0.75)
    assert result["how_many"]["failed"][2] == pytest.approx(0.55 * 0.25)
    assert result["exact"]


def test_witness_restricts_horror_to_one_member(run_json_report):
    result = run_json_report("odds", "watch-sanity", "terror:3@deegan")
    assert [member["chances"]["failed"] for member in result["members"]] == pytest.approx(
        [0, 0, 0, 0.55]
    )


@pytest.mark.parametrize("text", ["terror:4+weird@Bart", " TERROR : 4 @bart + Weird"])
def test_horror_parser_ignores_case_spacing_and_tag_position(text):
    assert parse_horror_spec(text, ["Al", "Bart"]) == HorrorSpec(
        "terror", 4, weird=True, witness="Bart"
    )


@pytest.mark.parametrize(
    ("arguments", "expected_hint"),
    [
        (["teror:3"], 'Did you mean "terror"?'),
        (["terror"], "severity from 1 to 5"),
        (["terror:6"], "severity from 1 to 5"),
        (["terror:3+wierd"], 'Did you mean "weird"?'),
        (["terror:3@Zed"], "Xameck, Bart, Montjoy or Squire Deegan"),
        ([], "Give a horror"),
        (["terror:1"] * 41, "limit for one encounter is 40"),
        (["--foe", "gohul"], 'Did you mean "ghoul"?'),
        (["--foe", "ghoul:many"], "ghoul:2"),
        (["--foe", "ghoul:51"], "limit for one fight is 50"),
        (["terror:1", "--vs", "--jaded maybe"], "In --vs"),
        (["terror:1", "--vs", ""], "--vs takes horrors"),
    ],
)
def test_usage_error_includes_hint(run_cli, arguments, expected_hint):
    exit_code, stdout, stderr = run_cli("odds", "watch-sanity", *arguments)
    assert (exit_code, stdout) == (2, "")
    assert expected_hint in stderr


def test_fight_is_sampled_and_reported_as_sampled(run_cli, run_json_report):
    arguments = "odds", "watch-sanity", "terror:2", "--foe", "ghoul:3", "--runs", 300
    result = run_json_report(*arguments)
    assert (result["exact"], result["runs"]) == (False, 300)
    assert 0 < result["party"]["dies"] < 1
    assert sum(result["fight"].values()) == pytest.approx(1)
    assert "Sampled from 300 runs" in " ".join(run_cli(*arguments)[1].split())


def test_vs_overrides_only_given_options(run_cli, run_json_report):
    first = "odds", "watch-dread", "terror:4", "--jaded", "never"
    second = run_json_report(*first, "--vs", "--bennies never")["vs"]
    assert second | {"warnings": []} == run_json_report(*first, "--bennies", "never")
    assert "B is easier" in run_cli(*first, "--vs", "terror:1")[1]


def test_report_starts_with_verdict_and_states_strategies(run_cli):
    out = run_cli("odds", "watch-dread", "terror:4")[1]
    assert out.splitlines()[3].startswith("Gentle. There is little danger to body or mind.")
    assert "(--bennies derangement)" in " ".join(out.split())


def test_report_fits_80_columns_and_sanitizes_names(run_cli, write_party):
    names = ["\\u001b[31m[bold]", "灯" * 40, *(f"{'W' * 38}{number}" for number in range(10))]
    party_path = write_party("sanity", *(f'name = "{name}", wisdom = 4' for name in names))
    for extra_arguments in ([], ["--vs", "terror:1"]):
        exit_code, stdout, _ = run_cli(
            "odds", party_path, "terror:5+cosmic", "nausea:2", *extra_arguments
        )
        assert exit_code == 0
        assert max(map(cell_len, stdout.splitlines())) <= 80
        assert "\x1b" not in stdout
        assert "[31m[bold]" in stdout


def test_color_requires_terminal_and_unset_no_color(run_cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in run_cli("odds", "watch-sanity", "terror:1")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run_cli("odds", "watch-sanity", "terror:1")[1]
