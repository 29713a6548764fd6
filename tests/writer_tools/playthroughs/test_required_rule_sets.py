"""Which rule sets a playthrough with no `rules` must hold under."""

import pytest

SCENARIO = """
scenario = {{ title = "A story", party = {{ {parties} }} }}
scene = [
  {{ id = "a", goto = [{{ if = "leader.name == 'Ann'", to = "good" }}, {{ to = "bad" }}] }},
  {{ id = "good", ending = {{ outcome = "victory" }} }},
  {{ id = "bad", ending = {{ outcome = "defeat" }} }},
]
"""
# A derived sheet has no derangements.
MEMBER = 'name = "Ann", derangements = [{ name = "apathy" }]'
DREAD_ONLY_STEP = """{ expect = "leader.deranged('apathy')" }"""


@pytest.fixture
def run_playthrough(run_cli, write_party, tmp_path):
    def run_test_command(parties, step, keys=""):
        write_party("dread", MEMBER)
        (tmp_path / "story.toml").write_text(SCENARIO.format(parties=parties), "utf-8")
        playthrough = f'[[playthrough]]\nname = "P"\nsteps = [{step}]\n{keys}'
        (tmp_path / "story.test.toml").write_text(playthrough, "utf-8")
        return run_cli("test", tmp_path / "story.toml")

    return run_test_command


def test_derived_cast_takes_the_same_route(run_playthrough):
    result = run_playthrough('dread = "dread.toml"', '{ ending = "good" }')
    assert result.exit_code == 0 and "ok    P (every rule set)" in result.stdout


def test_mismatch_under_an_unnamed_rule_set_is_skipped(run_playthrough):
    result = run_playthrough('dread = "dread.toml"', DREAD_ONLY_STEP)
    assert result.exit_code == 0
    assert "ok    P (dread)" in result.stdout and "skip  P (sanity" in result.stdout


@pytest.mark.parametrize(
    ("parties", "keys"),
    [
        ('dread = "dread.toml", sanity = "watch-sanity"', ""),
        ('dread = "dread.toml"', 'rules = "sanity"'),
        ("", ""),
    ],
)
def test_mismatch_under_a_named_or_implied_rule_set_fails(run_playthrough, parties, keys):
    result = run_playthrough(parties, DREAD_ONLY_STEP, keys)
    assert result.exit_code == 1 and "FAIL  P (" in result.stdout
