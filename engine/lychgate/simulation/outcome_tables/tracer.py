"""Runs a scalar rule on a proxy character once per dice sequence, recording reads and writes.

`OutcomeTable` calls `Tracer.trace_rule` for a state that has no row. One dice sequence is a path.
Reads accumulate over all paths, since the row depends on all of them; writes are per path.

Appending a string to a split list whose count has not been read is a deferred append. It is
reported in the outcome without a read, so the row stays independent of that count.

A property annotated as `int` or `bool` is read as one `DerivedField`, so that all states with the
same property value share a row.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from operator import itemgetter
from types import FunctionType
from typing import Any, NamedTuple, NoReturn

from lychgate.dice.enumeration import EnumeratingSource
from lychgate.rules.character import Character
from lychgate.rules.containers import RecordFilter
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.simulation.outcome_tables.bit_layout import (
    MISSING,
    BitField,
    BitLayout,
    RecordsRequiredError,
    WholeFieldRequiredError,
    freeze_value,
)
from lychgate.simulation.outcome_tables.decision_tree import DecisionTree

RuleCall = tuple[Rule, tuple[object, ...]]  # a rule and its arguments
_get_rule_call = itemgetter(0, 2)  # of a queued rule, without its character


class Outcome(NamedTuple):
    """The effects of one path through a rule."""

    changes: frozenset[tuple[BitField, Any]]
    metrics: tuple[tuple[str, int], ...]  # harms and measures, with their amounts
    deferred_appends: tuple[BitField, ...]  # one element per appended item
    queued_rules: tuple[RuleCall, ...]
    result: Any
    appended_records: tuple[tuple[str, Hashable], ...] = ()  # at most one for each field name


class DerivedValue(NamedTuple):
    value: int
    inputs: frozenset[BitField]  # a write to one of these invalidates `value`
    input_names: frozenset[str]


class DerivedField:
    """A property of the character, decoded from a packed state as a `BitField` is."""

    def __init__(self, layout: BitLayout, policy: DecisionPolicy, getter: Rule) -> None:
        self.inputs: set[BitField] = set()  # for every state decoded so far
        self._getter = getter
        self._tree: DecisionTree[DerivedValue] = DecisionTree()
        self._tracer = Tracer(layout, policy, tracks_appended_items=True, derives_fields=False)

    def decode_value(self, state: int) -> DerivedValue:
        derived = self._tree.find_leaf(None, state)
        if derived is None:
            read_values, (outcome,) = self._tracer.trace_rule(
                lambda _, member: self._getter(member), (), state
            )
            names = frozenset(bit_field.field_name for bit_field in read_values)
            derived = DerivedValue(outcome.result, frozenset(read_values), names)
            self._tree.add_leaf(None, read_values, derived)
            self.inputs.update(read_values)
        return derived


class Tracer(RuleContext):
    """The rule context used for tracing. It enumerates dice and discards narration events."""

    is_traced = True
    random_source: EnumeratingSource

    def __init__(
        self,
        layout: BitLayout,
        policy: DecisionPolicy,
        tracks_appended_items: bool,
        derives_fields: bool = True,
    ) -> None:
        super().__init__(EnumeratingSource(), policy)
        self.layout = layout
        self.tracks_appended_items = tracks_appended_items
        self.untracked_fields: set[BitField] = set()  # those whose appends were dropped
        self.state = 0
        self.derives_fields = derives_fields
        self._derived_fields: dict[Rule, DerivedField] = {}  # by property getter
        # By BitField or DerivedField: on any path so far, in the order first read.
        self.read_values: dict[Any, Any] = {}
        self.written_values: dict[BitField, Any] = {}
        self.deferred_appends: list[BitField] = []
        self.appended_records: dict[str, Hashable] = {}  # by field name
        self.dirty_fields: set[str] = set()  # proxy fields that this path may have changed
        self._metrics: list[tuple[str, int]] = []
        self._whole_fields = {
            field_name: layout.get_bit_field(field_name)
            for field_name in layout.field_types.keys() - layout.split_fields
        }

    def trace_rule(
        self, rule: Rule, args: tuple[object, ...], state: int
    ) -> tuple[dict[Any, Any], dict[Outcome, float]]:
        """Return the values read from `state`, in order, and each outcome's probability."""
        self.state, self.read_values = state, {}
        member = _create_proxy_class(type(self.layout.members[0]), self.derives_fields)()
        vars(member)["_tracer"] = self
        probabilities: dict[Any, float] = {}
        for outcome, probability in self.random_source.enumerate_paths(
            lambda: self._trace_path(rule, member, args)
        ):
            probabilities[outcome] = probabilities.get(outcome, 0.0) + probability
        return self.read_values, {
            Outcome(*outcome): probability for outcome, probability in probabilities.items()
        }

    def emit_combat_event(self, event: str, /, **values: object) -> None:
        """Discard the event without collecting its values."""

    def record_metric(self, member: Character, harm: str, amount: int = 1) -> None:
        self._metrics.append((harm, amount))

    def read_value(self, bit_field: BitField) -> Any:
        """Return the value written on this path, or else decode it and record the read."""
        if bit_field in self.written_values:
            return self.written_values[bit_field]
        if bit_field not in self.read_values:
            self.read_values[bit_field] = bit_field.decode_value(self.state)
        return self.read_values[bit_field]

    def read_property(self, getter: Callable[[Any], int], member: Any) -> int:
        """Read a `DerivedField`, or call `getter` if this path has written one of its inputs."""
        field = self._derived_fields.get(getter)
        if field is None:
            field = self._derived_fields[getter] = DerivedField(self.layout, self.policy, getter)
        derived = self.read_values.get(field)
        if derived is None:
            derived = self.read_values[field] = field.decode_value(self.state)
        value, inputs, input_names = derived
        is_valid = (
            input_names.isdisjoint(self.dirty_fields)
            and input_names.isdisjoint(self.appended_records)
            and inputs.isdisjoint(self.written_values)
            and inputs.isdisjoint(self.deferred_appends)
        )
        return value if is_valid else getter(member)

    def _trace_path(self, rule: Rule, member: Any, args: tuple[object, ...]) -> tuple[Any, ...]:
        """Run one path, reset the proxy, and return the fields of an `Outcome`."""
        self.written_values, self.deferred_appends, self._metrics, self._queued_rules = (
            {},
            [],
            [],
            [],
        )
        result = rule(self, member, *args)
        written_values, read_values, fields = self.written_values, self.read_values, member.__dict__
        while self.dirty_fields:
            field_name = self.dirty_fields.pop()
            bit_field = self._whole_fields[field_name]
            if field_name in self.layout.container_fields:
                written_values[bit_field] = freeze_value(fields.pop(field_name))
            elif bit_field in read_values:
                written_values[bit_field], fields[field_name] = (
                    fields[field_name],
                    read_values[bit_field],
                )
            else:
                written_values[bit_field] = fields.pop(field_name)
        if self.deferred_appends and not self.tracks_appended_items:
            self.untracked_fields.update(self.deferred_appends)
            self.deferred_appends.clear()
        appended_records: tuple[tuple[str, Hashable], ...] = ()
        if self.appended_records:
            appended_records, self.appended_records = tuple(self.appended_records.items()), {}
        return (
            frozenset([pair for pair in written_values.items() if pair not in read_values.items()]),
            tuple(self._metrics),
            tuple(self.deferred_appends),
            tuple(map(_get_rule_call, self._queued_rules)),
            result,
            appended_records,
        )


class _TracingProxy:
    """A character that decodes each field on first access and caches it in `__dict__`."""

    _tracer: Tracer

    def __getattr__(self, field_name: str) -> Any:
        tracer = self._tracer
        layout = tracer.layout
        if field_name not in layout.field_types:
            raise AttributeError(field_name)
        value: Any
        if field_name in layout.split_fields:
            value = (_DictProxy if layout.field_types[field_name] is dict else _ListProxy)(
                tracer, field_name
            )
        elif field_name in layout.container_fields:
            value = layout.field_types[field_name](
                tracer.read_value(layout.get_bit_field(field_name))
            )
            tracer.dirty_fields.add(field_name)
        else:
            value = tracer.read_value(layout.get_bit_field(field_name))
        self.__dict__[field_name] = value
        return value

    def __setattr__(self, field_name: str, value: Any) -> None:
        if field_name in self._tracer.layout.split_fields:
            raise WholeFieldRequiredError(field_name)
        self._tracer.dirty_fields.add(field_name)
        self.__dict__[field_name] = value


@cache
def _create_proxy_class(character_type: type, derives_fields: bool) -> type[_TracingProxy]:
    """Create a proxy class with the methods and properties of `character_type`."""
    methods = {
        name: value
        for ancestor in reversed(character_type.__mro__)
        for name, value in vars(ancestor).items()
        if isinstance(value, FunctionType | property) and not name.startswith("__")
    }
    for name, value in methods.items():
        getter = value.fget if derives_fields and isinstance(value, property) else None
        if getter and getter.__annotations__.get("return") in (int, bool):
            methods[name] = _create_derived_property(getter)
    return type(character_type.__name__, (_TracingProxy,), methods)


def _create_derived_property(getter: Callable[[Any], int]) -> property:
    return property(lambda member: member._tracer.read_property(getter, member))


class _SplitContainerProxy:
    """Base proxy for a split list or dict. An unsupported operation requires the whole field."""

    def __init__(self, tracer: Tracer, field_name: str) -> None:
        self._tracer = tracer
        self._field_name = field_name
        self._read_cache: dict[Hashable, Any] = {}  # values read and never written

    def _read_item(self, key: Hashable) -> Any:
        tracer = self._tracer
        bit_field = tracer.layout.get_bit_field(self._field_name, key)
        value = tracer.read_value(bit_field)
        if bit_field in tracer.deferred_appends:
            return value + tracer.deferred_appends.count(bit_field)
        if bit_field not in tracer.written_values:
            self._read_cache[key] = value
        return value

    def _prepare_write(self, key: Hashable) -> BitField:
        self._read_cache.pop(key, None)
        return self._tracer.layout.get_bit_field(self._field_name, key)

    def _require_whole_field(self, *_: object) -> NoReturn:
        raise WholeFieldRequiredError(self._field_name)

    __getattr__ = __iter__ = __len__ = __eq__ = __delitem__ = __reversed__ = _require_whole_field
    __add__ = __radd__ = __iadd__ = __or__ = __ior__ = _require_whole_field


class _DictProxy(_SplitContainerProxy):
    def get(self, key: Hashable, default: Any = None) -> Any:
        value = self._read_cache[key] if key in self._read_cache else self._read_item(key)
        return default if value is MISSING else value

    def __contains__(self, key: Hashable) -> bool:
        return self.get(key, MISSING) is not MISSING

    def __getitem__(self, key: Hashable) -> Any:
        value = self._read_cache[key] if key in self._read_cache else self._read_item(key)
        if value is MISSING:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Hashable, value: Any) -> None:
        self._tracer.written_values[self._prepare_write(key)] = value


class _ListProxy(_SplitContainerProxy):
    """Tracks the count of each string. Other items are dropped, except in a record field."""

    def count(self, item: Hashable) -> Any:
        if type(item) is RecordFilter:
            return self._count_records(item)
        if item in self._read_cache:
            return self._read_cache[item]
        return self._read_item(item) if isinstance(item, str) else self._require_whole_field()

    def _count_records(self, record_filter: RecordFilter) -> Any:
        if self._field_name not in self._tracer.layout.record_fields:
            raise RecordsRequiredError(self._field_name)
        count = self._read_item(record_filter)
        if self._field_name in self._tracer.appended_records:
            count += record_filter(self._tracer.appended_records[self._field_name])
        return count

    def __contains__(self, item: Hashable) -> bool:
        return bool(self._read_cache[item] if item in self._read_cache else self.count(item))

    def append(self, item: Hashable) -> None:
        if isinstance(item, str):
            tracer, bit_field = self._tracer, self._prepare_write(item)
            if bit_field in tracer.read_values:
                tracer.written_values[bit_field] = tracer.read_value(bit_field) + 1
            else:
                tracer.deferred_appends.append(bit_field)
        elif self._field_name in self._tracer.layout.record_fields:
            if self._field_name in self._tracer.appended_records:
                self._require_whole_field()
            self._tracer.appended_records[self._field_name] = item

    def remove(self, item: Hashable) -> None:
        if not (isinstance(item, str) and self.count(item)):
            self._require_whole_field()
        tracer, bit_field = self._tracer, self._prepare_write(item)
        tracer.written_values[bit_field] = tracer.read_value(bit_field) - 1

    def extend(self, items: Iterable[Hashable]) -> None:
        for item in items:
            self.append(item)

    __getitem__ = __setitem__ = _SplitContainerProxy._require_whole_field
