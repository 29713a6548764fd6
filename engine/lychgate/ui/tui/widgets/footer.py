"""Textual's `Footer`, changed to rebuild its keys only when the listed bindings change."""

from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer


class CachedFooter(Footer):
    """The base class rebuilds whenever its screen resumes, which makes closing a screen slow."""

    def __init__(self) -> None:
        super().__init__(classes="bar", compact=True)
        self._composed_bindings: list[Binding] | None = None

    def compose(self) -> ComposeResult:
        key_widgets = list(super().compose())  # Empty until the first `bindings_changed`.
        self._composed_bindings = self._list_visible_bindings() if key_widgets else None
        yield from key_widgets

    def bindings_changed(self, screen: Screen[Any]) -> None:
        if self.is_attached and self._list_visible_bindings() != self._composed_bindings:
            super().bindings_changed(screen)

    def _list_visible_bindings(self) -> list[Binding]:
        bindings = (active.binding for active in self.screen.active_bindings.values())
        return [binding for binding in bindings if binding.show]
