"""Gives the members of a ready-made party, in a format 1 save, their backgrounds and bonds."""

from typing import Any

from lychgate.party.file_format import PERSONA_KEYS, read_party_file
from lychgate.rule_sets.registry import get_bundled_party_files

# The start of each ready-made party's id, by its name in format 1.
_ID_PREFIXES = {
    "Miss Thackeray, alone": "investigator",
    "The survey team": "survey",
    "The old bearers": "veterans",
    "The night watch": "watch",
}


def add_personas(party: dict[str, Any], members: list[Any]) -> None:
    """Edit `members`, those of `party` and its departed. A recruit is left unchanged."""
    prefix = _ID_PREFIXES.get(str(party.get("name")))
    if not (prefix and (path := get_bundled_party_files().get(f"{prefix}-{party.get('rules')}"))):
        return
    ready_made_party = read_party_file(path)
    for member in members:
        if isinstance(member, dict) and (
            source := ready_made_party.find_member(member.get("name"))
        ):
            for key in PERSONA_KEYS:
                member.setdefault(key, getattr(source, key))
