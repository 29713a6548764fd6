"""Derives a party's counterpart under another rule set, for a scenario that declares none."""

from copy import deepcopy

from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import Character
from lychgate.rules.neutral_sheet import NeutralSheet

# Each rule set has its own scale of `xp`, and its own `house_rules`.
_COPIED_FIELDS = tuple(
    name for name in Character.__struct_fields__ if name not in ("xp", "house_rules")
)


def derive_party(source: Party, rules: str) -> Party:
    """Return the members of the party file `source` as starting characters under `rules`."""
    members = []
    for source_member in source.members:
        member = RULE_SETS[rules].derive_character(NeutralSheet.from_character(source_member))
        for name in _COPIED_FIELDS:
            setattr(member, name, deepcopy(getattr(source_member, name)))
        members.append(member)
    return Party(source.name, rules, members, source.gold)
