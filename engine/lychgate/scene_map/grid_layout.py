"""Places map nodes on a fixed-width grid and routes their edges, for the SVG renderer.

An edge is routed only if it runs downwards and crosses no node. The caller labels the rest.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from lychgate.scene_map.model import MapNode

COLUMN_COUNT = 6
_CENTER_COLUMN = (COLUMN_COUNT - 1) / 2
_MAX_EDGE_ROWS = 6


class Cell(NamedTuple):
    row: int
    column: int


class RoutedEdge(NamedTuple):
    source: MapNode
    target: MapNode
    column: int  # the column that the edge occupies in the rows between source and target


def assign_grid_cells(targets: Mapping[MapNode, Sequence[MapNode]]) -> dict[MapNode, Cell]:
    """Place each node below all its earlier parents, and the endings below all other nodes."""
    cells: dict[MapNode, Cell] = {}
    parent_cells: defaultdict[MapNode, list[Cell]] = defaultdict(list)
    free_columns: defaultdict[int, list[int]] = defaultdict(lambda: list(range(COLUMN_COUNT)))
    root_row = 0  # the row for a node that has no placed parent
    for is_ending_pass in (False, True):
        for node in (candidate for candidate in targets if candidate.is_ending == is_ending_pass):
            row = max((cell.row + 1 for cell in parent_cells[node]), default=root_row)
            row = max(row, root_row) if is_ending_pass else row
            while not free_columns[row]:
                row += 1
            columns = [
                cell.column for cell in parent_cells[node] if cell.row >= row - _MAX_EDGE_ROWS
            ]
            column = _find_nearest_column(
                free_columns[row], fmean([*columns, *columns, _CENTER_COLUMN])
            )
            free_columns[row].remove(column)
            cells[node] = Cell(row, column)
            root_row = (
                root_row
                if parent_cells[node] or is_ending_pass
                else max(root_row, row, len(free_columns) - 1)
            )
            for target in targets[node]:
                parent_cells[target].append(cells[node])
        root_row = len(free_columns)
    return cells


def route_edges(
    targets: Mapping[MapNode, Sequence[MapNode]], cells: Mapping[MapNode, Cell]
) -> list[RoutedEdge]:
    """Route each edge that has a clear column. Edges share a cell only if they share a target."""
    occupied_cells, target_by_cell = set(cells.values()), dict[Cell, MapNode]()
    edges = []
    for source, start in cells.items():
        for target in targets[source]:
            end = cells.get(target)
            if not end or not 0 < end.row - start.row <= _MAX_EDGE_ROWS:
                continue
            rows = range(start.row + 1, end.row)
            paths = {column: [Cell(row, column) for row in rows] for column in range(COLUMN_COUNT)}
            clear_columns = [
                column
                for column, path in paths.items()
                if all(
                    cell not in occupied_cells and target_by_cell.get(cell, target) is target
                    for cell in path
                )
            ]
            if clear_columns:
                column = _find_nearest_column(clear_columns, end.column)
                target_by_cell |= dict.fromkeys(paths[column], target)
                edges.append(RoutedEdge(source, target, column))
    return edges


def _find_nearest_column(columns: list[int], preferred_column: float) -> int:
    return min(
        columns, key=lambda column: (abs(column - preferred_column), abs(column - _CENTER_COLUMN))
    )
