"""Downtime activities (paid recovery, rest, Restoration, levels) and character generation.

The campaign lists a member's activities between runs, and applies the rule of the one chosen.
"""

from typing import Any

from lychgate.dice.enumeration import get_probability_at_least
from lychgate.dice.notation import Dice
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.sanity.character import (
    CLASSES,
    MAX_ATTACK_BONUS,
    MAX_HIT_POINTS,
    MIN_SAVE,
    SCORES,
    SanityCharacter,
)
from lychgate.rule_sets.sanity.derangements import cure_derangement
from lychgate.rule_sets.sanity.fear import restore_sanity
from lychgate.rule_sets.sanity.health import DAILY_HEALING_DICE, heal_damage
from lychgate.rule_sets.sanity.party_actions import SPELL_DICE
from lychgate.rules.context import RuleContext
from lychgate.rules.rule_set import DowntimeActivity, DowntimePlan
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import SKILLS
from lychgate.text_format import format_percent

DAILY_GOLD_PER_LEVEL = 100
RESTORATION_GOLD = 1000
PHYSICIAN_GOLD = 25
TREATMENT_DAYS, TREATMENT_GOLD = 5, 200
IDLE_DAYS_PER_SANITY_POINT = 5
PAID_DAY_DICE = Dice(6)
PASTIME_BY_CLASS = {
    "fighter": "carousing",
    "cleric": "tithing",
    "mage": "studying",
    "thief": "training",
}


def _plan_level(member: SanityCharacter) -> DowntimePlan | None:
    return DowntimePlan(gain_level, priority=1) if member.can_advance else None


def _get_free_sanity(member: SanityCharacter) -> int:
    """Return the least Sanity with which the member ends downtime."""
    return member.permanent_sanity if member.house_rules.recovery == "full" else 0


def _get_missing_sanity(member: SanityCharacter) -> int:
    """Return the lost Sanity that the end of downtime does not restore."""
    return member.permanent_sanity - max(member.sanity, _get_free_sanity(member))


def _plan_paid_day(member: SanityCharacter) -> DowntimePlan | None:
    if not (missing_sanity := _get_missing_sanity(member)):
        return None
    # The automatic plan leaves the last 2 points to idle days, which are free.
    priority = 10 + missing_sanity if missing_sanity > 2 else 0
    return DowntimePlan(apply_paid_day, (), 1, DAILY_GOLD_PER_LEVEL * member.level, priority)


def _plan_restoration(member: SanityCharacter) -> DowntimePlan | None:
    plan = DowntimePlan(apply_restoration, gold=RESTORATION_GOLD, priority=5)
    return plan if member.permanent_sanity < member.wisdom else None


PLANNERS = (_plan_level, _plan_paid_day, _plan_restoration)


def list_downtime_activities(member: SanityCharacter) -> list[DowntimeActivity]:
    activities = []
    missing_sanity = _get_missing_sanity(member)
    if plan := _plan_level(member):
        description = f"1d{member.class_stats.hit_die} more hit points; paid days will cost more"
        activities.append(DowntimeActivity(f"Rise to level {member.level + 1}", description, *plan))
    if plan := _plan_paid_day(member):
        full_recovery_odds = format_percent(get_probability_at_least(PAID_DAY_DICE, missing_sanity))
        label = f"Spend a day {PASTIME_BY_CLASS[member.class_]}"
        origin = ", counting from 0" if member.sanity < 0 else ""
        description = (
            f"restores 1d6 Sanity{origin}; {full_recovery_odds} to regain all {missing_sanity}"
        )
        activities.append(DowntimeActivity(label, description, *plan))
    if plan := _plan_restoration(member):
        description = "returns 1 permanent Sanity, for certain"
        activities.append(DowntimeActivity("Restoration", description, *plan))
    for name in member.derangements:
        plan = DowntimePlan(cure_derangement, (name,), TREATMENT_DAYS, TREATMENT_GOLD)
        label = f"Treat {format_title(name)}"
        activities.append(DowntimeActivity(label, "cures it, for certain", *plan))
    if member.damage:
        full_recovery_odds = format_percent(get_probability_at_least(SPELL_DICE, member.damage))
        description = f"heals {SPELL_DICE}; {full_recovery_odds} to heal all {member.damage}"
        activities.append(
            DowntimeActivity(
                "See a physician", description, heal_damage, (SPELL_DICE,), 1, PHYSICIAN_GOLD
            )
        )
    if missing_sanity or member.damage:
        days = IDLE_DAYS_PER_SANITY_POINT
        description = f"restores 1 Sanity, and heals {DAILY_HEALING_DICE} a day"
        activities.append(DowntimeActivity("Rest", description, _apply_rest, (days,), days))
    return activities


def apply_paid_day(context: RuleContext, member: SanityCharacter) -> None:
    _restore_free_sanity(context, member)  # so that no gold is spent on what would be free
    apply_care(context, member, 1, PASTIME_BY_CLASS[member.class_])


def apply_care(
    context: RuleContext, member: SanityCharacter, amount: int, event: str = "regains"
) -> None:
    """Restore the Sanity of `amount` paid days, or all of it if `recovery` is "full"."""
    if member.house_rules.recovery == "full":
        _restore_free_sanity(context, member)
    elif member.sanity < member.permanent_sanity:
        dice = Dice(*PAID_DAY_DICE.sides * amount)
        rolled = context.get_player_dice(member, "Sanity regained").roll_dice(dice)
        restore_sanity(context, member, rolled, event)


def apply_idle_days(context: RuleContext, member: SanityCharacter, days: int) -> None:
    """End the member's downtime."""
    _apply_rest(context, member, days)
    _restore_free_sanity(context, member)


def _restore_free_sanity(context: RuleContext, member: SanityCharacter) -> None:
    restore_sanity(
        context, member, max(0, _get_free_sanity(member) - member.sanity), "regains_with_time"
    )


def _apply_rest(context: RuleContext, member: SanityCharacter, days: int) -> None:
    restore_sanity(context, member, days // IDLE_DAYS_PER_SANITY_POINT, "rests")
    context.queue_rule(_heal_for_days, member, days)


def _heal_for_days(context: RuleContext, member: SanityCharacter, days: int) -> None:
    if days >= member.damage:
        heal_damage(context, member, Dice(bonus=member.damage))  # every day heals at least 1
    elif days:
        heal_damage(context, member, Dice(*DAILY_HEALING_DICE.sides * days))


def apply_restoration(context: RuleContext, member: SanityCharacter) -> None:
    member.permanent_sanity += 1
    context.emit_event("restoration", member, permanent=member.permanent_sanity)


def gain_level(context: RuleContext, member: SanityCharacter) -> None:
    gained = member.get_hit_point_gain(
        context.get_player_dice(member, "hit points").roll_die(member.class_stats.hit_die)
    )
    gained = min(gained, MAX_HIT_POINTS - member.hit_points)
    previous_bonus, previous_save_bonus = member.level_attack_bonus, member.level_save_bonus
    member.level += 1
    member.attack_bonus = min(
        MAX_ATTACK_BONUS, member.attack_bonus + member.level_attack_bonus - previous_bonus
    )
    save_gain = member.level_save_bonus - previous_save_bonus
    member.saves = {name: max(MIN_SAVE, save - save_gain) for name, save in member.saves.items()}
    member.hit_points += gained
    context.emit_event("level_up", member, level=member.level, gained=gained)


def generate_character(random_source: RandomSource, name: str) -> SanityCharacter:
    """Roll 3d6 for each score in order, and choose the class whose best score is highest."""
    scores: dict[str, Any] = {score: random_source.roll_dice(Dice(6, 6, 6)) for score in SCORES}
    class_name = max(CLASSES, key=lambda candidate: scores[CLASSES[candidate].best_score])
    return SanityCharacter(
        name=name, class_=class_name, skills=[random_source.choose_item(SKILLS)], **scores
    )
