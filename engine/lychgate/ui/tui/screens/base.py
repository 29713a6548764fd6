"""The base classes of the screens: a header bar, a body, and a `Footer` of key bindings.

A subclass lists its `BINDINGS`, followed by the shared groups below, and derives its content from
its state in `refresh_view`. The app calls that after every action.
"""

from collections.abc import Sequence
from string import ascii_lowercase, digits

from textual import events
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import OptionList

from lychgate.ui.tui.messages import CloseScreen, PushScreen, RunCommand
from lychgate.ui.tui.palette import ACCENT, FAINT, MUTED
from lychgate.ui.tui.text_layout import BLANK, join_content, justify_pair, to_content
from lychgate.ui.tui.widgets.canvas import Canvas
from lychgate.ui.tui.widgets.menu import Menu
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem
from lychgate.ui.tui.widgets.text_view import TextView


def bind_key(key: str, action: str, label: str = "", key_display: str | None = None) -> Binding:
    """Create a binding, which the footer lists if it has a `label`.

    It has priority, so it runs before the app reads the next key. Of several bindings for one
    key, the first that `check_action` allows is used.
    """
    return Binding(key, action, label, show=bool(label), key_display=key_display, priority=True)


def bind_enter(label: str) -> Binding:
    return bind_key("enter", "select_item", label, "enter")


CYCLE_BINDING = bind_key("right", "cycle_item(1)", "change", "←→")
BACK_BINDINGS = [bind_key("escape", "close_screen", "back"), bind_key("q", "close_screen")]
SCROLL_BINDINGS = [
    bind_key(key, f"move_by_key('{key}')")
    for key in ("up", "down", "pageup", "pagedown", "space", "home", "end")
]
MENU_BINDINGS = [
    *SCROLL_BINDINGS,
    bind_key("enter", "select_item"),
    bind_key("left", "cycle_item(-1)"),
    bind_key("right", "cycle_item(1)"),
    *(bind_key(key, f"type_shortcut('{key}')") for key in digits + ascii_lowercase),
]


class BaseScreen(Screen[None]):
    AUTO_FOCUS = ""
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self._header_bar = Canvas(classes="bar")

    def compose(self) -> ComposeResult:
        yield self._header_bar
        yield Widget(*self.compose_body(), id="body")
        yield from self.compose_footer()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def compose_footer(self) -> ComposeResult:
        # Imported here because the title screen has no footer.
        from lychgate.ui.tui.widgets.footer import CachedFooter

        yield CachedFooter()

    def get_status(self) -> Content:
        """Return the text at the right of the header bar."""
        return BLANK

    def refresh_view(self) -> None:
        title, status = to_content(self.heading.upper(), MUTED), self.get_status()
        self._header_bar.set_content(
            (title, status), lambda width, _: [_format_header(title, status, width)]
        )

    def intercept_key(self, event: events.Key) -> bool:
        """Called before the bindings are checked. Return True to consume `event`."""
        return False

    def open_screen(self, screen: Screen[None], clear_stack: bool = False) -> None:
        self.app.post_message(PushScreen(screen, clear_stack))

    def close_screen(self) -> None:
        self.app.post_message(CloseScreen())

    def action_close_screen(self) -> None:
        self.close_screen()

    def on_mount(self) -> None:
        if self is self.app.screen_stack[0]:  # The app refreshes the screens that it pushes.
            self.refresh_view()


class MenuScreen(BaseScreen):
    """A screen with one `Menu`, whose entries come from `build_entries`."""

    def __init__(self, menu: Menu | None = None) -> None:
        super().__init__()
        self.menu = Menu() if menu is None else menu
        self._digit_hint = Canvas(id="digit-hint", classes="bar")
        self._pending_digits = ""

    def compose_body(self) -> ComposeResult:
        yield self.menu

    def compose_footer(self) -> ComposeResult:
        yield self._digit_hint
        yield from super().compose_footer()

    def build_entries(self) -> Sequence[MenuEntry]:
        return ()

    def refresh_view(self) -> None:
        super().refresh_view()
        self._set_pending_digits("")
        self.refresh_body()

    def refresh_body(self) -> None:
        self.menu.set_entries(self.build_entries())
        self.handle_cursor_move()

    def handle_cursor_move(self) -> None:
        """Called whenever the highlighted item may have changed."""

    def move_by_key(self, key: str) -> None:
        self.menu.move_by_key(key)

    def action_move_by_key(self, key: str) -> None:
        self._set_pending_digits("")
        self.move_by_key(key)
        self.handle_cursor_move()

    def action_select_item(self) -> None:
        if item := self.menu.highlighted_item:
            item.run_command()
        else:
            self.move_by_key("pagedown")

    def action_cycle_item(self, offset: int) -> None:
        if (item := self.menu.highlighted_item) and item.on_cycle:
            item.on_cycle(offset)

    def action_type_shortcut(self, key: str) -> None:
        """Activate an item. A number that is a prefix of another waits for a digit or Enter."""
        shortcut = self._pending_digits + key if key.isdecimal() else key
        self._set_pending_digits("")
        if (index := self.menu.find_shortcut(shortcut)) is None:
            raise SkipAction
        if shortcut.isdecimal():
            is_prefix = self.menu.find_shortcut(shortcut + "0") is not None
            if is_prefix:
                self.move_by_key("end")
            self.menu.highlighted = index
            if is_prefix:
                self._set_pending_digits(shortcut)
                raise SkipAction  # A view refresh would discard the pending digits.
        self.menu.enabled_items[index].run_command()

    def on_menu_cursor_moved(self) -> None:
        self.handle_cursor_move()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        def activate_if_current() -> None:
            if self.is_active and event.option in self.menu.options:
                self.menu.enabled_items[event.option_index].run_command()

        self.app.post_message(RunCommand(activate_if_current))

    def _set_pending_digits(self, pending_digits: str) -> None:
        if pending_digits == self._pending_digits:
            return
        self._pending_digits = pending_digits
        hint = to_content("enter", ACCENT)
        hint += to_content(f" takes {pending_digits}, or type a second digit", MUTED)
        self._digit_hint.set_content(hint, lambda width, height: [hint])
        self._digit_hint.display = bool(pending_digits)
        self.query("Footer").set(display=not pending_digits)


class ListDetailScreen(MenuScreen):
    """A menu, beside the detail of its highlighted item."""

    def __init__(self) -> None:
        super().__init__()
        self.detail_view = TextView()
        self._detail_item: MenuItem | None = None

    def compose_body(self) -> ComposeResult:
        yield self.menu
        yield self.detail_view

    def handle_cursor_move(self) -> None:
        if (item := self.menu.highlighted_item) is not self._detail_item:
            self._detail_item = item
            blocks = item.build_detail() if item and item.build_detail else []
            self.detail_view.set_blocks(blocks, top_index=0)

    def move_by_key(self, key: str) -> None:
        """Space pages the detail. So do the page keys, unless the menu overflows."""
        if key == "space":
            self.detail_view.page_or_rewind()
        elif key.startswith("page") and not self.menu.max_scroll_y:
            self.detail_view.move_by_key(key)
        else:
            super().move_by_key(key)


def _format_header(title: Content, status: Content, width: int) -> Content:
    if not title:
        return BLANK
    rule = "─" * (width - title.cell_length - status.cell_length - (2 if status else 1))
    return justify_pair(join_content([title, to_content(rule, FAINT)], " "), status, width)
