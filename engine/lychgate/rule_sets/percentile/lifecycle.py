"""Rules that initialize and clear a character's per-run, per-day and per-encounter state."""

from lychgate.dice.notation import Dice
from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rule_sets.percentile.fear import end_bout
from lychgate.rule_sets.percentile.health import heal_damage
from lychgate.rule_sets.percentile.improvement import roll_skill_improvement
from lychgate.rules.containers import clear_dict
from lychgate.rules.context import RuleContext


def begin_day(context: RuleContext, member: PercentileCharacter) -> None:
    member.daily_margin, member.has_given_first_aid = member.daily_threshold, False


def end_temporary_insanity(context: RuleContext, member: PercentileCharacter) -> None:
    if member.insanity == "temporary":
        member.insanity = "none"
        if member.is_present:
            context.emit_event("temporary_insanity_ends", member)


def apply_night_rest(context: RuleContext, member: PercentileCharacter) -> None:
    end_bout(context, member)
    end_temporary_insanity(context, member)
    context.queue_rule(heal_damage, member, Dice(bonus=1))
    context.queue_rule(begin_day, member)


def end_encounter(context: RuleContext, member: PercentileCharacter) -> None:
    end_bout(context, member)
    member.has_fumbled, member.latest_loss = False, 0
    if member.is_unconscious and member.status != "dead":
        member.damage, member.is_dying = member.hit_points - 1, False
        context.emit_event("wakes", member)


def end_run(context: RuleContext, member: PercentileCharacter) -> None:
    end_temporary_insanity(context, member)
    member.shots_fired = 0
    context.queue_rule(clear_dict, member, "thing_losses")
    for _, name in member.skill_names:
        context.queue_rule(roll_skill_improvement, member, name)
