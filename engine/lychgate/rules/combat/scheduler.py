"""`CombatScheduler`, which plays one fight: its start, the phases of each round, and its end.

`simulation/batch/combat_scheduler.py` mirrors it method by method. Callers run `start_combat`
once, then `play_round` until it returns a result. It may be rebuilt from a save before any round.
"""

from collections.abc import Sequence
from typing import Any

from lychgate.rules.character import Character
from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.initiative import roll_initiative
from lychgate.rules.combat.interface import (
    MAX_ATTACKER_COUNT,
    AnyCombatRules,
    CombatAction,
)
from lychgate.rules.combat.order_menu import ACCEPT_OPTION, Order, OrderMenu
from lychgate.rules.combat.roster import Roster
from lychgate.rules.combat.state import (
    MAX_ROUNDS,
    NO_INDEX,
    CombatResult,
    CombatState,
    Fight,
    FoeEffect,
)
from lychgate.rules.combat.story import FightStory
from lychgate.rules.combat.turns import TurnResolver
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import COMBAT_ROUND_KIND, FLEE_OPTION, Decision
from lychgate.rules.types import Foe

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class CombatScheduler:
    def __init__(
        self,
        context: RuleContext,
        rules: AnyCombatRules,
        state: CombatState[Any],
        members: Sequence[Character],
        fight: Fight,
        story: FightStory | None = None,
    ) -> None:
        self.context, self.rules, self.state, self.fight = context, rules, state, fight
        self.members, self.story = members, story or FightStory()
        self.roster = Roster(context, rules, state, members, fight)
        self.turns = TurnResolver(self.roster, self.story)
        self._is_fleeing = False

    def start_combat(self, foe_counts: Sequence[tuple[Foe, int]], surprise: str = "") -> None:
        """Initialize `state` from (foe, count) pairs."""
        roster = self.roster
        state, rules = self.state, self.rules
        state.surprise = surprise
        state.member_indexes = [
            index for index, member in enumerate(self.members) if member.is_present
        ]
        for kind, count in tactics.limit_foe_counts(roster.ranking.by_strength, foe_counts):
            if count:
                state.foes += [
                    rules.foe_state_type(kind.id, name, plural=kind.plural)
                    for name in _build_foe_names(kind.name, count)
                ]
                event = "foe_appears" if count == 1 else "foes_appear"
                self.context.emit_event(event, foe=kind, count=count, description=kind.description)
        if surprise:
            self.context.emit_event(f"{surprise}_surprised")
        roster.resolve_combatants()
        for foe in roster.list_active_foes():
            roster.apply_to_foe(rules.prepare_foe, foe)
            state.foes[foe].initial_health = state.foes[foe].health
        for index, kind in enumerate(dict.fromkeys(roster.foes)):
            for member in range(len(roster.fighters)):
                roster.apply_to_member(
                    rules.meet_foe, member, kind, surprise == "party" and not index
                )
            if horror := rules.get_sight_horror(kind):
                roster.apply_horror(horror, roster.fighters)
        self.turns.resolve_pending_effects()

    def play_round(self) -> CombatResult:
        """Play one round. Return the result of the fight, or "" if it continues."""
        result = self.roster.get_result() or self._advance_round()
        if result:
            self._finish_combat()
            if result == "won" and self.roster.list_active_foes():
                self.context.emit_event("goal_met")
            elif result != "left":
                self.context.emit_event(result)
        return result

    def apply_foe_effect(self, foe_id: str, effect: FoeEffect) -> None:
        self.roster.apply_foe_effect(foe_id, effect)

    def _advance_round(self) -> CombatResult:
        roster = self.roster
        self.state.round += 1
        for round_number, horror in self.fight.round_horrors:
            if round_number == self.state.round:
                roster.apply_horror(horror, roster.fighters)
                self.turns.resolve_pending_effects()
        if result := roster.get_result():
            return result
        self.turns.begin_round()
        self._choose_orders()
        self.context.emit_event("round", round=self.state.round)
        self.turns.narrate_orders()
        if self._is_fleeing:
            self._attempt_escapes()
        turns = roll_initiative(self.roster)
        self.turns.resolve_pending_effects()
        if not (roster.is_surprised("party") or self._is_fleeing):
            self.turns.make_first_strikes()
        member_count = len(roster.fighters)
        for combatant, tag in turns:
            if self.turns.has_left or not roster.list_active_foes():
                break
            if combatant >= member_count:
                self.turns.take_foe_turn(combatant - member_count, tag)
            elif self._is_fleeing and self.rules.can_lead_retreat(roster.fighters[combatant], tag):
                break
            else:
                self.turns.take_member_turn(combatant, tag)
            self.turns.resolve_pending_effects()
        return self._end_round()

    def _attempt_escapes(self) -> None:
        foe_count = len(self.roster.list_active_foes())
        for member in range(len(self.roster.fighters)):
            self.roster.apply_to_member(self.rules.attempt_escape, member, foe_count)

    def _choose_orders(self) -> None:
        roster = self.roster
        self._is_fleeing = False
        if roster.is_surprised("party"):
            return
        advised_orders = self._advise_orders()
        menu = OrderMenu(
            self.context,
            self.rules,
            self.state,
            roster.fighters,
            roster.foes,
            self.turns.intents,
            self.story.list_actions(),
            roster.choose_target(),
        )
        if self._check_stalemate(advised_orders) and self._request_retreat():
            orders = None
        else:
            orders = menu.request_orders(advised_orders)
        self._is_fleeing = orders is None
        if orders:
            self.turns.assign_orders(orders)

    def _check_stalemate(self, advised_orders: Sequence[Order]) -> bool:
        state = self.state
        if not tactics.is_checkpoint_round(self.fight, state.round):
            return False
        has_story_order = max(advised_orders).action_index >= len(self.rules.actions)
        previous_health = state.checkpoint_foe_health
        health = state.checkpoint_foe_health = self.roster.sum_foe_health()
        return bool(tactics.is_stalemate(health, previous_health, state.round, has_story_order))

    def _request_retreat(self) -> bool:
        """Ask whether to flee from a stalemate. This also interrupts "Let it run"."""
        self.state.auto_run_damage_level = None
        should_flee = self.context.get_player_policy().should_flee(tactics.STALEMATE_DANGER_LEVEL)
        decision = Decision(
            COMBAT_ROUND_KIND,
            "Round {round}. Your blows have gained nothing in {interval} rounds.",
            {FLEE_OPTION: "Flee while you can", ACCEPT_OPTION: "Fight on"},
            FLEE_OPTION if should_flee else ACCEPT_OPTION,
            danger_level=tactics.STALEMATE_DANGER_LEVEL,
            text_values={"round": self.state.round, "interval": tactics.STALEMATE_INTERVAL},
        )
        return self.context.request_decision(decision) == FLEE_OPTION

    def _advise_orders(self) -> list[Order]:
        roster = self.roster
        story_advice = self.story.advise_action()
        roster.spared_foe_ids = {
            key for key, is_spared in story_advice.is_spared.items() if is_spared
        }
        target, victims = roster.choose_target(), list(self.turns.intents.values())

        def get_needs(action: CombatAction) -> list[int]:
            if action.target == "foe":
                need = target != NO_INDEX and action.get_need(
                    self.state.foes[target], roster.foes[target]
                )
                return [need] * len(roster.fighters)
            return [
                shared_rules.get_need(member, action, min(MAX_ATTACKER_COUNT, victims.count(index)))
                for index, member in enumerate(roster.fighters)
            ]

        def get_story_aptitudes() -> list[float]:
            probabilities = story_advice.success_probabilities or [0] * len(self.members)
            return [
                tactics.get_story_aptitude(
                    shared_rules.get_story_fitness(self.members[index], self.rules),
                    probabilities[index],
                )
                for index in self.state.member_indexes
            ]

        names = tuple(member.name for member in roster.fighters)
        advice = tactics.advise_orders(
            self.context.get_player_policy(),
            self.rules.actions,
            lambda action: [shared_rules.get_rating(member, action) for member in roster.fighters],
            get_needs,
            sum(map(roster.is_in_reach, range(len(roster.fighters)))),
            target != NO_INDEX,
            story_advice.action_index,
            get_story_aptitudes,
            lambda: [shared_rules.get_bond_weights(member, names) for member in roster.fighters],
        )
        return [
            Order(action_index, target if patient == NO_INDEX else patient)
            for action_index, patient in zip(*advice, strict=True)
        ]

    def _end_round(self) -> CombatResult:
        roster = self.roster
        for member in range(len(roster.fighters)):
            roster.apply_to_member(self.rules.end_round, member)
        self.context.combat_member = None
        for foe in roster.list_active_foes():
            roster.apply_to_foe(self.rules.end_foe_round, foe)
        self.turns.resolve_pending_effects()
        if self.turns.has_left:
            return "left"
        if result := roster.get_result() or ("fled" if self._is_fleeing else ""):
            return result
        if (
            self.story.end_round(roster.apply_foe_effect)
            or self.state.round == self.fight.goal_round
        ):
            return "won"
        self.turns.resolve_pending_effects()
        return roster.get_result() or ("fled" if self.state.round >= MAX_ROUNDS else "")

    def _finish_combat(self) -> None:
        for member in range(len(self.roster.fighters)):
            self.roster.apply_to_member(self.rules.finish_combat, member)
        while self.turns.mourn_first_death():
            pass


def _build_foe_names(name: str, count: int) -> list[str]:
    """Return `count` distinct names: "the ghoul", or "the first ghoul" and so on."""
    if count == 1:
        return [name]
    if name.startswith("the ") and count <= len(_ORDINALS):
        return [f"the {ordinal} {name[4:]}" for ordinal in _ORDINALS[:count]]
    return [f"{name} ({number})" for number in range(1, count + 1)]
