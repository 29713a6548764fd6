"""The decisions of a fight: target priority, advised orders, danger and losses.

Both schedulers call these functions. A *number* is an int in one fight, or a NumPy array with an
element for each fight of a batch, so results are computed without branching on it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from lychgate.rules.combat.interface import FULL_SCORE, UNADVISED, AnyCombatRules, CombatAction
from lychgate.rules.combat.shared_rules import MAX_INJURY, NEUTRAL_BOND_WEIGHT
from lychgate.rules.combat.state import MAX_FOES, NO_INDEX, Fight
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe

Number = Any
GetNumbers = Callable[[CombatAction], Sequence[Number]]  # returns one for each member

STALEMATE_INTERVAL = 6  # rounds between checks for a stalemate
STALEMATE_DANGER_LEVEL = 1.0
_MAX_STORY_ACTION_ROUND = 3 * STALEMATE_INTERVAL  # until then, a story action averts a stalemate
_HOLD_SCORE = 10  # of the plain attack when every foe is spared


class Advice(NamedTuple):
    """Each member's order. An index past the rule set's actions denotes a story action."""

    action_indexes: list[Number]
    patient_indexes: list[Number]  # NO_INDEX unless the action is on a member


class StoryAdvice(NamedTuple):
    """What a fight's story contributes to one round's advice."""

    action_index: Number = NO_INDEX
    # Of the action's test, for each member of the party; empty if that does not depend on who acts.
    success_probabilities: Sequence[Number] = ()
    is_spared: Mapping[str, Number] = {}  # by foe id


class FoeRanking(NamedTuple):
    by_strength: tuple[Foe, ...]
    by_priority: tuple[Foe, ...]


@lru_cache(maxsize=256)
def rank_foes(rules: AnyCombatRules, foes: tuple[Foe, ...]) -> FoeRanking:
    """Sort the distinct `foes`, highest first, independently of their order.

    Attacking in descending order of harm per round over attacks to defeat minimizes the total
    harm taken (Smith's rule). An invulnerable foe is last, as attacks on it may have no effect.
    """
    estimates = {foe: rules.estimate_threat(foe) for foe in sorted(foes, key=lambda foe: foe.id)}
    strength = {foe: harm * attacks for foe, (harm, attacks) in estimates.items()}
    priority = {foe: harm / attacks for foe, (harm, attacks) in estimates.items()}
    return FoeRanking(
        tuple(sorted(strength, key=lambda foe: -strength[foe])),
        tuple(sorted(priority, key=lambda foe: ("invulnerable" in foe.abilities, -priority[foe]))),
    )


def limit_foe_counts(
    foes: Sequence[Foe], foe_counts: Sequence[tuple[Foe, Number]]
) -> list[tuple[Foe, Number]]:
    """Return the total count for each of `foes`. The last are cut to stay within MAX_FOES."""
    limited_counts, capacity = [], MAX_FOES
    for foe in foes:
        count = sum(count * (count > 0) for other, count in foe_counts if other.id == foe.id)
        count = _select_value(count > capacity, capacity, count)
        capacity = capacity - count
        limited_counts.append((foe, count))
    return limited_counts


def get_loss_level(active_count: Number, total_count: Number) -> Number:
    """Return 2 if the foes have lost half of their number, 1 if a quarter, or else 0."""
    lost_count = total_count - active_count
    return 1 * (4 * lost_count >= total_count) + (2 * lost_count >= total_count)


def get_danger_level(total_injury: Number, fighter_count: Number) -> Number:
    return total_injury / (MAX_INJURY * fighter_count)


def is_checkpoint_round(fight: Fight, round_number: int) -> bool:
    """Return whether to test for a stalemate. A fight with a `goal_round` cannot have one."""
    return not fight.goal_round and round_number % STALEMATE_INTERVAL == 1


def is_stalemate(
    foe_health: Number, checkpoint_foe_health: Number, round_number: int, has_story_order: Number
) -> Number:
    """Return whether the foes have lost no health, in total, since the previous checkpoint."""
    is_averted = has_story_order & (round_number <= _MAX_STORY_ACTION_ROUND)
    return (checkpoint_foe_health > 0) & (foe_health >= checkpoint_foe_health) & (is_averted ^ True)


def advise_orders(
    policy: DecisionPolicy,
    actions: Sequence[CombatAction],
    get_ratings: GetNumbers,
    get_needs: GetNumbers,
    in_reach_count: Number,
    has_target: Number,
    story_action_index: Number,
    get_story_aptitudes: Callable[[], Sequence[Number]],
    get_bond_weights: Callable[[], Sequence[Sequence[Number]]] = tuple,
) -> Advice:
    """Start with everyone attacking, and give each other action to whoever gains by it.

    An action on a member goes to the one in most need, once a round. The story action, unless
    it is NO_INDEX, goes to the member of the highest aptitude, and among equals to the weakest
    attacker. Without `has_target`, the plain attack means holding back.

    `get_bond_weights` returns a weight by actor and patient, or nothing if all are neutral. They
    apply to actions on another member.
    """
    scores = list(get_ratings(actions[0]))
    members = range(len(scores))
    advice = Advice([0 * score for score in scores], [0 * score + NO_INDEX for score in scores])
    is_free = [score > 0 for score in scores]
    is_unprotected: list[Number] = [True for _ in members]

    def assign_order(actor: Number, is_advised: Number, index: Number, patient: Number) -> None:
        for member in members:
            is_actor = is_advised & (actor == member)
            advice.action_indexes[member] = _select_value(
                is_actor, index, advice.action_indexes[member]
            )
            advice.patient_indexes[member] = _select_value(
                is_actor, patient, advice.patient_indexes[member]
            )
            is_free[member] = is_free[member] & (is_actor ^ True)

    if _is_any(story_action_index != NO_INDEX):
        aptitudes = get_story_aptitudes()
        actor, priority = _find_maximum(
            [is_free[m] * (aptitudes[m] + 1 / (1 + scores[m])) for m in members]
        )
        is_advised = (story_action_index != NO_INDEX) & (priority > 0)
        assign_order(actor, is_advised, len(actions) + story_action_index, NO_INDEX)
    if _is_any(has_target ^ True):
        scores = [_select_value(has_target, score, _HOLD_SCORE) for score in scores]

    for index, action in enumerate(actions[1:], 1):
        decision = action.implied_decision
        if decision and policy.choose_option(decision) != decision.recommended_option:
            continue
        ratings = get_ratings(action)
        if not _is_any(sum(ratings) > 0):
            continue
        needs = get_needs(action)
        if not any(_is_any(need > UNADVISED) for need in needs):
            continue
        if action.target == "foe":
            for member in members:
                score = ratings[member] * needs[member] // FULL_SCORE
                is_better = is_free[member] & (score > scores[member]) & (needs[member] > UNADVISED)
                if not _is_any(is_better):
                    continue
                scores[member] = _select_value(is_better, score, scores[member])
                advice.action_indexes[member] = _select_value(
                    is_better, index, advice.action_indexes[member]
                )
            continue
        if action.protection:
            is_useful = can_protect(action, in_reach_count)
            needs = [needs[m] * (is_unprotected[m] & is_useful) for m in members]
        actor, patient, gain = _choose_helper(
            action,
            [ratings[m] * is_free[m] for m in members],
            scores,
            needs,
            get_bond_weights() if action.target == "other" else (),
        )
        if _is_any(is_advised := gain > 0):
            assign_order(actor, is_advised, index, patient)
            if action.protection:
                for m in members:
                    is_unprotected[m] = is_unprotected[m] & ((is_advised & (patient == m)) ^ True)
    return advice


def _choose_helper(
    action: CombatAction,
    ratings: Sequence[Number],
    scores: Sequence[Number],
    needs: Sequence[Number],
    bond_weights: Sequence[Sequence[Number]],
) -> tuple[Number, Number, Number]:
    """Return the actor, the patient, and a gain that is positive if `action` is worth a turn.

    The patient is the member in most need. In a fight with bonds, the pair is instead the one whose
    gain, multiplied by its weight, is highest.
    """
    members = range(len(scores))

    def get_gain(actor: int, patient: Number, need: Number) -> Number:
        gain = ratings[actor] * need // FULL_SCORE - scores[actor]
        return gain * ((need > UNADVISED) & is_valid_patient(action, actor, patient))

    patient, need = _find_maximum(needs)
    actor, gain = _find_maximum([get_gain(m, patient, need) for m in members])
    if not bond_weights:
        return actor, patient, gain
    pairs = list(permutations(members, 2))
    has_bonds = sum(bond_weights[a][p] != NEUTRAL_BOND_WEIGHT for a, p in pairs) > 0
    if not _is_any(has_bonds):
        return actor, patient, gain
    pair_index, pair_gain = _find_maximum(
        [get_gain(a, p, needs[p]) * bond_weights[a][p] for a, p in pairs]
    )
    pair_actor, other_index = divmod(pair_index, len(members) - 1)
    return (
        _select_value(has_bonds, pair_actor, actor),
        _select_value(has_bonds, other_index + (other_index >= pair_actor), patient),
        _select_value(has_bonds, pair_gain, gain),
    )


def get_story_aptitude(fitness: Number, success_probability: Number) -> Number:
    """Return a whole number that orders members by `fitness`, and then by percentage points."""
    return 101 * fitness + (100 * success_probability + 0.5) // 1


def can_protect(action: CombatAction, in_reach_count: Number) -> Number:
    """The last member in reach cannot withdraw."""
    return action.target != "self" or in_reach_count > 1


def is_valid_patient(action: CombatAction, actor_index: int, patient_index: Number) -> Number:
    if action.target == "member":
        return True
    return (patient_index == actor_index) == (action.target == "self")


def _select_value(condition: Number, if_true: Number, if_false: Number) -> Number:
    return if_false + condition * (if_true - if_false)


def _find_maximum(numbers: Sequence[Number]) -> tuple[Number, Number]:
    """Return the index and the value of the first maximum."""
    best_index, best = 0, numbers[0]
    for index, number in enumerate(numbers[1:], 1):
        is_better = number > best
        best_index = _select_value(is_better, index, best_index)
        best = is_better * number + (is_better ^ True) * best
    return best_index, best


def _is_any(condition: Number) -> bool:
    return condition if isinstance(condition, bool) else bool(condition[condition.argmax()])
