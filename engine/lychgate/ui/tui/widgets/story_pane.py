"""`StoryPane`: a `TextView` followed by a `Menu`, which scroll as one document.

The text ends with a blank spacer as tall as the menu, and the menu is offset to cover it. The menu
has no highlight until the text is scrolled to its end, so Enter cannot select an unread option.
"""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from lychgate.ui.tui.text_layout import BLANK
from lychgate.ui.tui.widgets.blocks import GUTTER_WIDTH, Block
from lychgate.ui.tui.widgets.canvas import Canvas
from lychgate.ui.tui.widgets.menu import Menu
from lychgate.ui.tui.widgets.text_view import WHEEL_LINE_COUNT, TextView, format_more_indicator

INPUT_INDENT = GUTTER_WIDTH + 2  # leaves the menu's prompt symbol visible


class StoryPane(Widget):
    def __init__(self, menu: Menu, text_input: Widget | None = None) -> None:
        """While `text_input` is displayed, it covers the last line of `menu`."""
        super().__init__(classes="pane")
        self.text_view, self.menu = TextView(is_embedded=True), menu
        self._text_input = text_input
        self._indicator = Canvas()
        self._blocks: Sequence[Block] = ()

    def compose(self) -> ComposeResult:
        yield self.text_view
        # The indicator covers the last line, where the menu waits while it is scrolled out of
        # view. Repainting a widget that is wholly clipped would make Textual redo the layout.
        yield self.menu
        if self._text_input:
            yield self._text_input
        yield self._indicator

    def set_blocks(self, blocks: Sequence[Block], top_index: int | None = None) -> None:
        """Replace the text, as `TextView.set_blocks` does. Set the menu's entries first."""

        def count_spacer_lines(width: int) -> int:
            return min(self.text_view.text_height, self.menu.count_lines(width + GUTTER_WIDTH))

        self._blocks = blocks
        spacer = Block(lambda width: [BLANK] * count_spacer_lines(width))
        self.text_view.set_blocks([*blocks, spacer], top_index)
        self._position_menu()

    def move_by_key(self, key: str) -> None:
        text_view, menu = self.text_view, self.menu
        first_index = min(menu.enabled_items, default=None)
        if text_view.has_more:
            is_menu_visible = self._get_menu_offset() < text_view.text_height - 1
            text_view.move_by_key("end" if key == "down" and is_menu_visible else key)
        elif key == "up":
            (text_view if menu.highlighted == first_index else menu).move_by_key(key)
        elif key == "home" or (key == "pageup" and not menu.scroll_y):
            text_view.move_by_key(key)
            menu.move_by_key("home")
        elif key == "down" or menu.max_scroll_y:
            menu.move_by_key(key)
        self._position_menu(keep_highlight=True)

    def on_mount(self) -> None:
        for attribute in ("scroll_y", "virtual_size"):
            self.watch(self.menu, attribute, self._update_indicator, init=False)

    def on_resize(self) -> None:
        self.text_view.update_size(self.size)
        self.set_blocks(self._blocks)

    def on_mouse_scroll_down(self) -> None:
        self.text_view.scroll_lines(WHEEL_LINE_COUNT)
        self._position_menu(keep_highlight=True)

    def on_mouse_scroll_up(self) -> None:
        self.text_view.scroll_lines(-WHEEL_LINE_COUNT)
        self._position_menu(keep_highlight=True)

    def on_click(self, event: events.Click) -> None:
        if self._indicator.region.contains_point(event.screen_offset):
            self.move_by_key("pagedown")

    def _get_menu_offset(self) -> int:
        return sum(index < len(self._blocks) for index, _ in self.text_view.get_visible_lines())

    def _is_highlight_visible(self) -> bool:
        line_count = self.menu.count_lines(self.text_view.text_width, self.menu.highlighted)
        return self._get_menu_offset() + line_count < self.text_view.text_height

    def _position_menu(self, keep_highlight: bool = False) -> None:
        menu = self.menu
        menu.styles.offset = (0, self._get_menu_offset())
        if self._text_input and self._text_input.display:
            line_index = self._get_menu_offset() + menu.count_lines(self.text_view.text_width) - 1
            self._text_input.styles.offset = (
                INPUT_INDENT,
                min(line_index, self.text_view.text_height),
            )
        if not self.text_view.has_more:
            if menu.highlighted is None:
                menu.action_first()
        elif not (keep_highlight and self._is_highlight_visible()):
            menu.highlighted = None
        self._update_indicator()

    def _update_indicator(self) -> None:
        has_more = self.text_view.has_more or self.menu.has_more
        self._indicator.set_content(
            has_more, lambda width, _: [format_more_indicator(width)] if has_more else []
        )
