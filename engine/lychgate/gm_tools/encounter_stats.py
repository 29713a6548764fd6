"""A rule set's own table for a horror of an encounter, typed as `+KEY=VALUE` or in short form.

Each parser raises ValueError with a message for users.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.serialization import decode_custom_type, encode_custom_type
from lychgate.text_format import format_list


def list_stats_keys(rules: str) -> tuple[str, ...]:
    return RULE_SETS[rules].horror_stats_type.__struct_encode_fields__


def parse_stats(rules: str, texts: Mapping[str, str]) -> Struct:
    """Return the table of the rule set `rules`. `texts` has the value of each key, as typed."""
    if unknown_keys := [key for key in texts if key not in list_stats_keys(rules)]:
        raise ValueError(f"{rules} has no +{unknown_keys[0][:40]}")
    stats_type = RULE_SETS[rules].horror_stats_type
    values = {key: _parse_value(text) for key, text in texts.items()}
    with suppress(msgspec.ValidationError):
        return msgspec.convert(values, stats_type, dec_hook=decode_custom_type)
    from lychgate.toml_document.validation import SchemaValidator

    def raise_value_error(descriptor: Any, path: object, **details: object) -> None:
        raise ValueError(descriptor.message.format(**details))

    stats: Struct = SchemaValidator(raise_value_error, stats_type).validate_data(values)
    return stats


def _parse_value(text: str) -> bool | int | str:
    with suppress(ValueError):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def parse_short_form(rules: str, text: str) -> tuple[int, Struct] | None:
    """Return the severity and the table, or None if `text` is not the short form of `rules`."""
    return RULE_SETS[rules].parse_horror_short_form(text)


def describe_accepting_rule_sets(parse: Callable[[str], object], rules: str) -> str:
    """Return a sentence that names the other rule sets for which `parse` has a result, or ""."""
    names = []
    for name in RULE_SETS:
        with suppress(ValueError):
            if name != rules and parse(name):
                names.append(name)
    if not names:
        return ""
    return f"That is for {format_list(names, 'or')}, and this party plays under {rules}."


def get_stats_values(stats: Struct) -> dict[str, Any]:
    """Return the keys of `stats` that differ from their defaults, with values as in a file."""
    return {
        field.encode_name: msgspec.to_builtins(value, enc_hook=encode_custom_type)
        for field in msgspec.structs.fields(stats)
        if (value := getattr(stats, field.name)) != field.default
    }


def format_stats(stats: Struct) -> str:
    """Return `stats` as "KEY=VALUE+KEY=VALUE"."""
    return "+".join(f"{key}={value}".lower() for key, value in get_stats_values(stats).items())
