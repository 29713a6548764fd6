"""`CasebookScreen` lists the held items by kind, beside the text of the highlighted one."""

from collections.abc import Sequence
from functools import partial

from lychgate.campaign.session import Session
from lychgate.runtime.casebook import format_item_label
from lychgate.runtime.journal import CasebookEntry
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    MENU_BINDINGS,
    ListDetailScreen,
    bind_enter,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import TextScreen
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_heading, build_paragraph
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem
from lychgate.ui.tui.widgets.transcript import build_entry_blocks

_KIND_HEADINGS = {"thing": "Things", "clue": "Clues", "handout": "Handouts", "person": "People"}


class CasebookScreen(ListDetailScreen):
    BINDINGS = [
        bind_enter("read at full width"),
        bind_key("c", "close_screen"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Casebook"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._casebook = session.get_casebook()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "select_item" or bool(self._casebook)

    def build_entries(self) -> Sequence[MenuEntry]:
        entries: list[MenuEntry] = []
        for kind, heading in _KIND_HEADINGS.items():
            if items := [self._build_item(entry) for entry in self._casebook if entry.kind == kind]:
                entries += [GAP, build_heading(heading, MUTED), *items]
        return entries[1:] or [build_paragraph("The casebook is empty.", MUTED)]

    def _build_item(self, entry: CasebookEntry) -> MenuItem:
        return MenuItem(
            format_item_label(entry.name, entry.count),
            lambda: self.open_screen(TextScreen(self.heading, _build_item_detail(entry))),
            build_detail=partial(_build_item_detail, entry),
        )


def _build_item_detail(entry: CasebookEntry) -> list[Block]:
    blocks = build_entry_blocks(entry.paragraphs, show_details=False)
    return [
        build_heading(format_item_label(entry.name, entry.count)),
        *(blocks or [GAP, build_paragraph("There is nothing more to tell of it.", MUTED)]),
    ]
