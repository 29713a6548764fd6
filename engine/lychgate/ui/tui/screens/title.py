"""`TitleScreen`, the root menu. It imports none of the engine, so that the app opens quickly."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content

from lychgate.campaign.storage.paths import get_saves_directory
from lychgate.ui.tui.messages import Destination, OpenDestination, OpenNewGame
from lychgate.ui.tui.palette import ACCENT, DANGER, FAINT, ITALIC, MUTED
from lychgate.ui.tui.screens.base import MENU_BINDINGS, MenuScreen, bind_key
from lychgate.ui.tui.text_layout import join_content, to_content, wrap_hanging
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_paragraph
from lychgate.ui.tui.widgets.canvas import Canvas
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem

GATE_ART = """\
                    ╻
                   ╺╋╸
                   ▄█▄
                 ▄██▀██▄
               ▄██▀ ┃ ▀██▄
             ▄██▀   ┃   ▀██▄
           ▄██▀  ╲  ┃  ╱  ▀██▄
         ▄██▀     ╲ ┃ ╱     ▀██▄
       ▄██▀━━━━━━━━━┻━━━━━━━━━▀██▄
      ▀▀▀ █▛▘               ▝▜█ ▀▀▀
          █                   █
   ┼      █  ┼       ∙∙       █     ╭─╮
 ╭─┴╮     █  │ ╭╮          ┼  █  ┼  │ │
 │  │     █┳┳┳┳┳┳┳┓     ┏┳┳┳┳┳█  │  │ │
▒▒▒▒▒▒▒▒▒▒█┃┃┃┃┃┃┃┃     ┃┃┃┃┃┃█▒▒▒▒▒▒▒▒▒▒
▒▒▒▒▒▒▒▒▒▒█┻┻┻┻┻┻┻┛ ░░  ┗┻┻┻┻┻█▒▒▒▒▒▒▒▒▒▒
 ░░  ░░░░░░░      ░░░░░     ░░░░░░  ░░░
                ░░░░░░░
             ░░░░░░░░░░░"""
LOGO_ART = """\
╷   ╷ ╷ ┌─╴ ╷ ╷ ┌─╴ ┌─┐ ╶┬╴ ┌─╴
│   └┬┘ │   ├─┤ │ ┐ ├─┤  │  ├╴
└─╴  ╵  └─╴ ╵ ╵ └─┘ ╵ ╵  ╵  └─╴"""
_GATE_STYLES = {"∙": DANGER} | dict.fromkeys("░▒┼┴╭╮─│", FAINT)
MAX_CAPTION_LINES = 3
CAPTION_DELAY_SECONDS = 0.1  # The caption imports the engine, so it follows the first frame.


def _format_gate(width: int, height: int) -> list[Content]:
    return [
        join_content(to_content(glyph, _GATE_STYLES.get(glyph, MUTED)) for glyph in line)
        for line in GATE_ART.splitlines()
    ]


class TitleScreen(MenuScreen):
    BINDINGS = [bind_key("question_mark", "type_shortcut('h')"), *MENU_BINDINGS]

    def __init__(self) -> None:
        super().__init__()
        self._has_saves = False
        self._caption = ""

    def compose_body(self) -> ComposeResult:
        gate = Canvas(id="gate")
        gate.set_content(GATE_ART, _format_gate)
        yield gate
        yield self.menu

    def compose_footer(self) -> ComposeResult:
        yield from ()

    def build_entries(self) -> Sequence[MenuEntry]:
        def build_item(label: str, destination: Destination, shortcut: str) -> MenuItem:
            return MenuItem(
                label, lambda: self.app.post_message(OpenDestination(destination)), shortcut
            )

        caption = to_content(self._caption if self._has_saves else "", MUTED)
        return [
            GAP,
            Block(lambda width: [to_content(line, ACCENT) for line in LOGO_ART.splitlines()]),
            build_paragraph("The dead wait here. So do you.", MUTED + ITALIC),
            GAP,
            GAP,
            *([build_item("Continue", "latest_save", "c")] if self._has_saves else []),
            MenuItem("New game", lambda: self.app.post_message(OpenNewGame()), "n"),
            build_item("Saves", "saves", "s"),
            build_item("Parties", "parties", "p"),
            build_item("Encounter lab", "lab", "e"),
            build_item("Help", "help", "h"),
            MenuItem("Quit", self.close_screen, "q"),
            GAP,
            Block(lambda width: wrap_hanging("", caption, width)[:MAX_CAPTION_LINES]),
        ]

    def refresh_body(self) -> None:
        has_saves = any(get_saves_directory().glob("*/*.json"))
        if has_saves != self._has_saves:
            self._has_saves = has_saves
            self.menu.request_cursor()
        super().refresh_body()

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.set_timer, CAPTION_DELAY_SECONDS, self._load_caption)

    def _load_caption(self) -> None:
        if self._has_saves and self.is_active:
            from lychgate.ui.tui.screens.saves import describe_latest_save

            self._caption = describe_latest_save()
            self.refresh_view()
