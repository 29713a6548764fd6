"""The Textual `App`: owns the screen stack, orders input, and handles errors.

Screens post the requests of `messages.py`. Each key is handled completely, with any navigation
that it causes, before the next, so keys typed ahead reach the screen that is active by then.
"""

import asyncio
import gc
import os
import sys
from collections import deque
from collections.abc import Callable
from typing import Any

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.message import Message
from textual.widget import AwaitMount
from textual.worker import WorkerFailed

from lychgate.errors import LychgateError
from lychgate.ui.tui.messages import AppRequest, CloseScreen, PushScreen, RunCommand, ShowError
from lychgate.ui.tui.routes import Router
from lychgate.ui.tui.screens.base import BaseScreen
from lychgate.ui.tui.theme import THEME


class LychgateApp(App[None]):
    TITLE = "Lychgate"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-medium"), (100, "-large"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]

    def __init__(self, create_root_screen: Callable[[], BaseScreen]) -> None:
        if os.environ.get("NO_COLOR") == "":
            del os.environ["NO_COLOR"]  # Empty means unset, but Textual tests only for presence.
        # Without `ansi_color`, Textual renders NO_COLOR as greyscale.
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.register_theme(THEME)
        # Assigning `self.theme` would parse the stylesheet twice before the first frame.
        self.set_reactive(App.theme, THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.unhandled_error: BaseException | None = None
        self._create_root_screen = create_root_screen
        self._router = Router()
        self._requests: deque[AppRequest] = deque()
        self._is_root_closed = False

    def run_until_exit(self) -> None:
        """Run the app, and raise any unhandled error after the terminal is restored."""
        gc.freeze()  # Otherwise a full collection scans every imported module during a keypress.
        self.run()
        if self.unhandled_error:
            raise self.unhandled_error

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32" or os.environ.get("TEXTUAL_DRIVER"):
            return super().get_driver_class()
        from lychgate.ui.tui.driver import TolerantDriver

        return TolerantDriver

    def get_default_screen(self) -> BaseScreen:
        return self._create_root_screen()

    def post_message(self, message: Message) -> bool:
        if not isinstance(message, AppRequest):
            return super().post_message(message)
        self._requests.append(message)
        self.call_next(self._process_requests)  # Runs ahead of the message queue.
        return True

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
            return
        if self._is_root_closed or not self.screen_stack:
            return
        if not self.screen.is_mounted:
            await AwaitMount(self.screen, [self.screen])
        if isinstance(self.screen, BaseScreen) and self.screen.intercept_key(event):
            return
        text_input = self.focused  # Only text inputs take focus.
        if not text_input and len(event.key) == 1:
            event.key = event.key.lower()
        await super().on_event(event)
        if text_input and event.is_forwarded:
            # The input inserts the character in its own task; a following Enter must see it.
            inserted = asyncio.Event()
            if text_input.call_later(inserted.set):
                await inserted.wait()

    async def run_action(self, action: Any, *args: Any, **kwargs: Any) -> bool:
        """Show an action's expected errors in a dialog, and refresh the view after it."""
        try:
            is_handled = await super().run_action(action, *args, **kwargs)
        except (LychgateError, OSError) as error:
            return self.post_message(ShowError(error))
        if is_handled and not str(action).startswith("move_by_key("):
            self.post_message(RunCommand(lambda: None))
        return is_handled

    async def _process_requests(self) -> None:
        while self._requests and self.screen_stack and not self._is_root_closed:
            try:
                await self._handle_request(self._requests.popleft())
                is_last = not self._requests and not self._is_root_closed
                if is_last and isinstance(self.screen, BaseScreen):
                    self.screen.refresh_view()
            except (LychgateError, OSError) as error:
                self._requests.append(ShowError(error))

    async def _handle_request(self, request: AppRequest) -> None:
        if isinstance(request, RunCommand):
            request.command()
        elif not isinstance(request, CloseScreen):
            screen = self._router.create_screen(request)
            if isinstance(request, PushScreen) and request.clear_stack:
                while len(self.screen_stack) > 1:
                    self.pop_screen()
            await self.push_screen(screen)
        elif len(self.screen_stack) > 1:
            self.pop_screen()
        else:
            self._is_root_closed = True
            self.exit()

    def panic(self, *renderables: RenderableType) -> None:
        """Exit without printing `renderables`, which hold Textual's traceback."""
        if not self.unhandled_error:
            self.unhandled_error = LychgateError("The terminal could not be read.")
        super().panic()

    def _handle_exception(self, error: Exception) -> None:
        # Private API. Textual's version prints a traceback with every local variable, and no public
        # method or attribute receives the exception: `panic` is bypassed for all but its own.
        if not self.unhandled_error:
            self.unhandled_error = error.error if isinstance(error, WorkerFailed) else error
        self.panic()
