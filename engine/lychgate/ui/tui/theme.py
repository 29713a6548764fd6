"""The Textual theme that `LychgateApp` registers. It exposes the palette to `app.tcss`."""

from textual.theme import Theme

from lychgate.ui.tui import palette

THEME = Theme(
    name="lychgate",
    primary=palette.ACCENT_COLOR,
    accent=palette.ACCENT_COLOR,
    error=palette.DANGER_COLOR,
    success=palette.SUCCESS_COLOR,
    foreground=palette.FOREGROUND_COLOR,
    background=palette.BACKGROUND_COLOR,
    surface=palette.BACKGROUND_COLOR,
    panel=palette.FAINT_COLOR,
    variables={
        "footer-background": palette.BACKGROUND_COLOR,
        "footer-key-foreground": palette.ACCENT_COLOR,
        "footer-description-foreground": palette.MUTED_COLOR,
        "input-selection-background": palette.FAINT_COLOR,
    },
)
