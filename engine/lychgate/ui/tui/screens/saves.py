"""`SavesScreen` opens, copies and deletes saves. Also loads the latest save for the title."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from lychgate.campaign.catalog import list_saves_cached
from lychgate.campaign.history import describe_progress
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveListing, SaveStore
from lychgate.errors import LychgateError
from lychgate.text_format import capitalize_first
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    MENU_BINDINGS,
    ListDetailScreen,
    bind_enter,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import ConfirmScreen, InputScreen
from lychgate.ui.tui.screens.game import GameScreen
from lychgate.ui.tui.screens.sheets import build_roster
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_error_blocks,
    build_heading,
    build_paragraph,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem


def load_latest_game() -> GameScreen:
    listings = list_saves_cached()
    if not listings:
        raise LychgateError("There is no save to go on with.")
    return _load_game(listings[0])


def describe_latest_save() -> str:
    with suppress(OSError):
        for listing in list_saves_cached()[:1]:
            if state := listing.state:
                return f"Last seen: {state.party.name}, {describe_progress(state)}"
    return ""


class SavesScreen(ListDetailScreen):
    BINDINGS = [
        bind_enter("open"),
        bind_key("c", "copy_save", "copy"),
        bind_key("x", "delete_save", "delete"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Saves"

    def __init__(self) -> None:
        super().__init__()
        self._listings = list_saves_cached()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._listings) or action not in ("select_item", "copy_save", "delete_save")

    def build_entries(self) -> Sequence[MenuEntry]:
        items = [
            MenuItem(
                listing.name,
                partial(self._open_save, listing),
                value=f"{datetime.fromtimestamp(listing.modification_time):%d %b}",
                build_detail=partial(_build_save_detail, listing),
            )
            for listing in self._listings
        ]
        return items or [
            build_paragraph("There are no saves yet. Every game saves itself as you play.", MUTED)
        ]

    def _get_highlighted_listing(self) -> SaveListing:
        return self._listings[self.menu.highlighted or 0]

    def _open_save(self, listing: SaveListing) -> None:
        self.open_screen(_load_game(listing), clear_stack=True)

    def action_copy_save(self) -> None:
        listing = self._get_highlighted_listing()

        def copy_save(name: str) -> None:
            SaveStore(listing.name).copy_to(name)
            self._listings = list_saves_cached()
            self.menu.request_cursor()

        question = f'A name for the copy of "{listing.name}":'
        self.open_screen(InputScreen("Copy a save", question, copy_save, f"{listing.name}-copy"))

    def action_delete_save(self) -> None:
        listing = self._get_highlighted_listing()

        def delete_save() -> None:
            SaveStore(listing.name).delete_files()
            self._listings.remove(listing)
            self.refresh_bindings()

        question = f'Delete "{listing.name}" and its journal, for good?'
        self.open_screen(ConfirmScreen(question, "Delete it", delete_save))


def _load_game(listing: SaveListing) -> GameScreen:
    return GameScreen(Session.from_save(SaveStore(listing.name)))


def _build_save_detail(listing: SaveListing) -> list[Block]:
    if not (state := listing.state):
        return [build_heading(listing.name), GAP, *build_error_blocks(listing.error)]
    remaining = state.party.campaign.describe_remaining() if state.party.campaign else ""
    return [
        build_heading(state.party.name),
        build_paragraph(capitalize_first(describe_progress(state))),
        *([build_paragraph(f"Still to come: {remaining}")] if remaining else []),
        build_paragraph(
            f"Saved {datetime.fromtimestamp(listing.modification_time):%d %B %Y, %H:%M}", MUTED
        ),
        *build_roster(state.party),
    ]
