"""Rules that initialize and clear a character's per-run and per-encounter state."""

from lychgate.rule_sets.dread.character import DEFAULT_LATEST_HORROR, DreadCharacter
from lychgate.rules.character import PERMANENT_STATUSES
from lychgate.rules.containers import clear_dict
from lychgate.rules.context import RuleContext


def begin_run(context: RuleContext, member: DreadCharacter) -> None:
    end_run(context, member)
    member.in_run = True
    member.fatigue = member.stated_fatigue
    if member.stated_bennies is not None:
        member.bennies = max(0, member.stated_bennies - member.count_effect("angst"))
    elif not member.retainer:
        benny_modifier = (
            member.has_edge("luck")
            - member.has_hindrance("bad_luck")
            - member.count_effect("angst")
        )
        member.bennies = max(0, member.house_rules.bennies + benny_modifier)


def end_encounter(context: RuleContext, member: DreadCharacter) -> None:
    member.effects.extend(member.pending_effects)
    member.pending_effects.clear()
    if member.collapsed and member.is_present:
        context.emit_event("comes_round", member)
    if member.quitting and member.status not in PERMANENT_STATUSES:
        member.status = "quit"
        context.emit_event("quits", member)
    member.active_response = ""
    member.temporary_fatigue = member.phobia_penalty = 0
    member.quitting = member.has_pending_response = member.is_isolating = False
    member.shaken = member.collapsed = False


def end_run(context: RuleContext, member: DreadCharacter) -> None:
    member.bennies = member.fatigue = member.nights_wounded = 0
    member.in_run = member.has_earned_response_benny = False
    member.bleeding = member.has_joker = member.in_flashback = False
    context.queue_rule(clear_dict, member, "worst_horrors_seen")
    member.latest_horror = DEFAULT_LATEST_HORROR
