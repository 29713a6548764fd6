"""The d100 roll: its grades, bonus and penalty dice, and exact odds."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from lychgate.rule_sets.percentile.character import PercentileCharacter
from lychgate.rules.context import RuleContext

FUMBLE, FAILED, REGULAR, HARD, EXTREME, CRITICAL = range(6)
ALL_GRADES = (FAILED, REGULAR, HARD, EXTREME, CRITICAL)
_GRADE_NAMES = (
    "a fumble", "a failure", "a success", "a hard success", "an extreme success", "a critical",
)  # fmt: skip
_DIVISOR_BY_GRADE = {REGULAR: 1, HARD: 2, EXTREME: 5}


class RollSpec(NamedTuple):
    value: int  # the skill or characteristic
    required_grade: int = REGULAR
    extra_die: int = 0  # 1 for a bonus die, or -1 for a penalty die

    @property
    def target(self) -> int:
        """The highest face that succeeds: 1 always does, and 100 never."""
        return max(1, min(99, self.value // _DIVISOR_BY_GRADE[self.required_grade]))

    def get_grade(self, face: int) -> int:
        """Return FUMBLE, FAILED, or a grade of at least `required_grade`."""
        if face == 1:
            return CRITICAL
        if face > self.target:
            return FUMBLE if face >= (96 if self.target < 50 else 100) else FAILED
        return EXTREME if face <= self.value // 5 else HARD if face <= self.value // 2 else REGULAR


class Roll(NamedTuple):
    spec: RollSpec
    face: int

    @property
    def grade(self) -> int:
        return self.spec.get_grade(self.face)

    @property
    def is_success(self) -> bool:
        return self.face <= self.spec.target

    def __str__(self) -> str:
        die = {0: "d100", 1: "d100 with a bonus die", -1: "d100 with a penalty die"}
        return (
            f"{die[self.spec.extra_die]} shows {self.face}, against {self.spec.target}: "
            f"{_GRADE_NAMES[self.grade]}"
        )


def roll_d100(
    context: RuleContext,
    member: PercentileCharacter | None,
    purpose: str,
    spec: RollSpec,
    grades: tuple[int, ...] = (FAILED, REGULAR),
    exact_margin: int = 0,
) -> Roll:
    """Roll and narrate `spec` for `member`, or for the acting foe if that is None.

    Tracing draws one face for each class of faces that the caller treats alike. A class starts at
    each of `grades`, and a face that fails by `exact_margin` or less is a class of its own.
    """
    if context.is_traced:
        rolls, weights = _group_rolls(spec, grades, exact_margin)
        return rolls[context.random_source.draw_weighted_index(weights)]
    source = context.get_player_dice(member, purpose) if member else context.random_source
    face = source.roll_die(100)
    if spec.extra_die:
        face = _apply_extra_die(face, source.roll_die(10), spec.extra_die)
    roll = Roll(spec, face)
    if member:
        context.emit_event("roll", member, purpose=purpose, roll=roll)
    else:
        context.emit_combat_event("foe_roll", purpose=purpose, roll=roll)
    return roll


def roll_under(context: RuleContext, member: PercentileCharacter, purpose: str, value: int) -> bool:
    return roll_d100(context, member, purpose, RollSpec(value), (REGULAR,)).is_success


@cache
def get_roll_probability(spec: RollSpec) -> float:
    weights = _count_faces(spec.extra_die)
    return sum(weights[face] for face in range(1, spec.target + 1)) / weights.total()


def _apply_extra_die(face: int, tens_face: int, extra_die: int) -> int:
    """Replace the tens digit of `face` if that is better (bonus) or worse (penalty). 10 is 0."""
    other_face = tens_face % 10 * 10 + face % 10 or 100
    return min(face, other_face) if extra_die > 0 else max(face, other_face)


@cache
def _count_faces(extra_die: int) -> Counter[int]:
    faces = range(1, 101)
    if not extra_die:
        return Counter(faces)
    return Counter(
        _apply_extra_die(face, tens_face, extra_die) for face in faces for tens_face in range(1, 11)
    )


@cache
def _group_rolls(
    spec: RollSpec, grades: tuple[int, ...], exact_margin: int
) -> tuple[list[Roll], list[int]]:
    """Return one roll of each class that `roll_d100` describes, and the weight of each class."""
    rolls: dict[tuple[int, int], Roll] = {}
    weights: Counter[tuple[int, int]] = Counter()
    class_by_grade = [sum(grade >= start for start in grades) for grade in range(CRITICAL + 1)]
    target = spec.target
    for face, weight in _count_faces(spec.extra_die).items():
        key = class_by_grade[spec.get_grade(face)], face * (0 < face - target <= exact_margin)
        if key not in rolls:
            rolls[key] = Roll(spec, face)
        weights[key] += weight
    return list(rolls.values()), list(weights.values())
