"""`PromptArea`: the menu under the game's transcript, which shows the session's current prompt.

It holds the input state of that prompt. Each kind of prompt has one `_build_..._entries` method.
"""

from collections.abc import Callable, Sequence
from functools import partial

from lychgate.runtime.journal import (
    AUTO_ROLL_ANSWER,
    INPUT_PROMPT_KIND,
    MAX_INPUT_LENGTH,
    Prompt,
    PromptOption,
)
from lychgate.runtime.state import Settings
from lychgate.text_format import format_percent
from lychgate.ui.tui.palette import ACCENT, BOLD, DANGER, ITALIC, MUTED, NORMAL, SUCCESS
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import build_paragraph
from lychgate.ui.tui.widgets.fight_menu import build_fight_entries
from lychgate.ui.tui.widgets.menu import Menu
from lychgate.ui.tui.widgets.menu_item import Command, MenuEntry, MenuItem, number_items
from lychgate.ui.tui.widgets.text_input import TextInput

MAX_DIE_DIGITS = 3


class PromptArea(Menu):
    def __init__(self, submit_answer: Callable[[str], None]) -> None:
        super().__init__(is_embedded=True)
        self._submit_answer = submit_answer
        self.is_showing_party_actions = False
        self.die_input = ""  # the digits typed so far for a manual roll
        self._die_confirmation = ""
        # For a typed answer. `StoryPane` positions it over the last line of this menu.
        self.text_input = TextInput(
            placeholder="Type your answer", max_length=MAX_INPUT_LENGTH, select_on_focus=False
        )
        self.is_input_suspended = False  # If True, letters are commands at a typed-answer prompt.

    def reset_input(self) -> None:
        self.is_showing_party_actions, self.die_input, self._die_confirmation = False, "", ""
        self.resume_input()
        if self.text_input.value:
            self.text_input.clear()

    def resume_input(self) -> None:
        self.is_input_suspended = False

    def submit_typed_answer(self) -> None:
        """Ignore a blank answer, so that an extra Enter while paging is not a wrong guess."""
        if answer := self.text_input.value.strip():
            self._submit_answer(answer)

    def show_pause(self, end_pause: Command) -> None:
        self.set_entries([MenuItem("Press a key to go on…", end_pause)])

    def edit_die_input(self, key: str) -> None:
        """`key` is a digit or "backspace"."""
        digits = self.die_input[:-1] if key == "backspace" else self.die_input + key
        self.die_input = digits[-MAX_DIE_DIGITS:]

    def show_prompt(self, prompt: Prompt, settings: Settings) -> None:
        rolls = prompt.detail.splitlines() if settings.show_details else []
        question = [build_paragraph(roll, MUTED) for roll in rolls]
        if prompt.text:
            question.append(build_paragraph(prompt.text, NORMAL + BOLD))
        if prompt.die_sides:
            self.set_entries([*question, *self._build_die_entries(prompt)])
        elif prompt.kind == INPUT_PROMPT_KIND:
            self.set_entries([*question, self._build_input_entry()])
        elif prompt.foes:
            self.set_entries([*question, *build_fight_entries(prompt, self._submit_answer)])
        elif self.is_showing_party_actions:
            self.set_entries(self._build_party_action_entries(prompt))
        else:
            self.set_entries([*question, *self._build_choice_entries(prompt, settings.show_odds)])

    def _build_choice_entries(self, prompt: Prompt, show_odds: bool) -> list[MenuItem]:
        items = self._build_option_items(prompt.options, show_odds)
        if prompt.party_actions:
            items.append(MenuItem("See to the party first…", self._toggle_party_actions, "a"))
        return items

    def _build_input_entry(self) -> MenuEntry:
        if self.is_input_suspended:
            return MenuItem("Back to your answer", self.resume_input)
        return build_paragraph("›", ACCENT)

    def _build_party_action_entries(self, prompt: Prompt) -> list[MenuEntry]:
        return [
            build_paragraph("What does the party do for itself?", NORMAL + BOLD),
            *self._build_option_items(prompt.party_actions, show_odds=False),
            MenuItem("Nothing", self._toggle_party_actions, "a"),
        ]

    def _build_die_entries(self, prompt: Prompt) -> list[MenuEntry]:
        face, sides = self.die_input.lstrip("0") or self.die_input, prompt.die_sides
        if not face:
            hint = f"{self._die_confirmation}Type what it shows, then Enter."
            return [
                build_paragraph(hint, MUTED + ITALIC),
                MenuItem("Roll it for me", partial(self._submit_answer, AUTO_ROLL_ANSWER)),
            ]
        if prompt.accepts_answer(face):
            return [
                build_paragraph(f"{face}▏", ACCENT + BOLD),
                MenuItem(f"It shows {face}", partial(self._submit_die, sides, face)),
            ]
        return [
            build_paragraph(f"{face}▏", DANGER + BOLD),
            MenuItem(f"A d{sides} shows 1 to {sides}. Type it again", self.reset_input),
        ]

    def _build_option_items(
        self, options: Sequence[PromptOption], show_odds: bool
    ) -> list[MenuItem]:
        items = []
        for option in options:
            item = MenuItem(option.label, partial(self._submit_answer, option.key))
            if option.locked_reason:
                item.disabled, item.shortcut = True, "×"
                item.note = to_content(f"({option.locked_reason})", MUTED + ITALIC)
            elif show_odds and (probability := option.success_probability) is not None:
                item.note = to_content(
                    format_percent(probability), SUCCESS if probability >= 0.5 else DANGER
                )
                item.note += to_content(f" {option.check_description}", MUTED)
            elif show_odds and option.odds_note:
                item.note = to_content(option.odds_note, ACCENT)
            if option.note and not option.locked_reason:
                item.note += to_content(f"{' · ' if item.note else ''}{option.note}", MUTED)
            if option.warning:
                separator = " " if item.note.plain else ""
                item.note += to_content(f"{separator}({option.warning})", DANGER)
            items.append(item)
        return number_items(items)

    def _toggle_party_actions(self) -> None:
        self.is_showing_party_actions = not self.is_showing_party_actions

    def _submit_die(self, sides: int, face: str) -> None:
        self._submit_answer(face)
        # The next prompt may have identical text, so confirm that this roll was accepted.
        self._die_confirmation = f"The d{sides} showed {face}. "
