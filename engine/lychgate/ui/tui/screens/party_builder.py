"""The party builder's screens, which edit a `PartyEditor`: the party, a member, a multi-select.

The forms are generated from the rule set's `FormField`s.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from textual.content import Content

from lychgate.errors import LychgateError
from lychgate.party.editor import FieldValues, PartyEditor
from lychgate.party.form_fields import BOND_FIELD, FormField, list_form_fields
from lychgate.rules.bonds import get_bond
from lychgate.rules.sheet_view import format_title
from lychgate.ui.tui.palette import ACCENT, MUTED
from lychgate.ui.tui.screens.base import (
    CYCLE_BINDING,
    MENU_BINDINGS,
    ListDetailScreen,
    bind_enter,
    bind_key,
)
from lychgate.ui.tui.screens.dialogs import InputScreen
from lychgate.ui.tui.screens.house_rules import build_house_rules_item
from lychgate.ui.tui.screens.sheets import build_sheet
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_error_blocks,
    build_heading,
    build_paragraph,
)
from lychgate.ui.tui.widgets.menu_item import Command, MenuEntry, MenuItem

Setter = Callable[[object], None]


class PartyBuilderScreen(ListDetailScreen):
    BINDINGS = [
        bind_enter("assign"),
        bind_key("r", "reroll_member", "roll again"),
        bind_key("a", "add_member", "add"),
        bind_key("x", "remove_member", "remove"),
        bind_key("u", "undo_change", "undo"),
        bind_key("escape", "close_screen", "done"),
        *MENU_BINDINGS,
    ]
    heading = "Party builder"

    def __init__(self, editor: PartyEditor, on_close: Command) -> None:
        super().__init__()
        self._editor, self._on_close = editor, on_close

    def get_status(self) -> Content:
        return to_content("every change is saved", MUTED)

    def build_entries(self) -> Sequence[MenuEntry]:
        editor, party = self._editor, self._editor.party
        members = [
            MenuItem(
                member.name,
                partial(self._open_member, member_index),
                value="retainer" if member.retainer else " ",
                build_detail=partial(build_sheet, party, member),
                data=member_index,
            )
            for member_index, member in enumerate(party.members)
        ]
        name = partial(
            self._open_input, "What are they called, together?", editor.rename_party, party.name
        )
        gold = partial(
            self._open_input, "How much gold do they share?", editor.set_gold, str(party.gold)
        )
        return [
            *members,
            MenuItem(
                "Roll one more", self.action_add_member, build_detail=self._build_party_detail
            ),
            GAP,
            MenuItem("Name", name, value=party.name, build_detail=self._build_party_detail),
            MenuItem("Gold", gold, value=f"{party.gold:,}", build_detail=self._build_party_detail),
            build_house_rules_item(self, lambda: editor.party, editor.set_house_rule),
            MenuItem("Done", self.close_screen, build_detail=self._build_party_detail),
        ]

    def close_screen(self) -> None:
        super().close_screen()
        self._on_close()

    def _build_party_detail(self) -> list[Block]:
        party, location = self._editor.party, f"Kept in {self._editor.path}"
        return [
            build_heading(party.name),
            build_paragraph(party.rule_set.title),
            GAP,
            build_paragraph(location, MUTED),
        ]

    def _open_input(self, question: str, on_submit: Callable[[str], None], value: str) -> None:
        self.open_screen(InputScreen(self.heading, question, on_submit, value))

    def action_reroll_member(self) -> None:
        self._apply_to_highlighted(self._editor.reroll_member)

    def action_remove_member(self) -> None:
        self._apply_to_highlighted(self._editor.remove_member)

    def action_undo_change(self) -> None:
        self._editor.undo_change()

    def _apply_to_highlighted(self, action: Callable[[int], None]) -> None:
        member_index = self.menu.highlighted
        if member_index is not None and member_index < len(self._editor.party.members):
            action(member_index)

    def action_add_member(self) -> None:
        self._editor.add_member()
        last_index = len(self._editor.party.members) - 1
        self.menu.request_cursor(lambda item: item.data == last_index)

    def _open_member(self, member_index: int) -> None:
        self.open_screen(MemberScreen(self._editor, member_index))


class FormScreen(ListDetailScreen):
    """Base class for a list of one member's fields, shown beside the member's sheet."""

    BINDINGS = [
        CYCLE_BINDING,
        bind_enter("type or pick"),
        bind_key("escape", "close_screen", "done"),
        *MENU_BINDINGS,
    ]

    def __init__(self, editor: PartyEditor, member_index: int) -> None:
        super().__init__()
        self._editor, self._member_index = editor, member_index
        self._field_error: tuple[FormField, LychgateError] | None = None

    def build_field_item(
        self, label: str, field: FormField, value: object, set_value: Setter
    ) -> MenuItem:
        item = MenuItem(
            label,
            value=field.format_value(value) or "none",
            build_detail=partial(self.build_field_detail, field),
        )
        if field.can_cycle:
            item.on_cycle = partial(self._cycle_field, field, value, set_value)
        if field.accepts_text:
            item.on_select = partial(self._open_input, field, value, set_value)
        return item

    def build_field_detail(self, field: FormField) -> list[Block]:
        party, field_error = self._editor.party, self._field_error
        error_blocks = (
            build_error_blocks(field_error[1]) if field_error and field_error[0] is field else []
        )
        return [
            build_paragraph(field.help_text, ACCENT),
            *error_blocks,
            GAP,
            *build_sheet(party, party.members[self._member_index]),
        ]

    def _cycle_field(self, field: FormField, value: object, set_value: Setter, offset: int) -> None:
        self._field_error = None
        try:
            set_value(field.cycle_value(value, offset))
        except LychgateError as error:
            self._field_error = field, error

    def _open_input(self, field: FormField, value: object, set_value: Setter) -> None:
        def on_submit(text: str) -> None:
            set_value(field.parse_value(text))
            self._field_error = None

        self.open_screen(
            InputScreen(
                format_title(field.key), field.help_text, on_submit, field.format_value(value)
            )
        )


class MemberScreen(FormScreen):
    heading = "Assign"

    def build_entries(self) -> Sequence[MenuEntry]:
        values = self._editor.get_member_values(self._member_index)
        items = []
        for field in list_form_fields(self._editor.party.rule_set):
            set_value = partial(self._editor.set_member_field, self._member_index, field.key)
            items.append(
                self.build_field_item(format_title(field.key), field, values[field.key], set_value)
            )
            if field.choices:
                items[-1].on_select = partial(self._open_multi_select, field)
        return [*items, *self._build_bond_items()]

    def _build_bond_items(self) -> list[MenuItem]:
        members, member_index = self._editor.party.members, self._member_index
        return [
            self.build_field_item(
                f"Bond with {other.name}",
                BOND_FIELD,
                get_bond(members[member_index], other.name),
                partial(self._editor.set_bond, member_index, other_index),
            )
            for other_index, other in enumerate(members)
            if other_index != member_index
        ]

    def _open_multi_select(self, field: FormField) -> None:
        self.open_screen(MultiSelectScreen(self._editor, self._member_index, field))


class MultiSelectScreen(FormScreen):
    """Edits a multi-select field. Each selected choice lists its own fields below it."""

    def __init__(self, editor: PartyEditor, member_index: int, field: FormField) -> None:
        super().__init__(editor, member_index)
        self.heading = format_title(field.key)
        self._field = field
        self._set_value = partial(editor.set_member_field, member_index, field.key)

    def build_entries(self) -> Sequence[MenuEntry]:
        field, selections = (
            self._field,
            self._editor.get_member_values(self._member_index)[self._field.key],
        )
        items = []
        # A sheet may hold entries that the rules do not know.
        for choice in dict.fromkeys([*field.choices, *field.list_selected(selections)]):
            indexes = [
                index
                for index, selected in enumerate(field.list_selected(selections))
                if selected == choice
            ]
            toggle = partial(self._set_value, field.toggle_choice(selections, choice))
            label = f"[{'X' if indexes else ' '}] {format_title(choice)}"
            items.append(
                MenuItem(label, toggle, build_detail=partial(self.build_field_detail, field))
            )
            for index, item_field in product(indexes, field.item_fields):
                set_item_value = partial(self._set_item_field, selections, index, item_field.key)
                items.append(
                    self.build_field_item(
                        f"    {format_title(item_field.key)}",
                        item_field,
                        selections[index][item_field.key],
                        set_item_value,
                    )
                )
        if field.accepts_text and not field.item_fields:
            open_input = partial(self._open_input, field, selections, self._set_value)
            build_detail = partial(self.build_field_detail, field)
            items.append(MenuItem("Type the list…", open_input, build_detail=build_detail))
        return items

    def _set_item_field(
        self, selections: list[FieldValues], index: int, key: str, value: object
    ) -> None:
        updated = {
            name: item_value
            for name, item_value in (selections[index] | {key: value}).items()
            if item_value is not None
        }
        self._set_value([*selections[:index], updated, *selections[index + 1 :]])
