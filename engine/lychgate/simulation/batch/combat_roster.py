"""`BatchRoster`, the combatants of one fight in many runs. It mirrors `rules/combat/roster.py`.

`fights` is an array of distinct fight numbers, and `members`, `foes` and any other array argument
have an element for each. State arrays have a row for each member or foe slot, and a column for
each fight. Each kind of foe has as many slots as its highest count in any fight.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from lychgate.rules.character import Character
from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import (
    MAX_ATTACKER_COUNT,
    AnyCombatRules,
)
from lychgate.rules.combat.state import NO_INDEX, Fight, FoeEffect
from lychgate.rules.context import Rule
from lychgate.rules.triggers import resolve_themed_horror
from lychgate.rules.types import Foe
from lychgate.simulation.batch.combatants import CombatantBatch
from lychgate.simulation.outcome_tables.arrays import Array, filter_arrays
from lychgate.simulation.outcome_tables.table import (
    OutcomeTableCache,
    apply_if_present,
    evaluate_query,
)

# The bits of a member's status.
PRESENT, CAN_ACT, IN_REACH, HAS_TURN, DEAD, REACTING = (1 << bit for bit in range(6))
_IS_DEFEATED, _GET_HEALTH = attrgetter("is_defeated"), attrgetter("health")


def _get_status(member: Character, rules: AnyCombatRules) -> int:
    return (
        PRESENT * member.is_present
        + CAN_ACT * member.can_act
        + IN_REACH * shared_rules.is_in_reach(member, rules)
        + HAS_TURN * shared_rules.has_turn(member, rules)
        + DEAD * (member.status == "dead")
        + REACTING * rules.has_pending_reaction(member)
    )


class BatchRoster:
    def __init__(
        self,
        table_cache: OutcomeTableCache,
        members: CombatantBatch,
        create_foes: Callable[[int], CombatantBatch],
        run_indexes: Array,
        fight: Fight,
    ) -> None:
        self.rules = table_cache.party.rule_set.combat_rules
        self.ranking = tactics.rank_foes(self.rules, fight.foes)
        self.round, self.surprise = 0, ""
        self.run_indexes, self.sheets = run_indexes, table_cache.party.members
        self.size, self.member_count = len(run_indexes), len(self.sheets)
        self.values = table_cache.values
        self.bool_ids = self.values.get_ids([False, True])
        self.count_ids = self.values.get_ids(range(MAX_ATTACKER_COUNT + 1))
        shape = self.member_count, self.size
        self.is_fighter, self.is_mourned = np.ones(shape, bool), np.zeros(shape, bool)
        self.statuses = np.zeros(shape, np.int8)  # 0 for one who is not a fighter
        self.has_pending_effect = np.zeros(self.size, bool)  # may be a false positive
        self._members, self._create_foes = members, create_foes
        self._first_character_indexes = run_indexes * self.member_count

    def select_fighters(self) -> None:
        """Restrict each fight to the members who are present."""
        self.update_statuses(*self.list_fighters(np.arange(self.size)))
        self.is_fighter = self.statuses & PRESENT != 0
        self.statuses *= self.is_fighter

    def create_foe_slots(self, counts_by_kind: Sequence[tuple[Foe, Array]]) -> None:
        slots = [
            (kind, counts > number)
            for kind, counts in counts_by_kind
            for number in range(max(1, counts.max()))
        ]
        self.foes = [kind for kind, _ in slots]
        self.foe_batch = self._create_foes(len(slots) * self.size)
        self.foe_ids = self.values.get_ids(self.foes)
        self.killing_horror_ids = self.values.get_ids(
            map(shared_rules.create_killing_horror, self.foes)
        )
        self.is_active = np.array([is_used for _, is_used in slots])
        self._is_spared: Array | None = None  # None until a story spares a foe
        self.total_counts = self.is_active.sum(axis=0)
        self.active_counts = self.total_counts.copy()
        priorities = [self.ranking.by_priority.index(kind) for kind in self.foes]
        self._foes_by_priority = np.argsort(priorities, kind="stable")
        self._targets = np.zeros(self.size, np.int64)
        self._update_targets(np.arange(self.size))
        groups: dict[Hashable, list[int]] = {}
        keys = [("party", self.rules.get_initiative_group(sheet)) for sheet in self.sheets]
        keys += [("foes", self.rules.get_foe_initiative_group(kind)) for kind in self.foes]
        for combatant, key in enumerate(keys):
            groups.setdefault(combatant if key[1] is None else key, []).append(combatant)
        self.initiative_groups = [np.array(group) for group in groups.values()]

    def apply_foe_effect(self, run_indexes: Array, foe_id: str, effect: FoeEffect) -> None:
        fights, foes = self.list_active_foes(np.isin(self.run_indexes, run_indexes).nonzero()[0])
        is_affected = np.array([kind.id == foe_id for kind in self.foes], bool)
        fights, foes = filter_arrays(is_affected.take(foes), fights, foes)
        self.apply_to_foes(shared_rules.apply_foe_effect, fights, foes, self.rules, effect)
        self.update_defeats(fights, foes)

    def set_spared_foes(self, fights: Array, is_spared_by_id: Mapping[str, Array]) -> None:
        if is_spared_by_id:
            self._is_spared = np.zeros_like(self.is_active)
            for foe, kind in enumerate(self.foes):
                self._is_spared[foe, fights] = is_spared_by_id.get(kind.id, False)

    def test_targets(self, fights: Array) -> Array:
        """Return whether each foe is active and not spared, with a row for each foe."""
        is_target: Array = self.is_active.take(fights, axis=1)
        if self._is_spared is not None:
            is_target &= ~self._is_spared.take(fights, axis=1)
        return is_target

    def choose_target(self, fights: Array, includes_spared: bool = False) -> Array:
        if includes_spared or self._is_spared is None:
            return np.asarray(self._targets.take(fights))
        return self._find_first_by_priority(self.test_targets(fights))

    def has_active_foe(self, foe_ids: Sequence[str]) -> Array:
        """Return, for every fight, whether a foe with one of `foe_ids` is active."""
        return np.asarray(self.is_active[[kind.id in foe_ids for kind in self.foes]].any(axis=0))

    def roll_for_members(self, rule: Rule, fights: Array, members: Array, *args: Any) -> Array:
        """Apply a rule that does not change the members."""
        indexes = self._first_character_indexes.take(fights) + members
        return self._members.apply_rule(rule, indexes, *args)

    def apply_to_members(self, rule: Rule, fights: Array, members: Array, *args: Any) -> Array:
        if not len(fights):
            return fights
        results = self.roll_for_members(rule, fights, members, *args)
        if self._members.may_have_changed(_get_status, self.rules):
            self.update_statuses(fights, members)
        return results

    def apply_to_foes(self, rule: Rule, fights: Array, foes: Array, *args: Any) -> Array:
        indexes = foes * self.size + fights
        return self.foe_batch.apply_rule(rule, indexes, self.foe_ids.take(foes), *args)

    def apply_horror(self, horror: Any, fights: Array, members: Array) -> None:
        rule = type(self.rules).resolve_horror
        self.apply_to_members(
            apply_if_present, fights, members, resolve_themed_horror, rule, horror
        )

    def query_member_ids(self, query: Rule, fights: Array, members: Array, *args: Any) -> Array:
        return self.roll_for_members(evaluate_query, fights, members, query, *args)

    def query_members(self, query: Rule, fights: Array, members: Array, *args: Any) -> Array:
        return self.values.map_ids(int, self.query_member_ids(query, fights, members, *args))

    def query_party_ids(self, query: Rule, fights: Array, *args: Any) -> Array:
        """Return an id for each member and fight, flattened in that order."""
        indexes = self._first_character_indexes.take(fights) + np.arange(self.member_count)[:, None]
        return self._members.apply_rule(evaluate_query, indexes.ravel(), query, *args)

    def query_party(self, query: Rule, fights: Array, *args: Any) -> Array:
        """Return an integer result for each member and fight; 0 for one who is not a fighter."""
        results = self.values.map_ids(int, self.query_party_ids(query, fights, *args))
        results = results.reshape(self.member_count, len(fights))
        results *= self.is_fighter.take(fights, axis=1)
        return results

    def query_foe_ids(self, query: Rule, fights: Array, foes: Array, *args: Any) -> Array:
        indexes = foes * self.size + fights
        return self.foe_batch.apply_rule(
            evaluate_query, indexes, query, self.foe_ids.take(foes), *args
        )

    def update_statuses(self, fights: Array, members: Array) -> None:
        statuses = self.query_members(_get_status, fights, members, self.rules)
        indexes = members * self.size + fights
        is_pending = statuses >= DEAD
        if np.count_nonzero(is_pending):
            is_pending &= ~self.is_mourned.take(indexes)
            self.has_pending_effect[fights[is_pending]] = True
        self.statuses.ravel()[indexes] = statuses

    def update_defeats(self, fights: Array, foes: Array) -> Array:
        """Deactivate those of the active `foes` that are defeated, and return which they are."""
        ids = self.foe_batch.apply_rule(evaluate_query, foes * self.size + fights, _IS_DEFEATED)
        is_defeated: Array = ids == self.bool_ids[1]
        if np.count_nonzero(is_defeated):
            fights, foes = filter_arrays(is_defeated, fights, foes)
            self.is_active[foes, fights] = False
            np.subtract.at(self.active_counts, fights, 1)
            self._update_targets(fights)
        return is_defeated

    def _update_targets(self, fights: Array) -> None:
        self._targets[fights] = self._find_first_by_priority(self.is_active.take(fights, axis=1))

    def _find_first_by_priority(self, is_candidate: Array) -> Array:
        foes = self._foes_by_priority.take(is_candidate[self._foes_by_priority].argmax(axis=0))
        return np.where(is_candidate.any(axis=0), foes, NO_INDEX)

    def list_fighters(self, fights: Array) -> tuple[Array, Array]:
        members, columns = self.is_fighter.take(fights, axis=1).nonzero()
        return fights.take(columns), members

    def list_active_foes(self, fights: Array) -> tuple[Array, Array]:
        foes, columns = self.is_active.take(fights, axis=1).nonzero()
        return fights.take(columns), foes

    def sum_foe_health(self, fights: Array) -> Array:
        active_fights, foes = self.list_active_foes(fights)
        ids = self.foe_batch.apply_rule(
            evaluate_query, foes * self.size + active_fights, _GET_HEALTH
        )
        totals = np.bincount(active_fights, self.values.map_ids(int, ids), self.size)
        return totals.take(fights)

    def read_state(self, state: Array, fights: Array, rows: Array) -> Array:
        values: Array = state.take(rows * self.size + fights)
        return values

    def test_status(self, status_bit: int, fights: Array, members: Array) -> Array:
        is_set: Array = self.read_state(self.statuses, fights, members) & status_bit != 0
        return is_set

    def test_party(self, status_bit: int, fights: Array) -> Array:
        is_set: Array = self.statuses.take(fights, axis=1) & status_bit != 0
        return is_set

    def is_surprised(self, side: str) -> bool:
        return self.round == 1 and self.surprise == side
