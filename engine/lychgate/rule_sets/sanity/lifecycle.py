"""Rules that initialize and clear a character's per-run and per-encounter state."""

from lychgate.rule_sets.sanity.character import SanityCharacter
from lychgate.rule_sets.sanity.fear import SCARRING_LOSS, add_scar, check_morale
from lychgate.rule_sets.sanity.health import reset_daily_uses
from lychgate.rules.character import PERMANENT_STATUSES
from lychgate.rules.context import RuleContext


def begin_run(context: RuleContext, member: SanityCharacter) -> None:
    reset_daily_uses(context, member)


def end_encounter(context: RuleContext, member: SanityCharacter) -> None:
    if member.cowering and member.is_present:
        context.emit_event("shock_ends", member)
    if member.paralysed and member.is_present:
        member.paralysed = False
        context.emit_event("paralysis_ends", member)
        if member.retainer:
            check_morale(context, member)  # deferred while paralysed
    if member.encounter_loss >= SCARRING_LOSS:
        member.pending_scar = member.latest_fear
    member.encounter_start_sanity = member.encounter_loss = member.encounter_loss_cap = 0
    member.deep_shocked = member.cowering = member.morale_checked = member.paralysed = False


def end_run(context: RuleContext, member: SanityCharacter) -> None:
    reset_daily_uses(context, member)
    member.drained_levels = member.holy_water_used = 0
    if member.pending_scar and member.status not in PERMANENT_STATUSES:
        member.latest_fear = member.pending_scar
        context.emit_event("brings_it_home", member)
        add_scar(context, member)
    member.pending_scar = ""
