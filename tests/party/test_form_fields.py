"""The party builder's fields, under every rule set."""

import pytest

from lychgate.campaign.party_creation import create_party_copy
from lychgate.campaign.party_lookup import load_party
from lychgate.party.form_fields import list_form_fields
from lychgate.rule_sets.registry import RULE_SETS


@pytest.mark.parametrize("rules", RULE_SETS)
def test_typing_the_displayed_value_changes_nothing(rules):
    editor = create_party_copy("Us", load_party(f"veterans-{rules}"))
    expected = editor.get_member_values(0)
    for field in list_form_fields(editor.party.rule_set):
        if field.accepts_text and not field.choices and not field.item_fields:
            value = field.parse_value(field.format_value(expected[field.key]))
            editor.set_member_field(0, field.key, value)
            assert editor.get_member_values(0)[field.key] == expected[field.key], field.key


@pytest.mark.parametrize("rules", RULE_SETS)
def test_cycling_keeps_the_type_of_a_value(rules):
    editor = create_party_copy("Us", load_party(f"watch-{rules}"))
    values = editor.get_member_values(0)
    for field in list_form_fields(editor.party.rule_set):
        if field.can_cycle and (value := values[field.key]) is not None:
            assert type(field.cycle_value(value, 1)) is type(value), field.key
