"""Implements `lychgate check --save`: describes how an edited scenario would change a save.

The save is reconciled in memory and never written.
"""

from collections.abc import Iterator

from lychgate.campaign.campaign_identity import resolve_saved_campaign
from lychgate.campaign.flow import CampaignFlow
from lychgate.campaign.scenario_identity import resolve_run_scenario
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.runtime.interpreter import get_current_choice
from lychgate.runtime.reconciliation import format_value
from lychgate.runtime.state import RunState
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import GENERATED_ID_SEPARATOR, Scenario
from lychgate.toml_document.diagnostic import quote_text


def describe_campaign_save_impact(campaign: Campaign, name: str) -> tuple[list[str], bool]:
    """Like `describe_save_impact`, for the part of `campaign` that the save is playing."""
    state = SaveStore.open_existing(name).read().get_state()
    progress = state.party.campaign
    if not progress or not progress.is_under_way:
        return [f'The save "{name}" is playing no campaign, so no edit can disturb it.'], True
    resolve_saved_campaign(progress, campaign, name)
    if state.stage != "run":
        return [f'The save "{name}" is between parts. The nights that it has played stay so.'], True
    part = CampaignFlow(campaign).find_part(state.run.scenario)
    return describe_save_impact(load_scenario(part.source if part else state.run.source), name)


def describe_save_impact(scenario: Scenario, name: str) -> tuple[list[str], bool]:
    """Return the report lines, and whether the save called `name` can be resumed."""
    contents = SaveStore.open_existing(name).read()
    saved_state = contents.get_state()
    if saved_state.stage != "run":
        return [f'The save "{name}" is between runs, so no edit can disturb it.'], True
    resolve_run_scenario(saved_state.run, scenario, name)
    checkpoint = contents.get_checkpoint()._replace(entry_count=0)
    session = Session(checkpoint, [], contents.settings, None, None)
    session.reload_scenario(scenario)
    changes = [
        *session.take_notices(),
        *_describe_variable_changes(saved_state.run, scenario),
        *_describe_progress_changes(saved_state.run, scenario),
    ]
    summary = f"It goes on at {quote_text(session.state.run.written_scene)}."
    if session.runtime_error:
        summary = f"It cannot go on: {session.runtime_error}"
    elif session.stage != "run":
        summary = (
            f"It plays straight on to the ending {quote_text(session.state.run.written_scene)}."
        )
    elif not changes:
        summary = f"Nothing that it holds is changed. {summary}"
    lines = [f"  {line}" for line in (*changes, summary)]
    return [
        f'The save "{name}" is at {quote_text(saved_state.run.written_scene)}.',
        *lines,
    ], not session.runtime_error


def _describe_variable_changes(run: RunState, scenario: Scenario) -> Iterator[str]:
    for name, default in scenario.variables.items():
        if name in run.variables:
            continue
        retained = [
            value for value in run.retained_variables.get(name, ()) if type(value) is type(default)
        ]
        if retained:
            yield f"The variable {name} is restored to {format_value(retained[-1])}."
        else:
            yield f"The new variable {name} starts at {format_value(default)}."


def _describe_progress_changes(run: RunState, scenario: Scenario) -> Iterator[str]:
    """Describe a removed current choice, newly full clocks and removed visited scenes."""
    scene = scenario.scenes.get(run.scene)
    if scene and run.choice is not None and not get_current_choice(run, scene):
        # The key of a nested choice with no id is its text, after the keys of its parents.
        key = run.choice.rpartition(GENERATED_ID_SEPARATOR)[2] if scene.owner_id else run.choice
        quoted_key = quote_text(key)
        yield f"The choice being carried out, {quoted_key}, is gone. The rest is skipped."
    for clock, count in run.clocks.items():
        is_full = clock in scenario.clocks and count >= scenario.clocks[clock].size
        if is_full and clock not in run.fired_clocks:
            yield f"The clock {quote_text(clock)}, at {count}, is full."
    for scene_id in run.visits:
        if scene_id not in scenario.scenes and scene_id != run.written_scene:
            quoted_id = quote_text(scene_id)
            yield f"The scene {quoted_id} is gone. Under a new id, it counts as unvisited."
