"""Regaining Sanity: a story's calm, professional care, and a victory."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.fear import end_bout
from lychgate.rule_sets.percentile.rolls import FUMBLE, RollSpec, roll_d100, roll_under
from lychgate.rules.character import PERMANENT_STATUSES
from lychgate.rules.context import RuleContext

CARE_SKILL = 75
CARE_DICE = Dice(3)
CARE_FUMBLE_DICE = Dice(6)
PERIODS_PER_CARE_POINT = 2
VICTORY_DICE = Dice(6)


def restore_sanity(
    context: RuleContext, member: PercentileCharacter, amount: int, event: str = "regains"
) -> None:
    """Add `amount`, up to `baseline_sanity`."""
    _add_sanity(context, member, min(amount, member.baseline_sanity - member.sanity), event)


def _add_sanity(context: RuleContext, member: PercentileCharacter, gain: int, event: str) -> None:
    if gain > 0:
        member.sanity += gain
        context.emit_event(event, member, gained=gain, sanity=member.sanity)


def apply_calm(context: RuleContext, member: PercentileCharacter, amount: int) -> None:
    end_bout(context, member)
    context.queue_rule(restore_sanity, member, amount)


def apply_victory(context: RuleContext, member: PercentileCharacter) -> None:
    if member.status not in PERMANENT_STATUSES and member.sanity < member.max_sanity:
        rolled = context.get_player_dice(member, "Sanity for the victory").roll_dice(VICTORY_DICE)
        _add_sanity(context, member, min(rolled, member.max_sanity - member.sanity), "victory")


def needs_care(member: PercentileCharacter) -> bool:
    return member.insanity == "indefinite" or member.is_below_baseline


def apply_care(context: RuleContext, member: PercentileCharacter, amount: int) -> None:
    for _ in range(PERIODS_PER_CARE_POINT * amount):
        context.queue_rule(roll_care_period, member)


def roll_care_period(context: RuleContext, member: PercentileCharacter) -> None:
    if not needs_care(member):
        return
    roll = roll_d100(context, member, "professional care", RollSpec(CARE_SKILL))
    if roll.is_success:
        context.queue_rule(_regain_from_care, member)
        if member.insanity == "indefinite":
            context.queue_rule(roll_for_cure, member)
    elif roll.grade == FUMBLE:
        context.queue_rule(_lose_from_care, member)
    else:
        context.emit_event("care_fails", member)


def _regain_from_care(context: RuleContext, member: PercentileCharacter) -> None:
    if member.is_below_baseline:
        rolled = context.get_player_dice(member, "Sanity regained").roll_dice(CARE_DICE)
        restore_sanity(context, member, rolled, "care_helps")


def _lose_from_care(context: RuleContext, member: PercentileCharacter) -> None:
    rolled = context.get_player_dice(member, "Sanity lost").roll_dice(CARE_FUMBLE_DICE)
    loss = min(rolled, member.sanity - 1)
    member.sanity -= loss
    context.record_metric(member, "loss", loss)
    context.emit_event("care_fumbled", member, loss=loss, sanity=member.sanity)


def roll_for_cure(context: RuleContext, member: PercentileCharacter) -> None:
    if roll_under(context, member, "Sanity roll", member.sanity):
        member.insanity, member.daily_margin = "none", member.daily_threshold
        context.emit_event("cured", member)
    else:
        context.emit_event("not_cured", member)
