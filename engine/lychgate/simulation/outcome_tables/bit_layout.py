"""Packs a character's state into one integer, which arrays store as 64-bit words.

From the lowest bit: the member index, one flag per harm suffered, then the bits of `BitField`s in
order of allocation. The package docstring has an example.

Invariants:
- A field's bits hold a code for its value. Code 0 is that member's initial value, so a field that
  never changes needs no bits.
- Masks only grow, one bit at a time, and need not be contiguous. Existing codes and packed states
  stay valid. Anything derived from a mask is stale after growth: see `dependent_caches`.
- A list or dict is split by default: one `BitField` per dict key, or per list item holding its
  count. A rule that tests one key is then independent of the others. List order is lost.
- A rule that needs more (iteration, length, assignment) raises `WholeFieldRequiredError`. The
  layout is then rebuilt with that container as one whole `BitField`, and all states are invalid.
- A record list (see `rules/containers.py`) is split by the filters that rules count with. Its
  items are dropped until `RecordsRequiredError` makes the batch keep them.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from lychgate.rules.containers import RecordFilter

WORD_BITS = 64
MEMBER_INDEX_BITS = 4
MEMBER_INDEX_MASK = 2**MEMBER_INDEX_BITS - 1  # the lowest bits hold the member index
WHOLE_FIELD = object()  # the key of a BitField that is not split
MISSING = object()  # the value of an absent dict key
_INFREQUENT_FIELDS = ("bonds", "current_place", "faced_themes", "lost_at", "waiting_theme", "xp")
_INFREQUENT_GROUP = "(infrequent)"


class WholeFieldRequiredError(Exception):
    """A rule used the split list or dict `field_name` in a way that needs its whole value."""

    def __init__(self, field_name: str) -> None:
        self.field_name = field_name


class RecordsRequiredError(WholeFieldRequiredError):
    """A rule counted the records of `field_name`, which is not one of `record_fields`."""


def freeze_value(value: Any) -> Any:
    """Convert a list or dict to a hashable tuple."""
    if isinstance(value, dict):
        return tuple(value.items())
    return tuple(value) if isinstance(value, list) else value


def combine_masks(bit_fields: Iterable["BitField"]) -> int:
    mask = 0
    for bit_field in bit_fields:
        mask |= bit_field.mask
    return mask


def split_into_words(bits: int) -> dict[int, int]:
    """Return the nonzero 64-bit words of `bits`, by word index."""
    if not bits >> WORD_BITS:
        return {0: bits} if bits else {}
    words = {}
    while bits:
        index = (bits.bit_length() - 1) // WORD_BITS
        words[index] = bits >> (index * WORD_BITS)
        bits ^= words[index] << (index * WORD_BITS)
    return words


class BitField:
    """The encoding of one attribute, one dict entry, or the count of one list item."""

    def __init__(
        self, layout: "BitLayout", field_name: str, key: Hashable, initial_values: list[Any]
    ) -> None:
        self.field_name = field_name
        self.key = key
        self.initial_values = initial_values  # by member index
        self.has_shared_initial_value = initial_values.count(initial_values[0]) == len(
            initial_values
        )
        self.mask = 0
        self.dependent_caches: list[set[Any]] = []  # cleared when the mask grows
        self._layout = layout
        self._bits: list[int] = []
        self._codes: dict[Any, int] = (
            {initial_values[0]: 0} if self.has_shared_initial_value else {}
        )
        self._values: dict[int, Any] = {}

    def decode_value(self, state: int) -> Any:
        code = state & self.mask
        return self._values[code] if code else self.initial_values[state & MEMBER_INDEX_MASK]

    def encode_value(self, value: Hashable) -> int:
        """Return the bits that encode `value`, growing the mask if no code is free."""
        if value not in self._codes:
            ordinal = len(self._values) + 1
            if ordinal >> len(self._bits):
                self._grow_mask()
            code = sum(bit for index, bit in enumerate(self._bits) if ordinal >> index & 1)
            self._codes[value], self._values[code] = code, value
        return self._codes[value]

    def _grow_mask(self) -> None:
        self._bits.append(self._layout.allocate_bit(self))
        self.mask |= self._bits[-1]
        for cache in self.dependent_caches:
            cache.clear()


class BitLayout:
    """Creates the `BitField`s of one party on demand, and allocates their bits."""

    def __init__(
        self,
        members: Sequence[Struct],
        harms: Sequence[str],
        whole_fields: Iterable[str],
        record_fields: Iterable[str] = (),
    ):
        self.members = members
        first_member = members[0]
        self.field_types = {
            field_name: type(getattr(first_member, field_name))
            for field_name in first_member.__struct_fields__
        }
        self.container_fields = {
            field_name
            for field_name, field_type in self.field_types.items()
            if field_type in (list, dict)
        }
        # One BitField per key or item.
        self.split_fields = self.container_fields - set(whole_fields)
        self.record_fields = self.split_fields.intersection(record_fields)
        self.record_count_fields: set[BitField] = set()  # those of `record_fields`
        self.harm_flags = {
            harm: 1 << (MEMBER_INDEX_BITS + index) for index, harm in enumerate(harms)
        }
        self.allocated_fields: dict[str, list[BitField]] = {}  # those with bits, by field name
        self.masks: dict[str, int] = {}  # the union of their masks
        self.word_count = 1
        # These are kept out of word 0, so that the most frequent rules read only that word.
        self._infrequent_fields = set(_INFREQUENT_FIELDS)
        self._marks_infrequent = False
        self._bit_fields: dict[tuple[str, Hashable], BitField] = {}
        self._next_bit = {"": MEMBER_INDEX_BITS + len(harms)}

    def get_bit_field(self, field_name: str, key: Hashable = WHOLE_FIELD) -> BitField:
        bit_field = self._bit_fields.get((field_name, key))
        if bit_field is None:
            initial_values = [
                _get_component(getattr(member, field_name), key) for member in self.members
            ]
            bit_field = self._bit_fields[field_name, key] = BitField(
                self, field_name, key, initial_values
            )
            if isinstance(key, RecordFilter):
                self.record_count_fields.add(bit_field)
        return bit_field

    def is_empty_split_field(self, field_name: str) -> bool:
        """Return whether zeroing the bits of this container empties it, for every member."""
        return field_name in self.split_fields and not any(
            getattr(member, field_name) for member in self.members
        )

    @contextmanager
    def mark_infrequent_fields(self) -> Iterator[None]:
        """Keep out of word 0 each field that gets its first bit in the block."""
        self._marks_infrequent = True
        try:
            yield
        finally:
            self._marks_infrequent = False

    def allocate_bit(self, bit_field: BitField) -> int:
        # Dict keys added by a scenario are numerous and rarely read, so they get separate words.
        word_group = bit_field.field_name if bit_field.initial_values[0] is MISSING else ""
        if self._marks_infrequent and bit_field.field_name not in self.masks:
            self._infrequent_fields.add(bit_field.field_name)
        if not word_group and bit_field.field_name in self._infrequent_fields:
            word_group = _INFREQUENT_GROUP
        if not self._next_bit.get(word_group, 0) % WORD_BITS:
            self._next_bit[word_group] = self.word_count * WORD_BITS
            self.word_count += 1
        bit = 1 << self._next_bit[word_group]
        self._next_bit[word_group] += 1
        if not bit_field.mask:
            self.allocated_fields.setdefault(bit_field.field_name, []).append(bit_field)
        self.masks[bit_field.field_name] = self.masks.get(bit_field.field_name, 0) | bit
        return bit


def _get_component(value: Any, key: Hashable) -> Any:
    """Return the whole value, the dict entry or the list item count that `key` selects."""
    if key is WHOLE_FIELD:
        return freeze_value(value)
    return value.get(key, MISSING) if isinstance(value, dict) else value.count(key)
