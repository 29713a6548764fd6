"""The combat rules and queries that no rule set varies. Both schedulers apply them."""

from typing import Any

from lychgate.rules.bonds import HOSTILE_BOND, get_bond
from lychgate.rules.character import Character
from lychgate.rules.combat.interface import AnyCombatRules, CombatAction
from lychgate.rules.combat.state import FoeEffect, FoeState
from lychgate.rules.context import RuleContext
from lychgate.rules.types import Foe, Horror

CAUSE_FEAR = Horror("cause fear", "A spell of fear", "terror", 3, "cause fear")
CAUSES_FEAR = -1  # in place of an attack count
MAX_INJURY = 3000  # `Character.injury` as an integer, so that sums are exact
NEUTRAL_BOND_WEIGHT = 3


def create_death_horror(member_name: str) -> Horror:
    cause = f"The death of {member_name}"
    return Horror(cause, cause, "trauma", 5, cause)


def create_killing_horror(foe: Foe) -> Horror | None:
    return Horror(foe.id, f"Killing {foe.name}", "regret", 1, foe.id) if foe.human else None


def start_foe_turn(
    context: RuleContext,
    foe_state: FoeState,
    foe: Foe,
    rules: AnyCombatRules,
    tag: Any,
    loss_level: int,
) -> int:
    """Resolve morale, a stun and recovery. Return the attack count, or CAUSES_FEAR."""
    if loss_level and "fearless" not in foe.abilities and loss_level > foe_state.morale_checks:
        foe_state.morale_checks = loss_level
        if not rules.check_morale(context, foe_state, foe, loss_level):
            foe_state.is_defeated = True
            context.emit_combat_event("foe_runs")
            return 0
    if foe_state.is_stunned:
        foe_state.is_stunned = False
        context.emit_combat_event("foe_stunned")
        return 0
    attack_count = rules.begin_foe_turn(context, foe_state, foe, tag)
    if attack_count and will_cause_fear(foe_state, foe):
        foe_state.has_caused_fear = True
        return CAUSES_FEAR
    return attack_count


def will_cause_fear(foe_state: FoeState, foe: Foe) -> bool:
    return foe.causes_fear and not foe_state.has_caused_fear


def apply_foe_effect(
    context: RuleContext, foe_state: FoeState, foe: Foe, rules: AnyCombatRules, effect: FoeEffect
) -> None:
    match effect:
        case "stun":
            foe_state.is_stunned = True
        case "expose":
            foe_state.is_exposed = True
        case "harm":
            rules.harm_foe(context, foe_state, foe)
            context.emit_combat_event(
                "foe_falls_to_harm" if foe_state.is_defeated else "foe_takes_harm"
            )
        case "rout":
            foe_state.is_defeated = True
            context.emit_combat_event("foe_routed")


def has_turn(member: Character, rules: AnyCombatRules) -> bool:
    return member.is_present and rules.has_turn(member)


def is_in_reach(member: Character, rules: AnyCombatRules) -> bool:
    return member.is_present and rules.is_in_reach(member)


def get_victim_weight(member: Character, rules: AnyCombatRules) -> int:
    return member.target_weight if is_in_reach(member, rules) else 0


def get_injury(member: Character) -> int:
    return round(MAX_INJURY * member.injury) if member.can_act else MAX_INJURY


def get_story_fitness(member: Character, rules: AnyCombatRules) -> int:
    """Rank `member` for a story action: first by readiness, then by being under half injured."""
    return 2 * rules.is_ready(member) + (2 * get_injury(member) < MAX_INJURY)


def get_bond_weights(member: Character, names: tuple[str, ...]) -> tuple[int, ...]:
    """Return how strongly advice favours `member` helping each of `names`."""
    bonds = [get_bond(member, name) for name in names]
    return tuple([(NEUTRAL_BOND_WEIGHT + bond) * (bond > HOSTILE_BOND) for bond in bonds])


def get_rating(member: Character, action: CombatAction) -> int:
    return action.get_rating(member) if member.can_act else 0


def get_ratings(member: Character, actions: tuple[CombatAction, ...]) -> tuple[int, ...]:
    return tuple([get_rating(member, action) for action in actions])


def get_need(member: Character, action: CombatAction, attacker_count: int) -> int:
    return action.get_need(member, attacker_count) if member.is_present else 0
