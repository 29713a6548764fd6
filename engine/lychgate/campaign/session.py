"""`Session` drives a game: it alternates runs and downtime, and saves at every prompt.

It connects a `Game` to the scenario interpreter, the downtime menus and a `SaveStore`. The app and
plain mode show its `journal` and `prompt`, and pass input to `submit_answer`. It also gives them
undo, reloading of an edited scenario, and the journal of earlier chapters. In a campaign,
`CampaignFlow` decides what each chapter is.
"""

import secrets
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from lychgate.campaign.autosave import Autosaver
from lychgate.campaign.campaign_identity import resolve_saved_campaign
from lychgate.campaign.downtime import run_downtime_step, start_downtime
from lychgate.campaign.flow import (
    CampaignFlow,
    PartLoadError,
    create_campaign_state,
    create_progress,
    require_unplayed_night,
)
from lychgate.campaign.history import HISTORY_LINE_MARKERS
from lychgate.campaign.scenario_identity import resolve_run_scenario
from lychgate.campaign.storage.journal_files import get_chapter_path, read_chapter
from lychgate.campaign.storage.store import SaveStore
from lychgate.campaign.text_replay import replay_text
from lychgate.errors import UsageError
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.model import Party
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.casebook import build_casebook, format_item_label, list_held_items
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.game import Checkpoint, Game
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.interpreter import Interpreter, create_run
from lychgate.runtime.journal import CasebookEntry, JournalEntry, Prompt
from lychgate.runtime.message_catalog import load_help_topics
from lychgate.runtime.reconciliation import reconcile_run
from lychgate.runtime.role_assignment import assign_vacant_roles, list_roles
from lychgate.runtime.state import (
    GameState,
    RunState,
    ScenarioRuntimeError,
    Settings,
    Stage,
    SymptomEpisode,
    encode_state,
)
from lychgate.runtime.symptoms import get_summary_episode
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario
from lychgate.text_format import suggest_closest_match

SEED_COUNT = 1_000_000


class RunStatus(NamedTuple):
    """The visible clocks, held items, undefeated foes and campaign position, for display."""

    clocks: list[tuple[str, int, int]]  # name, count and size
    items: list[str]  # each name, with its count if that is above 1
    foes: list[str]
    campaign: CampaignProgress | None = None
    scene_themes: tuple[str, ...] = ()
    summary_episode: SymptomEpisode | None = None  # the symptom that falsifies the party's summary


class Session:
    """Create one with `start_new` or `from_save`, and `close` it to release the save's lock."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        journal: list[JournalEntry],
        settings: Settings,
        save: SaveStore | None,
        autoplay: Autoplay | None,
    ) -> None:
        self.game = Game(checkpoint, journal, settings, self._run_step, autoplay)
        self.save = save
        self.runtime_error = ""  # why the last answer failed and was rolled back
        self.initial_roles: dict[str, str] = {}  # assigned when starting at a later scene
        self._interpreter: Interpreter | None = None
        self._flow: CampaignFlow | None = None  # set whenever the party is in a campaign
        self._history_cache: list[list[JournalEntry]] = []
        self._history_cache_chapter = 0  # the current chapter when the cache was filled
        self._notices: list[str] = []
        self._autosaver = Autosaver(self.game, save)
        # The checkpoints before and after the latest series of reloads.
        self._reload_checkpoints: tuple[Checkpoint, Checkpoint] | None = None
        self._reload_notices: list[str] = []

    @classmethod
    def start_new(
        cls,
        story: Scenario | Campaign,
        party: Party,
        save: SaveStore | None,
        *,
        seed: int | None = None,
        settings: Settings | None = None,
        scene: str = "",
        autoplay: Autoplay | None = None,
        history_save: SaveStore | None = None,
    ) -> Self:
        """Start a game. If `party` came from `history_save`, that save's journal is copied."""
        require_scene(story, scene)
        seed = secrets.randbelow(SEED_COUNT) if seed is None else seed
        journal: list[JournalEntry] = []
        flow = None
        if isinstance(story, Campaign):
            flow, state = CampaignFlow(story), create_campaign_state(story, party, seed)
            scenario = flow.begin_next_chapter(state, journal)
        else:
            scenario = story
            state = GameState(seed, party.copy_for_new_run(), create_run(story, scene, party.items))
            state.party.campaign = None
            journal.append(JournalEntry("chapter", story.title))
        if history_save and save:
            history_contents = history_save.read()
            state.chapter = history_contents.get_state().chapter + 1
            save.inherit_journal(history_save, history_contents)
        checkpoint = Checkpoint(encode_state(state), len(journal), [])
        session = cls(checkpoint, journal, settings or Settings(), save, autoplay)
        session._flow = flow
        session._set_scenario(scenario)
        session._edit_state(lambda state, journal: session._assign_initial_roles(state))
        return session

    @classmethod
    def from_save(
        cls,
        save: SaveStore,
        story: Scenario | Campaign | None = None,
        autoplay: Autoplay | None = None,
    ) -> Self:
        """Lock and resume `save`. Pass `story` if the run's scenario or the campaign has moved."""
        # Refuse a newer save before creating its lock file.
        SaveStore(save.name, save.directory).read_without_journal()
        save.acquire_lock()
        try:
            contents = save.read()
            state = contents.get_state()
            journal = save.open_journal(contents, state.chapter)
            checkpoint = contents.get_checkpoint()._replace(entry_count=len(journal))
            session = cls(checkpoint, journal, contents.settings, save, autoplay)
            session._resume_game(story, save.name)
            # Opening writes only what the next load needs: a new source, or the run's end.
            if _get_resume_key(session.state) != _get_resume_key(state):
                session._autosaver.mark_dirty()
                session._write_save()
        except BaseException:
            save.release_lock()
            raise
        return session

    @property
    def state(self) -> GameState:
        return self.game.state

    @property
    def stage(self) -> Stage:
        return self.game.state.stage

    @property
    def party(self) -> Party:
        return self.game.state.party

    @property
    def prompt(self) -> Prompt | None:
        """None in the stages "ended" and "ready", or after an error before the first prompt."""
        return self.game.prompt

    @property
    def journal(self) -> list[JournalEntry]:
        """The current chapter. Append-only except for undo; each run starts a new list."""
        return self.game.journal

    @property
    def settings(self) -> Settings:
        return self.game.settings

    @property
    def scenario(self) -> Scenario | None:
        """The scenario of the current run, with the campaign's rise applied."""
        is_loaded = self._interpreter and self.stage != "choosing"
        return self._interpreter.scenario if self._interpreter and is_loaded else None

    @property
    def campaign(self) -> Campaign | None:
        """The campaign that the party has joined, until it is finished."""
        progress = self.party.campaign
        return self._flow.campaign if self._flow and progress and not progress.is_finished else None

    @property
    def is_downtime_next(self) -> bool:
        """In the stage "ended": whether to call `begin_downtime`, and not `continue_campaign`."""
        progress = self.party.campaign
        return self.stage == "ended" and (
            not (self._flow and progress) or self._flow.is_downtime_next(progress)
        )

    @property
    def has_unsaved_progress(self) -> bool:
        """Whether the latest write to the save failed."""
        return self._autosaver.last_write_failed

    def submit_answer(self, key: str) -> None:
        self._run_action(lambda: self.game.submit_answer(key))

    def undo_answer(self) -> None:
        self._run_action(self.game.undo_answer)

    def apply_settings(self) -> None:
        """Call after changing `settings`: a new default answer may resolve the prompt."""
        self._run_action(self.game.run_until_prompt)

    def begin_downtime(self, *, persist: bool = True) -> None:
        """Pass `persist=False` if the player did not ask for it: the save then stays unchanged."""
        assert self.stage == "ended", f'begin_downtime requires stage="ended", got {self.stage!r}'
        self.game.clear_undo_history()
        self._edit_state(
            lambda state, journal: self._run_promptless_step(start_downtime, state, journal),
            persist,
        )

    def begin_run(self, scenario: Scenario, scene: str = "", seed: int | None = None) -> None:
        """Start the next chapter with `scenario`, after downtime has finished."""
        assert not self.campaign, "begin_run requires campaign=None; call continue_campaign"
        require_scene(scenario, scene)

        def start_run(state: GameState, journal: list[JournalEntry]) -> None:
            state.party = state.party.copy_for_new_run()
            state.party.campaign, state.run = None, create_run(scenario, scene, state.party.items)
            state.seed = state.seed if seed is None else seed
            state.begin_chapter()
            self._assign_initial_roles(state)
            self.game.journal = [JournalEntry("chapter", scenario.title)]

        self._flow = None
        self._set_scenario(scenario)
        self.game.clear_undo_history()
        self._edit_state(start_run)

    def join_campaign(self, campaign: Campaign) -> None:
        """Make `campaign` follow the current run and its downtime."""
        assert not self.campaign, "join_campaign requires campaign=None"
        require_unplayed_night(campaign, self.party)

        def set_progress(state: GameState, journal: list[JournalEntry]) -> None:
            state.party.campaign = create_progress(campaign)

        self._flow = CampaignFlow(campaign)
        self.game.clear_undo_history()
        self.game.edit_state(set_progress)
        self._run_action(self.game.run_until_prompt)

    def continue_campaign(self, seed: int | None = None) -> None:
        """Start the campaign's next chapter, after an ending or after downtime."""
        flow = self._flow
        assert flow and self.campaign, "continue_campaign requires an unfinished campaign"

        def start_chapter(state: GameState, previous_journal: list[JournalEntry]) -> None:
            journal: list[JournalEntry] = []
            state.seed = state.seed if seed is None else seed
            self._set_scenario(flow.begin_next_chapter(state, journal))
            self.game.journal = journal
            self.game.clear_undo_history()

        self._edit_state(start_chapter)

    def reload_campaign(self, campaign: Campaign) -> None:
        """Go on with an edited `campaign`, without writing the save or reloading the scenario."""
        self._set_campaign(campaign)
        self._reload_checkpoints = None
        self.game.clear_undo_history()
        self._run_action(self.game.run_until_prompt, persist=False)

    def apply_current_rise(self, scenario: Scenario) -> Scenario:
        progress = self.party.campaign
        if self._flow and progress:
            return self._flow.apply_current_rise(scenario, progress)
        return scenario

    def reload_scenario(self, scenario: Scenario, *, show_text: bool = False) -> None:
        """Reconcile the run with an edited `scenario`, without writing the save.

        With `show_text`, append the edited version of the text since the last answer.
        """
        game, scenario = self.game, self.apply_current_rise(scenario)
        original = game.checkpoint
        if self._reload_checkpoints and self._reload_checkpoints[1] == game.checkpoint:
            # Start again from before the earlier reloads, so that undoing an edit restores the run.
            original = self._reload_checkpoints[0]
            game.checkpoint = original._replace(entry_count=game.checkpoint.entry_count)

        def reconcile_state(state: GameState, journal: list[JournalEntry]) -> None:
            notices = reconcile_run(state.run, scenario) + assign_vacant_roles(
                state, state.run.roles
            )
            self._notices += [notice for notice in notices if notice not in self._reload_notices]
            self._reload_notices = notices
            if show_text and not state.downtime and state.run.phase != "enter":
                entries, has_scene_text = replay_text(game, scenario, state.run)
                journal += [JournalEntry("note", "Reloaded. The scene now reads:"), *entries]
                if not has_scene_text and state.run.scene in scenario.scenes:
                    text = scenario.get_scene(state.run.scene).text
                    self._run_promptless_step(
                        lambda context: ExpressionEvaluator(context).emit_text(text), state, journal
                    )

        self._set_scenario(scenario)
        game.clear_undo_history()
        game.edit_state(reconcile_state)
        self._run_action(game.run_until_prompt, persist=False)
        self._reload_checkpoints = original, game.checkpoint

    def change_run(
        self, change: Callable[[RunState], None], required_roles: Iterable[str] = ()
    ) -> None:
        """Apply the debugging edit `change`, then fill any of `required_roles` that is vacant."""

        def edit_state(state: GameState, journal: list[JournalEntry]) -> None:
            change(state.run)
            self._notices += assign_vacant_roles(state, required_roles)

        self._edit_state(edit_state)

    def get_run_status(self) -> RunStatus:
        run, scenario = self.state.run, self.scenario
        if self.stage != "run" or not scenario:
            return RunStatus([], [], [], self.party.campaign)
        clocks = [
            (clock.name, run.clocks[clock.id], clock.size)
            for clock in scenario.clocks.values()
            if clock.id in run.clocks and not clock.hidden
        ]
        foes = [foe.name for foe in run.combat.foes if not foe.is_defeated] if run.combat else []
        items = [
            format_item_label(item.name, count) for item, count in list_held_items(run, scenario)
        ]
        scene = scenario.scenes.get(run.scene)
        themes = scene.themes if scene else ()
        return RunStatus(clocks, items, foes, self.party.campaign, themes, get_summary_episode(run))

    def get_casebook(self) -> list[CasebookEntry]:
        """Return the held items and their current text, with no side effect. Empty in downtime."""
        if not self.scenario or self.state.downtime:
            return []
        return build_casebook(self.state, self.scenario)

    def list_chapters(self) -> list[list[JournalEntry]]:
        """Return every chapter of the campaign, oldest first."""
        earlier_chapters = self.save.iter_chapters(self.state.chapter) if self.save else ()
        return [*earlier_chapters, self.journal]

    def list_history_chapters(self) -> list[list[JournalEntry]]:
        """Like `list_chapters`, but earlier chapters are cached and hold only history entries."""
        if self.save and self._history_cache_chapter != self.state.chapter:
            self._history_cache = list(
                self.save.iter_chapters(self.state.chapter, HISTORY_LINE_MARKERS)
            )
            self._history_cache_chapter = 0 if self.has_unsaved_progress else self.state.chapter
        return [*self._history_cache, self.journal]

    def get_chapter_count(self) -> int:
        """Return the number of chapters to read: one is empty until its night is chosen."""
        return max(1, self.state.chapter - (not self.journal))

    def get_chapter(self, number: int) -> list[JournalEntry]:
        """Return the entries of chapter `number`, counted from 1."""
        if number == self.state.chapter:
            return self.journal
        return read_chapter(get_chapter_path(self.save.directory, number)) if self.save else []

    def get_help_topic(self) -> str:
        """Return the help topic of the current prompt, or else of the latest rule applied."""
        kind = self.prompt and ("round" if self.prompt.foes else self.prompt.kind)
        if kind and kind in load_help_topics(self.party.rules):
            return kind
        return next((entry.topic for entry in reversed(self.journal) if entry.topic), "playing")

    def take_notices(self) -> list[str]:
        """Return and clear the pending messages for the player that are not journal entries."""
        notices, self._notices = self._notices, []
        if self.save:
            notices, self.save.notices = self.save.notices + notices, []
        return notices

    def close(self) -> None:
        if self.has_unsaved_progress:
            self._write_save()
        if self.has_unsaved_progress:
            self._notices.append("Saving still fails, so the latest play is not saved.")
        if self.save:
            self.save.release_lock()

    def _resume_game(self, story: Scenario | Campaign | None, save_name: str) -> None:
        progress, run = self.party.campaign, self.state.run
        scenario = story if isinstance(story, Scenario) else None
        if progress and not progress.is_finished:
            requested_campaign = story if isinstance(story, Campaign) else None
            flow = self._set_campaign(
                resolve_saved_campaign(progress, requested_campaign, save_name)
            )
            part = flow.find_part(run.scenario) if progress.part and self.stage == "run" else None
            if part and not scenario and part.source != run.source:  # it moved with the campaign
                scenario = load_scenario(part.source)
        if self.stage == "run":
            self.reload_scenario(resolve_run_scenario(run, scenario, save_name))
        else:
            self._run_action(self.game.run_until_prompt, persist=False)

    def _set_scenario(self, scenario: Scenario | None) -> None:
        self._interpreter = Interpreter(scenario) if scenario else None

    def _set_campaign(self, campaign: Campaign) -> CampaignFlow:
        flow = self._flow = CampaignFlow(campaign)
        self.game.edit_state(lambda state, journal: flow.reconcile_progress(state))
        return flow

    def _assign_initial_roles(self, state: GameState) -> None:
        """Fill the roles when starting at a later scene. Autoplay must match the simulator."""
        scenario = self._interpreter.scenario if self._interpreter else None
        if scenario and state.run.scene != scenario.start and not self.game.autoplay:
            self._notices += assign_vacant_roles(state, list_roles(scenario))
            self.initial_roles = dict(state.run.roles)

    def _run_step(self, context: InteractiveContext) -> None:
        if context.state.downtime:
            run_downtime_step(context)
        elif self._flow and context.state.stage == "choosing":
            self._set_scenario(self._flow.run_night_menu(context))
        elif self._interpreter:
            self._interpreter(context)
            if self._flow and context.state.stage == "ended":
                self._flow.finish_part(context, self._interpreter.scenario)

    def _run_promptless_step(
        self,
        step: Callable[[InteractiveContext], None],
        state: GameState,
        journal: list[JournalEntry],
    ) -> None:
        """Run `step`, which must not request input, outside the game loop."""
        context = InteractiveContext(state, journal, self.settings, [])
        step(context)
        context.save_random_state()

    def _edit_state(
        self, change: Callable[[GameState, list[JournalEntry]], None], persist: bool = True
    ) -> None:
        self.game.edit_state(change)
        self.game.replay_checkpoint = self.game.checkpoint
        self._run_action(self.game.run_until_prompt, persist)

    def _run_action(self, action: Callable[[], None], persist: bool = True) -> None:
        self.runtime_error = ""
        try:
            action()
        except PartLoadError as error:
            self.runtime_error = str(error)
        except ScenarioRuntimeError as error:
            self.runtime_error = (
                f"{self.state.run.source}: {error}. `lychgate check` may tell you more."
            )
        if persist:
            self._write_save()
        else:
            self._autosaver.mark_clean()

    def _write_save(self) -> None:
        self._notices += self._autosaver.write_if_dirty()


def _get_resume_key(state: GameState) -> tuple[object, ...]:
    return state.run.source, state.stage, state.party.campaign and state.party.campaign.source


def require_scene(scenario: Scenario | Campaign, scene: str) -> None:
    if isinstance(scenario, Campaign):
        if scene:
            raise UsageError(
                f"{scenario.title} is a campaign, so --from cannot name a scene of it. "
                "Name the part that has the scene; `lychgate map` lists the parts."
            )
    elif scene and (scene not in scenario.scenes or scenario.scenes[scene].owner_id):
        written_ids = (other.id for other in scenario.scenes.values() if not other.owner_id)
        advice = suggest_closest_match(scene, written_ids)
        raise UsageError(f'{scenario.title} has no scene "{scene}". {advice}'.strip())
