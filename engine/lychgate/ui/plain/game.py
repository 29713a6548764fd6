"""The plain-mode game loop: prints a `Session`'s journal and prompts, and reads one answer a
line.

`lychgate play` uses it with `--plain` or `--policy`, and when there is no terminal.
"""

from collections.abc import Callable, Iterable

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.session import Session
from lychgate.errors import LychgateError
from lychgate.runtime.default_answers import ASK, get_answer_labels
from lychgate.runtime.journal import (
    AUTO_ROLL_ANSWER,
    INPUT_PROMPT_KIND,
    MAX_INPUT_LENGTH,
    NIGHT_PROMPT_KIND,
    JournalEntry,
    Prompt,
)
from lychgate.runtime.message_catalog import load_help_topics
from lychgate.ui.plain import formatting
from lychgate.ui.plain.console import (
    QuitRequested,
    normalize_command,
    parse_menu_index,
    print_error,
    print_lines,
    prompt_for_index,
    read_line,
    read_raw_line,
)

MAX_ROLLED_BACK_ENTRIES = 400  # above this, only the first 20 are printed: it was a loop
TOGGLE_LABELS = {
    "show_odds": "Show the chance of each test",
    "show_details": "Show the dice behind every check",
    "manual_dice": "Roll real dice",
}
_RECAP_KINDS = ("prose", "chapter", "round")
_COMPACT_KINDS = ("check", "round")  # no blank line between these and a following check


class PlainGame:
    def __init__(self, session: Session, watch: bool = False) -> None:
        self.session = session
        self._watcher = ScenarioWatcher(session) if watch else None
        self._journal = session.journal
        self._printed_count = 0
        self._commands: dict[str, tuple[str, Callable[[], None]]] = {
            "a": ("party actions", self._select_party_action),
            "p": ("party", self._print_party),
            "c": ("casebook", self._print_casebook),
            "s": ("sheets", self._print_sheet),
            "d": ("last dice", self._print_last_rolls),
            "h": ("the rule that just fired", self._print_current_rule),
            "r": ("all rules", self._print_selected_rule),
            "j": ("journal", self._print_chapter),
            "u": ("undo", self._undo_answer),
            "o": ("options", self._edit_settings),
            "q": ("save and quit", self._quit_game),
        }

    def print_recap(self, between_runs: bool = False) -> None:
        """Skip the output to the latest prose or round, or with `between_runs`, to the ending."""
        kinds = ["prose" if entry.kind == "pause" else entry.kind for entry in self.session.journal]
        if between_runs and "ending" in kinds:
            self._printed_count = kinds.index("ending")
            return
        start = max((index for index, kind in enumerate(kinds) if kind in _RECAP_KINDS), default=0)
        while start and kinds[start] == "prose" and kinds[start - 1] in ("prose", "heading"):
            start -= 1
        self._printed_count = start

    def play_stage(self) -> None:
        """Play until the run or downtime ends. Raise QuitRequested if the player quits first."""
        while True:
            self._print_new_output()
            if not self.session.prompt:
                return
            self._print_prompt(self.session.prompt)
            while not self._handle_input(read_raw_line(), self.session.prompt):
                pass

    def play_campaign(self, seed: int | None = None) -> None:
        """Play to the end of the session's campaign. `seed` applies from its next chapter on."""
        session = self.session
        self.play_stage()
        while session.campaign:
            if session.is_downtime_next:
                session.begin_downtime(persist=False)
            else:
                session.continue_campaign(seed)
            self.play_stage()

    def _print_new_output(self) -> None:
        """Print unprinted journal entries and notices. A runtime error is fatal unless watching."""
        session = self.session
        if session.journal is not self._journal:
            self._journal, self._printed_count = session.journal, 0
        self._print_entries(session.journal[self._printed_count :])
        self._printed_count = len(session.journal)
        for notice in session.take_notices():
            print_error(notice)
        if session.runtime_error:
            rolled_back_entries = session.game.rolled_back_entries
            self._print_entries(
                rolled_back_entries
                if len(rolled_back_entries) <= MAX_ROLLED_BACK_ENTRIES
                else rolled_back_entries[:20]
            )
            if not (self._watcher and session.prompt):
                raise LychgateError(session.runtime_error)
            print_error(session.runtime_error)

    def _print_entries(self, entries: Iterable[JournalEntry]) -> None:
        previous_kind = ""
        for entry in entries:
            if entry.text:
                is_compact = entry.kind == "check" and previous_kind in (*_COMPACT_KINDS, "horror")
                lines = formatting.format_entry(entry, self.session.settings.show_details)
                print_lines(lines if is_compact else ["", *lines])
                previous_kind = entry.kind

    def _print_prompt(self, prompt: Prompt) -> None:
        session = self.session
        lines = [""]
        if prompt.kind in ("downtime", "round", NIGHT_PROMPT_KIND):
            lines += formatting.format_party(session.party)[1:]
        if session.settings.show_details:
            lines += [f"    {roll}" for roll in prompt.detail.splitlines()]
        if prompt.text:
            lines.append(prompt.text)
        if prompt.kind == "round":
            lines += map(formatting.format_foe_summary, prompt.foes)
        numbers = {
            option.key: f"{index}." for index, option in enumerate(prompt.list_open_options(), 1)
        }
        for option in prompt.options:
            if prompt.kind == NIGHT_PROMPT_KIND:
                lines.append(f"  {numbers[option.key]} {option.label}")
                lines += [f"     {line}" for line in option.note.splitlines()]
                continue
            label = formatting.format_option(option, session.settings.show_odds)
            lines.append(f"  {numbers.get(option.key, '--')} {label}")
        if prompt.kind == INPUT_PROMPT_KIND:
            lines.append("(Type your answer. Commands take a slash here: /c, /u, /q, /? for more.)")
        elif prompt.die_sides:
            lines.append("Type what it shows, or nothing to have it rolled for you.")
        elif prompt.default_answer:
            lines.append("(Type a number, nothing for 1, or ? for more.)")
        elif prompt.party_actions:
            lines.append("(a: party actions; ?: more)")
        elif not session.state.run.choices_made and session.stage == "run":
            lines.append("(Type a number, or ? for more.)")
        print_lines(lines)

    def _handle_input(self, input_line: str, prompt: Prompt) -> bool:
        """Execute one line of input. Return whether to print the prompt again."""
        entry_count = self.session.game.checkpoint.entry_count
        if self._watcher and self._watcher.reload_if_changed():
            if not self._watcher.error:
                # Discard the input: the reload may have renumbered the menu.
                self._printed_count = min(self._printed_count, entry_count)
                return True
            print_error(self._watcher.error)
        if prompt.kind == INPUT_PROMPT_KIND and not input_line.startswith("/"):
            return self._submit_typed_answer(input_line, prompt)
        input_line = normalize_command(input_line)
        command = input_line.removeprefix("/")
        options = prompt.list_open_options()
        if prompt.die_sides and prompt.accepts_answer(input_line or AUTO_ROLL_ANSWER):
            self.session.submit_answer(input_line or AUTO_ROLL_ANSWER)
        elif prompt.default_answer and not input_line:
            self.session.submit_answer(prompt.default_answer)
        elif (index := parse_menu_index(input_line, len(options))) is not None:
            self.session.submit_answer(options[index].key)
        elif command in self._commands:
            self._commands[command][1]()
        else:
            if command in ("?", "help"):
                print_lines([self._format_usage(prompt)])
            else:
                print_error(self._format_usage(prompt))
            return False
        return True

    def _submit_typed_answer(self, text: str, prompt: Prompt) -> bool:
        if not prompt.accepts_answer(text):
            print_error(f"An answer can have at most {MAX_INPUT_LENGTH} characters.")
            return False
        self.session.submit_answer(text)
        return True

    def _format_usage(self, prompt: Prompt) -> str:
        prefix = "/" if prompt.kind == INPUT_PROMPT_KIND else ""
        keys = "; ".join(f"{prefix}{key}: {label}" for key, (label, _) in self._commands.items())
        if prefix:
            return f"Type your answer, or a command. {keys}."
        maximum = prompt.die_sides or len(prompt.list_open_options())
        return f"Type a number from 1 to {maximum}, or a letter. {keys}."

    def _print_casebook(self) -> None:
        entries = self.session.get_casebook()
        labels = [formatting.format_casebook_label(entry) for entry in entries]
        if not entries:
            print_lines(["The casebook is empty."])
        elif not any(entry.paragraphs for entry in entries):
            print_lines(["Casebook:", *(f"  {label}" for label in labels)])
        else:
            index = prompt_for_index("Casebook. Read which? Type nothing to go back.", labels)
            if index is not None:
                paragraphs = entries[index].paragraphs or [
                    JournalEntry("prose", "Nothing to read.")
                ]
                self._print_entries([JournalEntry("heading", labels[index]), *paragraphs])

    def _select_party_action(self) -> None:
        actions = self.session.prompt.party_actions if self.session.prompt else ()
        if not actions:
            print_lines(["There is nothing that the party can do for itself just now."])
            return
        index = prompt_for_index("Do what?", [*(action.label for action in actions), "Nothing"])
        if index is not None and index < len(actions):
            self.session.submit_answer(actions[index].key)

    def _print_party(self) -> None:
        print_lines(formatting.format_party(self.session.party, self.session.get_run_status()))
        print_lines(formatting.format_run_status(self.session.get_run_status()))
        print_lines(formatting.format_legacy(self.session.party, self.session.scenario))

    def _print_sheet(self) -> None:
        party = self.session.party
        index = prompt_for_index("Whose sheet?", [member.name for member in party.members])
        if index is not None:
            print_lines(
                formatting.format_sheet(
                    party, party.members[index], self.session.list_history_chapters()
                )
            )

    def _print_last_rolls(self) -> None:
        if (prompt := self.session.prompt) and prompt.detail:
            print_lines(prompt.detail.splitlines())
            return
        roll_entries: list[JournalEntry] = []
        for entry in reversed(self.session.journal):
            if entry.kind == "choice" and roll_entries:
                break
            if entry.detail:
                roll_entries.append(entry)
        lines = [
            line
            for entry in reversed(roll_entries)
            for line in formatting.format_entry(entry, True)
        ]
        print_lines(lines or ["No dice have been rolled yet."])

    def _print_current_rule(self) -> None:
        topic = load_help_topics(self.session.party.rules)[self.session.get_help_topic()]
        print_lines([topic.title, *topic.text.strip().splitlines()])

    def _print_selected_rule(self) -> None:
        topics = list(load_help_topics(self.session.party.rules).values())
        index = prompt_for_index("Which rule?", [topic.title for topic in topics])
        if index is not None:
            print_lines(topics[index].text.strip().splitlines())

    def _print_chapter(self) -> None:
        chapter_count = self.session.get_chapter_count()
        index: int | None = 0
        if chapter_count > 1:
            print_lines([f"Which chapter, from 1 to {chapter_count}? Type nothing for the last."])
            index = parse_menu_index(read_line() or str(chapter_count), chapter_count)
        if index is not None:
            self._print_entries(self.session.get_chapter(index + 1))

    def _undo_answer(self) -> None:
        if not self.session.game.can_undo:
            print_lines(
                ["Ironman: no undo." if self.session.settings.ironman else "Nothing to undo."]
            )
            return
        self.session.undo_answer()
        print_lines(["Undone."])
        self.print_recap()

    def _edit_settings(self) -> None:
        settings = self.session.settings
        kinds = {item.kind: item for item in self.session.party.rule_set.decision_types}
        labels = [
            f"{label}: {'on' if getattr(settings, key) else 'off'}"
            for key, label in TOGGLE_LABELS.items()
        ]
        for kind, decision_type in kinds.items():
            title, answers = decision_type.title, get_answer_labels(decision_type)
            labels.append(f"{title}: {answers.get(settings.default_answers.get(kind, ASK))}")
        if not settings.ironman:
            labels.append("Turn on ironman: no undo, for good")
        index = prompt_for_index("Change what?", labels)
        if index is None:
            return
        key = [*TOGGLE_LABELS, *kinds, "ironman"][index]
        if key not in kinds:
            setattr(settings, key, not getattr(settings, key))
        else:
            answers = get_answer_labels(kinds[key])
            if (answer := prompt_for_index(kinds[key].title, list(answers.values()))) is not None:
                settings.default_answers[key] = list(answers)[answer]
        self.session.apply_settings()

    def _quit_game(self) -> None:
        raise QuitRequested
