"""The orders of a fight, with the ratings and needs from which advice follows."""

from collections.abc import Callable
from functools import partial

from lychgate.rule_sets.stability.abilities import SCUFFLING, SHOOTING
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.member_attacks import CHOSEN_SPEND_SUFFIX, get_damage_modifier
from lychgate.rule_sets.stability.party_actions import (
    FIRST_AID,
    STABILIZE,
    TALK_DOWN,
    Treatment,
    apply_treatment,
    pay_for_treatment,
)
from lychgate.rules.combat.interface import FULL_SCORE, UNADVISED, CombatAction
from lychgate.rules.combat.protective_actions import create_guard_action, create_keep_back_action

_TREATMENT_RATING = 2 * FULL_SCORE
_RATING_PER_DAMAGE = 20
_POOL_RATING_BONUS = 30  # for an attack that has points behind it


def rate_attack(pool_name: str, member: StabilityCharacter) -> int:
    if pool_name == SHOOTING and member.gun == "none":
        return 0
    rating = FULL_SCORE + _RATING_PER_DAMAGE * get_damage_modifier(member, pool_name)
    return rating - _POOL_RATING_BONUS * (not member.get_pool(pool_name))


def rate_chosen_spend(pool_name: str, member: StabilityCharacter) -> int:
    has_choice = rate_attack(pool_name, member) and member.get_pool(pool_name)
    return UNADVISED if has_choice and not member.retainer else 0


def rate_treatment(treatment: Treatment, member: StabilityCharacter) -> int:
    return _TREATMENT_RATING * treatment.is_affordable(member)


def rate_guard(member: StabilityCharacter) -> int:
    return UNADVISED if member.injury > 0.25 else FULL_SCORE // 2


def get_stabilize_need(member: StabilityCharacter, attacker_count: int) -> int:
    return FULL_SCORE * member.is_worsening


def get_first_aid_need(member: StabilityCharacter, attacker_count: int) -> int:
    return UNADVISED * bool(FIRST_AID.get_need(member))


def get_talk_down_need(member: StabilityCharacter, attacker_count: int) -> int:
    return UNADVISED * bool(TALK_DOWN.get_need(member))


def get_protection_need(member: StabilityCharacter, attacker_count: int) -> int:
    if not member.can_act:
        return 0
    return FULL_SCORE * attacker_count if member.is_hurt and attacker_count else UNADVISED


def _create_treatment_action(
    key: str, treatment: Treatment, get_need: Callable[[StabilityCharacter, int], int]
) -> CombatAction:
    return CombatAction(
        key,
        treatment.label,
        partial(rate_treatment, treatment),
        "other" if treatment is TALK_DOWN else "member",
        get_need,
        partial(pay_for_treatment, treatment),
        partial(apply_treatment, treatment),
    )


_ATTACKS = (("attack", "attack {target}", SCUFFLING), ("shoot", "shoot at {target}", SHOOTING))
ACTIONS = (
    *(CombatAction(key, label, partial(rate_attack, pool)) for key, label, pool in _ATTACKS),
    *(
        CombatAction(
            key + CHOSEN_SPEND_SUFFIX,
            f"{label}, choosing the spend",
            partial(rate_chosen_spend, pool),
            get_need=lambda foe_state, foe: UNADVISED,
        )
        for key, label, pool in _ATTACKS
    ),
    _create_treatment_action("stabilize", STABILIZE, get_stabilize_need),
    _create_treatment_action("first_aid", FIRST_AID, get_first_aid_need),
    _create_treatment_action("talk_down", TALK_DOWN, get_talk_down_need),
    create_keep_back_action(lambda member: FULL_SCORE // 2, get_protection_need),
    create_guard_action(rate_guard, get_protection_need),
)
