"""Evaluates a query on a lost member as on their `DepartedMember`, which keeps fewer fields."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from lychgate.party.model import UNASSIGNED_CHARACTER, DepartedMember
from lychgate.rules.character import Character


class _DepartedView:
    """A plain `Character` with only a `DepartedMember`'s fields, each read when it is needed."""

    def __init__(self, member: Character) -> None:
        self._member = member

    def __getattr__(self, name: str) -> Any:
        attribute = vars(Character).get(name)
        if isinstance(attribute, FunctionType | property):
            return attribute.__get__(self)
        is_kept = name in DepartedMember.__struct_fields__
        return getattr(self._member if is_kept else UNASSIGNED_CHARACTER, name)


def query_departed(member: Character, query: Callable[..., Any], *args: object) -> Any:
    return query(_DepartedView(member), *args)
