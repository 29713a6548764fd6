"""`BatchCombatScheduler`, which plays one fight in many runs at once.

It mirrors `rules/combat/scheduler.py` method by method, with the advised orders in place of
prompts. `combat_roster` defines the arrays.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import (
    CombatAction,
    CombatRules,
)
from lychgate.rules.combat.state import MAX_FOES, MAX_ROUNDS, NO_INDEX, Fight
from lychgate.rules.types import Foe
from lychgate.simulation.batch.combat_initiative import roll_initiative
from lychgate.simulation.batch.combat_roster import CAN_ACT, IN_REACH, BatchRoster
from lychgate.simulation.batch.combat_story import BatchFightStory
from lychgate.simulation.batch.combat_turns import BatchTurnResolver
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays
from lychgate.simulation.outcome_tables.table import (
    OutcomeTableCache,
)

COMBAT_RESULTS = ("won", "fled", "lost", "left")
_WON, _FLED, _LOST, _LEFT = range(len(COMBAT_RESULTS))
_UNDECIDED = -1


class BatchCombatScheduler:
    def __init__(
        self,
        table_cache: OutcomeTableCache,
        members: CombatantBatch,
        create_foes: Callable[[int], CombatantBatch],
        run_indexes: Array,
        fight: Fight,
        story: BatchFightStory | None = None,
    ) -> None:
        self.rules = table_cache.party.rule_set.combat_rules
        self.fight, self.story, self.run_indexes = fight, story, run_indexes
        self.roster = BatchRoster(table_cache, members, create_foes, run_indexes, fight)
        self.round_counts = np.zeros(len(run_indexes), np.int64)  # valid after `play_rounds`
        self._policy = table_cache.policy
        self._checkpoint_foe_health = np.zeros(len(run_indexes), np.int64)
        self._is_fleeing = np.zeros(len(run_indexes), bool)

    def start_combat(self, foe_counts: Sequence[tuple[Foe, Array]], surprise: str = "") -> None:
        roster = self.roster
        rules, all_fights = self.rules, np.arange(roster.size)
        roster.surprise = surprise
        roster.select_fighters()
        counts_by_kind = tactics.limit_foe_counts(roster.ranking.by_strength, foe_counts)
        roster.create_foe_slots(counts_by_kind)
        self.turns = BatchTurnResolver(self.roster, self.story)
        roster.apply_to_foes(rules.prepare_foe, *roster.list_active_foes(all_fights))
        is_ambush = np.full(roster.size, surprise == "party")
        for kind, counts in counts_by_kind:
            fights, members = roster.list_fighters(all_fights[counts > 0])
            is_ambusher = roster.bool_ids.take(is_ambush.take(fights))
            roster.apply_to_members(rules.meet_foe, fights, members, kind, is_ambusher)
            is_ambush &= counts == 0
            if horror := rules.get_sight_horror(kind):
                roster.apply_horror(horror, fights, members)
        self.turns.resolve_pending_effects(all_fights)

    def play_rounds(self) -> Array:
        """Play every fight to its end. Return the results, as indexes into COMBAT_RESULTS."""
        self._results = np.full(self.roster.size, _UNDECIDED)
        fights = all_fights = np.arange(self.roster.size)
        fights = self._record_results(fights, self._get_result(fights))
        while len(fights):
            fights = self._advance_round(fights)
        self._finish_combat(all_fights)
        return self._results

    def _advance_round(self, fights: Array) -> Array:
        """Return the fights that continue."""
        roster = self.roster
        roster.round += 1
        for round_number, horror in self.fight.round_horrors:
            if round_number == roster.round:
                roster.apply_horror(horror, *roster.list_fighters(fights))
                self.turns.resolve_pending_effects(fights)
        if not len(fights := self._record_results(fights, self._get_result(fights))):
            return fights
        self.turns.begin_round(fights)
        self._choose_orders(fights)
        if self.rules.attempt_escape is not CombatRules.attempt_escape:
            self._attempt_escapes(fights[self._is_fleeing.take(fights)])
        turns, tags = roll_initiative(self.roster, fights)
        self.turns.resolve_pending_effects(fights)
        if not roster.is_surprised("party"):
            self.turns.make_first_strikes(fights[~self._is_fleeing.take(fights)])
        member_count, has_escaped = roster.member_count, np.zeros(roster.size, bool)
        for combatants in turns:
            is_over = (has_escaped | self.turns.has_left | (roster.active_counts == 0)).take(fights)
            acting, combatants = filter_arrays(
                (combatants != NO_INDEX) & ~is_over, fights, combatants
            )
            if not len(acting):
                break
            turn = acting, combatants, roster.read_state(tags, acting, combatants)
            foe_fights, foes, foe_tags = filter_arrays(combatants >= member_count, *turn)
            self.turns.take_foe_turn(foe_fights, foes - member_count, foe_tags)
            member_turn = filter_arrays(combatants < member_count, *turn)
            if np.count_nonzero(is_fleeing := self._is_fleeing.take(member_turn[0])):
                retreat = filter_arrays(is_fleeing, *member_turn)
                has_escaped[retreat[0]] = roster.query_members(
                    self.rules.can_lead_retreat, *retreat
                )
                member_turn = filter_arrays(~has_escaped.take(member_turn[0]), *member_turn)
            self.turns.take_member_turn(*member_turn)
            self.turns.resolve_pending_effects(acting)
        return self._end_round(fights)

    def _attempt_escapes(self, fights: Array) -> None:
        roster = self.roster
        fights, members = roster.list_fighters(fights)
        count_ids = roster.values.get_ids(range(MAX_FOES + 1))
        foe_count_ids = count_ids.take(roster.active_counts.take(fights))
        roster.apply_to_members(self.rules.attempt_escape, fights, members, foe_count_ids)

    def _choose_orders(self, fights: Array) -> None:
        roster = self.roster
        if roster.is_surprised("party"):
            return
        injuries = roster.query_party(shared_rules.get_injury, fights)
        danger_levels = tactics.get_danger_level(
            injuries.sum(axis=0),
            roster.is_fighter.take(fights, axis=1).sum(axis=0),
        )
        is_fleeing = self._policy.should_flee(danger_levels)
        action_indexes, patients = map(np.array, self._advise_orders(fights))
        if tactics.is_checkpoint_round(self.fight, roster.round):
            is_stalemate = self._check_stalemate(fights, action_indexes)
            is_fleeing |= is_stalemate & self._policy.should_flee(tactics.STALEMATE_DANGER_LEVEL)
        self._is_fleeing[fights] = is_fleeing
        action_indexes *= ~is_fleeing
        self.turns.assign_orders(fights, action_indexes, patients)

    def _check_stalemate(self, fights: Array, action_indexes: Array) -> Array:
        has_story_order = action_indexes.max(axis=0) >= len(self.rules.actions)
        previous_health = self._checkpoint_foe_health.take(fights)
        health = self._checkpoint_foe_health[fights] = self.roster.sum_foe_health(fights)
        return np.asarray(
            tactics.is_stalemate(health, previous_health, self.roster.round, has_story_order)
        )

    def _advise_orders(self, fights: Array) -> tactics.Advice:
        roster = self.roster
        story_advice = (self.story or BatchFightStory()).advise_action(
            self.run_indexes.take(fights)
        )
        roster.set_spared_foes(fights, story_advice.is_spared)
        targets = roster.choose_target(fights)
        has_target = targets != NO_INDEX
        intents, members = self.turns.intents.take(fights, axis=1), range(roster.member_count)
        attacker_counts = np.array([(intents == member).sum(axis=0) for member in members])
        count_ids = roster.count_ids.take(attacker_counts.ravel(), mode="clip")
        actions = self.rules.actions
        rating_ids = roster.query_party_ids(shared_rules.get_ratings, fights, actions)
        is_fighter = roster.is_fighter.take(fights, axis=1)

        def get_items(index: int, tuple_ids: Array) -> Any:
            return roster.values.map_item(index, tuple_ids).reshape(is_fighter.shape) * is_fighter

        def get_needs(action: CombatAction) -> Any:
            if action.target == "foe":
                need_ids = roster.query_foe_ids(action.get_need, fights, targets * has_target)
                return [roster.values.map_ids(int, need_ids) * has_target] * roster.member_count
            return roster.query_party(shared_rules.get_need, fights, action, count_ids)

        @cache
        def get_bond_weights() -> Any:
            names = tuple(sheet.name for sheet in roster.sheets)
            ids = roster.query_party_ids(shared_rules.get_bond_weights, fights, names)
            neutral_weight = shared_rules.NEUTRAL_BOND_WEIGHT
            if (ids == roster.values.get_id((neutral_weight,) * len(names))).all():
                return ()
            weights = np.stack([get_items(patient, ids) for patient in members], axis=1)
            return list(np.where(is_fighter[:, None] & is_fighter, weights, neutral_weight))

        def get_story_aptitudes() -> Any:
            fitness = roster.query_party(shared_rules.get_story_fitness, fights, self.rules)
            return tactics.get_story_aptitude(
                fitness, np.array(story_advice.success_probabilities or 0)
            )

        return tactics.advise_orders(
            self._policy,
            actions,
            lambda action: get_items(actions.index(action), rating_ids),
            get_needs,
            roster.test_party(IN_REACH, fights).sum(axis=0),
            has_target,
            story_advice.action_index,
            get_story_aptitudes,
            get_bond_weights,
        )

    def _end_round(self, fights: Array) -> Array:
        roster = self.roster
        rules = self.rules
        if rules.end_round is not CombatRules.end_round:
            roster.apply_to_members(rules.end_round, *roster.list_fighters(fights))
        if rules.end_foe_round is not CombatRules.end_foe_round:
            active_foes = roster.list_active_foes(fights)
            roster.apply_to_foes(rules.end_foe_round, *active_foes)
            roster.update_defeats(*active_foes)
        self.turns.resolve_pending_effects(fights)
        results = self._get_result(fights)
        results[(results == _UNDECIDED) & self._is_fleeing.take(fights)] = _FLED
        results[self.turns.has_left.take(fights)] = _LEFT
        fights = self._record_results(fights, results)
        is_won = np.full(len(fights), roster.round == self.fight.goal_round)
        if self.story and len(fights):
            is_won |= self.story.end_round(self.run_indexes.take(fights), roster.apply_foe_effect)
            roster.update_statuses(*roster.list_fighters(fights))
        fights = self._record_results(fights, np.where(is_won, _WON, _UNDECIDED))
        self.turns.resolve_pending_effects(fights)
        fights = self._record_results(fights, self._get_result(fights))
        if roster.round >= MAX_ROUNDS:
            return self._record_results(fights, np.full(len(fights), _FLED))
        return fights

    def _finish_combat(self, fights: Array) -> None:
        if self.rules.finish_combat is not CombatRules.finish_combat:
            self.roster.apply_to_members(
                self.rules.finish_combat, *self.roster.list_fighters(fights)
            )
        while len(fights):
            fights = fights[self.turns.mourn_first_death(fights)]

    def _get_result(self, fights: Array) -> Array:
        statuses = np.bitwise_or.reduce(self.roster.statuses.take(fights, axis=1), axis=0)
        results = np.where(statuses & IN_REACH, _UNDECIDED, _LOST)
        results[statuses & (IN_REACH | CAN_ACT) == CAN_ACT] = _FLED
        results[self.roster.active_counts.take(fights) == 0] = _WON
        return results

    def _record_results(self, fights: Array, results: Array) -> Array:
        """Return the fights that are undecided."""
        self._results[fights], self.round_counts[fights] = results, self.roster.round
        return filter_arrays(results == _UNDECIDED, fights)[0]
