"""Holds columns of a `BatchState` in one matrix, so that each run can access a different one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lychgate.simulation.batch.choice_templates import Operand, Template
from lychgate.simulation.batch.state import BatchState
from lychgate.simulation.outcome_tables.arrays import Array


class ColumnStore:
    """Replaces the columns of the operands in `rows` with proxies that report each write."""

    def __init__(
        self,
        batch: BatchState,
        rows: dict[Operand, int],
        on_write: Callable[[Any, Array, Array, Array], None],
    ) -> None:
        """`on_write` receives the rows, the run indexes, the old values and the new values."""
        self._batch, self._rows, self._on_write = batch, rows, on_write
        self.values = np.empty((len(rows), batch.size), np.int32)
        for operand, row in rows.items():
            if operand[0] == "variable":
                batch.get_variable_column(operand[1])
            columns, key = self._locate_column(operand)
            self.values[row] = columns[key]
            columns[key] = _StoredColumn(self, columns[key].dtype, row)

    def write_values(self, rows: Any, run_indexes: Array, values: Any) -> None:
        """`rows` is one row for all of the runs, or an array with a row for each."""
        old_values = self.values[rows, run_indexes]
        self.values[rows, run_indexes] = values
        self._on_write(rows, run_indexes, old_values, self.values[rows, run_indexes])

    def bind_template(self, template: Template, selections: Array) -> None:
        """Define the parameters as columns. `selections` holds each run's operand index."""
        for name, operands in template.parameters.items():
            kind = operands[0][0]
            columns, key = self._locate_column((kind, name, name))
            if kind == "constant":
                values = [operand[1] for operand in operands]
                dtype = object if isinstance(values[0], str) else None
                columns[key] = _SelectedValues(np.array(values, dtype), selections)
            else:
                rows = np.array([self._rows[operand] for operand in operands])
                dtype = columns[self._locate_column(operands[0])[1]].dtype
                columns[key] = _StoredColumn(self, dtype, _SelectedValues(rows, selections))

    def _locate_column(self, operand: Operand) -> tuple[dict[Any, Any], Any]:
        if operand[0] == "choice":
            return self._batch.once_flags, operand
        return self._batch.items if operand[0] == "item" else self._batch.variables, operand[1]


class _SelectedValues:
    """A read-only column whose value in a run is `values[selections[run index]]`."""

    def __init__(self, values: Array, selections: Array) -> None:
        self._values, self._selections = values, selections

    def take(self, run_indexes: Array) -> Array:
        return self._values.take(self._selections.take(run_indexes))


class _StoredColumn:
    """The part of the array interface that the interpreter uses on a column."""

    def __init__(self, store: ColumnStore, dtype: Any, row: int | _SelectedValues) -> None:
        self._store, self.dtype, self._row = store, dtype, row

    def take(self, run_indexes: Array) -> Array:
        values: Array = self._store.values[self._get_rows(run_indexes), run_indexes]
        return values.astype(self.dtype, copy=False)

    def __setitem__(self, run_indexes: Array, values: Any) -> None:
        self._store.write_values(self._get_rows(run_indexes), run_indexes, values)

    def _get_rows(self, run_indexes: Array) -> Any:
        return self._row if isinstance(self._row, int) else self._row.take(run_indexes)
