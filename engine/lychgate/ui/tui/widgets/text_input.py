"""`TextInput`, the one-line `Input` of the dialogs and of the typed-answer prompt."""

from dataclasses import replace

from textual import events
from textual.binding import Binding
from textual.widgets import Input

from lychgate.text_format import sanitize_text


class TextInput(Input):
    """Leaves Enter to its screen, and escapes control characters in pasted text."""

    # With priority, editing keys stay in order with the characters typed around them.
    BINDINGS = [
        replace(binding, priority=True)
        for binding in Binding.make_bindings(Input.BINDINGS)
        if binding.key != "enter"
    ]

    def on_paste(self, event: events.Paste) -> None:
        event.text = sanitize_text(event.text)
