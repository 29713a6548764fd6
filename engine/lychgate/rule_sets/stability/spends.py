"""The test that every rule shares: declare a spend, pay it, then roll d6 plus the spend."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.stability.character import StabilityCharacter
from lychgate.rule_sets.stability.decisions import SPEND
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import Decision
from lychgate.rules.sheet_view import format_title
from lychgate.rules.types import FAILURE, RAISE, SUCCESS

DIE_SIDES = 6
STANDARD_DIFFICULTY = 4
RAISE_MARGIN = 3
SKILL_OPTION = "skill"  # an investigative point, in place of the roll


class SpendOffer(NamedTuple):
    """The parameters of one spend decision."""

    pool_name: str
    points: int  # in the pool
    max_spend: int  # that the pool allows
    difficulty: int
    prudent_option: str
    stakes: str = ""  # a few words on the cost of failure
    skill: str = ""  # the investigative skill that has a point to spend, if any
    skill_points: int = 0


class D6Roll(Struct, eq=False):
    """The result of a test. It compares by `result`, so enumeration merges rolls."""

    result: int
    face: int
    spend: int
    difficulty: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, D6Roll) and self.result == other.result

    def __hash__(self) -> int:
        return self.result

    def __str__(self) -> str:
        spend_text = f" + {self.spend} spent = {self.face + self.spend}" if self.spend else ""
        return f"d6 shows {self.face}{spend_text}, against {self.difficulty}"


def roll_d6(
    random_source: RandomSource, spend: int, difficulty: int, can_raise: bool = False
) -> D6Roll:
    face = random_source.roll_die(DIE_SIDES)
    margin = face + spend - difficulty
    result = FAILURE if margin < 0 else RAISE if can_raise and margin >= RAISE_MARGIN else SUCCESS
    return D6Roll(result, face, spend, difficulty)


def count_passing_faces(spend: int, difficulty: int) -> int:
    return max(0, min(DIE_SIDES, DIE_SIDES + 1 + spend - difficulty))


def get_pass_probability(spend: int, difficulty: int) -> float:
    return count_passing_faces(spend, difficulty) / DIE_SIDES


def list_spends(max_spend: int, difficulty: int) -> list[int]:
    """Return 0, then each spend up to `max_spend` that raises the probability of success."""
    return [0, *range(max(1, difficulty - DIE_SIDES), min(max_spend, difficulty - 1) + 1)]


def get_prudent_spend(budget: int, difficulty: int) -> int:
    """Return the most, up to `budget`, that still leaves one face of the die to fail on."""
    return list_spends(min(budget, difficulty - 2), difficulty)[-1]


def build_spend_decision(
    member: StabilityCharacter, offer: SpendOffer, kind: str = SPEND.kind
) -> Decision:
    options, odds, text_values = _describe_offer(offer)
    return Decision(
        kind,
        "{name} has {points} {pool}, and needs {difficulty} on a d6{stakes}. Spend how much?",
        options,
        offer.prudent_option,
        member,
        text_values=text_values,
        odds=odds,
        summary="has {points}{stakes}",
    )


@lru_cache(maxsize=4096)
def _describe_offer(
    offer: SpendOffer,
) -> tuple[Mapping[str, str], Mapping[str, tuple[float, str]], Mapping[str, object]]:
    """Return the `options`, `odds` and `text_values` of the decision on `offer`."""
    options, odds = {}, {}
    for spend in list_spends(offer.max_spend, offer.difficulty):
        options[str(spend)] = f"Spend {spend or 'nothing'}"
        description = f"leaves {offer.points - spend}" + ", advised" * (
            str(spend) == offer.prudent_option
        )
        odds[str(spend)] = get_pass_probability(spend, offer.difficulty), description
    if offer.skill:
        options[SKILL_OPTION] = f"Spend a point of {format_title(offer.skill)}, and do not roll"
        description = f"leaves {offer.skill_points - 1}" + ", advised" * (
            offer.prudent_option == SKILL_OPTION
        )
        odds[SKILL_OPTION] = 1.0, description
    text_values = {
        "pool": format_title(offer.pool_name),
        "points": offer.points,
        "difficulty": offer.difficulty,
        "stakes": offer.stakes and f", {offer.stakes}",
    }
    return options, odds, text_values


def request_spend(
    context: RuleContext, member: StabilityCharacter, offer: SpendOffer, can_prompt: bool = True
) -> str:
    """Return the chosen option. A retainer follows the party's default answer."""
    decision = build_spend_decision(member, offer)
    if can_prompt and len(decision.options) > 1 and not member.retainer:
        return context.request_decision(decision)
    return context.get_player_policy().choose_option(decision)


def roll_test(
    context: RuleContext,
    member: StabilityCharacter,
    offer: SpendOffer,
    spend: int,
    can_raise: bool = False,
) -> int:
    """Pay `spend` from the pool of `offer`, and roll. Return FAILURE, SUCCESS or RAISE."""
    title = format_title(offer.pool_name)
    if spend:
        member.pools[offer.pool_name] = offer.points - spend
    roll = context.get_player_dice(member, f"a test of {title}").draw_outcome(
        roll_d6, spend, offer.difficulty, can_raise
    )
    event = "spent_roll" if spend else "roll"
    context.emit_event(event, member, purpose=title, roll=roll, left=offer.points - spend)
    return roll.result
