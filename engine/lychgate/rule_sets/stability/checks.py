"""Tests other than a horror's: a scenario's `SkillCheck`, and those that other rules call for."""

from lychgate.rule_sets.stability.abilities import (
    ABILITY_BY_SKILL,
    HEALTH,
    POOL_BY_TRAIT,
    STABILITY,
    normalize_pool_name,
)
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.spends import (
    DIE_SIDES,
    SKILL_OPTION,
    STANDARD_DIFFICULTY,
    SpendOffer,
    build_spend_decision,
    count_passing_faces,
    get_prudent_spend,
    request_spend,
    roll_test,
)
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import FAILURE, SUCCESS, SkillCheck

DIFFICULTIES = {"easy": 3, "average": STANDARD_DIFFICULTY, "hard": 5, "incredible": 7}
_VITAL_POINTS_PER_PRUDENT_POINT = 4


def build_offer(member: StabilityCharacter, pool_name: str, base_difficulty: int) -> SpendOffer:
    """Return the offer for a test of `pool_name`, with the member's penalties applied."""
    is_stability = pool_name == STABILITY
    penalty = member.stability_difficulty_penalty if is_stability else member.difficulty_penalty
    points, difficulty = member.get_pool(pool_name), base_difficulty + penalty
    if is_stability or pool_name == HEALTH:
        max_spend, budget = points - 1, points // _VITAL_POINTS_PER_PRUDENT_POINT
    else:
        max_spend, budget = points, (points + 1) // 2
    prudent_spend = get_prudent_spend(budget, difficulty)
    return SpendOffer(pool_name, points, max_spend, difficulty, str(prudent_spend))


def _build_check_offer(member: StabilityCharacter, check: SkillCheck) -> SpendOffer:
    skill = normalize_pool_name(check.skill)
    abilities = filter(None, (skill, ABILITY_BY_SKILL.get(skill)))
    pool_name = next(
        (name for name in abilities if member.abilities.get(name, 0)), POOL_BY_TRAIT[check.trait]
    )
    offer = build_offer(member, pool_name, DIFFICULTIES[check.difficulty] - check.modifier)
    if not skill or not member.get_skill_rating(skill) or not member.get_pool(skill):
        return offer
    passing_face_count = count_passing_faces(0, offer.difficulty)
    if passing_face_count == DIE_SIDES:
        return offer
    prudent_option = SKILL_OPTION if passing_face_count < DIE_SIDES - 1 else offer.prudent_option
    return offer._replace(
        prudent_option=prudent_option, skill=skill, skill_points=member.get_pool(skill)
    )


def roll_skill_check(context: RuleContext, member: StabilityCharacter, check: SkillCheck) -> int:
    offer = _build_check_offer(member, check)
    option = request_spend(context, member, offer)
    if option != SKILL_OPTION:
        return roll_test(context, member, offer, int(option), can_raise=True)
    member.pools[offer.skill] = points_left = offer.skill_points - 1
    context.emit_event("spends_skill", member, skill=format_title(offer.skill), left=points_left)
    return SUCCESS


def get_success_probability(
    member: StabilityCharacter, check: SkillCheck, policy: DecisionPolicy
) -> float:
    decision = build_spend_decision(member, _build_check_offer(member, check))
    return decision.odds[policy.choose_option(decision)][0]


def roll_offered_test(context: RuleContext, member: StabilityCharacter, offer: SpendOffer) -> bool:
    """Request the spend and roll. Return whether the test is passed."""
    return roll_test(context, member, offer, int(request_spend(context, member, offer))) != FAILURE


def roll_ability_test(
    context: RuleContext,
    member: StabilityCharacter,
    pool_name: str,
    stakes: str,
    base_difficulty: int = STANDARD_DIFFICULTY,
) -> bool:
    offer = build_offer(member, pool_name, base_difficulty)
    return roll_offered_test(context, member, offer._replace(stakes=stakes))
