"""Parses, validates and writes party files (TOML).

The schema is derived from each rule set's character struct: a field with a description is a
party-file key.
"""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from lychgate.party.file_bonds import get_file_bonds, resolve_bonds
from lychgate.party.file_triggers import (
    TriggerList,
    build_trigger_fields,
    check_trigger_entries,
    list_trigger_entries,
)
from lychgate.party.house_rules import assign_house_rules, get_changed_values
from lychgate.party.model import MAX_MEMBERS, Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import Character
from lychgate.rules.skills import RuleSkills, get_skill_key
from lychgate.serialization import encode_custom_type, format_inline_toml
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import KeyPath, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation

PERSONA_KEYS = ("background", "want", "voice", "bonds")  # listed after the rule set's keys
# The one key that is not a field of `Character`, which holds each part of it in a dict.
TRIGGERS_FIELD = msgspec.structs.FieldInfo(
    "triggers", "triggers", TriggerList, default_factory=list
)
_RulesName = Literal[tuple(RULE_SETS)]  # type: ignore[valid-type]
_RulesOnly = msgspec.defstruct("RulesOnly", [("rules", _RulesName)])


def read_party_file(path: Path) -> Party:
    return parse_party_document(TomlDocument.from_file(path))


def parse_party_document(document: TomlDocument) -> Party:
    """Raises InvalidFileError with every diagnostic if `document` is not a valid party file."""
    if "scene" in document.data and "member" not in document.data:
        cause = "this file is a scenario, and a party is needed here"
        document.report_diagnostic(descriptors.BAD_VALUE, ("scene",), cause=cause)
        document.raise_for_errors()
    header: Any = document.convert_strict(_RulesOnly)
    document.raise_for_errors()
    parsed: Any = document.convert_strict(build_party_schema(header.rules))
    if document.errors:
        from lychgate.party.rule_set_hints import add_rule_set_hints

        add_rule_set_hints(document, header.rules, build_party_schema)
    document.raise_for_errors()
    members = [_build_member(header.rules, member_data) for member_data in parsed.member]
    names = [member.name for member in members]
    for index, name in enumerate(names):
        if not name:
            document.report_diagnostic(
                descriptors.BAD_VALUE, ("member", index, "name"), cause='"name" is empty'
            )
        elif (first_index := names.index(name)) < index:
            location = f"line {document.get_line_number(('member', first_index, 'name'))}"
            details = {"kind": "member", "name": quote_text(name), "first": location}
            document.report_diagnostic(descriptors.DUPLICATE, ("member", index, "name"), **details)  # type: ignore[arg-type]
    for member_index, member_data in enumerate(parsed.member):
        _check_skills(document, ("member", member_index, "skills"), member_data, header.rules)
        _check_entries(document, member_index, members[member_index])
        triggers_location = SourceLocation(document, ("member", member_index, "triggers"))
        check_trigger_entries(member_data.triggers, triggers_location)
    resolve_bonds(document, members)
    party_name = " ".join(parsed.name.split()) or document.path.name.split(".")[0]
    house_rules = get_changed_values(parsed.house_rules)
    party = Party(party_name, header.rules, members, parsed.gold, house_rules=house_rules)
    assign_house_rules(party, members)
    for member_index, member in enumerate(members):
        for keys, cause in member.find_house_rule_conflicts().items():
            key_path: KeyPath = ("member", member_index, *keys)
            document.report_diagnostic(descriptors.BAD_VALUE, key_path, cause=cause)
    if all(member.retainer for member in members):
        cause = "every member is a retainer, and a party needs a player character"
        document.report_diagnostic(descriptors.BAD_VALUE, ("member", 0, "retainer"), cause=cause)
    document.raise_for_errors()
    return party


def _check_entries(document: TomlDocument, member_index: int, member: Character) -> None:
    """Report the misspelled list items that the sheet's `list_near_misses` finds, if it has one."""
    for key, index, intended in getattr(member, "list_near_misses", list)():
        name = quote_text(getattr(member, key)[index])
        cause = f'{name} is a near miss of "{intended}", which the rules read'
        fix = f'Did you mean "{intended}"? If not, give it a more distinct name.'
        key_path = ("member", member_index, key, index)
        document.report_diagnostic(descriptors.BAD_VALUE, key_path, cause=cause, fix=fix)


def _check_skills(
    document: TomlDocument, key_path: KeyPath, member_data: Struct, rules: str
) -> None:
    """Report misspellings of skills that the rules read, and skills that are given two values."""
    skills = getattr(member_data, "skills", ())
    rule_skills: RuleSkills = getattr(RULE_SETS[rules].character_type, "rule_skills", RuleSkills())
    has_values = isinstance(skills, dict)
    first_spellings: dict[str, str] = {}
    for index, name in enumerate(skills):
        skill_path = (*key_path, name if has_values else index)
        first_spelling = first_spellings.setdefault(get_skill_key(name), name)
        if intended := rule_skills.find_intended_skill(name):
            cause = (
                f'the skill {quote_text(name)} is a near miss of "{intended}", which the rules read'
            )
            fix = f'Write "{intended}", or give a different skill a more distinct name.'
            document.report_diagnostic(
                descriptors.BAD_VALUE, skill_path, at_key=True, cause=cause, fix=fix
            )
        elif has_values and first_spelling != name:
            location = f"line {document.get_line_number((*key_path, first_spelling))}"
            document.report_diagnostic(
                descriptors.DUPLICATE,
                skill_path,
                at_key=True,
                kind="skill",
                name=quote_text(first_spelling),
                first=location,
            )


def format_party_file(party: Party) -> str:
    """Return `party` as TOML, omitting default values."""
    import tomli_w

    text = tomli_w.dumps({"name": party.name, "rules": party.rules, "gold": party.gold})
    if party.house_rules:
        text += "\n" + tomli_w.dumps({"house_rules": party.house_rules})
    for values in list_member_file_values(party):
        lines = (
            f"{key} = {format_inline_toml(value)}\n" for key, value in values.items() if value != []
        )
        text += "\n[[member]]\n" + "".join(lines)
    return text


def list_member_file_values(party: Party) -> list[dict[str, Any]]:
    """Return `get_file_values` of each member, without bonds to anyone outside `party.members`."""
    tables = [get_file_values(member) for member in party.members]
    for member, values in zip(party.members, tables, strict=True):
        del values["bonds"]
        if bonds := get_file_bonds(member, party.members):
            values["bonds"] = bonds
    return tables


def get_all_file_values(member: Character) -> dict[str, Any]:
    """Return the value of each party-file key of `member` as built-in types, defaults included."""
    values = {
        field.encode_name: _get_field_value(member, field)
        for field in list_file_fields(type(member))
    }
    builtin_values: dict[str, Any] = msgspec.to_builtins(values, enc_hook=encode_custom_type)
    return builtin_values


def get_file_values(member: Character) -> dict[str, Any]:
    """Return `get_all_file_values(member)` without the keys that equal a constant default."""
    values = get_all_file_values(member)
    return {
        field.encode_name: values[field.encode_name]
        for field in list_file_fields(type(member))
        if _get_field_value(member, field) != field.default
    }


def _get_field_value(member: Character, field: msgspec.structs.FieldInfo) -> object:
    return list_trigger_entries(member) if field is TRIGGERS_FIELD else getattr(member, field.name)


@cache
def list_file_fields(struct_type: type[msgspec.Struct]) -> list[msgspec.structs.FieldInfo]:
    """Return the fields of `struct_type` that are party-file keys: those with a description.

    `encode_name` is the file's key, which `Meta(extra={"key": ...})` can set apart from the save's.
    """
    hints = get_type_hints(struct_type, include_extras=True)
    fields = [
        msgspec.structs.replace(field, encode_name=(meta.extra or {}).get("key", field.encode_name))
        for field in msgspec.structs.fields(struct_type)
        for meta in get_args(hints[field.name])
        if isinstance(meta, Meta) and meta.description
    ]
    if issubclass(struct_type, Character):
        fields.append(TRIGGERS_FIELD)
    return sorted(fields, key=lambda field: field.name in PERSONA_KEYS)


@cache
def build_party_schema(rules: str) -> type[Struct]:
    """Return the struct type that a party file decodes to under the rule set `rules`."""

    def validate_member(member_data: Struct) -> None:
        _build_member(rules, member_data)

    fields = [
        (
            field.name,
            field.type,
            msgspec.field(  # type: ignore[call-overload]
                default=field.default, default_factory=field.default_factory, name=field.encode_name
            ),
        )
        for field in list_file_fields(RULE_SETS[rules].character_type)
    ]
    member_schema = msgspec.defstruct(
        "Member",
        fields,
        kw_only=True,
        forbid_unknown_fields=True,
        namespace={"__post_init__": validate_member},
    )
    members = Annotated[list[member_schema], Meta(min_length=1, max_length=MAX_MEMBERS)]  # type: ignore[valid-type]
    house_rules_type = RULE_SETS[rules].house_rules_type
    house_rules = Annotated[house_rules_type, Meta(description="Changes to the rules.")]  # type: ignore[valid-type]
    return msgspec.defstruct(
        "Party",
        [
            ("rules", _RulesName),
            ("member", members),
            ("name", Annotated[str, Meta(max_length=80)], ""),
            ("gold", Annotated[int, Meta(ge=0, le=10**9)], 0),
            ("house_rules", house_rules, msgspec.field(default_factory=house_rules_type)),
        ],
        forbid_unknown_fields=True,
    )


def _build_member(rules: str, member_data: Struct) -> Character:
    values = msgspec.structs.asdict(member_data)
    values |= build_trigger_fields(values.pop("triggers"))
    member = RULE_SETS[rules].character_type(**values)
    member.name, member.background, member.want = (
        " ".join(text.split()) for text in (member.name, member.background, member.want)
    )
    return member
