"""The `triggers` key of party files: errors, the round trip, and the builder's editor."""

import pytest

from lychgate.party.editor import PartyEditor
from lychgate.party.file_format import format_party_file, get_all_file_values, read_party_file
from lychgate.party.form_fields import list_form_fields
from lychgate.toml_document.diagnostic import InvalidFileError
from support.rule_set_names import SAMPLE_RULE_SETS

CHOIR = {"theme": "water", "cause": "The drowned choir", "depth": 2, "place": "Tannitz"}
CHOIR_TOML = '{ theme = "Water", cause = "The drowned choir", depth = 2, place = "Tannitz" }'


@pytest.fixture(params=SAMPLE_RULE_SETS)
def write_triggers(request, tmp_path):
    def write_party(entries):
        path = tmp_path / "party.toml"
        path.write_text(
            f'rules = "{request.param}"\n[[member]]\nname = "Ann"\ntriggers = [\n{entries}\n]\n'
        )
        return path

    return write_party


def test_triggers_round_trip_without_those_overcome(write_triggers):
    path = write_triggers(CHOIR_TOML + ', { theme = "bells", cause = "A peal" }')
    party = read_party_file(path)
    assert party.members[0].trigger_depths == {"water": 2, "bells": 1}
    party.members[0].trigger_depths["bells"] = 0
    path.write_text(format_party_file(party))
    assert get_all_file_values(read_party_file(path).members[0])["triggers"] == [CHOIR]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{ theme = "fire", cause = "X", depth = 4 }', "1 to 3"),
        ('{ theme = "fire" }', '"cause"'),
        ('{ theme = "fire", cause = " " }', '"cause" is empty'),
        ('{ theme = "hieghts", cause = "X" }', 'a near miss of "heights"'),
        ('{ theme = "water", cause = "X" }', "line 5"),
    ],
)
def test_invalid_trigger_is_reported_at_its_line(write_triggers, entry, message):
    with pytest.raises(InvalidFileError) as error:
        read_party_file(write_triggers(f"{CHOIR_TOML},\n{entry}"))
    assert "party.toml:6:" in str(error.value)
    assert message in str(error.value)


def test_editor_keeps_triggers_and_adds_one(write_triggers):
    editor = PartyEditor.from_file(path := write_triggers(CHOIR_TOML))
    editor.set_member_field(0, "xp", 3)
    (field,) = (item for item in list_form_fields(editor.party.rule_set) if item.key == "triggers")
    entries = field.toggle_choice(editor.get_member_values(0)["triggers"], "fire")
    editor.set_member_field(0, "triggers", entries)
    assert get_all_file_values(read_party_file(path).members[0])["triggers"] == [
        CHOIR,
        {"theme": "fire", "cause": "An old memory", "depth": 1, "place": ""},
    ]
