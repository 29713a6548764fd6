"""`Menu`, the `OptionList` that every screen uses. It shows `MenuItem`s and text `Block`s.

Entries are rendered by a custom `Visual`, as Textual's wrapping is not script-aware.
"""

from collections.abc import Callable, Sequence

from textual import events
from textual.css.styles import RulesMap
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem
from lychgate.ui.tui.widgets.text_view import MIN_WIDTH, MORE_LABEL


class _EntryVisual(Visual):
    def __init__(self, entry: MenuEntry) -> None:
        self.entry = entry

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        width = max(MIN_WIDTH, width)
        if style.bold and isinstance(self.entry, MenuItem):  # app.tcss makes the highlight bold.
            return self.entry.get_strips(width, is_highlighted=True)
        return self.entry.get_strips(width)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        if isinstance(self.entry, MenuItem) and self.entry.value:
            return 1  # OptionList measures every option, so a long list must not render each.
        return len(self.entry.get_strips(max(MIN_WIDTH, width)))


class Menu(OptionList, can_focus=False):
    """Takes no focus: its keys are screen bindings, so that the footer lists them in order."""

    class CursorMoved(Message):
        """The mouse has moved the highlight."""

    def __init__(self, is_embedded: bool = False) -> None:
        """If `is_embedded`, a `StoryPane` sets the initial highlight and draws the indicator."""
        super().__init__(classes=None if is_embedded else "pane")
        self._is_embedded = is_embedded
        self.disable_messages(OptionList.OptionHighlighted)  # It would slow every keypress.
        self.auto_links = False
        self.entries: Sequence[MenuEntry] = ()
        self._cursor_request: Callable[[MenuItem], bool] | None = None

    @property
    def highlighted_item(self) -> MenuItem | None:
        entry = None if self.highlighted is None else self.entries[self.highlighted]
        return entry if isinstance(entry, MenuItem) else None

    @property
    def enabled_items(self) -> dict[int, MenuItem]:
        """The selectable items, by option index."""
        return {
            index: entry
            for index, entry in enumerate(self.entries)
            if isinstance(entry, MenuItem) and not entry.disabled
        }

    @property
    def has_more(self) -> bool:
        return self.scroll_y < self.max_scroll_y

    def request_cursor(self, predicate: Callable[[MenuItem], bool] = lambda item: True) -> None:
        """Make the next `set_entries` highlight the first match, or else the first item."""
        self._cursor_request = predicate

    def set_entries(self, entries: Sequence[MenuEntry]) -> None:
        """Replace the options, keeping the scroll offset and the nearest highlight index."""
        previous_index, scroll_y = self.highlighted, self.scroll_y
        self.entries = entries
        items = self.enabled_items
        self.set_options(
            Option(_EntryVisual(entry), disabled=index not in items)
            for index, entry in enumerate(entries)
        )
        predicate, self._cursor_request = self._cursor_request, None
        if self._is_embedded and (predicate or previous_index is None):
            return
        if predicate:
            matches = (index for index, item in items.items() if predicate(item))
            self.highlighted = next(matches, min(items, default=None))
        else:
            self.scroll_y = scroll_y
            following = (index for index in items if index >= (previous_index or 0))
            self.highlighted = next(following, max(items, default=None))

    def find_shortcut(self, shortcut: str) -> int | None:
        items = self.enabled_items.items()
        return next((index for index, item in items if item.shortcut == shortcut), None)

    def count_lines(self, width: int, end_index: int | None = None) -> int:
        return sum(len(entry.get_strips(width)) for entry in self.entries[:end_index])

    def move_by_key(self, key: str) -> None:
        """Apply a navigation key. The cursor does not wrap: past an end, the view scrolls."""
        if not (indexes := list(self.enabled_items)):
            return
        is_backward = key in ("up", "pageup", "home")
        boundary_index = indexes[0 if is_backward else -1]
        if key in ("home", "end") or self.highlighted == boundary_index:
            self.highlighted = boundary_index
            self.scroll_y = 0 if is_backward else self.max_scroll_y
            if key in ("home", "end"):
                self.scroll_to_highlight()
        elif key == "up":
            self.action_cursor_up()
        elif key == "down":
            self.action_cursor_down()
        else:
            if self.scrollable_content_region:  # Paging needs a layout.
                (self.action_page_up if is_backward else self.action_page_down)()  # type: ignore[no-untyped-call]
            if self.highlighted is None or not self.max_scroll_y:
                self.highlighted = boundary_index

    def on_mount(self) -> None:
        for attribute in ("scroll_y", "virtual_size"):
            self.watch(self, attribute, self._update_more_label, init=False)

    def on_resize(self) -> None:
        self.call_next(self.scroll_to_highlight)
        self.call_next(self._update_more_label)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        index = event.style.meta.get("option")
        if index != self.highlighted and index in self.enabled_items:
            self.highlighted = index
            self.post_message(self.CursorMoved())

    def on_click(self, event: events.Click) -> None:
        # After the first click of a double click, another item may be under the pointer.
        if event.chain > 1 or event.style.meta.get("option") not in self.enabled_items:
            event.prevent_default()
        if self.has_more and event.y > self.size.height + self.gutter.top - 1:
            self.move_by_key("pagedown")
            self.post_message(self.CursorMoved())

    def _update_more_label(self) -> None:
        if not self._is_embedded and self.has_more != bool(self.border_subtitle):
            self.border_subtitle = MORE_LABEL if self.has_more else None
