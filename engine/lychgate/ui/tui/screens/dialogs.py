"""Modal screens: read-only text, an error, a confirmation, and a one-line text input."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static

from lychgate.errors import LychgateError
from lychgate.text_format import sanitize_text
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    MENU_BINDINGS,
    SCROLL_BINDINGS,
    BaseScreen,
    MenuScreen,
    bind_key,
)
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_error_blocks, build_paragraph
from lychgate.ui.tui.widgets.menu_item import Command, MenuEntry, MenuItem
from lychgate.ui.tui.widgets.text_input import TextInput
from lychgate.ui.tui.widgets.text_view import TextView

MAX_INPUT_LENGTH = 1000


class TextScreen(BaseScreen, ModalScreen[None]):
    BINDINGS = [*BACK_BINDINGS, *SCROLL_BINDINGS, bind_key("enter", "move_by_key('pagedown')")]

    def __init__(self, heading: str, blocks: Sequence[Block]) -> None:
        super().__init__()
        self.heading = heading
        self._text_view = TextView()
        self._text_view.set_blocks(blocks)

    def compose_body(self) -> ComposeResult:
        yield self._text_view

    def action_move_by_key(self, key: str) -> None:
        self._text_view.move_by_key(key)


class ErrorScreen(TextScreen):
    BINDINGS = [bind_key("enter", "close_screen")]

    def __init__(self, error: Exception) -> None:
        super().__init__("That cannot be done", build_error_blocks(error))


class ConfirmScreen(MenuScreen, ModalScreen[None]):
    """The cursor starts on the item that cancels."""

    BINDINGS = [*BACK_BINDINGS, *MENU_BINDINGS]
    heading = "Are you sure?"

    def __init__(self, question: str, confirm_label: str, on_confirm: Command) -> None:
        super().__init__()
        self._question, self._confirm_label, self._on_confirm = question, confirm_label, on_confirm

    def build_entries(self) -> Sequence[MenuEntry]:
        return [
            build_paragraph(self._question),
            GAP,
            MenuItem("No, go back", self.close_screen, "n"),
            MenuItem(self._confirm_label, self._confirm_action, "y"),
        ]

    def _confirm_action(self) -> None:
        self.close_screen()
        self._on_confirm()


class InputScreen(BaseScreen, ModalScreen[None]):
    """Passes the typed line to `on_submit`, and stays open to show the error if that raises.

    If `on_submit` returns a screen, that screen replaces this one.
    """

    BINDINGS = [
        bind_key("enter", "submit_input", "done", "enter"),
        bind_key("escape", "close_screen", "back"),
    ]

    def __init__(
        self, heading: str, question: str, on_submit: Callable[[str], object], value: str = ""
    ) -> None:
        super().__init__()
        self.heading = heading
        self._question, self._on_submit = question, on_submit
        self._input = TextInput(sanitize_text(value), max_length=MAX_INPUT_LENGTH)
        self._error_view = TextView()

    def compose_body(self) -> ComposeResult:
        yield Static(to_content(self._question), id="question")
        yield self._input
        yield self._error_view

    def on_mount(self) -> None:
        self.set_focus(self._input)  # AUTO_FOCUS would apply after keys that were typed ahead.

    def action_submit_input(self) -> None:
        try:
            next_screen = self._on_submit(self._input.value.strip())
        except (LychgateError, OSError) as error:
            self._error_view.set_blocks(build_error_blocks(error))
            return
        self.close_screen()
        if isinstance(next_screen, BaseScreen):
            self.open_screen(next_screen)
