"""`HouseRulesScreen`, and the menu item that opens it from New game, the builder and the lab."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.content import Content

from lychgate.errors import LychgateError
from lychgate.party.house_rules import (
    HouseRule,
    format_assignments,
    format_house_rule_value,
    get_house_rule_value,
    get_house_rules,
)
from lychgate.party.model import HouseRuleValue, Party
from lychgate.rules.sheet_view import format_title
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import (
    CYCLE_BINDING,
    MENU_BINDINGS,
    BaseScreen,
    ListDetailScreen,
    bind_key,
)
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_error_blocks,
    build_heading,
    build_paragraph,
    build_table,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem, cycle_value

PartyGetter = Callable[[], Party]
HouseRuleSetter = Callable[[str, HouseRuleValue], None]  # raises LychgateError to refuse a value

_TITLE = "House rules"


def build_house_rules_item(
    parent: BaseScreen, get_party: PartyGetter, set_value: HouseRuleSetter, shortcut: str = ""
) -> MenuItem:
    values = get_party().house_rules
    detail = [
        build_heading(_TITLE),
        GAP,
        build_paragraph("Play by your table's version of the rules. A save keeps them for good."),
        GAP,
        *(build_paragraph(assignment, MUTED) for assignment in format_assignments(values)),
    ]
    return MenuItem(
        _TITLE,
        lambda: parent.open_screen(HouseRulesScreen(get_party, set_value)),
        shortcut,
        value=f"{len(values)} changed" if values else "none",
        build_detail=lambda: detail,
    )


class HouseRulesScreen(ListDetailScreen):
    BINDINGS = [
        CYCLE_BINDING,
        bind_key("escape", "close_screen", "done"),
        bind_key("q", "close_screen"),
        *MENU_BINDINGS,
    ]
    heading = _TITLE

    def __init__(self, get_party: PartyGetter, set_value: HouseRuleSetter) -> None:
        super().__init__()
        self._get_party, self._set_value = get_party, set_value
        self._errors: dict[str, LychgateError] = {}  # from the latest change, by key

    def get_status(self) -> Content:
        return to_content(self._get_party().rule_set.title, MUTED)

    def build_entries(self) -> Sequence[MenuEntry]:
        party, items = self._get_party(), []
        for key, house_rule in get_house_rules(party.rule_set).items():
            value = get_house_rule_value(party, key)
            items.append(
                MenuItem(
                    format_title(key),
                    value=format_house_rule_value(value),
                    on_cycle=partial(self._cycle_value, house_rule, value),
                    build_detail=partial(self._build_detail, house_rule, value),
                )
            )
        return [*items, GAP, MenuItem("Done", self.close_screen)]

    def _cycle_value(self, house_rule: HouseRule, value: HouseRuleValue, offset: int) -> None:
        self._errors = {}
        try:
            self._set_value(house_rule.key, cycle_value(house_rule.values, value, offset))
        except LychgateError as error:
            self._errors = {house_rule.key: error}

    def _build_detail(self, house_rule: HouseRule, value: HouseRuleValue) -> list[Block]:
        (assignment,) = format_assignments({house_rule.key: value})
        properties = [
            ("Values", house_rule.describe_values()),
            ("Default", format_house_rule_value(house_rule.default)),
            ("Flag", f"--set {assignment}"),
        ]
        error = self._errors.get(house_rule.key)
        return [
            build_heading(format_title(house_rule.key)),
            GAP,
            build_paragraph(house_rule.description),
            GAP,
            build_table(properties),
            *([GAP, *build_error_blocks(error)] if error else []),
        ]
