"""`GameScreen` plays a `Session`: runs, endings and downtime.

It shows the transcript, the `PromptArea` and the `PartyPanel`, and submits the player's answers.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.content import Content

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.session import Session
from lychgate.rules.combat.order_menu import ORDER_KIND
from lychgate.runtime.journal import INPUT_PROMPT_KIND, NIGHT_PROMPT_KIND
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.model import Scenario
from lychgate.ui.tui.messages import OpenNextScenario, RunCommand
from lychgate.ui.tui.palette import BOLD, DANGER, MUTED
from lychgate.ui.tui.pause_tracker import PauseTracker
from lychgate.ui.tui.screens.base import MENU_BINDINGS, MenuScreen, bind_key
from lychgate.ui.tui.screens.casebook import CasebookScreen
from lychgate.ui.tui.screens.debug import DebugScreen
from lychgate.ui.tui.screens.dialogs import ConfirmScreen
from lychgate.ui.tui.screens.help import HelpScreen
from lychgate.ui.tui.screens.journal import JournalScreen
from lychgate.ui.tui.screens.options import OptionsScreen
from lychgate.ui.tui.screens.sheets import PartyScreen
from lychgate.ui.tui.text_layout import join_content, to_content
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_error_blocks, build_paragraph
from lychgate.ui.tui.widgets.menu_item import MenuItem, number_items
from lychgate.ui.tui.widgets.night_menu import show_night_menu
from lychgate.ui.tui.widgets.party_panel import PartyPanel
from lychgate.ui.tui.widgets.prompt_area import PromptArea
from lychgate.ui.tui.widgets.story_pane import StoryPane
from lychgate.ui.tui.widgets.transcript import Transcript

WATCH_INTERVAL_SECONDS = 0.3
_SESSION_SCREENS: dict[str, Callable[[Session], MenuScreen]] = {
    "party": PartyScreen,
    "casebook": CasebookScreen,
    "journal": JournalScreen,
    "options": OptionsScreen,
    "debug": DebugScreen,
    "help": HelpScreen,
}
InputMode = Literal["menu", "typing", "paused"]
_TYPING_ACTIONS = ("submit_typed_answer", "suspend_input")
_TYPING_SCROLL_KEYS = ("up", "down", "pageup", "pagedown")
_PAUSE_BOUND_KEYS = ("up", "pageup", "home", "q", "Q", "ctrl+c", "ctrl+q")  # Others end a pause.


class NextRun(NamedTuple):
    """Command-line arguments for the run that follows downtime."""

    scenario: Scenario | None = None
    scene: str = ""
    seed: int | None = None


class GameScreen(MenuScreen):
    BINDINGS = [
        bind_key("enter", "submit_typed_answer", "answer", "enter"),
        bind_key("escape", "suspend_input", "commands (casebook, undo, help, leave)"),
        bind_key("d", "toggle_dice", "dice"),
        bind_key("p", "open_screen('party')", "party"),
        bind_key("c", "open_screen('casebook')", "casebook"),
        bind_key("j", "open_screen('journal')", "journal"),
        bind_key("u", "undo_answer", "undo"),
        bind_key("u", "refuse_undo"),
        bind_key("o", "open_options", "options"),
        bind_key("o", "open_screen('options')"),  # Unlisted under --watch, to fit 80 columns.
        bind_key("w", "open_screen('debug')", "debug"),
        bind_key("question_mark", "open_screen('help')", "help"),
        bind_key("q", "leave_game", "leave"),
        bind_key("s", "open_screen('party')"),
        bind_key("h", "open_screen('help')"),
        bind_key("escape", "show_prompt"),
        *(bind_key(key, f"edit_die_input('{key}')") for key in (*"0123456789", "backspace")),
        *MENU_BINDINGS,
    ]

    def __init__(self, session: Session, next_run: NextRun | None = None, watch: bool = False):
        prompt_area = PromptArea(self._submit_answer)
        super().__init__(prompt_area)
        self.session = session
        self._prompt_area = prompt_area
        self._story_pane = StoryPane(prompt_area, prompt_area.text_input)
        self._party_panel = PartyPanel()
        self._transcript = Transcript()
        self._next_run = next_run or NextRun()
        self._watcher = ScenarioWatcher(session) if watch else None
        self._prompt_state: object = None  # compared between refreshes, to detect a new prompt
        self._view_state: object = None  # likewise, to skip a refresh that would change nothing
        self._notices: list[str] = []
        self._input_mode: InputMode = "menu"
        self._pauses = PauseTracker()
        if session.game.replay_checkpoint is None:  # The journal was loaded from a save.
            self._pauses.skip_pauses(session.journal)

    def compose_body(self) -> ComposeResult:
        yield self._story_pane
        yield self._party_panel

    def on_mount(self) -> None:
        if self._watcher:
            self.set_interval(WATCH_INTERVAL_SECONDS, self._poll_watcher)

    def on_unmount(self) -> None:
        self.session.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._input_mode == "paused":
            return action in ("move_by_key", "leave_game")
        if self._input_mode == "typing":
            is_scroll = action == "move_by_key" and parameters[0] in _TYPING_SCROLL_KEYS
            return is_scroll or action in _TYPING_ACTIONS
        if action in _TYPING_ACTIONS:
            return False
        if action == "open_options":
            return self._watcher is None
        if action == "undo_answer":
            return not self.session.settings.ironman
        if action == "edit_die_input":
            return bool(self.session.prompt and self.session.prompt.die_sides)
        return parameters != ("debug",) or self._watcher is not None

    def intercept_key(self, event: events.Key) -> bool:
        has_more = self._story_pane.text_view.has_more
        if self._input_mode == "paused" and event.key not in _PAUSE_BOUND_KEYS:
            if has_more:
                self.move_by_key(event.key if event.key in ("down", "end") else "pagedown")
            else:
                self.app.post_message(RunCommand(self._pauses.end_pause))
            return True
        if self._input_mode == "typing":
            self._update_focus()  # A mouse click may have cleared it.
            is_blank = not self._prompt_area.text_input.value
            if has_more and (event.key == "enter" or (event.key == "space" and is_blank)):
                self.move_by_key("pagedown")
                return True
            if has_more and event.is_printable:
                self.move_by_key("end")
        return False

    def get_status(self) -> Content:
        session, progress = self.session, self.session.party.campaign
        position = progress.describe_position() if progress and progress.is_under_way else ""
        parts = [
            to_content("NOT SAVED" if session.has_unsaved_progress else "", DANGER + BOLD),
            to_content("watching" if self._watcher else "", MUTED),
            to_content("ironman" if session.settings.ironman else "", MUTED),
            to_content(position, MUTED),
            to_content(session.party.name, MUTED),
        ]
        return join_content(parts, " · ")

    def refresh_view(self) -> None:
        state = self.session.state
        self.heading = "Between nights" if state.downtime else state.run.title
        if state.stage == "choosing" and state.party.campaign:
            self.heading = state.party.campaign.title
        super().refresh_view()

    def refresh_body(self) -> None:
        session, prompt_area = self.session, self._prompt_area
        journal = self._pauses.reveal_entries(session.journal)
        self._update_input_mode()
        if not self._pauses.is_paused:  # The session's state is already past the pause.
            self._party_panel.show_party(session.party, session.get_run_status())
        self._notices += session.take_notices()
        errors = [session.runtime_error, self._watcher.error if self._watcher else ""]
        prompt_state = (
            session.prompt,
            session.stage,
            errors,
            self._input_mode,
            prompt_area.is_showing_party_actions,
        )
        top_index = self._transcript.sync_journal(journal, session.settings.show_details)
        view_state = (
            prompt_state,
            [*self._notices],
            prompt_area.die_input,
            session.settings.show_odds,
        )
        if top_index is None and view_state == self._view_state:
            return  # Textual can then repaint from its line cache, as after closing a screen.
        self._view_state = view_state
        if top_index is not None:
            self._story_pane.text_view.dimmed_count = top_index
        elif prompt_state != self._prompt_state or self._notices or prompt_area.die_input:
            top_index = len(self._transcript.blocks)
        self._prompt_state = prompt_state
        if top_index is not None:
            prompt_area.request_cursor()
        if self._pauses.is_paused:
            prompt_area.show_pause(self._pauses.end_pause)
        elif session.prompt and session.prompt.kind == NIGHT_PROMPT_KIND:
            show_night_menu(prompt_area, session.prompt, self._submit_answer)
        elif session.prompt:
            prompt_area.show_prompt(session.prompt, session.settings)
        else:
            items = number_items(self.build_between_run_items())
            prompt_area.set_entries([*self._build_remaining_nights(), *items])
        alerts = filter(None, [*self._notices, *errors])
        alert_blocks = [block for alert in alerts for block in (GAP, *build_error_blocks(alert))]
        self._story_pane.set_blocks([*self._transcript.blocks, *alert_blocks, GAP], top_index)

    def build_between_run_items(self) -> list[MenuItem]:
        """Return the menu for when the session has no prompt."""
        stage, scenario = self.session.stage, self._next_run.scenario
        leave_item = MenuItem("Stop here for now", self.action_leave_game)
        if self.session.is_downtime_next:
            return [MenuItem("Go home, and count the cost", self._begin_downtime), leave_item]
        if stage not in ("ended", "ready"):
            return [leave_item]
        if self.session.campaign:
            return [MenuItem("Go on", self._continue_campaign), leave_item]
        if scenario:
            return [
                MenuItem(f"Set out for {scenario.title}", partial(self._begin_run, scenario)),
                leave_item,
            ]
        return [MenuItem("See where the gate opens next", self._pick_scenario), leave_item]

    def handle_cursor_move(self) -> None:
        prompt = self.session.prompt
        if prompt and prompt.kind == NIGHT_PROMPT_KIND:
            show_night_menu(self._prompt_area, prompt, self._submit_answer)

    def move_by_key(self, key: str) -> None:
        self._story_pane.move_by_key(key)

    def close_screen(self) -> None:
        self.session.close()
        super().close_screen()

    def action_open_screen(self, name: str) -> None:
        self._prompt_area.resume_input()
        self.open_screen(_SESSION_SCREENS[name](self.session))

    def action_open_options(self) -> None:
        self.action_open_screen("options")

    def action_submit_typed_answer(self) -> None:
        self._prompt_area.submit_typed_answer()

    def action_suspend_input(self) -> None:
        self._prompt_area.is_input_suspended = True

    def action_edit_die_input(self, key: str) -> None:
        self._prompt_area.edit_die_input(key)

    def action_show_prompt(self) -> None:
        self._prompt_area.resume_input()
        self._prompt_area.is_showing_party_actions = False
        if (prompt := self.session.prompt) and prompt.kind == ORDER_KIND:
            self._submit_answer(prompt.default_answer)

    def action_undo_answer(self) -> None:
        if self.session.game.can_undo:
            self._reset_input()
            self.session.undo_answer()
            self._pauses.skip_pauses(self.session.journal)
        else:
            self._notices = ["Nothing to undo."]

    def action_refuse_undo(self) -> None:
        self._notices = ["This is ironman: there is no undo."]

    def action_toggle_dice(self) -> None:
        self.session.settings.show_details = not self.session.settings.show_details
        self.session.apply_settings()

    def action_leave_game(self) -> None:
        if self.session.has_unsaved_progress:
            question = "The game could not be saved, so leaving may lose your latest choices."
            self.open_screen(ConfirmScreen(question, "Leave anyway", self.close_screen))
        else:
            self.close_screen()

    def _update_input_mode(self) -> None:
        prompt = self.session.prompt
        mode: InputMode = "menu"
        if self._pauses.is_paused:
            mode = "paused"
        elif prompt and prompt.kind == INPUT_PROMPT_KIND:
            mode = "menu" if self._prompt_area.is_input_suspended else "typing"
        if mode != self._input_mode:
            self._input_mode = mode
            self._prompt_area.text_input.display = mode == "typing"
            self._update_focus()
            self.refresh_bindings()

    def _update_focus(self) -> None:
        text_input = self._prompt_area.text_input if self._input_mode == "typing" else None
        self.set_focus(text_input, scroll_visible=False)

    def _reset_input(self) -> None:
        self._notices, self._view_state = [], None
        self._prompt_area.reset_input()

    def _submit_answer(self, key: str) -> None:
        self._reset_input()
        self.session.submit_answer(key)

    def _begin_downtime(self) -> None:
        self._reset_input()
        self.session.begin_downtime()

    def _pick_scenario(self) -> None:
        self.app.post_message(OpenNextScenario(self.session.party, self._begin_story))

    def _build_remaining_nights(self) -> list[Block]:
        progress = self.session.party.campaign
        remaining = progress.describe_remaining() if progress else ""
        return [build_paragraph(f"Still to come: {remaining}.", MUTED), GAP] if remaining else []

    def _begin_story(self, story: Scenario | Campaign) -> None:
        if isinstance(story, Scenario):
            self._begin_run(story)
        else:
            self.session.join_campaign(story)
            self._continue_campaign()

    def _continue_campaign(self) -> None:
        self._reset_input()
        self.session.continue_campaign(self._next_run.seed)
        self._reset_chapter_view()

    def _begin_run(self, scenario: Scenario) -> None:
        requested_scenario, scene, seed = self._next_run
        self._reset_input()
        self.session.begin_run(scenario, scene if requested_scenario else "", seed)
        self._reset_chapter_view()

    def _reset_chapter_view(self) -> None:
        self._next_run, self._transcript, self._pauses = NextRun(), Transcript(), PauseTracker()
        if self._watcher:
            self._watcher = ScenarioWatcher(self.session)

    def _poll_watcher(self) -> None:
        if self._watcher and self.is_active and self._watcher.reload_if_changed():
            self._pauses.skip_pauses(self.session.journal)
            self.app.post_message(RunCommand(self._reset_input))
