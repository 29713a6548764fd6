"""Decides whether a scenario is the one that a saved run belongs to."""

from lychgate.campaign.command_hints import format_party_option, format_save_option
from lychgate.errors import LychgateError
from lychgate.runtime.state import RunState
from lychgate.scenario.discovery import is_existing_source
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario


def resolve_run_scenario(
    run: RunState, requested_scenario: Scenario | None, save_name: str
) -> Scenario:
    """Return `requested_scenario`, or else the scenario at `run.source`.

    Raises LychgateError if `run` does not belong to that scenario.
    """
    status = f'The save "{save_name}" is in the middle of {run.title}'
    party_option = format_party_option(save_name)
    if requested_scenario and requested_scenario.source != run.source:
        if _is_relocated(run, requested_scenario):
            return requested_scenario
        raise LychgateError(
            f"{status} ({run.source}), and {requested_scenario.title} "
            f"({requested_scenario.source}) is another scenario. "
            f"Finish that run first, or take its party into a new game with {party_option}."
        )
    scenario = requested_scenario or (
        load_scenario(run.source) if is_existing_source(run.source) else None
    )
    if scenario and _is_edited_original(run, scenario):
        return scenario
    replacement = f" (that is now {scenario.title})" if scenario else ""
    raise LychgateError(
        f"{status}, which is no longer at {run.source}{replacement}. If it has moved, run: "
        f"lychgate play NEW-PLACE {format_save_option(save_name)}\n"
        f"To take its party into another scenario, use {party_option}."
    )


def _has_visited_scenes(run: RunState, scenario: Scenario) -> bool:
    """Whether `scenario` has more than half of the scene ids that `run` has visited."""
    visited_ids = {*run.visits, run.written_scene}
    return 2 * len(visited_ids & scenario.scenes.keys()) > len(visited_ids)


def _is_edited_original(run: RunState, scenario: Scenario) -> bool:
    """At `run.source`, an edit may change the title or the scene ids, but not both."""
    return scenario.title == run.title or _has_visited_scenes(run, scenario)


def _is_relocated(run: RunState, scenario: Scenario) -> bool:
    """Whether `scenario`, at another source, is the moved original or an exact copy of it."""
    if scenario.title != run.title or not _has_visited_scenes(run, scenario):
        return False
    try:
        original = load_scenario(run.source) if is_existing_source(run.source) else None
    except LychgateError:
        return True
    if original is None or not _is_edited_original(run, original):
        return True
    return original.scenes == scenario.scenes
