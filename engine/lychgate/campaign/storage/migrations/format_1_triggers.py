"""Gives a format 1 party the triggers that its journal implies.

Format 1 has no triggers, but its journal records the horror behind each scar and derangement. That
horror is found by name, in the scenario whose title opens the chapter.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from lychgate import resources
from lychgate.dice.random_source import SeededRandomSource
from lychgate.errors import LychgateError
from lychgate.rules import triggers
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.themes import BROKEN, DERANGED, SCARRED
from lychgate.rules.types import Horror
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.state import GameState
from lychgate.scenario.discovery import is_existing_source
from lychgate.scenario.graph import list_scene_exits
from lychgate.scenario.loader import load_scenario, read_metadata
from lychgate.scenario.model import FightExit, Scenario

# The marks that format 1 wrote.
_IMPACT_BY_MARK_PATTERN = {
    r"(Scarred by|Distress, from) \w+": SCARRED,
    r".+, temporary": DERANGED,
    r".+, permanent": BROKEN,
}


def add_history_triggers(state: GameState, chapters: Iterable[Sequence[JournalEntry]]) -> None:
    """Apply the rule that leaves a trigger for each such mark in `chapters`, oldest first."""
    find_scenario = cache(lambda title: _find_scenario(title, state))
    context = RuleContext(SeededRandomSource(f"{state.seed} history"), DecisionPolicy())
    for chapter in chapters:
        for entry in chapter:
            member, impact = state.party.find_member(entry.member), _get_impact(entry.mark)
            if not (member and impact and entry.cause):
                continue
            scenario = find_scenario(chapter[0].text)
            if scenario and (horror := _find_themed_horror(scenario, entry.cause)):
                context.apply_rule(triggers.set_current_place, member, scenario.place)
                context.apply_rule(triggers.leave_trigger, member, horror, impact)


def _get_impact(mark: str) -> int:
    patterns = _IMPACT_BY_MARK_PATTERN.items()
    return next((impact for pattern, impact in patterns if re.fullmatch(pattern, mark)), 0)


def _find_scenario(title: str, state: GameState) -> Scenario | None:
    """A save stores only its last run's source, so an earlier story must be a bundled one."""
    with suppress(LychgateError):
        if title == state.run.title and is_existing_source(state.run.source):
            return load_scenario(state.run.source)
        for source in resources.list_scenario_ids():
            if read_metadata(source).title == title:
                return load_scenario(source)
    return None


def _find_themed_horror(scenario: Scenario, name: str) -> Horror | None:
    foe_horrors = (
        foe.horror
        for scene in scenario.scenes.values()
        for scene_exit in list_scene_exits(scene)
        if isinstance(scene_exit, FightExit)
        for foe, _ in scene_exit.foes
    )
    horrors = chain(scenario.horrors.values(), filter(None, foe_horrors))
    return next((horror for horror in horrors if horror.name == name and horror.themes), None)
