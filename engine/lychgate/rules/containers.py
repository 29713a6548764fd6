"""Operations on a character's lists and dicts that the simulator applies without reading them.

A rule that iterates over or assigns a container needs a table row for each of its values. A
*record list*, whose items are frozen structs, has almost as many values as there are runs. So a
rule only appends to one, counts in it with `count_records`, and queues `remove_record`.
"""

from collections.abc import Callable
from typing import Any

from lychgate.rules.character import Character
from lychgate.rules.context import Rule, RuleContext


class RecordFilter:
    """Equal to each record for which `predicate(record, *args)` is true, for `list.count`."""

    __slots__ = ("_args", "_predicate")

    def __init__(self, predicate: Callable[..., bool], *args: object) -> None:
        self._predicate, self._args = predicate, args

    def __eq__(self, other: object) -> bool:
        if isinstance(other, RecordFilter):
            return (self._predicate, self._args) == (other._predicate, other._args)
        return self(other)

    def __hash__(self) -> int:
        return hash((self._predicate, self._args))

    def __call__(self, record: object) -> bool:
        return self._predicate(record, *self._args)


def count_records(records: list[Any], predicate: Callable[..., bool], *args: object) -> int:
    """Count the records that satisfy `predicate`, which must be a module-level function."""
    return records.count(RecordFilter(predicate, *args))


def remove_record(
    context: RuleContext,
    member: Character,
    field_name: str,
    record_filter: RecordFilter,
    next_rule: Rule,
) -> None:
    """Remove the first match, which must exist, then apply `next_rule(context, member, record)`.

    Run it with `RuleContext.queue_rule`.
    """
    records = getattr(member, field_name)
    context.queue_rule(next_rule, member, records.pop(records.index(record_filter)))


def clear_dict(context: RuleContext, member: Character, field_name: str) -> None:
    """Empty the dict `field_name`. Run it with `RuleContext.queue_rule`."""
    setattr(member, field_name, {})
