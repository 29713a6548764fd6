"""Looks up keys, descriptions and fixed values in the msgspec schema of a file."""

from functools import cache

from msgspec import inspect

from lychgate.party.file_format import build_party_schema
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.scenario.campaign_schema import CampaignFileSchema
from lychgate.scenario.file_schema import ScenarioFileSchema
from lychgate.toml_document.diagnostic import KeyPath
from lychgate.toml_document.type_inspection import (
    LIST_TYPES,
    TOML_TYPES,
    get_fields,
    list_alternatives,
)
from lychgate.writer_tools.language_server.occurrences import SourceFile
from lychgate.writer_tools.playthroughs.campaign_schema import CampaignPlaythroughFileSchema
from lychgate.writer_tools.playthroughs.file_schema import PlaythroughFileSchema

_SCHEMAS: dict[str, type] = {
    "playthrough": PlaythroughFileSchema,
    "campaign": CampaignFileSchema,
    "campaign playthrough": CampaignPlaythroughFileSchema,
}
_get_type_info = cache(inspect.type_info)


def get_table_fields(file: SourceFile, table_path: KeyPath) -> dict[str, inspect.Type]:
    schema = _SCHEMAS.get(file.file_type, ScenarioFileSchema)
    if file.file_type == "party":
        rules = file.scan.get_text(("rules",)).lower()
        schema = build_party_schema(rules if rules in RULE_SETS else next(iter(RULE_SETS)))
    return get_fields(_get_type_info(schema), table_path)


def list_value_types(file: SourceFile, path: KeyPath) -> list[inspect.Type]:
    """Return the types that the value at `path` may have."""
    if isinstance(path[-1], int):
        return _list_item_types(list_value_types(file, path[:-1]))
    field_type = get_table_fields(file, path[:-1]).get(path[-1])
    return list_alternatives(field_type) if field_type else []


def list_fixed_words(value_types: list[inspect.Type]) -> list[str]:
    return [
        str(value)
        for value_type in value_types
        if isinstance(value_type, inspect.LiteralType)
        for value in value_type.values
    ]


def accepts_header(field_type: inspect.Type) -> bool:
    value_types = list_alternatives(field_type)
    return any(
        isinstance(value_type, inspect.StructType | inspect.DictType)
        for value_type in (*value_types, *_list_item_types(value_types))
    )


def get_description(field_type: inspect.Type) -> str:
    if isinstance(field_type, inspect.Metadata):
        description = (field_type.extra_json_schema or {}).get("description")
        return description or get_description(field_type.type)
    if isinstance(field_type, inspect.UnionType):
        return next(filter(None, map(get_description, field_type.types)), "")
    return ""


def format_accepted_values(field_type: inspect.Type) -> str:
    value_types = list_alternatives(field_type)
    descriptions = [f'"{word}"' for word in list_fixed_words(value_types)]
    for value_type in value_types:
        if isinstance(value_type, inspect.IntType) and None not in (value_type.ge, value_type.le):
            descriptions.append(f"a whole number from {value_type.ge:,} to {value_type.le:,}")
        elif type(value_type) in TOML_TYPES:
            descriptions.append(TOML_TYPES[type(value_type)][1])
    return " | ".join(descriptions)


def _list_item_types(value_types: list[inspect.Type]) -> list[inspect.Type]:
    return [
        item_type
        for value_type in value_types
        if isinstance(value_type, LIST_TYPES)
        for item_type in list_alternatives(value_type.item_type)
    ]
