"""Applies triggers at themed choices. Mirrors `runtime/balking.py`."""

from typing import Any

import numpy as np

from lychgate.rules import balking, triggers
from lychgate.rules.balking import BalkPlan
from lychgate.rules.character import Character
from lychgate.scenario.model import LEADER, Choice, Scene
from lychgate.scenario.role_usage import RoleUsage
from lychgate.simulation.batch.state import IS_PRESENT, BatchState, select_runs
from lychgate.simulation.batch.triggers import apply_horror, apply_to_characters, group_by_depth
from lychgate.simulation.outcome_tables.arrays import Array, group_by_label


class BatchMenuBalking:
    def __init__(self, scene: Scene, role_usage: RoleUsage) -> None:
        self._scene, self._role_usage = scene, role_usage
        self.has_themed_choices = any(choice.themes for choice in scene.choices)

    def build_plan(self, choice: Choice, batch: BatchState, run_indexes: Array) -> BalkPlan | None:
        """Return None if no one balks at `choice` in any of the runs."""
        if not choice.themes:
            return None
        depths = batch.query_members(run_indexes, triggers.get_present_depth, choice.themes)
        if not depths.any():
            return None
        is_needed = np.zeros(depths.shape, bool)
        for role in self._role_usage.list_needed_roles(self._scene, choice):
            is_needed |= (
                batch.get_role_holders(role, run_indexes) == np.arange(len(depths))[:, None]
            )
        is_present = batch.query_members(run_indexes, IS_PRESENT)
        return BalkPlan(list(depths), list(is_present), list(is_needed))

    def lock_refused_choices(
        self, weights: list[Any], refusals: dict[int, Array], batch: BatchState, run_indexes: Array
    ) -> None:
        """Set `weights` to 0 where a choice is locked. `refusals` are masks, by weight index."""
        has_refusal = has_alternative = np.zeros(len(run_indexes), bool)
        for index, weight in enumerate(weights if refusals else ()):
            is_open, is_refused = weight > 0, refusals.get(index, False)
            has_refusal = has_refusal | (is_open & is_refused)
            has_alternative = has_alternative | (is_open & (is_refused ^ True))
        is_locked = has_refusal & has_alternative
        if is_locked.any():
            counts = batch.triggers.refusal_counts[self._scene.id].take(run_indexes)
            is_locked &= counts < balking.MAX_REFUSAL_COUNT
            for index, is_refused in refusals.items():
                weights[index] = weights[index] * ~(is_locked & is_refused)
        batch.triggers.has_locked_choice[run_indexes] = is_locked

    def resolve_choice(self, choice: Choice, batch: BatchState, run_indexes: Array) -> None:
        state, characters = batch.triggers, batch.characters
        if len(locked_runs := select_runs(run_indexes, state.has_locked_choice.take(run_indexes))):
            state.refusal_counts[self._scene.id][locked_runs] += 1
        if not (plan := self.build_plan(choice, batch, run_indexes)):
            return
        indexes, balks = characters.get_character_indexes(run_indexes), np.array(plan.balks)
        apply_to_characters(batch, indexes[balks], triggers.record_firing)
        leader_indexes = np.broadcast_to(batch.get_role_holders(LEADER, run_indexes), balks.shape)
        waits = np.array(plan.list_waiting_flags(plan.is_waiting_advised))
        if waits.any():
            apply_to_characters(batch, indexes[waits], balking.start_waiting, choice.themes)
            state.has_waiting_member[run_indexes[waits.any(axis=0)]] = True
            state.may_have_waiting_members = True
        if (is_coerced := balks & ~waits).any():
            _coerce_members(choice, batch, indexes[is_coerced], leader_indexes[is_coerced])


def _coerce_members(
    choice: Choice, batch: BatchState, indexes: Array, leader_indexes: Array
) -> None:
    members, characters = batch.party.members, batch.characters
    for leader_index, group in group_by_label(indexes, leader_indexes, len(members)):
        apply_to_characters(batch, group, balking.resent_coercion, members[leader_index].name)
    theme_indexes = characters.query_characters(indexes, _get_theme_index, choice.themes)
    for theme_index, theme_group in group_by_label(indexes, theme_indexes, len(choice.themes)):
        theme = choice.themes[theme_index]
        batch.triggers.claim_events(triggers.RELAPSE, theme, theme_group)
        depths = characters.query_characters(theme_group, triggers.get_depth, theme)
        for depth, group in group_by_depth(theme_group, depths):
            apply_horror(triggers.create_coercion_horror(theme, depth), batch, group)


def _get_theme_index(member: Character, themes: tuple[str, ...]) -> int:
    return themes.index(triggers.find_deepest_theme(member, themes))


def release_if_alone(batch: BatchState, run_indexes: Array) -> None:
    release_waiting_members(batch.scenario.themes, batch, run_indexes)


def release_waiting_members(
    themes: tuple[str, ...], batch: BatchState, run_indexes: Array
) -> Array:
    """Bring back those who avoid none of `themes`, or all if no one else is present.

    Return the runs in which anyone was waiting.
    """
    state = batch.triggers
    if not state.may_have_waiting_members:
        return run_indexes[:0]
    run_indexes = select_runs(run_indexes, state.has_waiting_member.take(run_indexes))
    if len(run_indexes):
        has_present = batch.query_members(run_indexes, IS_PRESENT).any(axis=0)
        for group, group_themes in (
            (run_indexes[has_present], themes),
            (run_indexes[~has_present], ()),
        ):
            indexes = batch.characters.get_character_indexes(group)
            waits = apply_to_characters(batch, indexes.ravel(), balking.stop_waiting, group_themes)
            state.has_waiting_member[group] = waits.reshape(indexes.shape).any(axis=0)
    return run_indexes
