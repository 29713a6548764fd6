"""The orders of a Creeping Dread fight, with the ratings and needs from which advice follows."""

from functools import partial

from lychgate.rule_sets.dread.character import MAX_WOUNDS, DreadCharacter, TraitDie
from lychgate.rule_sets.dread.edges import Edge
from lychgate.rule_sets.dread.fear import make_trait_roll
from lychgate.rule_sets.dread.foe_profile import get_profile
from lychgate.rule_sets.dread.foe_rules import DreadFoeState, has_defense, is_unafraid
from lychgate.rules.combat.interface import FULL_SCORE, UNADVISED, CombatAction
from lychgate.rules.combat.protective_actions import create_guard_action, create_keep_back_action
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.types import Foe

_TRICK_TOUGHNESS = 9
_BENNY_DECISION = Decision("benny", "", {}, "spend")


def rate_attack(member: DreadCharacter) -> int:
    if member.is_blocked_by_response:
        return 20
    skill = member.attack_skill
    damage = member.damage_dice.maximum
    return max(20, ((skill.maximum if skill else 2) - member.wounds) * damage)


def rate_recovery(member: DreadCharacter) -> int:
    """Advise a benny on a response if one is left for Soak, and on Shaken if two are."""
    if member.is_ready or not member.bennies:
        return 0
    reserve = 1 if member.is_blocked_by_response else 2
    return rate_attack(member) + 1 if member.bennies > reserve else UNADVISED


def rate_multi_attack(edge: Edge, member: DreadCharacter) -> int:
    if not (level := member.get_edge_level(edge)) or member.gun:
        return 0
    return rate_attack(member) * (level + 1) * 2 // 3 if member.is_ready else UNADVISED


def get_sweep_need(foe_state: DreadFoeState, foe: Foe) -> int:
    """Sweep is advised against Extras, which usually come in groups."""
    return UNADVISED if get_profile(foe).stats.wild_card else FULL_SCORE


def get_distraction(member: DreadCharacter, is_test_of_will: bool) -> tuple[TraitDie | None, int]:
    """Return the member's better die, and the index in `FoeDefense.trait_targets` that resists."""
    options: list[tuple[TraitDie | None, int]] = [(member.agility, 0), (member.smarts, 1)]
    if is_test_of_will:
        options = [(member.skills.get("taunt"), 1), (member.skills.get("intimidation"), 2)]
    return max(options, key=lambda option: option[0].maximum if option[0] else 0)


def rate_distraction(is_test_of_will: bool, member: DreadCharacter) -> int:
    die, _ = get_distraction(member, is_test_of_will)
    return 4 * die.maximum if die and member.is_ready else 0


def get_trick_need(foe_state: DreadFoeState, foe: Foe) -> int:
    """A distraction is advised for a weak attacker, against a foe that they can seldom hurt."""
    is_tough = get_profile(foe).toughness >= _TRICK_TOUGHNESS or has_defense(
        foe_state, foe, "resistant"
    )
    return FULL_SCORE if is_tough else UNADVISED


def get_test_of_will_need(foe_state: DreadFoeState, foe: Foe) -> int:
    return 0 if is_unafraid(foe) else get_trick_need(foe_state, foe)


def rate_readiness(member: DreadCharacter) -> int:
    return FULL_SCORE * (member.is_ready and not member.is_held)


def rate_guard(member: DreadCharacter) -> int:
    can_soak = member.bennies and member.wounds < MAX_WOUNDS - 1
    return member.is_ready * (FULL_SCORE if can_soak else UNADVISED)


def rate_push(member: DreadCharacter) -> int:
    """Advised while two bennies would remain."""
    if not member.bennies:
        return 0
    return rate_attack(member) + 2 if member.bennies >= 3 else UNADVISED


def get_protection_need(member: DreadCharacter, attacker_count: int) -> int:
    """Withdrawal is never advised: it costs an attack, and only redirects the foes."""
    return UNADVISED * (member.can_act and member.active_response != "flight")


def get_guard_need(member: DreadCharacter, attacker_count: int) -> int:
    if not get_protection_need(member, attacker_count):
        return 0
    is_vulnerable = member.retainer or member.shaken or not member.bennies
    return max(UNADVISED, 70 * attacker_count * is_vulnerable)


def get_drag_need(member: DreadCharacter, attacker_count: int) -> int:
    if member.bleeding:
        return FULL_SCORE
    return 0 if member.is_ready else get_protection_need(member, attacker_count)


def get_rally_need(member: DreadCharacter, attacker_count: int) -> int:
    if not member.can_act or member.is_ready:
        return 0
    return FULL_SCORE // 2 if member.is_blocked_by_response else UNADVISED


def drag_member(context: RuleContext, member: DreadCharacter) -> bool:
    """It needs no roll."""
    return True


def stop_bleeding(context: RuleContext, patient: DreadCharacter, effect: bool) -> None:
    if patient.bleeding:
        patient.bleeding = False
        context.emit_event("stable", patient)


def roll_rally(context: RuleContext, member: DreadCharacter) -> bool | None:
    roll = make_trait_roll(context, member, "Spirit roll", member.spirit, max_raises=0)
    context.emit_combat_event("rallies" if roll.successes else "rally_fails")
    return True if roll.successes else None


def apply_rally(context: RuleContext, patient: DreadCharacter, effect: bool) -> None:
    patient.shaken = False
    if patient.is_blocked_by_response:
        patient.active_response = ""


ATTACK = CombatAction("attack", "attack {target}", rate_attack)
RECOVER = CombatAction(
    "recover", "attack {target}, spending a benny to recover if allowed", rate_recovery
)
PUSH = CombatAction(
    "push",
    "attack {target} all out",
    rate_push,
    implied_decision=_BENNY_DECISION,
)
FIGHT_RESPONSE = CombatAction("fight_response", "", rate_attack)  # a reaction, never an order
FIRST_STRIKE = CombatAction("first_strike", "", rate_attack)  # likewise
FRENZY = CombatAction(
    "frenzy", "attack {target} twice, in a Frenzy", partial(rate_multi_attack, "frenzy")
)
SWEEP = CombatAction(
    "sweep",
    "Sweep at {target} and the next two",
    partial(rate_multi_attack, "sweep"),
    get_need=get_sweep_need,
    spreads=True,
)
TRICK = CombatAction(
    "trick", "trick {target}", partial(rate_distraction, False), get_need=get_trick_need
)
TEST_OF_WILL = CombatAction(
    "test_of_will",
    "taunt or intimidate {target}",
    partial(rate_distraction, True),
    get_need=get_test_of_will_need,
)
ACTIONS = (
    ATTACK,
    RECOVER,
    PUSH,
    FRENZY,
    SWEEP,
    TRICK,
    TEST_OF_WILL,
    create_keep_back_action(rate_readiness, get_protection_need),
    CombatAction(
        "drag",
        "drag {target} clear",
        rate_readiness,
        "other",
        get_drag_need,
        drag_member,
        stop_bleeding,
        protection="withdraw",
        start_event="drags",
    ),
    create_guard_action(rate_guard, get_guard_need),
    CombatAction(
        "rally", "rally {target}", rate_readiness, "other", get_rally_need, roll_rally, apply_rally
    ),
)
