"""Rules for the passage of time: the end of an encounter or a run, and a night's rest."""

from lychgate.rule_sets.stability.abilities import HEALTH, NIGHTLY_POOLS, STABILITY
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.health import regain_consciousness, restore_health, worsen_wound
from lychgate.rules.containers import clear_dict
from lychgate.rules.context import RuleContext

HEALTH_PER_DAY = 2


def begin_run(context: RuleContext, member: StabilityCharacter) -> None:
    member.has_had_treatment = False


def apply_ending(context: RuleContext, member: StabilityCharacter) -> None:
    """Refresh every pool but Stability and Health."""
    # Clearing `pools` refreshes them all without a table row for each combination.
    context.queue_rule(clear_dict, member, "pools")
    context.queue_rule(_set_pool, member, STABILITY, member.get_pool(STABILITY))
    context.queue_rule(_set_pool, member, HEALTH, member.get_pool(HEALTH))


def _set_pool(context: RuleContext, member: StabilityCharacter, name: str, points: int) -> None:
    if points < member.get_rating(name):
        member.pools[name] = points


def end_encounter(context: RuleContext, member: StabilityCharacter) -> None:
    regain_consciousness(context, member)
    if member.is_paralysed and member.is_present:
        context.emit_event("paralysis_ends", member)
    # Only an encounter with a horror counts as time, which keeps this rule idempotent.
    if member.is_worsening and member.is_present and member.encounter_loss_cap:
        worsen_wound(context, member)
    member.encounter_loss = member.encounter_loss_cap = 0
    member.is_paralysed = False


def refresh_pool(context: RuleContext, member: StabilityCharacter, pool_name: str) -> None:
    if gained := member.refresh_pool(pool_name):
        context.emit_event("refreshes", member, pool=pool_name, gained=gained)


def apply_night_rest(context: RuleContext, member: StabilityCharacter) -> None:
    for pool_name in NIGHTLY_POOLS:
        context.queue_rule(refresh_pool, member, pool_name)
    if member.is_worsening:
        worsen_wound(context, member)
    else:
        context.queue_rule(restore_health, member, HEALTH_PER_DAY)
