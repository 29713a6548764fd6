"""The Savage Worlds trait roll, its exact odds, and rerolls paid for with bennies.

Rules roll for a member through `fear.make_trait_roll`, and for a foe with `roll_trait`.
"""

from functools import cache
from typing import NamedTuple

from msgspec import Struct

from lychgate.dice.enumeration import get_probability
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.dread.character import TARGET, DreadCharacter, TraitDie
from lychgate.rule_sets.dread.edges import ELAN_BONUS
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision

RAISE_STEP = 4
WILD_DIE = 6
_REROLL_OPTIONS = {"spend": "Spend a benny to roll again", "keep": "Let it stand"}
_OFFER_TEXT = (
    "{name}'s {purpose} fails ({roll}), which means {cost}. "
    "Another roll succeeds {chance:.0%} of the time."
)
_REROLL_SUMMARY = "fails: {cost}; reroll {chance:.0%}; bennies: {bennies}"
_REPEAT_OFFER_TEXT = f"The new roll is no better ({{reroll}}). {_OFFER_TEXT}"


class TraitRoll(Struct, eq=False):
    """The result of a trait roll. It compares by `outcome_key`, so enumeration merges rolls."""

    successes: int  # 0 for a failure, 1 for a success, and 1 more for each raise
    is_dire: bool  # a total of 1 or less
    is_critical_failure: bool
    die: TraitDie
    trait_die_total: int
    wild_die_total: int  # 0 for an Extra
    modifier: int
    target: int
    outcome_key: tuple[int, ...]  # the prefix of `rank` on which the calling rule depends

    @property
    def rank(self) -> tuple[int, bool, bool]:
        return self.successes, not self.is_dire, not self.is_critical_failure

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TraitRoll) and self.outcome_key == other.outcome_key

    def __hash__(self) -> int:
        return hash(self.outcome_key)

    def __str__(self) -> str:
        total = max(self.trait_die_total + self.die.bonus, self.wild_die_total) + self.modifier
        parts = [f"{self.die} shows {self.trait_die_total + self.die.bonus}"]
        if self.wild_die_total:
            parts.append(f"Wild Die {self.wild_die_total}")
        if self.modifier:
            parts.append(f"{self.modifier:+} makes {total}")
        parts.append("a critical failure" if self.is_critical_failure else f"against {self.target}")
        return ", ".join(parts)


class _DieRoll(Struct, eq=False):
    """One die of a trait roll. It compares by rank, so enumeration merges totals."""

    successes: int
    is_dire: bool
    total: int  # before the modifier

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _DieRoll) and _get_die_rank(self) == _get_die_rank(other)

    def __hash__(self) -> int:
        return self.successes


class Reroll(NamedTuple):
    """The result of a reroll. It compares by `kept`, so enumeration merges rerolls."""

    kept: TraitRoll
    latest: TraitRoll

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reroll) and self.kept == other.kept

    def __hash__(self) -> int:
        return hash(self.kept)


class Stakes(NamedTuple):
    """The consequence of a failed roll, shown when a benny is offered."""

    cost: str
    is_severe: bool = False  # spending is the recommended option
    is_preapproved: bool = False  # a combat order has authorized the benny, so do not ask


def roll_trait(
    random_source: RandomSource,
    die: TraitDie,
    wild_card: bool,
    modifier: int,
    target: int,
    max_raises: int,
    key_length: int = 3,
) -> TraitRoll:
    """Roll the trait die, and the Wild Die for a Wild Card. Count at most `max_raises` raises."""
    best = trait = random_source.draw_outcome(
        _roll_die, die.sides[0], die.bonus + modifier, target, max_raises
    )
    wild_die_total = 0
    if wild_card:
        wild = random_source.draw_outcome(_roll_die, WILD_DIE, modifier, target, max_raises)
        best, wild_die_total = max(trait, wild, key=_get_die_rank), wild.total
    is_critical_failure = trait.total == wild_die_total == 1
    successes = 0 if is_critical_failure else best.successes
    return TraitRoll(
        successes,
        best.is_dire,
        is_critical_failure,
        die,
        trait.total,
        wild_die_total,
        modifier,
        target,
        (successes, not best.is_dire, not is_critical_failure)[:key_length],
    )


def _roll_die(
    random_source: RandomSource, sides: int, modifier: int, target: int, max_raises: int
) -> _DieRoll:
    total = random_source.roll_exploding_die(sides, target + RAISE_STEP * max_raises - modifier)
    successes = max(0, 1 + min(max_raises, (total + modifier - target) // RAISE_STEP))
    return _DieRoll(successes, total + modifier <= 1, total)


def _get_die_rank(roll: _DieRoll) -> tuple[int, bool, bool]:
    return roll.successes, not roll.is_dire, roll.total > 1


def reroll_trait(random_source: RandomSource, best: TraitRoll, *parameters: object) -> Reroll:
    latest = random_source.draw_outcome(roll_trait, *parameters)
    return Reroll(latest if latest.rank > best.rank else best, latest)


def get_roll_parameters(
    member: DreadCharacter,
    die: TraitDie,
    modifier: int = 0,
    target: int = TARGET,
    max_raises: int = 1,
) -> tuple[TraitDie, bool, int, int, int]:
    """Return the arguments of `roll_trait` after its source, with `trait_modifier` applied."""
    return die, not member.retainer, modifier + member.trait_modifier, target, max_raises


@cache
def get_successes_probability(parameters: tuple[object, ...], min_successes: int = 1) -> float:
    return get_probability(lambda roll: roll.successes >= min_successes, roll_trait, *parameters)


def roll_with_bennies(
    context: RuleContext,
    member: DreadCharacter,
    purpose: str,
    parameters: tuple[TraitDie, bool, int, int, int],
    stakes: Stakes | None,
    dire_stakes: Stakes | None = None,
) -> TraitRoll:
    """Roll, and offer a benny for a reroll after each failure. Return the best roll.

    No benny is offered if `stakes` is None. `dire_stakes` replaces it at a total of 1 or less.

    Rerolls multiply the paths that enumeration follows. So with `stakes`, it distinguishes
    `is_dire` only if `dire_stakes` is given, and `is_critical_failure` only for Flashbacks.
    """
    key_length = 3 if not stakes or member.count_effect("flashbacks") else 2 if dire_stakes else 1
    dice = context.get_player_dice(member, purpose)
    best = dice.draw_outcome(roll_trait, *parameters, key_length)
    context.emit_event("roll", member, purpose=purpose, roll=best)
    latest = None
    while stakes and not best.successes and member.bennies:
        current_stakes = dire_stakes if best.is_dire and dire_stakes else stakes
        text = _REPEAT_OFFER_TEXT if latest and latest is not best else _OFFER_TEXT
        die, wild_card, modifier, target, max_raises = parameters
        modifier += ELAN_BONUS * member.has_edge("elan")
        reroll_parameters = die, wild_card, modifier, target, max_raises
        probability = get_successes_probability(reroll_parameters)
        text_values = {"purpose": purpose, "chance": probability, "roll": best, "reroll": latest}
        if not try_spend_benny(context, member, current_stakes, text, _REROLL_OPTIONS, text_values):
            break
        best, latest = context.get_player_dice(member, purpose).draw_outcome(
            reroll_trait, best, *reroll_parameters, key_length
        )
        context.emit_event("roll", member, purpose=purpose, roll=latest)
        if stakes.is_preapproved:
            break  # an order authorizes only one benny per roll
    return best


def allows_bennies(context: RuleContext, member: DreadCharacter) -> bool:
    """Return whether the benny strategy accepts a recommended benny."""
    decision = Decision("benny", "", _REROLL_OPTIONS, "spend", member)
    return context.policy.choose_option(decision) == "spend"


def try_spend_benny(
    context: RuleContext,
    member: DreadCharacter,
    stakes: Stakes,
    text: str,
    options: dict[str, str],
    text_values: dict[str, object],
) -> bool:
    """Offer a benny with the prompt `text`, unless preapproved. Return whether one was spent."""
    if not member.bennies:
        return False
    if not stakes.is_preapproved:
        text_values |= {"cost": stakes.cost, "bennies": member.bennies}
        recommended_option = "spend" if stakes.is_severe else "keep"
        text += " Bennies left: {bennies}."
        summary = _REROLL_SUMMARY if "chance" in text_values else ""
        decision = Decision(
            "benny",
            text,
            options,
            recommended_option,
            member,
            text_values=text_values,
            summary=summary,
        )
        if context.request_decision(decision) != "spend":
            return False
    member.bennies -= 1
    context.emit_event(
        "benny", member, left=member.bennies, against=stakes.cost and f" to avoid {stakes.cost}"
    )
    return True
