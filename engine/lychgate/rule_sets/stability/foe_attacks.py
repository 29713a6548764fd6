"""A foe's attacks, and the effects of paralysis, drain, poison and grab on a member."""

from lychgate.rule_sets.stability.abilities import HEALTH, STABILITY
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.checks import roll_ability_test
from lychgate.rule_sets.stability.fear import apply_thresholds
from lychgate.rule_sets.stability.foe_stats import get_foe_stats, list_foe_spends
from lychgate.rule_sets.stability.health import apply_damage, apply_harm
from lychgate.rule_sets.stability.member_attacks import Hit, StabilityFoeState
from lychgate.rule_sets.stability.spends import DIE_SIDES, roll_d6
from lychgate.rules.combat.foe_summary import describe_attacks
from lychgate.rules.context import Rule, RuleContext
from lychgate.rules.types import Foe

GUARD_THRESHOLD_BONUS = 1
DRAINED_STABILITY = 1


def _list_attack_abilities(foe: Foe) -> tuple[str, ...]:
    return tuple(ability for ability in _RULE_BY_ABILITY if ability in foe.abilities)


def describe_attack(foe_state: StabilityFoeState, foe: Foe) -> str:
    return describe_attacks([(get_foe_stats(foe).weapon, _list_attack_abilities(foe))])


def get_defense(member: StabilityCharacter, is_guarding: bool) -> int | None:
    """Return the hit threshold. A foe stops attacking a member who is down."""
    return member.hit_threshold + GUARD_THRESHOLD_BONUS * is_guarding if member.can_act else None


def roll_foe_attack(
    context: RuleContext, foe_state: StabilityFoeState, foe: Foe, defense: int, attack_index: int
) -> Hit | None:
    stats, spend = get_foe_stats(foe), 0
    if foe_state.spend_count < len(spends := list_foe_spends(stats)):
        spend = spends[foe_state.spend_count]
        foe_state.spend_count += 1
    context.combat_attack = stats.weapon
    roll = context.random_source.draw_outcome(roll_d6, spend, defense)
    context.emit_combat_event("foe_roll", purpose=stats.weapon or "attack", roll=roll)
    if not roll.result:
        return None
    damage = max(1, context.random_source.roll_die(DIE_SIDES) + stats.damage)
    return Hit(
        damage, abilities=_list_attack_abilities(foe), ignores_armor="swarm" in foe.abilities
    )


def take_hit(context: RuleContext, member: StabilityCharacter, hit: Hit) -> None:
    damage = hit.damage if hit.ignores_armor else hit.damage - member.armor
    if damage <= 0:
        context.emit_combat_event("armor_holds")
        return
    apply_damage(context, member, damage, "foe_hits")
    for ability in hit.abilities:
        context.queue_rule(_RULE_BY_ABILITY[ability], member)


def _resist_paralysis(context: RuleContext, member: StabilityCharacter) -> None:
    if member.can_act:
        member.is_paralysed = not roll_ability_test(context, member, HEALTH, "against paralysis")
        context.emit_event("paralysed" if member.is_paralysed else "resists_paralysis", member)


def _resist_poison(context: RuleContext, member: StabilityCharacter) -> None:
    if member.is_present:
        apply_harm(context, member, 1, "poison")


def _apply_drain(context: RuleContext, member: StabilityCharacter) -> None:
    if member.is_present:
        previous_points = member.get_pool(STABILITY)
        points = member.pools[STABILITY] = previous_points - DRAINED_STABILITY
        context.record_metric(member, "loss", DRAINED_STABILITY)
        context.emit_event("drained", member, loss=DRAINED_STABILITY, left=points)
        apply_thresholds(context, member, previous_points, "amnesia")


def _apply_grab(context: RuleContext, member: StabilityCharacter) -> None:
    if member.can_act and not member.is_grabbed:
        member.is_grabbed = True
        context.emit_event("is_held", member)


_RULE_BY_ABILITY: dict[str, Rule] = {
    "paralysis": _resist_paralysis,
    "drain": _apply_drain,
    "poison": _resist_poison,
    "grab": _apply_grab,
}
