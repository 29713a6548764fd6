"""`TextView`, a scrolling list of `Block`s that wraps only the visible ones.

The scroll position is a (block index, line index) pair. Rendering cost is therefore independent
of the block count, and a change of width preserves the reading position.
"""

from collections.abc import Sequence

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from lychgate.ui.tui.palette import ACCENT, BOLD, MUTED
from lychgate.ui.tui.text_layout import BLANK, to_content, to_strip
from lychgate.ui.tui.widgets.blocks import Block

Position = tuple[int, int]
MIN_WIDTH = 12
WHEEL_LINE_COUNT = 3
MORE_LABEL = to_content("▼ more", ACCENT + BOLD)
_BLANK_STRIP = to_strip(BLANK)


def format_more_indicator(width: int) -> Content:
    return (MORE_LABEL + to_content("  space", MUTED)).right(max(MIN_WIDTH, width))


class TextView(Widget):
    ALLOW_SELECT = False

    def __init__(self, is_embedded: bool = False) -> None:
        """If `is_embedded`, the parent handles resizing, the mouse and the indicator."""
        super().__init__(classes=None if is_embedded else "pane")
        self.auto_links = False
        self.blocks: Sequence[Block] = ()
        self.dimmed_count = 0  # Blocks before this index are dimmed, as already read.
        self.text_width, self.text_height = 80, 23  # Cached on resize: `Widget.size` is slow.
        self._is_embedded = is_embedded
        self._top: Position = (0, 0)
        self._visible_lines: list[tuple[int, Strip]] | None = None

    @property
    def has_more(self) -> bool:
        return self._top < self._get_max_top()

    def set_blocks(self, blocks: Sequence[Block], top_index: int | None = None) -> None:
        """Replace the blocks. The scroll position is kept if `top_index` is None."""
        self.blocks = blocks
        self._set_top(self._top if top_index is None else (top_index, 0))

    def move_by_key(self, key: str) -> None:
        if key in ("home", "end"):
            self._set_top((0 if key == "home" else len(self.blocks), 0))
        else:
            line_count = 1 if key in ("up", "down") else max(1, self.text_height - 2)
            self.scroll_lines(-line_count if key in ("up", "pageup") else line_count)

    def page_or_rewind(self) -> None:
        self.move_by_key("pagedown" if self.has_more else "home")

    def scroll_lines(self, line_count: int) -> None:
        self._set_top(self._offset_position(min(self._top, self._get_max_top()), line_count))

    def get_visible_lines(self) -> list[tuple[int, Strip]]:
        """Return each visible line with the index of its block."""
        if self._visible_lines is None:
            index, first_line = min(self._top, self._get_max_top())
            lines: list[tuple[int, Strip]] = []
            while index < len(self.blocks) and len(lines) < self.text_height:
                lines += [(index, strip) for strip in self._get_strips(index)[first_line:]]
                index, first_line = index + 1, 0
            self._visible_lines = lines[: self.text_height]
        return self._visible_lines

    def render_line(self, y: int) -> Strip:
        lines = self.get_visible_lines()
        if y < len(lines):
            index, strip = lines[y]
            if index < self.dimmed_count:
                return Strip(Segment.apply_style(strip, post_style=MUTED.rich_style))
            return strip
        if y == self.text_height and self.has_more:
            return to_strip(format_more_indicator(self.text_width))
        return _BLANK_STRIP

    def on_resize(self) -> None:
        if not self._is_embedded:
            self.update_size(self.size)

    def update_size(self, size: Size) -> None:
        """The last line of `size` is reserved for the "more" indicator."""
        self.text_width, self.text_height = max(MIN_WIDTH, size.width), max(1, size.height - 1)
        self._set_top(self._top)

    def on_mouse_scroll_down(self) -> None:
        if not self._is_embedded:
            self.scroll_lines(WHEEL_LINE_COUNT)

    def on_mouse_scroll_up(self) -> None:
        if not self._is_embedded:
            self.scroll_lines(-WHEEL_LINE_COUNT)

    def on_click(self, event: events.Click) -> None:
        if event.y >= self.gutter.top + self.text_height:
            self.move_by_key("pagedown")

    def _set_top(self, position: Position) -> None:
        self._top, self._visible_lines = position, None
        self.refresh()

    def _get_strips(self, index: int) -> list[Strip]:
        return self.blocks[index].get_strips(self.text_width)

    def _get_max_top(self) -> Position:
        return self._offset_position((len(self.blocks), 0), -self.text_height)

    def _offset_position(self, position: Position, line_count: int) -> Position:
        index, line = position[0], position[1] + line_count
        while line < 0 < index:
            index -= 1
            line += len(self._get_strips(index))
        while line > 0 and index < len(self.blocks) and line >= len(self._get_strips(index)):
            line -= len(self._get_strips(index))
            index += 1
        return index, max(0, line)
