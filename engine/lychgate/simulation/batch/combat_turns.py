"""`BatchTurnResolver`, which mirrors `rules/combat/turns.py`. See `combat_roster`."""

from operator import attrgetter

import numpy as np

from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import (
    CombatAction,
    CombatRules,
)
from lychgate.rules.combat.state import NO_INDEX
from lychgate.simulation.batch.combat_roster import (
    CAN_ACT,
    DEAD,
    HAS_TURN,
    IN_REACH,
    PRESENT,
    REACTING,
    BatchRoster,
)
from lychgate.simulation.batch.combat_story import BatchFightStory
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays, group_by_label
from lychgate.simulation.outcome_tables.values import NONE_ID

_GET_SPREADS = attrgetter("spreads")


class BatchTurnResolver:
    def __init__(self, roster: BatchRoster, story: BatchFightStory | None) -> None:
        self.roster, self.story = roster, story
        self.rules, self.run_indexes = roster.rules, roster.run_indexes
        self.intents = np.zeros(roster.is_active.shape, np.int64)  # the victim, by foe
        self.has_left = np.zeros(roster.size, bool)
        self._action_ids = roster.values.get_ids(self.rules.actions)
        self._death_horror_ids = roster.values.get_ids(
            shared_rules.create_death_horror(sheet.name) for sheet in roster.sheets
        )
        shape = roster.member_count, roster.size
        self._action_indexes, self._patients = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        self._guards = np.zeros(shape, np.int64)  # the guard, by the member guarded
        self._is_guarding, self._is_withdrawn = np.zeros(shape, bool), np.zeros(shape, bool)

    def begin_round(self, fights: Array) -> None:
        """Reset the orders to the plain attack, and draw each foe's intent."""
        self._action_indexes[:, fights] = 0
        self._guards[:, fights] = self.intents[:, fights] = NO_INDEX
        self._is_guarding[:] = self._is_withdrawn[:] = False
        if not self.roster.is_surprised("foes"):
            weights = self._get_victim_weights(fights)
            foes, columns = self.roster.is_active.take(fights, axis=1).nonzero()
            fights = fights.take(columns)
            self.intents[foes, fights] = self._choose_victim(fights, foes, weights, columns)

    def assign_orders(self, fights: Array, action_indexes: Array, patients: Array) -> None:
        self._action_indexes[:, fights], self._patients[:, fights] = action_indexes, patients
        for index, action in enumerate(self.rules.actions):
            if action.protection:
                members, columns = (action_indexes == index).nonzero()
                protected = patients[members, columns], fights.take(columns)
                if action.protection == "guard":
                    self._guards[protected] = members
                    self._is_guarding[members, protected[1]] = True
                else:
                    self._is_withdrawn[protected] = True

    def make_first_strikes(self, fights: Array) -> None:
        roster = self.roster
        query = self.rules.get_first_strike
        if query is CombatRules.get_first_strike:
            return
        for member in range(roster.member_count):
            members = np.full(len(fights), member)
            actions = roster.query_member_ids(query, fights, members, roster.round == 1)
            can_strike = (actions != NONE_ID) & roster.test_status(CAN_ACT, fights, members)
            striking, members, actions = filter_arrays(can_strike, fights, members, actions)
            is_attacker = roster.test_targets(striking) & (self.intents[:, striking] == member)
            strike = striking, members, is_attacker.argmax(axis=0), actions
            self._attack_foe(*filter_arrays(is_attacker.any(axis=0), *strike))
            self.resolve_pending_effects(striking)

    # A member's turn

    def take_member_turn(self, fights: Array, members: Array, tags: Array) -> None:
        roster = self.roster
        rules, action_count = self.rules, len(self.rules.actions)
        fights, members, tags = filter_arrays(
            roster.test_status(HAS_TURN, fights, members), fights, members, tags
        )
        if not len(fights):
            return
        indexes = roster.read_state(self._action_indexes, fights, members)
        actions = self._action_ids.take(indexes * (indexes < action_count))
        counts = roster.values.map_ids(
            int, roster.apply_to_members(rules.begin_turn, fights, members, tags, actions)
        )
        counts *= roster.test_status(CAN_ACT, fights, members)
        special = (indexes * counts).nonzero()[0]
        label_count = int(indexes.max()) + 1 if len(special) else 0
        for index, group in group_by_label(special, indexes.take(special), label_count):
            acting, actors = fights.take(group), members.take(group)
            if index >= action_count:
                assert self.story, "only a story advises a story action"
                self.has_left[acting] = self.story.run_action(
                    index - action_count,
                    self.run_indexes.take(acting),
                    actors,
                    roster.apply_foe_effect,
                )
                roster.update_statuses(*roster.list_fighters(acting))
                counts[group] = 0
            elif (action := rules.actions[index]).target != "foe":
                patients = roster.read_state(self._patients, acting, actors)
                needs = roster.query_members(shared_rules.get_need, acting, patients, action, 1)
                self._help_member(action, *filter_arrays(needs > 0, acting, actors, patients))
                counts[group], actions[group] = needs == 0, self._action_ids[0]
        self._make_attacks(fights, members, actions, counts)

    def _make_attacks(self, fights: Array, members: Array, actions: Array, counts: Array) -> None:
        """The advised target has the highest priority, so it is looked up when it is needed."""
        roster = self.roster
        attack, foes = filter_arrays(counts > 0, fights, members, actions, counts), None
        while len(attack[0]):
            fights, members, actions, counts = attack
            targets = roster.choose_target(fights)
            if foes is not None:
                is_later = roster.test_targets(fights) & (
                    np.arange(len(roster.foes))[:, None] > foes
                )
                next_foes = np.where(is_later.any(axis=0), is_later.argmax(axis=0), NO_INDEX)
                targets = np.where(roster.values.map_ids(_GET_SPREADS, actions), next_foes, targets)
            can_attack = (targets != NO_INDEX) & roster.test_status(CAN_ACT, fights, members)
            self._attack_foe(*filter_arrays(can_attack, fights, members, targets, actions))
            *attack, foes = filter_arrays(
                can_attack & (counts > 1), fights, members, actions, counts - 1, targets
            )

    def _attack_foe(self, fights: Array, members: Array, foes: Array, actions: Array) -> None:
        roster = self.roster
        rules, is_carried = self.rules, np.zeros(len(fights), bool)
        if not len(fights):
            return
        for kind in roster.ranking.by_strength:
            if self.story and kind.weakness:
                is_kind = roster.foe_ids.take(foes) == roster.values.get_id(kind)
                run_indexes = self.run_indexes.take(fights)
                is_carried |= is_kind & self.story.is_carried(run_indexes, kind.weakness)
        carried_ids = roster.bool_ids.take(is_carried)
        defenses = roster.query_foe_ids(rules.get_foe_defense, fights, foes, carried_ids)
        hits = roster.apply_to_members(rules.roll_attack, fights, members, defenses, actions)
        fights, members, foes, hits = filter_arrays(hits != NONE_ID, fights, members, foes, hits)
        counter_hits = self._hit_foe(fights, members, foes, hits)
        if np.count_nonzero(counter_hits):
            countered = filter_arrays(counter_hits != NONE_ID, fights, members, counter_hits)
            roster.apply_to_members(rules.take_hit, *countered)

    def _hit_foe(self, fights: Array, members: Array, foes: Array, hits: Array) -> Array:
        roster = self.roster
        if not len(fights):
            return hits
        counter_hits = roster.apply_to_foes(self.rules.take_foe_hit, fights, foes, hits)
        horrors = roster.killing_horror_ids.take(foes) * roster.update_defeats(fights, foes)
        if np.count_nonzero(horrors):
            roster.apply_horror(*filter_arrays(horrors != NONE_ID, horrors, fights, members))
        return counter_hits

    def _help_member(
        self, action: CombatAction, fights: Array, members: Array, patients: Array
    ) -> None:
        if action.perform:
            effects = self.roster.apply_to_members(action.perform, fights, members)
            if action.apply_effect:
                helped = filter_arrays(effects != NONE_ID, fights, patients, effects)
                self.roster.apply_to_members(action.apply_effect, *helped)

    # A foe's turn

    def take_foe_turn(self, fights: Array, foes: Array, tags: Array) -> None:
        roster = self.roster
        if not len(fights):
            return
        is_active = roster.read_state(roster.is_active, fights, foes)
        has_victim = roster.test_party(IN_REACH, fights).any(axis=0)
        fights, foes, tags = filter_arrays(is_active & has_victim, fights, foes, tags)
        levels = tactics.get_loss_level(
            roster.active_counts.take(fights), roster.total_counts.take(fights)
        )
        count_ids = roster.apply_to_foes(
            shared_rules.start_foe_turn,
            fights,
            foes,
            self.rules,
            tags,
            roster.count_ids.take(levels),
        )
        counts = roster.values.map_ids(int, count_ids)
        roster.update_defeats(*filter_arrays(counts == 0, fights, foes))
        fights, foes, counts = filter_arrays(counts != 0, fights, foes, counts)
        victims = self._find_victim(fights, foes)
        if np.count_nonzero(causes_fear := counts == shared_rules.CAUSES_FEAR):
            roster.apply_horror(
                shared_rules.CAUSE_FEAR, *filter_arrays(causes_fear, fights, victims)
            )
        self._attack_member(fights, foes, victims, counts)

    def _find_victim(self, fights: Array, foes: Array) -> Array:
        roster = self.roster
        victims = roster.read_state(self.intents, fights, foes)
        is_withdrawn = roster.read_state(self._is_withdrawn, fights, victims)
        missing = (is_withdrawn | ~roster.test_status(IN_REACH, fights, victims)).nonzero()[0]
        if len(missing):
            weights = self._get_victim_weights(fights.take(missing))
            victims[missing] = self._choose_victim(
                fights.take(missing), foes.take(missing), weights, np.arange(len(missing))
            )
        guards = roster.read_state(self._guards, fights, victims)
        is_guarded = (guards != NO_INDEX) & roster.test_status(IN_REACH, fights, guards)
        return np.where(is_guarded, guards, victims)

    def _get_victim_weights(self, fights: Array) -> Array:
        """Return the cumulative weights of the members."""
        weights = self.roster.query_party(shared_rules.get_victim_weight, fights, self.rules)
        exposed = weights * ~self._is_withdrawn.take(fights, axis=1)
        return np.where(exposed.any(axis=0), exposed, weights).cumsum(axis=0)

    def _choose_victim(self, fights: Array, foes: Array, weights: Array, columns: Array) -> Array:
        """`columns` selects the column of `weights` for each foe."""
        points = self.roster.foe_batch.draw_indexes(
            foes * self.roster.size + fights, weights[-1].take(columns)
        )
        victims = np.zeros(len(fights), np.int64)
        for bounds in weights[:-1]:
            victims += points >= bounds.take(columns)
        return victims

    def _attack_member(self, fights: Array, foes: Array, victims: Array, counts: Array) -> None:
        roster = self.roster
        rules, attack = self.rules, (fights, foes, victims, counts)
        for attack_index in range(counts.max(initial=0)):
            fights, foes, victims, counts = filter_arrays(attack[3] > attack_index, *attack)
            is_guarding = roster.bool_ids.take(
                roster.read_state(self._is_guarding, fights, victims)
            )
            defenses = roster.query_member_ids(rules.get_defense, fights, victims, is_guarding)
            can_attack = (defenses != NONE_ID) & roster.read_state(roster.is_active, fights, foes)
            fights, foes, victims, counts, defenses = filter_arrays(
                can_attack, fights, foes, victims, counts, defenses
            )
            attack = fights, foes, victims, counts
            hits = roster.apply_to_foes(rules.roll_foe_attack, fights, foes, defenses, attack_index)
            fights, victims, foes, hits = filter_arrays(
                hits != NONE_ID, fights, victims, foes, hits
            )
            counter_hits = roster.apply_to_members(rules.take_hit, fights, victims, hits)
            if np.count_nonzero(counter_hits):
                self._hit_foe(
                    *filter_arrays(counter_hits != 0, fights, victims, foes, counter_hits)
                )

    # Between turns

    def resolve_pending_effects(self, fights: Array) -> None:
        roster = self.roster
        while len(fights := fights[roster.has_pending_effect.take(fights)]):
            roster.has_pending_effect[fights] = False
            has_effect = self.mourn_first_death(fights)
            has_effect[~has_effect] = self._resolve_first_reaction(fights[~has_effect])
            roster.has_pending_effect[fights] = has_effect

    def mourn_first_death(self, fights: Array) -> Array:
        roster = self.roster
        is_new = roster.test_party(DEAD, fights) & ~roster.is_mourned.take(fights, axis=1)
        has_death = np.asarray(is_new.any(axis=0))
        if np.count_nonzero(has_death):
            fights, dead = filter_arrays(has_death, fights, is_new.argmax(axis=0))
            roster.is_mourned[dead, fights] = True
            members, columns = roster.test_party(PRESENT, fights).nonzero()
            horrors = self._death_horror_ids.take(dead.take(columns))
            roster.apply_horror(horrors, fights.take(columns), members)
        return has_death

    def _resolve_first_reaction(self, fights: Array) -> Array:
        roster = self.roster
        is_reacting = roster.test_party(REACTING, fights)
        has_reaction = np.asarray(is_reacting.any(axis=0))
        if np.count_nonzero(has_reaction):
            fights, members = filter_arrays(has_reaction, fights, is_reacting.argmax(axis=0))
            has_target = roster.bool_ids.take(roster.active_counts.take(fights) > 0)
            actions = roster.apply_to_members(
                self.rules.resolve_reaction, fights, members, has_target
            )
            foes = roster.choose_target(fights, includes_spared=True)
            can_attack = (actions != NONE_ID) & (foes != NO_INDEX)
            can_attack &= roster.test_status(CAN_ACT, fights, members)
            self._attack_foe(*filter_arrays(can_attack, fights, members, foes, actions))
        return has_reaction
