"""The order of a campaign's parts. `Session` and campaign playthroughs both follow it.

Each part is one chapter. The chapter of a night or the finale opens in the stage "choosing", so
that the choice can be undone like any other answer. The position is in `Party.campaign`.
"""

from copy import deepcopy

from msgspec.structs import replace

from lychgate.errors import LychgateError
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.model import Party
from lychgate.runtime.companions import resolve_walkout
from lychgate.runtime.endings import build_ending_entry
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.interpreter import create_run
from lychgate.runtime.journal import NIGHT_PROMPT_KIND, JournalEntry, Prompt, PromptOption
from lychgate.runtime.state import GameState, RunState, ScenarioRuntimeError
from lychgate.scenario.campaign_model import (
    NIGHT_KINDS,
    Campaign,
    PartKind,
    apply_part_kind,
    apply_rise,
)
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import Ending, Scenario
from lychgate.text_format import format_count


class PartLoadError(ScenarioRuntimeError):
    """The chosen night cannot be loaded. The message names its files."""


def create_campaign_state(campaign: Campaign, party: Party, seed: int) -> GameState:
    """Return the state before chapter 1. Call `CampaignFlow.begin_next_chapter` on it."""
    require_unplayed_night(campaign, party)
    party = party.copy_for_new_run()
    party.campaign = create_progress(campaign)
    placeholder = RunState(campaign.id, campaign.source, campaign.title, "", phase="ended")
    return GameState(seed, party, placeholder, chapter=0)


def create_progress(campaign: Campaign) -> CampaignProgress:
    return CampaignProgress(id=campaign.id, source=campaign.source, title=campaign.title)


def require_unplayed_night(campaign: Campaign, party: Party) -> None:
    if not campaign.finale and all(party.has_ended(night.id) for night in campaign.nights):
        raise LychgateError(f"{party.name} has already played every night of {campaign.title}.")


def get_earlier_outcomes(campaign: Campaign, party: Party) -> dict[str, str]:
    """Return the outcome of each night that `party` has already ended, in the order of play."""
    sources = {night.id: night.source for night in campaign.nights}
    return {
        night_id: _get_ending_outcome(load_scenario(sources[night_id]), scene_ids[-1])
        for night_id, scene_ids in party.endings.items()
        if night_id in sources and scene_ids
    }


def _get_progress(state: GameState) -> CampaignProgress:
    assert state.party.campaign, "state.party.campaign is None"
    return state.party.campaign


class CampaignFlow:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def find_part(self, scenario_id: str) -> ScenarioMetadata | None:
        parts = (part for _, part in self.campaign.list_parts())
        return next((part for part in parts if part.id == scenario_id), None)

    def apply_current_rise(self, scenario: Scenario, progress: CampaignProgress) -> Scenario:
        if progress.part not in NIGHT_KINDS:
            return apply_part_kind(scenario, progress.part)
        return apply_rise(scenario, self.campaign.get_rise(progress.night))

    def reconcile_progress(self, state: GameState) -> None:
        """Update `state` for a campaign file that has been edited or moved."""
        progress, campaign = _get_progress(state), self.campaign
        progress.id, progress.source, progress.title = campaign.id, campaign.source, campaign.title
        if not progress.part or progress.outcome:
            return
        begun_ids = set(progress.outcomes)
        if progress.part in NIGHT_KINDS and not progress.is_choosing:
            begun_ids.add(state.run.scenario)
        progress.open_nights = {
            night.id: night.title for night in campaign.nights if night.id not in begun_ids
        }
        is_finale_open = campaign.finale and campaign.finale.id not in begun_ids
        progress.finale_title = campaign.finale.title if campaign.finale and is_finale_open else ""
        progress.night_count = progress.night + len(progress.list_remaining_titles())

    def is_downtime_next(self, progress: CampaignProgress) -> bool:
        """Whether the downtime menus follow the ending of the current run."""
        if not progress.is_under_way:
            return True
        return progress.part == "night" and not progress.outcome and not self.campaign.interlude

    def begin_next_chapter(self, state: GameState, journal: list[JournalEntry]) -> Scenario | None:
        """Start the part that follows. Return its scenario, or None if it must be chosen first."""
        progress, campaign = _get_progress(state), self.campaign
        kind: PartKind = "night"
        part = None
        if progress.outcome:
            kind, part = "epilogue", campaign.epilogue
        elif not progress.part:
            progress.outcomes = get_earlier_outcomes(campaign, state.party)
            progress.night = len(progress.outcomes)
            kind, part = "prologue", campaign.prologue
        elif progress.part == "night" and not state.downtime:
            kind, part = "interlude", campaign.interlude
        scenario = load_scenario(part.source) if part else None
        state.begin_chapter()
        if scenario:
            return self._begin_part(state, journal, kind, scenario)
        if not progress.outcome:
            state.party = state.party.copy_for_new_run()
        progress = _get_progress(state)
        progress.part, progress.is_choosing = "night", True
        self.reconcile_progress(state)
        return None

    def run_night_menu(self, context: InteractiveContext, night_id: str = "") -> Scenario | None:
        """Start `night_id`, or else prompt for a night. Return None if an edit has left none."""
        state, campaign = context.state, self.campaign
        progress = _get_progress(state)
        kind: PartKind = "night" if progress.open_nights else "finale"
        parts = [night for night in campaign.nights if night.id in progress.open_nights]
        parts = parts or ([campaign.finale] if campaign.finale and progress.finale_title else [])
        if progress.outcome or not parts:
            progress.is_choosing = False
            progress.outcome = progress.outcome or progress.last_outcome or "survived"
            self._finish_campaign(state)
            return None
        number = f"Night {progress.night + 1} of {progress.night_count}"
        question = "Where does the gate open?" if parts[1:] else "The gate opens on one place."
        options = tuple(
            PromptOption(part.id, part.title, note=_describe_part(part)) for part in parts
        )
        night_id = night_id or context.request_choice(
            Prompt(NIGHT_PROMPT_KIND, f"{number}. {question}", options)
        )
        try:
            scenario = load_scenario(next(part.source for part in parts if part.id == night_id))
        except LychgateError as error:
            raise PartLoadError(str(error)) from None
        return self._begin_part(state, context.journal, kind, scenario)

    def finish_part(self, context: InteractiveContext, scenario: Scenario) -> None:
        """Record the ending that the run has just reached, and rewrite its journal entry."""
        state, campaign = context.state, self.campaign
        party, progress, ending = state.party, _get_progress(state), state.run.ending
        assert ending, "state.run.ending is None"
        if not progress.is_under_way:  # the party joined the campaign during this run
            return
        journal = context.journal
        del journal[max(index for index, entry in enumerate(journal) if entry.kind == "ending")]
        if progress.part in NIGHT_KINDS:
            progress.outcomes[state.run.scenario] = ending.outcome
            progress.downtime_days = ending.days
        if progress.part != "epilogue":
            party.end_run(context)
            progress.outcome = self._decide_outcome(state, ending)
        # An interlude can mend a bond, so a member walks out only after it.
        is_between_nights = progress.part == ("interlude" if campaign.interlude else "night")
        if is_between_nights and not progress.outcome:
            resolve_walkout(context)
        is_last_part = progress.outcome and (progress.part == "epilogue" or not campaign.epilogue)
        if is_last_part:
            self._finish_campaign(state)
        context.narrator.record_composure()
        journal.append(self._build_part_ending(state, scenario.get_scene(state.run.scene).title))

    def _decide_outcome(self, state: GameState, ending: Ending) -> str:
        """Return the campaign's outcome, or "" if it goes on."""
        progress = _get_progress(state)
        if progress.part == "finale":
            return ending.outcome
        if not state.party.has_player_character:
            return "defeat"
        if progress.part == "interlude" and ending.outcome == "defeat":
            return "defeat"
        is_interlude_next = progress.part == "night" and self.campaign.interlude
        if progress.open_nights or progress.finale_title or is_interlude_next:
            return ""
        return progress.last_outcome or "survived"

    def _finish_campaign(self, state: GameState) -> None:
        """The downtime that follows has the days of the last night's ending, if those are more."""
        progress, ending = _get_progress(state), state.run.ending
        progress.is_finished = True
        if not state.party.has_ended(progress.id, progress.outcome):
            state.party.endings.setdefault(progress.id, []).append(progress.outcome)
        if ending:
            state.run.ending = replace(ending, days=max(ending.days, progress.downtime_days))

    def _begin_part(
        self, state: GameState, journal: list[JournalEntry], kind: PartKind, scenario: Scenario
    ) -> Scenario:
        # With no player character left, the epilogue keeps the lost: a run needs one member.
        is_wiped = not state.party.has_player_character
        if not _get_progress(state).is_choosing:
            state.party = deepcopy(state.party) if is_wiped else state.party.copy_for_new_run()
        state.run = create_run(scenario, carried_items=state.party.items)
        state.run.wiped = is_wiped
        progress = _get_progress(state)
        progress.part, progress.is_choosing = kind, False
        progress.night += kind in NIGHT_KINDS
        self.reconcile_progress(state)
        subtitle = f"{progress.title}, {progress.describe_position()}"
        journal.append(JournalEntry("chapter", scenario.title, result=subtitle))
        return self.apply_current_rise(scenario, progress)

    def _build_part_ending(self, state: GameState, scene_title: str) -> JournalEntry:
        progress, ending = _get_progress(state), state.run.ending
        assert ending, "state.run.ending is None"
        outcome = progress.outcome
        if progress.is_finished:
            phrases = [f"The end of {progress.title}: {outcome}", scene_title]
        elif progress.part in NIGHT_KINDS:
            outcome = ending.outcome
            phrases = [f"Night {progress.night} of {progress.night_count}: {outcome}", scene_title]
        elif outcome:
            phrases = [scene_title, "There are no more nights"]
        else:
            remaining_count = len(progress.list_remaining_titles())
            phrases = [scene_title, f"{format_count(remaining_count, 'night')} to come"]
        has_days = ending.days and self.is_downtime_next(progress)
        rewards = (
            f"{ending.gold:,} gold" if ending.gold else "",
            f"{ending.xp} XP" if ending.xp else "",
            f"{format_count(ending.days, 'day')} of downtime" if has_days else "",
        )
        return build_ending_entry(phrases, outcome, ", ".join(filter(None, rewards)))


def _get_ending_outcome(scenario: Scenario, scene_id: str) -> str:
    """An ending that an edit has removed counts as "survived"."""
    try:
        scene_exit = scenario.get_scene(scene_id).exit
    except KeyError:
        return "survived"
    return scene_exit.outcome if isinstance(scene_exit, Ending) else "survived"


def _describe_part(part: ScenarioMetadata) -> str:
    sentences = (
        part.summary,
        f"About {part.minutes} minutes." if part.minutes else "",
        f"Warnings: {', '.join(part.warnings)}." if part.warnings else "",
    )
    return "\n".join(filter(None, sentences))
