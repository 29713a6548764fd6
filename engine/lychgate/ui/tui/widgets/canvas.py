"""A non-scrolling widget whose lines are computed from its size, such as the header bar."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from lychgate.ui.tui.text_layout import to_strip

LineBuilder = Callable[[int, int], Sequence[Content]]  # (width, height) -> lines


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False  # There are no links, and the search for them is slow.
        self._build_lines: LineBuilder = lambda width, height: ()
        self._content_key: object = None
        self._strips: list[Strip] | None = None

    def set_content(self, content_key: object, build_lines: LineBuilder) -> None:
        """Repaint with `build_lines`, unless `content_key` equals that of the previous call."""
        if content_key != self._content_key:
            self._content_key, self._build_lines = content_key, build_lines
            self.on_resize()

    def on_resize(self) -> None:
        self._strips = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = list(map(to_strip, self._build_lines(*self.size)))
        return self._strips[y] if y < len(self._strips) else Strip([])
