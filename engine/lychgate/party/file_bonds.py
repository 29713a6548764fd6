"""Converts between the `bonds` of a party file and those of its members.

In a file, an entry that the other member does not return applies in both directions.
"""

from collections.abc import Sequence

from lychgate.rules.bonds import get_bond
from lychgate.rules.character import Character
from lychgate.text_format import format_list, suggest_closest_match
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.document import TomlDocument


def resolve_bonds(document: TomlDocument, members: Sequence[Character]) -> None:
    """Report each entry that names no other member, and mirror the one-sided entries."""
    members_by_name = {member.name: member for member in members}
    if len(members_by_name) < len(members):
        return  # The duplicate name is the error to fix first.
    for index, member in enumerate(members):
        other_names = [name for name in members_by_name if name != member.name]
        for name, bond in member.bonds.items():
            if name in other_names:
                members_by_name[name].bonds.setdefault(member.name, bond)
                continue
            if name == member.name:
                cause = f"{quote_text(name)} has a bond with {member.get_pronoun('themself')}"
                fix = "Remove it, or name another member."
            else:
                cause = f"there is a bond with {quote_text(name)}, who is not in this party"
                choices = format_list([*map(quote_text, other_names)], "or")
                fix = suggest_closest_match(name, other_names) or (
                    f"Remove it, or name {choices}." if other_names else "Remove it."
                )
            key_path = ("member", index, "bonds", name)
            document.report_diagnostic(
                descriptors.BAD_VALUE, key_path, at_key=True, cause=cause, fix=fix
            )


def get_file_bonds(member: Character, members: Sequence[Character]) -> dict[str, int]:
    """Return the entries to write for `member`: a 0 is needed only to prevent mirroring."""
    return {
        other.name: get_bond(member, other.name)
        for other in members
        if get_bond(member, other.name) or get_bond(other, member.name)
    }
