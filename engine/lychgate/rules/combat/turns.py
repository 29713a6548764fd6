"""`TurnResolver`, which resolves the turns of a round. `BatchTurnResolver` mirrors it."""

from collections.abc import Hashable
from typing import Any

from lychgate.rules.combat import shared_rules, tactics
from lychgate.rules.combat.interface import (
    CombatAction,
)
from lychgate.rules.combat.order_menu import Order
from lychgate.rules.combat.roster import Roster
from lychgate.rules.combat.state import (
    NO_INDEX,
)
from lychgate.rules.combat.story import FightStory


class TurnResolver:
    """Holds one round's intents and orders. None of its state is saved."""

    def __init__(self, roster: Roster, story: FightStory) -> None:
        self.roster, self.story = roster, story
        self.context, self.rules, self.state = roster.context, roster.rules, roster.state
        self.intents: dict[int, int] = {}  # the victim, by foe
        self.has_left = False  # a story action has ended the fight
        self._orders: list[Order] = []
        self._guards: dict[int, int] = {}  # the guard, by the member guarded
        self._withdrawn: set[int] = set()
        self._used_story_actions: set[int] = set()

    def begin_round(self) -> None:
        """Reset the orders to the plain attack, and draw each foe's intent."""
        roster = self.roster
        self._guards, self._withdrawn, self._used_story_actions = {}, set(), set()
        self._orders = [Order(0)] * len(roster.fighters)
        foes = [] if roster.is_surprised("foes") else roster.list_active_foes()
        self.intents = {foe: self._choose_victim(foe) for foe in foes}

    def assign_orders(self, orders: list[Order]) -> None:
        self._orders = orders
        for member, (action_index, patient) in enumerate(self._orders):
            protection = self._get_action(action_index).protection
            if protection == "guard":
                self._guards[patient] = member
            elif protection == "withdraw":
                self._withdrawn.add(patient)

    def narrate_orders(self) -> None:
        """Emit each order's `start_event`. It changes no state, so the batch has no mirror."""
        fighters = self.roster.fighters
        for fighter, (action_index, patient) in zip(fighters, self._orders, strict=True):
            if event := self._get_action(action_index).start_event:
                self.context.combat_member, self.context.combat_patient = fighter, fighters[patient]
                self.context.emit_combat_event(event)

    def make_first_strikes(self) -> None:
        for member, fighter in enumerate(self.roster.fighters):
            if action := self.rules.get_first_strike(fighter, self.state.round == 1):
                foes = [
                    foe for foe in self.roster.list_targets() if self.intents.get(foe) == member
                ]
                if foes and fighter.can_act:
                    self._attack_foe(member, foes[0], action)
                    self.resolve_pending_effects()

    # A member's turn

    def take_member_turn(self, member: int, tag: Hashable) -> None:
        roster = self.roster
        rules, fighter = self.rules, roster.fighters[member]
        if not shared_rules.has_turn(fighter, rules):
            return
        action_index, target = self._orders[member]
        action = self._get_action(action_index)
        attack_count = roster.apply_to_member(rules.begin_turn, member, tag, action)
        if not attack_count or not fighter.can_act:
            return
        if action_index >= len(rules.actions):
            self._take_story_action(member, action_index - len(rules.actions), attack_count)
        elif action.target == "foe":
            self._make_attacks(member, target, action, attack_count)
        elif shared_rules.get_need(roster.fighters[target], action, 1):
            self._help_member(member, target, action)
        else:
            self._make_attacks(member, NO_INDEX, rules.actions[0], 1)

    def _take_story_action(self, member: int, index: int, attack_count: int) -> None:
        """Attack instead if an earlier member has used the action up. Advice never causes that."""
        if index in self._used_story_actions and index not in self.story.list_actions():
            self._make_attacks(member, NO_INDEX, self.rules.actions[0], attack_count)
            return
        self._used_story_actions.add(index)
        self.has_left = self.story.run_action(
            index, self.roster.fighters[member], self.roster.apply_foe_effect
        )

    def _make_attacks(self, member: int, foe: int, action: CombatAction, count: int) -> None:
        roster = self.roster
        for attack_index in range(count):
            if action.spreads and attack_index:
                foe = next((other for other in roster.list_targets() if other > foe), NO_INDEX)
            elif foe == NO_INDEX or self.state.foes[foe].is_defeated:
                foe = roster.choose_target()
            if foe == NO_INDEX or not roster.fighters[member].can_act:
                return
            self._attack_foe(member, foe, action)

    def _attack_foe(self, member: int, foe: int, action: CombatAction) -> None:
        roster = self.roster
        rules, foe_state, kind = self.rules, self.state.foes[foe], roster.foes[foe]
        is_carried = bool(kind.weakness) and self.story.is_carried(kind.weakness)
        defense = rules.get_foe_defense(foe_state, kind, is_carried)
        self.context.combat_foe = foe_state
        hit = roster.apply_to_member(rules.roll_attack, member, defense, action)
        if hit is not None and (counter_hit := self._hit_foe(member, foe, hit)) is not None:
            roster.apply_to_member(rules.take_hit, member, counter_hit)

    def _hit_foe(self, member: int, foe: int, hit: Hashable) -> Any:
        """Apply `hit`, and the consequences of a kill. Return the counter-hit."""
        roster = self.roster
        counter_hit = roster.apply_to_foe(self.rules.take_foe_hit, foe, hit)
        if self.state.foes[foe].is_defeated:
            self.context.emit_combat_event("foe_falls")
            if horror := shared_rules.create_killing_horror(roster.foes[foe]):
                roster.apply_horror(horror, [roster.fighters[member]])
        return counter_hit

    def _help_member(self, member: int, patient: int, action: CombatAction) -> None:
        roster = self.roster
        self.context.combat_patient = roster.fighters[patient]
        effect = roster.apply_to_member(action.perform, member) if action.perform else None
        if effect is not None and action.apply_effect:
            roster.apply_to_member(action.apply_effect, patient, effect)

    def _get_action(self, action_index: int) -> CombatAction:
        """Return the rule set's action. To the rules, a story action is a plain attack."""
        return self.rules.actions[action_index if action_index < len(self.rules.actions) else 0]

    # A foe's turn

    def take_foe_turn(self, foe: int, tag: Hashable) -> None:
        roster = self.roster
        if roster.get_result() or self.state.foes[foe].is_defeated:
            return
        self.context.combat_member = None
        loss_level = tactics.get_loss_level(len(roster.list_active_foes()), len(roster.foes))
        attack_count = roster.apply_to_foe(
            shared_rules.start_foe_turn, foe, self.rules, tag, loss_level
        )
        if not attack_count:
            return
        victim = self._find_victim(foe)
        if attack_count == shared_rules.CAUSES_FEAR:
            self.context.emit_event(
                "causes_fear", roster.fighters[victim], foe=self.state.foes[foe]
            )
            roster.apply_horror(shared_rules.CAUSE_FEAR, [roster.fighters[victim]])
        else:
            self._attack_member(foe, victim, attack_count)

    def _find_victim(self, foe: int) -> int:
        """Return the intended victim, or another if that one is out of reach, or their guard."""
        victim = self.intents[foe]
        if victim in self._withdrawn or not self.roster.is_in_reach(victim):
            victim = self._choose_victim(foe)
        guard = self._guards.get(victim, victim)
        return guard if self.roster.is_in_reach(guard) else victim

    def _choose_victim(self, foe: int) -> int:
        """Draw a member in reach by `target_weight`; a withdrawn one only if there is no other."""
        weights = [
            shared_rules.get_victim_weight(member, self.rules) for member in self.roster.fighters
        ]
        exposed = [weight * (index not in self._withdrawn) for index, weight in enumerate(weights)]
        self.context.combat_foe = self.state.foes[foe]
        return self.context.random_source.draw_weighted_index(exposed if any(exposed) else weights)

    def _attack_member(self, foe: int, victim: int, attack_count: int) -> None:
        roster = self.roster
        rules, has_hit = self.rules, False
        self.context.combat_member = fighter = roster.fighters[victim]
        for attack_index in range(attack_count):
            defense = rules.get_defense(fighter, victim in self._guards.values())
            if defense is None or self.state.foes[foe].is_defeated:
                break
            hit = roster.apply_to_foe(rules.roll_foe_attack, foe, defense, attack_index)
            if hit is not None:
                has_hit = True
                if (counter_hit := roster.apply_to_member(rules.take_hit, victim, hit)) is not None:
                    self._hit_foe(victim, foe, counter_hit)
        if not has_hit:
            self.context.emit_combat_event("foe_misses")
        self.context.combat_attack = ""

    # Between turns

    def resolve_pending_effects(self) -> None:
        while self.mourn_first_death() or self._resolve_first_reaction():
            pass

    def mourn_first_death(self) -> bool:
        roster = self.roster
        for member in roster.fighters:
            if member.status == "dead" and member.name not in self.state.mourned_names:
                self.state.mourned_names.append(member.name)
                roster.apply_horror(shared_rules.create_death_horror(member.name), roster.fighters)
                return True
        return False

    def _resolve_first_reaction(self) -> bool:
        roster = self.roster
        for member, fighter in enumerate(roster.fighters):
            if self.rules.has_pending_reaction(fighter):
                has_target = bool(roster.list_active_foes())
                if action := roster.apply_to_member(
                    self.rules.resolve_reaction, member, has_target
                ):
                    self._make_attacks(
                        member, roster.choose_target(includes_spared=True), action, 1
                    )
                return True
        return False
