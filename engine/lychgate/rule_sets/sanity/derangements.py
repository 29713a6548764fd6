"""Gaining and curing a derangement, under the house rule `shock_derangement`."""

from lychgate.rule_sets.sanity.character import DERANGEMENTS, DerangementName, SanityCharacter
from lychgate.rules.context import RuleContext
from lychgate.rules.sheet_view import format_title


def roll_derangement(context: RuleContext, member: SanityCharacter) -> None:
    face = context.get_player_dice(member, "the derangement table").roll_die(len(DERANGEMENTS))
    context.queue_rule(_add_derangement, member, DERANGEMENTS[face - 1])


def _add_derangement(context: RuleContext, member: SanityCharacter, name: DerangementName) -> None:
    if member.derangements.count(name):
        context.emit_event("derangement_repeats", member, derangement=format_title(name))
        return
    member.derangements.append(name)
    member.derangement_count += 1
    context.emit_event("derangement", member, derangement=format_title(name))


def cure_derangement(context: RuleContext, member: SanityCharacter, name: DerangementName) -> None:
    member.derangements.remove(name)
    member.derangement_count -= 1
    context.emit_event("derangement_cured", member, derangement=format_title(name))
