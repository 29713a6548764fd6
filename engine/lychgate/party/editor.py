"""`PartyEditor` edits a party file for the app's party builder, with undo.

Each change is validated by the party-file parser, then written atomically.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

import msgspec
import tomli_w

from lychgate.atomic_write import write_file_atomically
from lychgate.dice.random_source import SeededRandomSource
from lychgate.errors import LychgateError
from lychgate.party.file_format import (
    format_party_file,
    get_all_file_values,
    get_file_values,
    list_file_fields,
    list_member_file_values,
    parse_party_document,
)
from lychgate.party.file_triggers import build_trigger_fields, list_trigger_entries
from lychgate.party.form_fields import parse_integer
from lychgate.party.generation import generate_recruit
from lychgate.party.house_rules import HouseRuleValues, override_house_rules
from lychgate.party.model import MAX_MEMBERS, HouseRuleValue, Party
from lychgate.party.personas import assign_persona
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import Character
from lychgate.serialization import decode_custom_type, encode_custom_type
from lychgate.toml_document.diagnostic import InvalidFileError
from lychgate.toml_document.document import TomlDocument

INITIAL_MEMBER_COUNT = 3
FieldValues = dict[str, Any]


class PartyEditor:
    def __init__(self, path: Path, party: Party, content: bytes) -> None:
        self.path = path
        self.party = party
        self._file_content = content
        self._undo_stack: list[Party] = []

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls(path, parse_party_document(TomlDocument.from_file(path)), path.read_bytes())

    @classmethod
    def create_file(cls, name: str, party: Party, candidate_paths: Iterable[Path]) -> Self:
        """Write `party`, renamed to `name`, to the first of `candidate_paths` that is free."""
        party = _validate_party_data(
            _replace_name(_build_party_data(party.copy_for_new_run()), name)
        )
        content = format_party_file(party).encode()
        for path in candidate_paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                write_file_atomically(path, content, exclusive=True)
                return cls(path, party, content)
        raise FileExistsError(f"every one of candidate_paths exists for name={name!r}")

    @property
    def is_hand_written(self) -> bool:
        """Whether rewriting the file would lose comments or formatting."""
        return self._file_content != format_party_file(self.party).encode()

    def get_member_values(self, member_index: int) -> FieldValues:
        values: FieldValues = msgspec.to_builtins(
            self.party.members[member_index], enc_hook=encode_custom_type
        )
        return values | get_all_file_values(self.party.members[member_index])

    def rename_party(self, name: str) -> None:
        self._apply_change(_replace_name(_build_party_data(self.party), name))

    def set_gold(self, text: str) -> None:
        self._apply_change(_build_party_data(self.party) | {"gold": parse_integer(text or "0")})

    def set_house_rule(self, key: str, value: HouseRuleValue) -> None:
        self._apply_change(_build_party_data(override_house_rules(self.party, {key: value})))

    def set_member_field(self, member_index: int, key: str, value: object) -> None:
        """Set `key` to `value`, or to its default if None. Derived fields are recomputed."""
        data = _build_party_data(self.party)
        member = self.party.members[member_index]
        values = _get_underived_values(member, self.party.house_rules) | {key: value}
        if key == "name" and isinstance(value, str):
            _rename_bonds(data, member.name, " ".join(value.split()))
        data["member"][member_index] = {
            key: field_value for key, field_value in values.items() if field_value is not None
        }
        self._apply_change(data)

    def set_bond(self, member_index: int, other_index: int, bond: object) -> None:
        """Set the bond between two members in both directions. None is 0."""
        data = _build_party_data(self.party)
        for index, target_index in ((member_index, other_index), (other_index, member_index)):
            bonds = data["member"][index].setdefault("bonds", {})
            bonds[self.party.members[target_index].name] = bond or 0
        self._apply_change(data)

    def add_member(self) -> None:
        if len(self.party.members) >= MAX_MEMBERS:
            raise LychgateError(f"A party has {MAX_MEMBERS} members at most.")
        party = deepcopy(self.party)
        party.members.append(_generate_member(party, party.members))
        self._apply_change(_build_party_data(party))

    def reroll_member(self, member_index: int) -> None:
        """Replace the member with a random one, keeping `leader` and `retainer`."""
        party = deepcopy(self.party)
        old_member = party.members.pop(member_index)
        new_member = _generate_member(self.party, party.members)
        new_member.leader, new_member.retainer = old_member.leader, old_member.retainer
        party.members.insert(member_index, new_member)
        self._apply_change(_build_party_data(party))

    def remove_member(self, member_index: int) -> None:
        if len(self.party.members) == 1:
            raise LychgateError("A party needs at least one member.")
        party = deepcopy(self.party)
        del party.members[member_index]
        self._apply_change(_build_party_data(party))

    def undo_change(self) -> None:
        if self._undo_stack:
            self._write_party(self._undo_stack[-1])
            self._undo_stack.pop()

    def _apply_change(self, data: FieldValues) -> None:
        previous_party = self.party
        if (party := _validate_party_data(data)) != previous_party:
            self._write_party(party)
            self._undo_stack.append(previous_party)

    def _write_party(self, party: Party) -> None:
        if self.path.read_bytes() != self._file_content:
            raise LychgateError(f"{self.path} has been changed elsewhere. Open the party again.")
        content = format_party_file(party).encode()
        write_file_atomically(self.path, content)
        self.party, self._file_content = party, content


def generate_party(name: str, rules: str) -> Party:
    party = Party(name, rules, [])
    for _ in range(INITIAL_MEMBER_COUNT):
        party.members.append(_generate_member(party, party.members))
    return party


def _generate_member(party: Party, companions: list[Character]) -> Character:
    """Return a member whose name is not in `party`. `companions` gain a bond with them."""
    used_names = [member.name for member in party.members]
    member = generate_recruit(
        RULE_SETS[party.rules], SeededRandomSource(secrets.token_hex()), used_names
    )
    assign_persona(member, companions)
    return member


def _rename_bonds(data: FieldValues, old_name: str, new_name: str) -> None:
    for values in data["member"]:
        if old_name in values.get("bonds", ()):
            values["bonds"][new_name] = values["bonds"].pop(old_name)


def _build_party_data(party: Party) -> FieldValues:
    return {
        "name": party.name,
        "rules": party.rules,
        "gold": party.gold,
        "house_rules": party.house_rules,
        "member": list_member_file_values(party),
    }


def _replace_name(data: FieldValues, name: str) -> FieldValues:
    if not name.strip():
        raise LychgateError("A party needs a name.")
    return data | {"name": name}


def _get_underived_values(member: Character, house_rules: HouseRuleValues) -> FieldValues:
    """Return the party-file values of `member`, without those that equal their derived default."""
    values = get_file_values(member)
    saved_names = {field.name: field.encode_name for field in msgspec.structs.fields(member)}
    saved_keys = {
        field.encode_name: saved_names.get(field.name) for field in list_file_fields(type(member))
    }
    triggers = values.pop("triggers")
    fixed_fields: FieldValues = {**build_trigger_fields(list_trigger_entries(member))}
    if house_rules:
        fixed_fields["house_rules"] = house_rules
    for key in list(values):
        remaining = {
            other_key: field_value for other_key, field_value in values.items() if other_key != key
        }
        saved = {saved_keys[file_key]: value for file_key, value in remaining.items()}
        with suppress(msgspec.ValidationError):
            if (
                msgspec.convert(saved | fixed_fields, type(member), dec_hook=decode_custom_type)
                == member
            ):
                values = remaining
    return values | {"triggers": triggers}


def _validate_party_data(data: FieldValues) -> Party:
    """Return the party as its file would parse. Errors omit locations, as no file exists yet."""
    try:
        party = parse_party_document(TomlDocument(Path("party"), tomli_w.dumps(data)))
        return parse_party_document(TomlDocument(Path("party"), format_party_file(party)))
    except InvalidFileError as error:
        causes = (
            f"{diagnostic.message} {diagnostic.fix}".strip() for diagnostic in error.diagnostics
        )
        raise LychgateError("\n".join(causes)) from None
