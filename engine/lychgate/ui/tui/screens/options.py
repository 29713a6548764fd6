"""`OptionsScreen` edits a session's `Settings`. Each change is saved with the game."""

from collections.abc import Sequence
from functools import partial

from lychgate.campaign.session import Session
from lychgate.party.house_rules import describe_house_rules
from lychgate.rules.decisions import DecisionType
from lychgate.runtime.default_answers import ASK, get_answer_labels
from lychgate.text_format import capitalize_first
from lychgate.ui.plain.game import TOGGLE_LABELS
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, CYCLE_BINDING, MENU_BINDINGS, MenuScreen
from lychgate.ui.tui.screens.dialogs import ConfirmScreen
from lychgate.ui.tui.widgets.blocks import GAP, build_heading, build_paragraph
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem, cycle_value, format_toggle


class OptionsScreen(MenuScreen):
    BINDINGS = [CYCLE_BINDING, *BACK_BINDINGS, *MENU_BINDINGS]
    heading = "Options"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # Applied on close, so that cycling past a value does not answer the current prompt.
        self._default_answers = dict(session.settings.default_answers)

    def build_entries(self) -> Sequence[MenuEntry]:
        settings = self._session.settings
        entries: list[MenuEntry] = [build_heading("At the table", MUTED)]
        for key, label in TOGGLE_LABELS.items():
            entries.append(
                MenuItem(
                    label,
                    value=format_toggle(getattr(settings, key)),
                    on_cycle=partial(self._toggle_setting, key),
                )
            )
        ironman = format_toggle(settings.ironman)
        entries.append(
            MenuItem(
                "Ironman: no undo", self._confirm_ironman, value=ironman, disabled=settings.ironman
            )
        )
        if decision_types := self._session.party.rule_set.decision_types:
            entries += [
                GAP,
                build_heading("Standing answers", MUTED),
                *map(self._build_default_answer_item, decision_types),
            ]
            entries += [
                GAP,
                build_paragraph("A standing answer is given for every member, unasked.", MUTED),
            ]
        if house_rules := describe_house_rules(self._session.party.house_rules):
            entries += [GAP, build_paragraph(house_rules, MUTED)]
        return entries

    def close_screen(self) -> None:
        self._session.settings.default_answers = self._default_answers
        self._session.apply_settings()
        super().close_screen()

    def _build_default_answer_item(self, decision_type: DecisionType) -> MenuItem:
        kind, title = decision_type.kind, decision_type.title
        answers = get_answer_labels(decision_type)
        current = self._default_answers.get(kind, ASK)

        def cycle_answer(offset: int) -> None:
            self._default_answers[kind] = cycle_value(list(answers), current, offset)

        return MenuItem(
            title, value=capitalize_first(answers.get(current, answers[ASK])), on_cycle=cycle_answer
        )

    def _toggle_setting(self, key: str, offset: int = 1) -> None:
        settings = self._session.settings
        setattr(settings, key, not getattr(settings, key))
        self._session.apply_settings()

    def _confirm_ironman(self) -> None:
        question = "Ironman takes undo away from this campaign, and cannot be turned off."
        self.open_screen(
            ConfirmScreen(question, "Turn it on", partial(self._toggle_setting, "ironman"))
        )
