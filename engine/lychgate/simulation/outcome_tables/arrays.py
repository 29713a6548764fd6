"""NumPy containers for outcome tables: packed states, a growable array and a hash index."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import islice, pairwise, repeat
from random import Random
from typing import Any

import numpy as np

from lychgate.simulation.outcome_tables.bit_layout import WORD_BITS, BitField

Array = np.ndarray[Any, np.dtype[Any]]
Masks = Sequence[tuple[int, Any]]  # (word index, uint64 mask) pairs

_HASH_MULTIPLIER = 0x9E3779B97F4A7C15
_HALF_WORD_BITS = np.array(WORD_BITS // 2, np.uint64)
_SLOTS_PER_KEY = 16
_MAX_LABELS_WITHOUT_SORT = 6
# Up to this, NumPy's overhead per call exceeds Python's per item.
_MAX_ITEMS_FOR_PYTHON_LOOP = 96
_NO_INDEXES = np.empty(0, np.int64)


class PackedStates:
    """An array of packed states, as one uint64 column per word. Columns are allocated lazily."""

    def __init__(self, columns: dict[int, Array]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def get_word_column(self, index: int) -> Array:
        if index not in self.columns:
            self.columns[index] = np.zeros(len(self), np.uint64)
        return self.columns[index]

    def apply_deferred_appends(self, bit_fields: set[BitField]) -> None:
        """Bring `bit_fields` up to date before a read. `CharacterBatch` overrides this."""

    def get_states(self, indexes: Array) -> list[int]:
        """Return the states at `indexes` as Python integers."""
        words = np.zeros((len(indexes), max(self.columns) + 1), "<u8")
        for index, column in self.columns.items():
            words[:, index] = column.take(indexes)
        rows = words.view(_get_block_type(words.shape[1])).ravel().tolist()
        return [int.from_bytes(row, "little") for row in rows]


class StateSelection:
    """The states at `indexes`. Each word is gathered once, for both a lookup and a write."""

    def __init__(self, states: PackedStates, indexes: Array) -> None:
        self.states, self.indexes, self.size = states, indexes, len(indexes)
        self._words: dict[int, Array] = {}

    def prepare_read(self, bit_fields: set[BitField]) -> None:
        self.states.apply_deferred_appends(bit_fields)
        self._words = {}

    def read_words(self, index: int) -> Array:
        if (words := self._words.get(index)) is None:
            words = self._words[index] = self._gather_words(self.states.get_word_column(index))
        return words

    def write_words(self, index: int, words: Array) -> None:
        """Call `prepare_read` before this word is read again."""
        self.states.columns[index][self.indexes] = words

    def get_indexes(self, positions: Array) -> Array:
        return self.indexes.take(positions)

    def compute_keys(self, masks: Masks, value_ids: Sequence[Array] = ()) -> Array:
        """Return a 64-bit key per state: the sum of the hashes of its masked words and its ids."""
        parts = []
        for index, mask in masks:
            if index in self.states.columns:
                parts.append(hash_words(self.read_words(index) & mask, index))
        for position, ids in enumerate(value_ids):
            parts.append(
                ids.astype(np.int64, copy=False).view(np.uint64) * _get_multiplier(~position)
            )
        keys = parts.pop() if parts else np.zeros(self.size, np.uint64)
        for part in parts:
            keys += part
        return keys

    def _gather_words(self, column: Array) -> Array:
        return column.take(self.indexes)


class PartySelection(StateSelection):
    """Every member of some runs. A run's words are adjacent, so they are copied as one item."""

    def __init__(self, states: PackedStates, run_indexes: Array, member_count: int) -> None:
        self.states, self.size, self._words = states, len(run_indexes) * member_count, {}
        self._run_indexes, self._member_count = run_indexes, member_count
        self._run_type = _get_block_type(member_count)

    @cached_property
    def indexes(self) -> Array:  # type: ignore[override]
        member_indexes = np.arange(self._member_count)[:, None]
        indexes: Array = (self._run_indexes * self._member_count + member_indexes).ravel("F")
        return indexes

    def write_words(self, index: int, words: Array) -> None:
        column = self.states.columns[index].view(self._run_type)
        column.put(self._run_indexes, words.view(self._run_type))

    def get_indexes(self, positions: Array) -> Array:
        run_positions = positions // self._member_count
        shifts = self._run_indexes.take(run_positions) - run_positions
        indexes: Array = positions + shifts * self._member_count
        return indexes

    def _gather_words(self, column: Array) -> Array:
        return column.view(self._run_type).take(self._run_indexes).view(np.uint64)


def hash_words(words: Array, index: int) -> Array:
    """Hash `words` in place, unless `index` is 0. Sums collide with probability about 2**-64.

    0 hashes to 0, so allocating a column does not change existing keys.
    """
    if index:
        multiplier = _get_multiplier(index)
        words *= multiplier
        words ^= words >> _HALF_WORD_BITS
        words *= multiplier
    return words


@cache
def _get_block_type(word_count: int) -> np.dtype[np.void]:
    """Return the dtype whose item is `word_count` adjacent words."""
    return np.dtype((np.void, word_count * WORD_BITS // 8))


@cache
def _get_multiplier(seed: int) -> Array:
    """Return an odd pseudorandom multiplier."""
    return _create_operand(Random(str(seed)).getrandbits(WORD_BITS) | 1)


def _create_operand(value: int) -> Array:
    """Return a 0-dimensional array, which a ufunc accepts faster than a scalar."""
    return np.array(value, np.uint64)


def find_true_indexes(mask: Array) -> Array:
    return mask.nonzero()[0]


def filter_arrays(mask: Array, *arrays: Array) -> Sequence[Array]:
    """Return the elements of each array where `mask` is true; uncopied if it is all true."""
    indexes = mask.nonzero()[0]
    return arrays if len(indexes) == len(mask) else [array.take(indexes) for array in arrays]


def group_by_label(items: Array, labels: Array, count: int) -> list[tuple[int, Array]]:
    """Return (label, items) for each used label below `count`, in stable order. Skip label -1."""
    used_labels: Sequence[int] = range(count)
    if len(items) <= _MAX_ITEMS_FOR_PYTHON_LOOP:
        used_labels = sorted(set(labels.tolist()))
        if len(used_labels) == 1 and 0 <= used_labels[0] < count:
            return [(int(used_labels[0]), items)]
        used_labels = [int(label) for label in used_labels if 0 <= label < count]
    if len(used_labels) <= _MAX_LABELS_WITHOUT_SORT:
        parts = [(label, items.compress(labels == label)) for label in used_labels]
        return [(label, part) for label, part in parts if len(part)]
    kept = find_true_indexes(labels >= 0)
    order = kept.take(labels.take(kept).argsort(kind="stable"))
    items, labels = items.take(order), labels.take(order)
    bounds = [0, *(find_true_indexes(labels[1:] != labels[:-1]) + 1).tolist(), len(items)]
    return [(int(labels[start]), items[start:end]) for start, end in pairwise(bounds) if end]


class GrowableArray:
    """An append-only array. Appends are buffered in a list until `array` is read."""

    def __init__(self, dtype: Any, values: Sequence[Any] = ()) -> None:
        self._buffer = self._array = np.array(values, dtype)
        self._pending: list[Any] = []
        self.append, self.extend = self._pending.append, self._pending.extend

    @property
    def array(self) -> Array:
        if self._pending:
            start = len(self._array)
            end = start + len(self._pending)
            if end > len(self._buffer):
                self._buffer = np.empty(2 * end, self._buffer.dtype)
                self._buffer[:start] = self._array
            self._buffer[start:end] = self._pending
            self._array = self._buffer[:end]
            self._pending.clear()
        return self._array


class ArrayHashIndex:
    """A hash table from uint64 keys to non-negative integers, with vectorized lookup.

    A key is multiplied by an odd constant, which is a bijection. The product's top `_bits` bits
    select the slot, which stores the remaining bits followed by the value. XOR with the shifted
    product therefore gives the value on a match, and at least `_empty` otherwise; so every value
    must be below `_empty`. A key whose slot is occupied goes to an overflow index.
    """

    def __init__(self, depth: int = 0) -> None:
        self._depth = depth
        self._multiplier = pow(_HASH_MULTIPLIER, 2 * depth + 1, 2**WORD_BITS)
        self._values_by_key: dict[int, int] = {}
        self._overflow: ArrayHashIndex | None = None
        self._slots: Array = _NO_INDEXES
        self._stored_count = 0  # of the first keys of `_values_by_key`, which are in `_slots`

    def add_keys(self, keys: list[int], values: list[int]) -> None:
        """Insert `keys`, none of which may be present already."""
        self._values_by_key.update(zip(keys, values, strict=True))

    def find_values(self, keys: Array) -> tuple[Array, Array]:
        """Return each key's value, and the indexes of the absent keys, whose values are invalid."""
        if len(keys) <= _MAX_ITEMS_FOR_PYTHON_LOOP:
            found_values = list(map(self._values_by_key.get, keys.tolist(), repeat(-1)))
            values = np.array(found_values, np.int64)
            return values, find_true_indexes(values < 0) if -1 in found_values else _NO_INDEXES
        if self._stored_count < len(self._values_by_key) or not len(self._slots):
            self._store_new_keys()
        multiplier, slot_shift, remainder_shift, empty = self._operands
        hashes = keys * multiplier
        slot_contents = self._slots.take((hashes >> slot_shift).view(np.int64))
        hashes <<= remainder_shift
        slot_contents ^= hashes
        values, missing = slot_contents.view(np.int64), (slot_contents >= empty).nonzero()[0]
        if self._overflow and len(missing):
            values[missing], still_missing = self._overflow.find_values(keys.take(missing))
            missing = missing.take(still_missing)
        return values, missing

    def _store_new_keys(self) -> None:
        """Most indexes only have small lookups, so slots are filled on demand."""
        key_count = len(self._values_by_key)
        pairs = list(islice(reversed(self._values_by_key.items()), key_count - self._stored_count))
        max_value = max((value for _, value in pairs), default=0)
        slot_count = max(key_count * _SLOTS_PER_KEY, max_value + 2)
        if slot_count > len(self._slots):
            self._resize_slots(slot_count.bit_length() + 1)
            pairs = list(self._values_by_key.items())
        for key, value in pairs:
            slot, remainder = divmod(
                key * self._multiplier % 2**WORD_BITS << self._bits, 2**WORD_BITS
            )
            if self._slots.item(slot) == self._empty:
                self._slots[slot] = remainder | value
            else:
                self._overflow = self._overflow or ArrayHashIndex(self._depth + 1)
                self._overflow.add_keys([key], [value])
        self._stored_count = key_count

    def _resize_slots(self, bits: int) -> None:
        self._bits, self._empty = bits, 2**bits - 1
        self._slots = np.full(2**bits, self._empty, np.uint64)
        self._overflow = None
        self._operands = tuple(
            map(_create_operand, (self._multiplier, WORD_BITS - bits, bits, self._empty))
        )
