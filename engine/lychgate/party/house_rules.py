"""Reads, validates and applies the house rules that `RuleSet.house_rules_type` declares.

`Party.house_rules` holds the values that differ from the defaults. Each member holds the whole
struct, because a rule can read only its member.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, inspect

from lychgate.errors import LychgateError, UsageError
from lychgate.party.model import HouseRuleValue, Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import Character
from lychgate.rules.rule_set import AnyRuleSet
from lychgate.text_format import format_list, suggest_closest_match

HouseRuleValues = Mapping[str, HouseRuleValue]

_BOOLEAN_SYNONYMS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


class HouseRule(NamedTuple):
    key: str
    description: str
    default: HouseRuleValue
    values: Sequence[HouseRuleValue]  # every valid value, in order

    def describe_values(self) -> str:
        if isinstance(self.values, range):
            return f"a whole number from {self.values[0]} to {self.values[-1]}"
        return format_list(list(map(format_house_rule_value, self.values)), "or")

    def parse_value(self, text: str) -> HouseRuleValue:
        normalized = text.strip().strip("\"'").casefold().replace("−", "-")
        if isinstance(self.default, bool):
            normalized = _BOOLEAN_SYNONYMS.get(normalized, normalized)
        elif re.fullmatch(r"[-+]?[0-9]{1,15}", normalized):
            normalized = str(int(normalized))
        for value in self.values:
            if format_house_rule_value(value) == normalized:
                return value
        raise UsageError(f'{self.key} must be {self.describe_values()}, not "{text}".')


@cache
def get_house_rules(rule_set: AnyRuleSet) -> dict[str, HouseRule]:
    """Return the rule set's declarations by key, in order of declaration."""
    struct_info: Any = inspect.type_info(rule_set.house_rules_type)
    return {
        field.name: HouseRule(
            field.name,
            field.type.extra_json_schema["description"],
            field.default,
            _list_valid_values(field.type.type),
        )
        for field in struct_info.fields
    }


def _list_valid_values(type_info: inspect.Type) -> Sequence[HouseRuleValue]:
    match type_info:
        case inspect.BoolType():
            return (False, True)
        case inspect.IntType(ge=int(minimum), le=int(maximum)):
            return range(minimum, maximum + 1)
        case inspect.LiteralType(values):
            return [value for value in values if value is not None]
    raise TypeError(f"a house rule must be a bool, a bounded int or a Literal, got {type_info}")


def format_house_rule_value(value: HouseRuleValue) -> str:
    return str(value).lower()


def format_assignments(values: HouseRuleValues) -> list[str]:
    """Return `values` as arguments of `--set`."""
    return [f"{key}={format_house_rule_value(value)}" for key, value in values.items()]


def describe_house_rules(values: HouseRuleValues) -> str:
    """Return the line that reports show, or "" if `values` is empty."""
    return f"House rules: {', '.join(format_assignments(values))}" if values else ""


def parse_assignments(assignments: Iterable[str], rule_set: AnyRuleSet) -> HouseRuleValues:
    """Parse `KEY=VALUE` strings. Raise UsageError for any that is invalid under `rule_set`."""
    house_rules = get_house_rules(rule_set)
    values: dict[str, HouseRuleValue] = {}
    for assignment in assignments:
        key_text, separator, value_text = assignment.partition("=")
        key = key_text.strip().casefold().replace("-", "_")
        if key not in house_rules:
            raise UsageError(_describe_unknown_key(key, rule_set))
        if not separator:
            raise UsageError(
                f"{key} needs a value. Type {key}=VALUE, with {house_rules[key].describe_values()}."
            )
        value = house_rules[key].parse_value(value_text)
        if values.setdefault(key, value) != value:
            raise UsageError(f"{key} is given twice, with different values.")
    return values


def _describe_unknown_key(key: str, rule_set: AnyRuleSet) -> str:
    keys = list(get_house_rules(rule_set))
    owners = [name for name, other in RULE_SETS.items() if key in get_house_rules(other)]
    hint = f"It belongs to {format_list(owners)}." if owners else suggest_closest_match(key, keys)
    listing = f"Its house rules are {format_list(keys)}." if keys else ""
    return " ".join(filter(None, (f'{rule_set.name} has no house rule "{key}".', hint, listing)))


def get_changed_values(house_rules: Struct) -> dict[str, HouseRuleValue]:
    """Return the fields of `house_rules` that differ from their defaults."""
    return {
        field.name: value
        for field in msgspec.structs.fields(house_rules)
        if (value := getattr(house_rules, field.name)) != field.default
    }


def get_house_rule_value(party: Party, key: str) -> HouseRuleValue:
    return party.house_rules.get(key, get_house_rules(party.rule_set)[key].default)


def assign_house_rules(party: Party, members: Iterable[Character]) -> None:
    """Give `members` the house rules of `party`."""
    house_rules = party.rule_set.house_rules_type(**party.house_rules)
    if house_rules.__struct_fields__:
        for member in members:
            member.house_rules = house_rules  # type: ignore[attr-defined]


def override_house_rules(party: Party, overrides: HouseRuleValues) -> Party:
    """Return a copy of `party` with `overrides`, or `party` itself if there are none.

    Raises LychgateError if a member's sheet is invalid under the result.
    """
    if not overrides:
        return party
    party = deepcopy(party)
    values = party.house_rules | dict(overrides)
    party.house_rules = get_changed_values(party.rule_set.house_rules_type(**values))
    assign_house_rules(party, party.members)
    for member in party.members:
        for cause in member.find_house_rule_conflicts().values():
            raise LychgateError(f"The house rules do not fit {member.name}'s sheet: {cause}.")
    return party


def validate_house_rules(party: Party) -> None:
    """Raise ValueError if a decoded party's house rules are invalid, or a member's differ."""
    try:
        expected = msgspec.convert(party.house_rules, party.rule_set.house_rules_type)
    except msgspec.ValidationError as error:
        raise ValueError(f"party.house_rules is invalid: {error}") from None
    for member in party.members:
        if getattr(member, "house_rules", expected) != expected:
            raise ValueError(f"house_rules of {member.name} differs from party.house_rules")
        for cause in member.find_house_rule_conflicts().values():
            raise ValueError(f"{member.name}: {cause}")
