"""`check`, `test`, `map`, `proof`, `pack` and `schema`, given a campaign."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from lychgate import resources
from support.campaign_files import CAMPAIGN, INTERLUDE, format_night, write_campaign

CARRIED_LAMP = '\n[[item]]\nid = "lamp"\nname = "Lamp"\ncarried = true\n'
NIGHT_PLAYTHROUGHS = """
[[playthrough]]
name = "Goes home"
steps = [{ choose = "Go home", ending = "home" }]

[[playthrough]]
name = "Runs"
steps = ["Run"]

[[playthrough]]
name = "Late"
from = "home"
steps = []
"""
CAMPAIGN_PLAYTHROUGH = """[[playthrough]]
name = "To the end"
nights = ["well", "mill"]
use = { well = "Runs", house = "Sleeps", crypt = "Goes home" }
ending = "home"
"""
PLAYTHROUGH_FILES = {
    "well.test": NIGHT_PLAYTHROUGHS,
    "crypt.test": NIGHT_PLAYTHROUGHS,
    "house.test": '[[playthrough]]\nname = "Sleeps"\nsteps = ["Sleep"]',
    "campaign.test": CAMPAIGN_PLAYTHROUGH,
}


def add_to_first_choice(text, line):
    return text.replace("[[scene.choice]]\n", f"[[scene.choice]]\n{line}\n", 1)


def list_findings(run_cli, path):
    report = json.loads(run_cli("check", path, "--json").stdout)
    assert not report["unread"]
    return [
        (Path(item["path"]).name, item["code"], f"{item['message']}. {item['fix']}")
        for item in report["problems"]
    ]


def test_check_reports_the_campaign_file_and_every_part_in_one_pass(workspace, run_cli):
    assert list_findings(run_cli, write_campaign(workspace)) == []
    well = format_night("well").replace('goto = "home"', 'goto = "hom"')
    directory = write_campaign(
        workspace, CAMPAIGN.replace('"gate"', '"gat"'), well=well, house=INTERLUDE + "[vars]\nx = 1"
    )
    findings = [finding[:2] for finding in list_findings(run_cli, directory)]
    assert findings == [("campaign.toml", "E301"), ("well.toml", "E301"), ("house.toml", "W605")]


def test_check_resolves_references_to_a_part_in_another_directory(workspace, run_cli):
    condition = (
        "if = \"ended('well', 'hom') or recall('well', 'x', 0) > 0 or campaign.last == 'wel'\""
    )
    directory = write_campaign(workspace, mill=add_to_first_choice(format_night("mill"), condition))
    messages = " ".join(finding[2] for finding in list_findings(run_cli, directory))
    assert '"well" has no ending called "hom"' in messages
    assert '"well" does not keep "x"' in messages
    assert 'The Saga has no night called "wel", so campaign.last is never that' in messages


@pytest.mark.parametrize(
    ("house_suffix", "house_line", "expected_findings"),
    [
        (CARRIED_LAMP, 'do = [{ give = "lamp" }]', []),
        ("", 'do = [{ give = "lamp" }]', [("well.toml", 'carried = true in "house" too')]),
        ("", "", [("well.toml", "Give it in a part of The Saga")]),
    ],
)
def test_check_follows_a_carried_item(
    workspace, run_cli, house_suffix, house_line, expected_findings
):
    well = add_to_first_choice(format_night("well"), "if = \"count('lamp') > 1\"") + CARRIED_LAMP
    house = add_to_first_choice(INTERLUDE, house_line) + house_suffix
    directory = write_campaign(workspace, well=well, house=house)
    assert list_findings(run_cli, directory / "well.toml") == []
    findings = list_findings(run_cli, directory)
    assert len(findings) == len(expected_findings)
    for (name, _, message), (expected_name, text) in zip(findings, expected_findings, strict=True):
        assert name == expected_name and text in message


def test_check_reports_a_carried_item_that_no_other_part_declares(workspace, run_cli):
    well = add_to_first_choice(format_night("well"), 'do = [{ give = "lamp" }]') + CARRIED_LAMP
    [(name, code, message)] = list_findings(run_cli, write_campaign(workspace, well=well))
    assert (name, code) == ("well.toml", "W201") and "no other part declares" in message


def test_check_with_a_save_describes_the_part_being_played(workspace, run_in_workspace):
    write_campaign(workspace)
    run_in_workspace("play", "saga", "--save", "a", typed="2")
    assert 'It goes on at "door"' in run_in_workspace("check", "saga", "--save", "a").stdout


def test_directory_with_a_differently_named_campaign_file_says_what_to_do(workspace, run_cli):
    directory = write_campaign(workspace)
    (directory / "campaign.toml").rename(directory / "saga.toml")
    assert "rename it campaign.toml" in run_cli("check", directory).stderr


@pytest.mark.parametrize("interlude", [True, False])
def test_test_runs_the_parts_playthroughs_and_the_campaigns(workspace, run_cli, interlude):
    text, files = CAMPAIGN, dict(PLAYTHROUGH_FILES)
    if not interlude:
        text = text.replace('interlude = "house"', "")
        files["campaign.test"] = CAMPAIGN_PLAYTHROUGH.replace('house = "Sleeps", ', "")
    result = run_cli("test", write_campaign(workspace, text, **files))
    assert result.exit_code == 0, result
    assert result.stdout.count("ok    Goes home") == 2
    assert "The Mill has no playthroughs." in result.stdout
    assert "ok    To the end" in result.stdout


def test_failed_campaign_playthrough_shows_its_line_and_route(workspace, run_cli):
    text = CAMPAIGN_PLAYTHROUGH.replace('ending = "home"', 'ending = "defeat"')
    directory = write_campaign(workspace, **PLAYTHROUGH_FILES | {"campaign.test": text})
    result = run_cli("test", directory / "campaign.test.toml")
    assert result.exit_code == 1
    assert "campaign.test.toml:5" in result.stdout
    assert 'the campaign ended at "home" in victory' in result.stdout
    assert "gate (only) > well (rout) > house (morning) > mill (" in result.stdout
    assert run_cli("test", directory).exit_code == 1


def test_parts_playthrough_sees_what_earlier_parts_did(workspace, run_cli):
    crypt = add_to_first_choice(format_night("crypt"), 'if = "campaign.defeats == 0"')
    directory = write_campaign(workspace, crypt=crypt, **PLAYTHROUGH_FILES)
    assert run_cli("test", directory / "crypt.toml").exit_code == 0
    stdout = run_cli("test", directory / "campaign.test.toml").stdout
    assert "crypt.test.toml:4" in stdout and "is not on offer" in stdout


def test_scenario_playthrough_can_state_a_campaign_position(workspace, run_cli):
    text = """[[playthrough]]
    name = "Third night"
    campaign = { night = 3, nights = 6, played = { mill = "defeat", crypt = "victory" } }
    steps = [{ expect = ["campaign.night == 3", "campaign.last == 'crypt'", "campaign.defeats == 1"] }]
    """  # noqa: E501
    directory = write_campaign(workspace, **{"well.test": text})
    assert run_cli("test", directory / "well.toml").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "expected_text"),
    [
        ('"mill"]', '"mil"]', 'no night called "mil"'),
        ('"mill"]', '"well"]', "listed twice"),
        ('"Runs"', '"Run"', 'Did you mean "Runs"?'),
        ('"Runs"', '"Late"', "a part starts at its beginning"),
        ("house =", "hose =", 'no part called "hose"'),
        ('ending = "home"', 'ending = "morning"', 'no ending called "morning"'),
        ('ending = "home"', "", 'needs "ending"'),
    ],
)
def test_invalid_campaign_playthrough_is_reported(workspace, run_cli, old, new, expected_text):
    files = PLAYTHROUGH_FILES | {"campaign.test": CAMPAIGN_PLAYTHROUGH.replace(old, new)}
    path = write_campaign(workspace, **files) / "campaign.test.toml"
    [(name, _, message)] = list_findings(run_cli, path)
    assert name == "campaign.test.toml" and expected_text in message


def test_map_shows_the_structure_in_each_format(workspace, run_cli):
    directory = write_campaign(workspace)
    assert run_cli("map", directory).stdout.splitlines() == [
        "The Saga: 3 nights",
        "",
        "● prologue: gate · The Gate",
        "▼",
        "◆ 2 nights, in the player's order",
        "├─ mill · The Mill",
        "├─ well · The Well",
        "└─ after each: house · The House",
        "▼",
        "● finale: crypt · The Crypt",
        "▼",
        "● epilogue, at any end: after · Afterwards",
        "",
        "From night 2: severity +1, tests -1",
    ]
    mermaid = run_cli("map", directory, "--format", "mermaid").stdout
    assert 'n5["crypt<br>The Crypt"]' in mermaid and 'n4 -->|"every night played"| n5' in mermaid
    assert "n3 -> n4" in run_cli("map", directory, "--format", "dot").stdout


def test_proof_has_a_title_page_and_every_part(workspace, run_cli):
    lines = run_cli("proof", write_campaign(workspace)).stdout.splitlines()
    assert [line[2:] for line in lines if line.startswith("# ")] == [
        "The Saga", "The Gate", "The Mill", "The Well", "The House", "The Crypt", "Afterwards",
    ]  # fmt: skip
    assert "You reach the crypt." in lines


@pytest.mark.parametrize("file_name", ["campaign", "saga"])
def test_packed_campaign_works_with_every_command(workspace, run_in_workspace, file_name):
    text = CAMPAIGN.replace("prologue", 'party = { dread = "us.party.toml" }\nprologue')
    party = 'name = "Us"\nrules = "dread"\nmember = [{ name = "Ada" }]'
    files = PLAYTHROUGH_FILES | {"us.party": party, "unused": format_night("barn")}
    directory = write_campaign(workspace, text, **files)
    (directory / "mill" / "all.test.toml").write_text(NIGHT_PLAYTHROUGHS)
    for suffix in (".toml", ".test.toml"):
        (directory / f"campaign{suffix}").rename(directory / f"{file_name}{suffix}")
    result = run_in_workspace("pack", directory / f"{file_name}.toml", "-o", "copy (1).zip")
    assert result.exit_code == 0, result
    shutil.rmtree(directory)
    with zipfile.ZipFile("copy (1).zip") as archive:
        names = archive.namelist()
    assert "saga/campaign.toml" in names and "saga/unused.toml" not in names
    assert run_in_workspace("check", "copy (1).zip").stdout == "No problems found.\n"
    stdout = run_in_workspace("test", "copy (1).zip").stdout
    assert stdout.count("ok    Goes home") == 3 and "ok    To the end" in stdout
    for arguments in (["map"], ["proof"], ["pack"], ["simulate", "--runs", "20"]):
        assert run_in_workspace(*arguments, "copy (1).zip").exit_code == 0
    assert Path("saga.zip").read_bytes() == Path("copy (1).zip").read_bytes()
    assert run_in_workspace("check", "copy (1).zip/mill").exit_code == 0
    assert "Ada" in run_in_workspace("play", "copy (1).zip", "--save", "a", typed="1").stdout
    assert "Night 1 of 3: victory" in run_in_workspace("play", "--save", "a", typed="1").stdout


def test_packed_bundled_campaign_names_the_stories_and_does_not_hold_them(workspace, run_cli):
    name = resources.DEFAULT_CAMPAIGN_ID
    assert run_cli("pack", name).exit_code == 0
    with zipfile.ZipFile(f"{name}.zip") as archive:
        assert not any(resources.DEFAULT_SCENARIO_ID in entry for entry in archive.namelist())
    assert run_cli("map", f"{name}.zip").stdout == run_cli("map", name).stdout


@pytest.mark.parametrize(
    ("flag", "key"), [("--campaign", '"interlude"'), ("--campaign-playthroughs", '"use"')]
)
def test_schema_describes_campaign_files(run_cli, flag, key):
    assert key in json.dumps(json.loads(run_cli("schema", flag).stdout))
