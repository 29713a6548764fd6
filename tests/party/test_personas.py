"""Backgrounds, wants, voices and bonds in party files, the editor, recruits and old saves."""

import pytest

from lychgate.campaign.party_creation import create_party_copy, create_random_party
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.storage.store import SaveStore
from lychgate.errors import LychgateError
from lychgate.party.file_format import PERSONA_KEYS, format_party_file, read_party_file
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.toml_document.diagnostic import InvalidFileError
from support.cli_driver import DATA_DIRECTORY
from support.games import choose_options, start_session, write_scenario_file


def read_party(directory, **keys_by_name):
    tables = (f'[[member]]\nname = "{name}"\n{keys}\n' for name, keys in keys_by_name.items())
    path = directory / "us.party.toml"
    path.write_text(f'rules = "sanity"\n{"".join(tables)}', "utf-8")
    return read_party_file(path)


def get_bonds(party):
    return {member.name: member.bonds for member in party.members}


def get_persona(member):
    return [getattr(member, key) for key in PERSONA_KEYS]


def test_one_sided_bond_is_mutual_unless_the_other_side_is_given(tmp_path):
    party = read_party(tmp_path, Ann="bonds = { Bo = 2, Cy = -3 }", Bo="", Cy="bonds.Ann = 0")
    expected = {"Ann": {"Bo": 2, "Cy": -3}, "Bo": {"Ann": 2}, "Cy": {"Ann": 0}}
    assert get_bonds(party) == expected
    (tmp_path / "copy.toml").write_text(format_party_file(party), "utf-8")
    assert get_bonds(read_party_file(tmp_path / "copy.toml")) == expected


@pytest.mark.parametrize(
    ("keys", "expected_text"),
    [
        ("bonds = { Ann = 1 }", '"Ann" has a bond with themself'),
        ("bonds = { Bartt = 1 }", 'Did you mean "Bart"?'),
        ("bonds = { Zed = 1 }", '"Zed", who is not in this party'),
        ("bonds = { Bart = 4 }", "3"),
        ('voice = "dri"', '"dry"'),
    ],
)
def test_invalid_value_is_reported_at_its_line(tmp_path, keys, expected_text):
    with pytest.raises(InvalidFileError) as error:
        read_party(tmp_path, Ann=keys, Bart="")
    (diagnostic,) = error.value.diagnostics
    assert diagnostic.line == 4
    assert expected_text in f"{diagnostic.message} {diagnostic.fix}"


@pytest.mark.parametrize("party_id", list_bundled_party_ids())
def test_ready_made_members_are_the_same_people_under_each_rule_set(party_id):
    personas = list(map(get_persona, load_party(party_id).members))
    reference = load_party(f"{party_id.partition('-')[0]}-sanity")
    assert personas == list(map(get_persona, reference.members))
    assert all(background and want and voice for background, want, voice, _ in personas)


def test_editor_keeps_bonds_consistent():
    editor = create_party_copy("Us", load_party("veterans-sanity"))
    editor.set_member_field(1, "name", " Old  Luke ")
    assert get_bonds(editor.party)["Wick"] == {"Captain Orrery": 1, "Old Luke": -1}
    with pytest.raises(LychgateError, match="Wick") as error:
        editor.set_member_field(1, "name", "Wick")
    assert "bond" not in str(error.value)
    editor.remove_member(0)
    editor.set_bond(0, 1, 3)
    assert get_bonds(editor.party) == {"Old Luke": {"Wick": 3}, "Wick": {"Old Luke": 3}}
    editor.reroll_member(0)
    assert list(editor.party.members[1].bonds) == [editor.party.members[0].name]


def test_rolled_members_are_distinct_and_all_have_bonds():
    editor = create_random_party("Us", "dread")
    editor.add_member()
    members = editor.party.members
    for key in ("background", "want", "voice"):
        assert len({getattr(member, key) for member in members} - {""}) == 4
    assert [len(member.bonds) for member in members] == [3] * 4


def test_recruit_has_a_persona_and_export_omits_the_departed(tmp_path):
    scene = '[[scene]]\nid = "a"\ndo = [{ kill = "leader" }]\ngoto = "end"'
    session = start_session(write_scenario_file(tmp_path, scene), "watch-sanity")
    session.begin_downtime()
    choose_options(session, "sensible")
    *others, recruit = session.party.members
    assert recruit.want and list(recruit.bonds) == [member.name for member in others]
    assert "Xameck" in session.party.find_member("Bart").bonds
    assert "Xameck" not in format_party_file(session.party)


def test_format_1_save_of_a_ready_made_party_gets_its_personas():
    directories = (DATA_DIRECTORY / "released_saves" / "format-1").iterdir()
    parties = [SaveStore("s", directory).read().get_state().party for directory in directories]
    wants = {member.name: member.want for party in parties for member in party.members}
    assert wants["Bart"] == "to be forgiven by his brother"
    assert wants["Wick"] and not wants["Ada"]
