"""The party lists: `PartiesScreen` manages party files, and `PartyPickerScreen` selects one.

Both list the user's own parties, the ready-made ones, and those in saves.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from lychgate.campaign.catalog import (
    PartyListing,
    list_available_parties,
    list_saves_cached,
    parse_typed_path,
)
from lychgate.campaign.party_creation import create_party_copy, create_random_party
from lychgate.campaign.party_lookup import find_conflicting_spellings, format_file_reference
from lychgate.campaign.storage.store import SaveListing
from lychgate.errors import LychgateError
from lychgate.party.editor import PartyEditor
from lychgate.party.file_format import read_party_file
from lychgate.party.model import Party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.shell_command import quote_argument
from lychgate.ui.tui.messages import OpenNewGame
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import (
    BACK_BINDINGS,
    MENU_BINDINGS,
    BaseScreen,
    ListDetailScreen,
    bind_enter,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import ConfirmScreen, InputScreen
from lychgate.ui.tui.screens.party_builder import PartyBuilderScreen
from lychgate.ui.tui.screens.sheets import build_roster
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_error_blocks,
    build_heading,
    build_paragraph,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem

_GROUP_TITLES = {"own": "Your own", "ready-made": "Ready-made", "save": "From a save"}


class _PartyListScreen(ListDetailScreen):
    def __init__(self, saves: Sequence[SaveListing]) -> None:
        super().__init__()
        self._saves = saves
        self._listings = list_available_parties(saves)

    def select_party(self, listing: PartyListing) -> None:
        raise NotImplementedError

    def build_leading_items(self) -> list[MenuItem]:
        return [
            MenuItem(
                "Build a party",
                partial(self._ask_name, rules.name),
                value=rules.name,
                build_detail=partial(_build_new_party_detail, rules.title),
            )
            for rules in RULE_SETS.values()
        ]

    def build_entries(self) -> Sequence[MenuEntry]:
        entries: list[MenuEntry] = [*self.build_leading_items()]
        for kind, listings in groupby(self._listings, lambda listing: listing.kind):
            entries += [GAP, build_heading(_GROUP_TITLES[kind], MUTED)]
            for listing in listings:
                label = listing.party.name if listing.party and kind != "save" else listing.name
                rules = listing.party.rules if listing.party else "faulty"
                on_select = partial(self._select_if_valid, listing)
                entries.append(
                    MenuItem(
                        label,
                        on_select,
                        value=rules,
                        build_detail=partial(_build_party_detail, listing),
                        data=listing,
                    )
                )
        return entries

    def create_builder(self, editor: PartyEditor) -> BaseScreen:
        return PartyBuilderScreen(editor, partial(self.reload_listings, editor))

    def reload_listings(self, editor: PartyEditor | None = None) -> None:
        self._listings = list_available_parties(self._saves)
        if editor:
            self.menu.request_cursor(lambda item: bool(item.data) and item.data.path == editor.path)

    def _select_if_valid(self, listing: PartyListing) -> None:
        _require_party(listing)
        self.select_party(listing)

    def _ask_name(self, rules: str) -> None:
        def create_party(name: str) -> BaseScreen:
            return self.create_builder(create_random_party(name, rules))

        self.open_screen(
            InputScreen("A new party", "What are they called, together?", create_party)
        )


class PartyPickerScreen(_PartyListScreen):
    BINDINGS = [*BACK_BINDINGS, *MENU_BINDINGS]
    heading = "Who goes?"

    def __init__(
        self,
        saves: Sequence[SaveListing],
        on_select: Callable[[PartyListing | None], None],
        allow_default: bool = True,
    ) -> None:
        super().__init__(saves)
        self._on_select, self._allow_default = on_select, allow_default

    def build_leading_items(self) -> list[MenuItem]:
        default_detail = [build_paragraph("Each scenario has its own cast, under any rule set.")]
        file_detail = [build_paragraph("Open a party file by its path.")]
        default_item = MenuItem(
            "The story's own party",
            partial(self.select_party, None),
            build_detail=lambda: default_detail,
        )
        return [
            *([default_item] if self._allow_default else []),
            MenuItem("Open a party file…", self._ask_path, build_detail=lambda: file_detail),
            *super().build_leading_items(),
        ]

    def select_party(self, listing: PartyListing | None) -> None:
        self._on_select(listing)
        self.close_screen()

    def _ask_path(self) -> None:
        def load_file(path_text: str) -> None:
            path = parse_typed_path(path_text)
            is_ambiguous = find_conflicting_spellings(str(path))
            reference = format_file_reference(path) if is_ambiguous else str(path)
            self._on_select(PartyListing("own", reference, read_party_file(path), path))

        self.close_screen()
        self.open_screen(InputScreen("Open a party", "The path of its file:", load_file))


class PartiesScreen(_PartyListScreen):
    BINDINGS = [
        bind_enter("play"),
        bind_key("e", "edit_party", "edit"),
        bind_key("c", "copy_party", "copy"),
        bind_key("x", "delete_party", "delete"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Parties"

    def __init__(self) -> None:
        super().__init__(list_saves_cached())

    def select_party(self, listing: PartyListing) -> None:
        self.app.post_message(OpenNewGame(listing))

    def action_edit_party(self) -> None:
        self._apply_to_highlighted(self._edit_party)

    def action_copy_party(self) -> None:
        self._apply_to_highlighted(self._copy_party)

    def action_delete_party(self) -> None:
        self._apply_to_highlighted(self._delete_party)

    def _apply_to_highlighted(self, command: Callable[[PartyListing], None]) -> None:
        if (item := self.menu.highlighted_item) and item.data:
            command(item.data)

    def _edit_party(self, listing: PartyListing) -> None:
        if listing.kind != "own" or not listing.path:
            self._copy_party(listing)
            return
        editor = PartyEditor.from_file(listing.path)

        def open_builder() -> None:
            self.open_screen(self.create_builder(editor))

        if editor.is_hand_written:
            question = f"{listing.path} was edited by hand. A change here drops its comments."
            self.open_screen(ConfirmScreen(question, "Edit it here anyway", open_builder))
        else:
            open_builder()

    def _copy_party(self, listing: PartyListing) -> None:
        party = _require_party(listing)

        def create_party(name: str) -> BaseScreen:
            return self.create_builder(create_party_copy(name, party))

        question = "A name for your own copy, which you can change as you like:"
        self.open_screen(InputScreen("Copy a party", question, create_party, party.name))

    def _delete_party(self, listing: PartyListing) -> None:
        if listing.kind != "own" or not (path := listing.path):
            raise LychgateError("Only your own party files can be deleted here.")

        def delete_file() -> None:
            path.unlink()
            self.reload_listings()

        question = f"Delete {path}, for good? Saves of this party are kept."
        self.open_screen(ConfirmScreen(question, "Delete it", delete_file))


def _require_party(listing: PartyListing) -> Party:
    if not listing.party:
        raise LychgateError(listing.error)
    return listing.party


def _build_new_party_detail(rules: str) -> list[Block]:
    description = (
        "You start with people freshly rolled. Keep them, roll again, or assign every number."
    )
    return [build_heading(f"A party for {rules}"), GAP, build_paragraph(description)]


def _build_party_detail(listing: PartyListing) -> list[Block]:
    if not listing.party:
        return [build_heading(listing.name), GAP, *build_error_blocks(listing.error)]
    separator = "=" if listing.name.startswith("-") else " "
    usage = build_paragraph(
        f"On the command line: --party{separator}{quote_argument(listing.name)}", MUTED
    )
    return [build_heading(listing.party.name), *build_roster(listing.party), GAP, usage]
