"""Fixes for a name that is valid elsewhere in the language. "" means that none applies."""

from lychgate.party.queries import ANY_MEMBER_QUERIES, CHARACTER_QUERIES
from lychgate.rules.types import SKILLS, TRAITS
from lychgate.scenario.compiler.symbol_table import SymbolTable

_QUERY_SYNONYMS = {"sanity": "composure", "hp": "health", "wounds": "health"}


def get_bare_name_fix(name: str, symbols: SymbolTable) -> str:
    """`name` is used as a variable."""
    if name in symbols.choice_ids:
        return f"That is a choice. Type chosen({name!r})."
    if name in symbols.locations["item"]:
        return f"That is an item. Type has({name!r}) or count({name!r})."
    if name in symbols.locations["scene"]:
        return f"That is a scene. Type visits({name!r}), or declare a variable under [vars]."
    return ""


def get_function_fix(name: str) -> str:
    if name not in CHARACTER_QUERIES:
        return ""
    alternative = f" or party.{name}(...)" if name in ANY_MEMBER_QUERIES else ""
    return f"Say whom it is about: leader.{name}(...){alternative}."


def get_member_query_fix(role: str, name: str) -> str:
    if name in TRAITS:
        return f"Type {role}.trait({name!r})."
    if name in SKILLS:
        return f"Type {role}.skilled({name!r})."
    return f"Type {role}.{_QUERY_SYNONYMS[name]}." if name in _QUERY_SYNONYMS else ""
