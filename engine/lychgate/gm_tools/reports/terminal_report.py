"""`TerminalReport` collects the paragraphs and tables of a report; `str()` returns its text.

The odds and simulation reports fill it, and the CLI or the lab displays it. Input is sanitized and
never parsed as markup. Rich is imported on first use, because `--json` also loads this module.
"""

from collections.abc import Collection, Iterable, Sequence

from lychgate.text_format import sanitize_text

DEFAULT_WIDTH = 80
BOLD, DIM, RED, GREEN, YELLOW = "bold", "dim", "red", "green", "yellow"  # Rich style names
_PARTIAL_BLOCKS = " ▏▎▍▌▋▊▉"
_HISTOGRAM_BLOCKS = "▁▂▃▄▅▆▇█"


class TerminalReport:
    def __init__(self, use_color: bool = False, width: int = DEFAULT_WIDTH) -> None:
        self.width = width
        self._use_color = use_color
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def add_line(self, text: str = "", style: str = "") -> None:
        """Append `text` without wrapping, so that a command line can be copied."""
        text = _sanitize_line(text).rstrip()
        if self._use_color and style:
            from rich.style import Style

            text = Style.parse(style).render(text)
        self._lines.append(text)

    def add_paragraph(self, text: str, style: str = "") -> None:
        for line in _wrap_text(_sanitize_line(text), self.width):
            self.add_line(line, style)

    def add_heading(self, text: str) -> None:
        self.add_line()
        self.add_paragraph(text, BOLD)

    def add_table(
        self,
        header: Sequence[str],
        rows: Iterable[Sequence[str]],
        left_aligned: Collection[int] = (0,),
    ) -> None:
        """Append a table. Columns whose index is not in `left_aligned` are right-aligned.

        Columns that exceed `width` continue in another table. An all-empty `header` is omitted.
        """
        from lychgate.gm_tools.reports.terminal_table import render_table

        titles = [_sanitize_line(title) for title in header]
        body = [[_sanitize_line(cell) for cell in row] for row in rows]
        tables = render_table(titles, body, left_aligned, self.width)
        for index, (header_lines, body_lines) in enumerate(tables):
            if index:
                self.add_line()
            for line in header_lines:
                self.add_line(line, DIM)
            for line in body_lines:
                self.add_line(line)


def format_bar(fraction: float, width: int) -> str:
    """Return a bar of `fraction * width` cells. A positive `fraction` is always visible."""
    eighths = max(round(fraction * width * 8), 1 if fraction > 0 else 0)
    return ("█" * (eighths // 8) + _PARTIAL_BLOCKS[eighths % 8]).rstrip()


def format_histogram(probabilities: Sequence[float]) -> str:
    """Return one block per probability, scaled to the largest. Zero is a dot."""
    max_level, max_probability = len(_HISTOGRAM_BLOCKS) - 1, max(probabilities)
    return "".join(
        _HISTOGRAM_BLOCKS[round(probability / max_probability * max_level)] if probability else "·"
        for probability in probabilities
    )


def _wrap_text(text: str, width: int) -> list[str]:
    from lychgate.text_wrapping import find_line_ranges

    return [text[start:end] for start, end in find_line_ranges(text, width)]


def _sanitize_line(text: str) -> str:
    return sanitize_text(text).replace("\n", " ").replace("\t", " ")
