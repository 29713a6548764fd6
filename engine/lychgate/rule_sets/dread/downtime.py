"""Downtime activities (professional care, natural healing, advances) and character generation.

The campaign lists a member's activities between runs, and applies the rule of the one chosen.
"""

from functools import partial

from lychgate.dice.enumeration import get_probability
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.dread import health, recovery
from lychgate.rule_sets.dread.character import (
    ATTRIBUTES,
    D4,
    D6,
    MAX_STATED_NUMBER,
    DreadCharacter,
    TraitDie,
)
from lychgate.rule_sets.dread.glossary import EDGE_EFFECTS, HINDRANCE_EFFECTS
from lychgate.rule_sets.dread.rolls import (
    get_roll_parameters,
    get_successes_probability,
    roll_trait,
)
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.rule_set import DowntimeActivity, DowntimePlan, DowntimePlanner
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import FEARS, SKILLS, Fear
from lychgate.text_format import format_percent

CARE_DAYS = 5
CARE_GOLD = 50
SURGEON_GOLD = 50
SURGEON_BONUS = 2
ATTRIBUTE_STEPS = 5  # die steps for a new character's attributes, which start at d4


def _plan_care(member: DreadCharacter, fear: Fear) -> DowntimePlan | None:
    has_derangement = recovery.has_temporary_derangement(member, fear)
    if not member.distress[fear] and not has_derangement:
        return None
    # Crosses add to Fear checks, so the automatic plan keeps them until they fill the row.
    needs_care = member.count_slashes(fear) or member.jaded[fear] == member.house_rules.boxes
    urgency = member.distress[fear] if needs_care else has_derangement
    priority = 10 + urgency if urgency else 0
    return DowntimePlan(recovery.roll_recovery, (fear,), CARE_DAYS, CARE_GOLD, priority)


def _plan_healing(
    member: DreadCharacter, bonus: int, gold: int, priority: int
) -> DowntimePlan | None:
    rule, days = health.apply_natural_healing, health.NATURAL_HEALING_DAYS
    return DowntimePlan(rule, (bonus,), days, gold, priority) if member.wounds else None


def _plan_advance(member: DreadCharacter) -> DowntimePlan | None:
    can_advance = member.can_advance and _get_advance_options(member)
    return DowntimePlan(take_advance, priority=40) if can_advance else None


_HEALING_PLANNERS = {
    "See a surgeon": partial(_plan_healing, bonus=SURGEON_BONUS, gold=SURGEON_GOLD, priority=31),
    "Rest": partial(_plan_healing, bonus=0, gold=0, priority=30),
}
PLANNERS: tuple[DowntimePlanner, ...] = (
    *(partial(_plan_care, fear=fear) for fear in FEARS),
    *_HEALING_PLANNERS.values(),
    _plan_advance,
)


def list_downtime_activities(member: DreadCharacter) -> list[DowntimeActivity]:
    activities = [
        DowntimeActivity(f"Care for {format_title(fear)}", _describe_care(member, fear), *plan)
        for fear in FEARS
        if (plan := _plan_care(member, fear))
    ]
    activities += [
        DowntimeActivity(label, _describe_healing(member, planner.keywords["bonus"]), *plan)
        for label, planner in _HEALING_PLANNERS.items()
        if (plan := planner(member))
    ]
    if plan := _plan_advance(member):
        description = "a skill, an Edge or an attribute"
        activities.append(DowntimeActivity("Take an advance", description, *plan))
    return activities


def _describe_care(member: DreadCharacter, fear: Fear) -> str:
    modifier = recovery.get_recovery_modifier(member, fear)
    parameters = get_roll_parameters(member, member.spirit, modifier)
    setback_probability = get_probability(
        lambda roll: roll.is_critical_failure, roll_trait, *parameters
    )
    description = ""
    if member.distress[fear]:
        description += f"{format_percent(get_successes_probability(parameters))} to ease a box, "
    can_cure = recovery.can_cure_derangement(member, fear)
    if can_cure or member.jaded[fear]:
        raise_effect = "cure a derangement" if can_cure else "erase a cross"
        description += (
            f"{format_percent(get_successes_probability(parameters, 2))} to {raise_effect}, "
        )
    return f"{description}{format_percent(setback_probability)} for a setback"


def _describe_healing(member: DreadCharacter, bonus: int) -> str:
    parameters = get_roll_parameters(member, member.vigor, bonus + health.get_healing_bonus(member))
    single_wound_odds, double_wound_odds = (
        format_percent(get_successes_probability(parameters, wounds)) for wounds in (1, 2)
    )
    description = f"{single_wound_odds} to heal a wound"
    if member.wounds > 1:
        description += f", {double_wound_odds} to heal two"
    return description


def apply_idle_days(context: RuleContext, member: DreadCharacter, days: int) -> None:
    member.stated_fatigue = 0
    if member.wounds and days >= health.NATURAL_HEALING_DAYS:
        health.apply_natural_healing(context, member)
        context.queue_rule(apply_idle_days, member, days - health.NATURAL_HEALING_DAYS)


def take_advance(context: RuleContext, member: DreadCharacter) -> None:
    member.advances += 1
    if not (options := _get_advance_options(member)):
        return
    text = "What has {name} learned?"
    option = context.request_decision(
        Decision("advance", text, options, next(iter(options)), member)
    )
    parry, toughness = member.derived_parry, member.derived_toughness
    kind, name = option.split(":", 1)
    if kind == "attribute":
        setattr(member, name, getattr(member, name).step_up())
        member.attribute_raised_at_rank = member.rank_number
    elif kind == "skill":
        member.skills[name] = _get_next_skill_die(member, name)
    else:
        member.edges.append(name)
    if member.stated_parry:
        member.stated_parry = min(
            MAX_STATED_NUMBER, member.stated_parry + member.derived_parry - parry
        )
    if member.stated_toughness:
        member.stated_toughness = min(
            MAX_STATED_NUMBER, member.stated_toughness + member.derived_toughness - toughness
        )
    context.emit_event("advance", member, gain=options[option])


def _get_advance_options(member: DreadCharacter) -> dict[str, str]:
    options = {}
    if member.attribute_raised_at_rank < member.rank_number:
        for name in sorted(ATTRIBUTES, key=lambda attribute: attribute != "spirit"):
            if getattr(member, name).maximum < 12:
                options[f"attribute:{name}"] = (
                    f"{format_title(name)} {getattr(member, name).step_up()}"
                )
    for edge, effect in EDGE_EFFECTS.items():
        is_useless = edge == "luck" and member.retainer  # an Extra has no bennies
        if not (member.get_edge_level(edge) or is_useless):
            options[f"edge:{edge}"] = f"{format_title(edge)}: {effect}"
    weapon_skill = "shooting" if member.gun else "fighting"
    for skill in dict.fromkeys([weapon_skill, *member.skills, *SKILLS]):
        if _get_next_skill_die(member, skill).maximum <= 12:
            options[f"skill:{skill}"] = (
                f"{format_title(skill)} {_get_next_skill_die(member, skill)}"
            )
    return options


def _get_next_skill_die(member: DreadCharacter, skill: str) -> TraitDie:
    """Return the die after an advance. A new skill in SKILLS starts at d8, to beat a d6 trait."""
    if current_die := member.skills.get(skill):
        return current_die.step_up()
    return D6.step_up() if skill in SKILLS else D4


def generate_character(random_source: RandomSource, name: str) -> DreadCharacter:
    member = DreadCharacter(
        name=name,
        skills={"fighting": D6, random_source.choose_item(SKILLS): D6.step_up()},
        edges=[random_source.choose_item(list(EDGE_EFFECTS))],
        hindrances=[random_source.choose_item(list(HINDRANCE_EFFECTS))],
    )
    dice = dict.fromkeys(ATTRIBUTES, D4) | {"spirit": D6}
    for _ in range(ATTRIBUTE_STEPS - 1):
        attribute = random_source.choose_item(
            [candidate for candidate in ATTRIBUTES if dice[candidate].maximum < 10]
        )
        dice[attribute] = dice[attribute].step_up()
    for attribute, die in dice.items():
        setattr(member, attribute, die)
    return member
