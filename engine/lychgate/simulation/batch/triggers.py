"""Applies triggers at themed scenes, worst moments and steps. Mirrors `runtime/triggers.py`."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

import numpy as np

from lychgate.rules import triggers
from lychgate.rules.character import Character
from lychgate.rules.context import Rule
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.rules.types import Horror
from lychgate.scenario import model
from lychgate.simulation.batch.state import IS_PRESENT, BatchState
from lychgate.simulation.batch.trigger_queries import group_by_deepest_theme
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays, group_by_label
from lychgate.simulation.outcome_tables.table import apply_if_present

WorstMoments = list[tuple[str, Array]]  # character indexes by theme
_CAN_ACT = attrgetter("can_act")


def prepare_members(batch: BatchState, run_indexes: Array) -> None:
    indexes = batch.characters.select_parties(run_indexes).indexes
    apply_to_characters(batch, indexes, triggers.set_current_place, batch.scenario.place)


def apply_to_characters(batch: BatchState, indexes: Array, rule: Rule, *args: object) -> Array:
    """Apply `rule` to the characters at `indexes`, if there are any. Return its results."""
    if not len(indexes):
        return np.zeros(0, bool)
    outcomes = batch.apply_rule(indexes // batch.characters.member_count, indexes, rule, *args)
    return batch.characters.table_cache.get_table(rule, *args).results.take(outcomes)


def apply_horror(horror: Horror, batch: BatchState, indexes: Array) -> None:
    batch.set_harm_source(horror.name)
    call = triggers.resolve_themed_horror, batch.rule_set.resolve_horror, horror
    apply_to_characters(batch, indexes, apply_if_present, *call)
    batch.responses.begin_responses(indexes, batch.get_variable_column(model.GOLD))


def meet_themes(themes: tuple[str, ...], batch: BatchState, run_indexes: Array) -> None:
    all_indexes = batch.characters.select_parties(run_indexes).indexes
    relapses = []
    for theme in themes:
        indexes, depths = _find_triggered(batch, all_indexes, theme)
        is_new = batch.triggers.claim_events(triggers.FLASHBACK, theme, indexes)
        apply_to_characters(batch, indexes[is_new], triggers.record_firing)
        relapses.append((theme, indexes[depths >= triggers.HORROR_DEPTH]))
    for theme, indexes in relapses:
        indexes, depths = _find_triggered(batch, indexes, theme)  # a horror may have removed some
        is_new = batch.triggers.claim_events(triggers.RELAPSE, theme, indexes)
        for depth, group in group_by_depth(indexes[is_new], depths[is_new]):
            apply_horror(triggers.create_relapse_horror(theme, depth), batch, group)


def list_worst_moments(
    horrors: Iterable[Horror], batch: BatchState, indexes: Array
) -> WorstMoments:
    themes = batch.scenario.list_peak_themes(horrors)
    return [(theme, _find_triggered(batch, indexes, theme)[0]) for theme in themes]


def offer_confrontations(worst_moments: WorstMoments, batch: BatchState) -> None:
    characters = batch.characters
    for theme, indexes in worst_moments:
        indexes = _filter_characters(batch, indexes, _CAN_ACT)
        indexes = indexes[batch.triggers.claim_events(triggers.WORST_MOMENT, theme, indexes)]
        apply_to_characters(batch, indexes, triggers.record_firing)
        for depth, group in group_by_depth(*_find_triggered(batch, indexes, theme)):
            arguments = batch.rule_set.get_success_probability, characters.table_cache.policy, depth
            group = _filter_characters(batch, group, _is_confrontation_advised, *arguments)
            _confront_triggers(theme, depth, batch, group)


def begin_fight(fight: model.FightExit, batch: BatchState, run_indexes: Array) -> None:
    meet_themes(fight.themes, batch, run_indexes)
    indexes = batch.characters.select_parties(run_indexes).indexes
    offer_confrontations(list_worst_moments(fight.list_horrors(), batch, indexes), batch)


def run_confront_step(step: model.ConfrontStep, batch: BatchState, indexes: Array) -> None:
    indexes = _filter_characters(batch, indexes, IS_PRESENT)
    apply_to_characters(batch, indexes, triggers.set_failure_flag, False)
    groups = [(step.theme, indexes)]
    if not step.theme:
        pairs = group_by_deepest_theme(batch.characters, indexes)
        groups = [(theme, indexes.take(positions)) for theme, positions in pairs]
    for theme, theme_group in groups:
        for depth, group in group_by_depth(*_find_triggered(batch, theme_group, theme)):
            can_act = batch.characters.query_characters(group, _CAN_ACT)
            apply_to_characters(batch, group[~can_act], triggers.set_failure_flag, True)
            group = group[can_act]
            batch.triggers.claim_events(triggers.WORST_MOMENT, theme, group)
            apply_to_characters(batch, group, triggers.record_firing)
            is_success = _confront_triggers(theme, depth, batch, group)
            apply_to_characters(batch, group[is_success], triggers.set_failure_flag, False)
            apply_to_characters(batch, group[~is_success], triggers.set_failure_flag, True)


def ease_deepest_triggers(batch: BatchState, indexes: Array) -> None:
    for theme, positions in group_by_deepest_theme(batch.characters, indexes):
        call = apply_if_present, triggers.ease_trigger, theme
        apply_to_characters(batch, indexes.take(positions), *call)


def group_by_depth(indexes: Array, depths: Array) -> Iterator[tuple[int, Array]]:
    if len(indexes):
        yield from group_by_label(indexes, depths, MAX_TRIGGER_DEPTH + 1)


def _confront_triggers(theme: str, depth: int, batch: BatchState, indexes: Array) -> Array:
    batch.set_harm_source("facing a trigger")
    call = triggers.roll_confrontation, batch.rule_set.roll_skill_check, depth
    is_success = apply_to_characters(batch, indexes, *call)
    apply_to_characters(batch, indexes[is_success], triggers.settle_confrontation, theme, True)
    apply_to_characters(batch, indexes[~is_success], triggers.settle_confrontation, theme, False)
    return is_success


def _find_triggered(batch: BatchState, indexes: Array, theme: str) -> tuple[Array, Array]:
    """Return those of `indexes` who are present with a trigger on `theme`, and its depths."""
    if not len(indexes):
        return indexes, indexes
    depths = batch.characters.query_characters(indexes, triggers.get_present_depth, (theme,))
    indexes, depths = filter_arrays(depths > 0, indexes, depths)
    return indexes, depths


def _filter_characters(
    batch: BatchState, indexes: Array, query: Callable[..., bool], *args: object
) -> Array:
    if not len(indexes):
        return indexes
    return indexes.compress(batch.characters.query_characters(indexes, query, *args))


def _is_confrontation_advised(
    member: Character, get_probability: Callable[..., float], policy: DecisionPolicy, depth: int
) -> bool:
    probability = get_probability(member, triggers.get_confrontation_check(depth), policy)
    return bool(triggers.is_confrontation_advised(depth, probability))
