"""Downtime activities (care, therapy, a physician, advances) and character generation."""

from typing import Any

from lychgate.dice.notation import Dice
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.percentile.character import CHARACTERISTICS, PercentileCharacter
from lychgate.rule_sets.percentile.health import heal_damage
from lychgate.rule_sets.percentile.improvement import (
    ADVANCE_LUCK_GAIN,
    ADVANCE_SKILL_GAIN,
    take_advance,
)
from lychgate.rule_sets.percentile.recovery import (
    CARE_DICE,
    CARE_SKILL,
    needs_care,
    roll_care_period,
)
from lychgate.rule_sets.percentile.rolls import roll_under
from lychgate.rules.context import RuleContext
from lychgate.rules.rule_set import DowntimeActivity, DowntimePlan
from lychgate.rules.types import SKILLS

CARE_DAYS, CARE_GOLD = 10, 150
PHYSICIAN_GOLD = 25
PHYSICIAN_DICE = Dice(3, 3)
_HIGH_CHARACTERISTICS = ("size", "intelligence", "education")  # rolled on 2d6+6, not 3d6
_OCCUPATION_BY_SKILL = {
    "notice": "detective",
    "stealth": "burglar",
    "healing": "nurse",
    "lore": "antiquarian",
    "persuasion": "journalist",
    "climbing": "steeplejack",
    "repair": "mechanic",
    "tracking": "gamekeeper",
}


def _plan_advance(member: PercentileCharacter) -> DowntimePlan | None:
    return DowntimePlan(take_advance, priority=1) if member.can_advance else None


def _plan_care(member: PercentileCharacter) -> DowntimePlan | None:
    if not needs_care(member):
        return None
    priority = 20 if member.insanity == "indefinite" else 10
    return DowntimePlan(roll_care_period, (), CARE_DAYS, CARE_GOLD, priority)


PLANNERS = (_plan_advance, _plan_care)


def list_downtime_activities(member: PercentileCharacter) -> list[DowntimeActivity]:
    activities = []
    if plan := _plan_advance(member):
        description = f"+{ADVANCE_SKILL_GAIN} to each listed skill, and +{ADVANCE_LUCK_GAIN} Luck"
        activities.append(DowntimeActivity("Take an advance", description, *plan))
    if plan := _plan_care(member):
        description = f"{CARE_SKILL}% to regain {CARE_DICE} Sanity"
        if member.insanity == "indefinite":
            description += ", and then a Sanity roll to end the insanity"
        activities.append(DowntimeActivity("Professional care", description, *plan))
    for field_name in ("phobia", "mania"):
        if subject := getattr(member, field_name):
            label, description = f"Treat the {field_name}", f"{member.sanity}% to end it: {subject}"
            activities.append(
                DowntimeActivity(
                    label, description, roll_therapy, (field_name,), CARE_DAYS, CARE_GOLD
                )
            )
    if member.damage:
        description = f"heals {PHYSICIAN_DICE}, of {member.damage} lost; an idle day heals 1"
        activities.append(
            DowntimeActivity(
                "See a physician", description, heal_damage, (PHYSICIAN_DICE,), 1, PHYSICIAN_GOLD
            )
        )
    return activities


def roll_therapy(context: RuleContext, member: PercentileCharacter, field_name: str) -> None:
    """A passed Sanity roll clears `field_name`, which is "phobia" or "mania"."""
    is_success = roll_under(context, member, "Sanity roll", member.sanity)
    if is_success:
        setattr(member, field_name, "")
    context.emit_event("therapy_works" if is_success else "therapy_fails", member, kind=field_name)


def apply_idle_days(context: RuleContext, member: PercentileCharacter, days: int) -> None:
    if days:
        heal_damage(context, member, Dice(bonus=days))


def generate_character(random_source: RandomSource, name: str) -> PercentileCharacter:
    """Roll the characteristics and Luck in order, and draw an occupation with its skill."""
    values: dict[str, Any] = {}
    for key in (*CHARACTERISTICS, "luck"):
        dice = Dice(6, 6, bonus=6) if key in _HIGH_CHARACTERISTICS else Dice(6, 6, 6)
        values[key] = 5 * random_source.roll_dice(dice)
    skill = random_source.choose_item(SKILLS)
    skills = {skill: 75, "fighting": 30 + 5 * random_source.roll_die(6)}
    return PercentileCharacter(
        name=name, occupation=_OCCUPATION_BY_SKILL[skill], skills=skills, weapon=Dice(6), **values
    )
