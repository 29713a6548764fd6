"""The app's colours, and the text styles that screens and widgets build `Content` with."""

from textual.color import Color
from textual.style import Style

BACKGROUND_COLOR, FOREGROUND_COLOR = "#0f0e0d", "#d9d0bf"
FAINT_COLOR, MUTED_COLOR = "#4d4842", "#8f887c"
ACCENT_COLOR, DANGER_COLOR, SUCCESS_COLOR = "#dba95e", "#d4594e", "#93a982"

NORMAL = Style(foreground=Color.parse(FOREGROUND_COLOR))
MUTED = Style(foreground=Color.parse(MUTED_COLOR))
FAINT = Style(foreground=Color.parse(FAINT_COLOR))
ACCENT = Style(foreground=Color.parse(ACCENT_COLOR))
DANGER = Style(foreground=Color.parse(DANGER_COLOR))
SUCCESS = Style(foreground=Color.parse(SUCCESS_COLOR))
BOLD, ITALIC = Style(bold=True), Style(italic=True)
BASE_STYLE = NORMAL + Style(background=Color.parse(BACKGROUND_COLOR))
