"""`MenuItem`, a selectable entry of a `Menu`: its callbacks and its rendering."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from textual.content import Content
from textual.strip import Strip

from lychgate.ui.tui.palette import ACCENT, BOLD, MUTED, NORMAL
from lychgate.ui.tui.text_layout import (
    BLANK,
    TextLike,
    fit_to_width,
    justify_pair,
    to_content,
    to_strip,
    wrap_hanging,
)
from lychgate.ui.tui.widgets.blocks import Block

T = TypeVar("T")
Command = Callable[[], object]


@dataclass
class MenuItem:
    label: str
    on_select: Command | None = None
    shortcut: str = ""  # a number or a letter
    note: Content = BLANK  # shown after the label
    value: TextLike = ""  # right-aligned; an item with a value is truncated to one line
    on_cycle: Callable[[int], object] | None = None  # called with -1 for Left and 1 for Right
    build_detail: Callable[[], list[Block]] | None = None  # for a ListDetailScreen
    disabled: bool = False
    is_emphasized: bool = False
    is_single_line: bool = False  # the label is truncated instead of wrapped
    data: Any = None  # the object that the item represents

    def __post_init__(self) -> None:
        self._strip_cache: dict[tuple[int, bool], list[Strip]] = {}

    def run_command(self) -> None:
        if self.on_select:
            self.on_select()
        elif self.on_cycle:
            self.on_cycle(1)

    def get_strips(self, width: int, is_highlighted: bool = False) -> list[Strip]:
        key = (width, is_highlighted)
        if key not in self._strip_cache:
            self._strip_cache[key] = list(map(to_strip, self._build_lines(*key)))
        return self._strip_cache[key]

    def _build_lines(self, width: int, is_highlighted: bool) -> list[Content]:
        prefix = to_content("▸ " if is_highlighted else "  ", ACCENT)
        if self.shortcut:
            prefix += to_content(f"{self.shortcut:3}", MUTED if self.disabled else ACCENT)
        style = MUTED if self.disabled else ACCENT + BOLD if is_highlighted else NORMAL
        label = to_content(self.label, style)
        if self.is_emphasized:
            label = to_content(f"★ {self.label}", ACCENT + BOLD)
        if self.value:
            value = to_content(self.value, MUTED)
            if is_highlighted and self.on_cycle:
                value = (
                    to_content("‹ ", ACCENT) + to_content(value.plain) + to_content(" ›", ACCENT)
                )
            available_width = width - prefix.cell_length
            max_value_width = max(available_width // 2, available_width - label.cell_length - 2)
            value = fit_to_width(value, min(max_value_width, value.cell_length))
            return [prefix + justify_pair(label, value, available_width)]
        if self.is_single_line:
            note_width = self.note.cell_length + 2 if self.note else 0
            max_label_width = max(1, width - prefix.cell_length - note_width)
            label = fit_to_width(label, min(max_label_width, label.cell_length))
        lines = wrap_hanging(prefix, label, width)
        if not self.note:
            return lines
        if lines[-1].cell_length + 2 + self.note.cell_length <= width:
            return [*lines[:-1], lines[-1] + "  " + self.note]
        return lines + wrap_hanging(" " * prefix.cell_length, self.note, width)


MenuEntry = Block | MenuItem


def number_items(items: Iterable[MenuItem]) -> list[MenuItem]:
    """Give the enabled items the shortcuts 1, 2, and so on."""
    items = list(items)
    for number, item in enumerate((item for item in items if not item.disabled), 1):
        item.shortcut = str(number)
    return items


def cycle_value(values: Sequence[T], current: T, offset: int) -> T:
    """Return the value `offset` positions from `current`, wrapping around."""
    if current not in values:
        return values[0]
    return values[(values.index(current) + offset) % len(values)]


def format_toggle(is_on: bool) -> str:
    return "on" if is_on else "off"
