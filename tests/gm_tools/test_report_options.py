"""Tests `odds` and `simulate` options: `--vs`, horror tags, warnings and printed commands."""

import json
import shlex
from argparse import ArgumentParser

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.cli.commands import simulate
from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.gm_tools.lab.export import build_playable_scenario

PHOBIC_MEMBER = 'name = "A", derangements = [{ name = "phobia", thing = "Ghoul" }]'


def test_every_vs_is_reported(run_json_report, run_cli):
    arguments = "odds", "watch-dread", "terror:1", "--vs", "terror:3", "--vs", "terror:5"
    result = run_json_report(*arguments)
    assert [version["horrors"] for version in result["versions"]] == [
        [f"terror:{n}"] for n in (1, 3, 5)
    ]
    assert result["vs"] == result["versions"][1]
    output = run_cli(*arguments)[1]
    assert "C is harder than A" in output and "A→B→C" in output


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--runs", 5], ["--runs has no effect without a fight."]),
        (["--seed", 0], ["--seed has no effect without a fight."]),
        (["--vs", "--policy random"], ["In --vs: --policy has no effect without a fight."]),
        (["--jaded", "never"], ["--jaded has no effect under Old-school Sanity."]),
        (["terror:2+sudden"], ["+sudden has no effect under Old-school Sanity."]),
        (["--runs", 5, "--vs", "--foe ghoul"], []),
        (["--jaded", "never", "--vs", "--party watch-dread"], []),
    ],
)
def test_option_without_effect_gets_a_warning(run_json_report, run_cli, arguments, expected):
    assert run_json_report("odds", "watch-sanity", "terror:1", *arguments)["warnings"] == expected
    output = run_cli("odds", "watch-sanity", "terror:1", *arguments)[1]
    assert [line for line in output.splitlines() if "no effect" in line] == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["terror:1", "--vs", "--jaded never --jaded=always"], "--jaded is given twice"),
        (["terror:1+thing"], "needs a name"),
        (["terror:1+thing=a+thing=b"], "more than one +thing"),
        (["terror:1+sudden=no"], "takes no value"),
    ],
)
def test_conflicting_input_is_a_usage_error(run_cli, arguments, expected):
    exit_code, _, error = run_cli("odds", "watch-dread", *arguments)
    assert exit_code == 2 and expected in error


def test_named_thing_triggers_phobia(run_json_report, write_party):
    path = write_party("dread", PHOBIC_MEMBER)
    plain, named = (
        run_json_report("odds", path, horror) for horror in ("terror:3", "terror:3@A+thing=ghoul")
    )
    assert named["party"]["failed"] > plain["party"]["failed"]
    assert (
        'Did you mean "Ghoul"?'
        in run_json_report("odds", path, "terror:3+thing=Ghol")["warnings"][0]
    )


def test_lab_export_keeps_thing_and_sudden(write_party):
    path = write_party("dread", PHOBIC_MEMBER)
    encounter = Encounter((HorrorSpec("terror", 3, sudden=True, thing="Ghoul"),))
    experiment = Experiment(str(path), load_party(path).copy_for_new_run(), encounter)
    [horror] = build_playable_scenario(experiment).horrors.values()
    assert (horror.sudden, horror.thing) == (True, "Ghoul")


def test_lab_command_runs_for_party_name_with_leading_hyphen(
    run_cli, write_party, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    path = write_party("dread", 'name = "Dr X: the +weird"').rename("-it's ours.toml")
    encounter = Encounter((HorrorSpec("terror", 3, witness="Dr X: the +weird", sudden=True),))
    command = Experiment(str(path), load_party(path).copy_for_new_run(), encounter).format_command()
    exit_code, output, _ = run_cli("odds", "--json", *shlex.split(command)[2:])
    assert (exit_code, json.loads(output)["horrors"]) == (0, ["terror:3+sudden@Dr X: the +weird"])


def test_example_command_runs_for_scenario_name_with_leading_hyphen(
    run_cli, write_scenario, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    write_scenario().rename("-a story.toml")
    result = json.loads(run_cli("simulate", "--json", "--", "-a story.toml")[1])
    assert run_cli(*shlex.split(result["examples"][0]["command"])[1:])[0] == 0


def test_witness_matches_as_typed_also_inside_vs(run_json_report, write_party):
    path = write_party("sanity", 'name = "A"', 'name = "Zoë O’Neil"')
    result = run_json_report(
        "odds", path, "terror:4@O'Neil", "--vs", "terror:2@o'neil terror:1@\"zoe O'Neil\""
    )
    assert result["horrors"] == ["terror:4@Zoë O’Neil"]
    assert result["vs"]["horrors"] == ["terror:2@Zoë O’Neil", "terror:1@Zoë O’Neil"]


def test_reports_name_the_party_file(
    run_json_report, run_cli, write_party, write_scenario, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    name = write_party("sanity", 'name = "A"').name
    expected = f"the file {name}"
    assert run_json_report("odds", name, "terror:1")["party_source"] == expected
    assert (
        run_json_report("simulate", write_scenario(), "--party", name)["party_source"] == expected
    )
    assert expected in run_cli("odds", name, "terror:1")[1]
    assert (
        expected in run_cli("simulate", write_scenario(), "--party", name, "--html", "out.html")[1]
    )
    assert expected in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_html_is_written_when_stdout_is_a_broken_pipe(write_scenario, tmp_path, monkeypatch):
    def raise_broken_pipe(_):
        raise BrokenPipeError

    monkeypatch.setattr(simulate, "print_json", raise_broken_pipe)
    simulate.configure_parser(parser := ArgumentParser())
    path = tmp_path / "out.html"
    with pytest.raises(BrokenPipeError):
        simulate.run_command(
            parser.parse_args([str(write_scenario()), "--json", "--html", str(path)])
        )
    assert path.read_text(encoding="utf-8").endswith("</html>\n")
