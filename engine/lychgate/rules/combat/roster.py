"""`Roster`, the combatants of one fight. `BatchRoster` mirrors it."""

from collections.abc import Sequence
from typing import Any

from lychgate.rules.character import Character
from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import (
    AnyCombatRules,
)
from lychgate.rules.combat.state import (
    NO_INDEX,
    CombatResult,
    CombatState,
    Fight,
    FoeEffect,
)
from lychgate.rules.common_rules import apply_horror
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.types import Horror


class Roster:
    """A `member` is an index into `fighters`, and a `foe` an index into `state.foes`."""

    def __init__(
        self,
        context: RuleContext,
        rules: AnyCombatRules,
        state: CombatState[Any],
        members: Sequence[Character],
        fight: Fight,
    ) -> None:
        self.context, self.rules, self.state, self.fight = context, rules, state, fight
        self.members = members
        self.ranking = tactics.rank_foes(rules, fight.foes)
        self.spared_foe_ids: set[str] = set()  # set with each round's advice
        self.resolve_combatants()

    def apply_foe_effect(self, foe_id: str, effect: FoeEffect) -> None:
        for foe in self.list_active_foes():
            if self.foes[foe].id == foe_id:
                self.apply_to_foe(shared_rules.apply_foe_effect, foe, self.rules, effect)

    def get_result(self) -> CombatResult:
        if not self.list_active_foes():
            return "won"
        if any(map(self.is_in_reach, range(len(self.fighters)))):
            return ""
        return "fled" if any(member.can_act for member in self.fighters) else "lost"

    def list_targets(self) -> list[int]:
        """Return the active foes that are not spared."""
        return [
            foe for foe in self.list_active_foes() if self.foes[foe].id not in self.spared_foe_ids
        ]

    def choose_target(self, includes_spared: bool = False) -> int:
        """Return the first foe of the ordered kind, or else of the highest priority."""
        active_foes = self.list_active_foes() if includes_spared else self.list_targets()
        for foe_id in (self.state.target_foe_id, *(kind.id for kind in self.ranking.by_priority)):
            for foe in active_foes:
                if self.foes[foe].id == foe_id:
                    return foe
        return NO_INDEX

    def resolve_combatants(self) -> None:
        kinds = {kind.id: kind for kind in self.fight.foes}
        self.fighters = [self.members[index] for index in self.state.member_indexes]
        self.foes = [kinds[foe_state.foe_id] for foe_state in self.state.foes]

    def apply_to_member(self, rule: Rule, member: int, *args: object) -> Any:
        self.context.combat_member = self.fighters[member]
        return self.context.apply_rule(rule, self.fighters[member], *args)

    def apply_to_foe(self, rule: Rule, foe: int, *args: object) -> Any:
        self.context.combat_foe = self.state.foes[foe]
        return self.context.apply_rule(rule, self.state.foes[foe], self.foes[foe], *args)

    def apply_horror(self, horror: Horror, witnesses: Sequence[Character]) -> None:
        apply_horror(self.context, type(self.rules).resolve_horror, witnesses, horror)

    def list_active_foes(self) -> list[int]:
        return [foe for foe, foe_state in enumerate(self.state.foes) if not foe_state.is_defeated]

    def sum_foe_health(self) -> int:
        return sum(self.state.foes[foe].health for foe in self.list_active_foes())

    def is_in_reach(self, member: int) -> bool:
        return shared_rules.is_in_reach(self.fighters[member], self.rules)

    def is_surprised(self, side: str) -> bool:
        return self.state.round == 1 and self.state.surprise == side
