"""Converts `PartyRisks` to a `Verdict`: a body rating, a mind rating, and the worse grade.

The odds and simulation reports and the lab's advice call `rate_risks`.
"""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

from lychgate.simulation.risks import (
    DIES,
    MemberRisk,
    PartyRisks,
    get_harm_descriptions,
    list_retainer_harms,
)
from lychgate.text_format import format_list, format_percent

# The exclusive upper bound of each grade's probability.
GRADES = {"Gentle": 0.01, "Tense": 0.1, "Dangerous": 0.33, "Brutal": 0.67, "Overwhelming": 2.0}
NO_GRADE = "No grade"
_GRADE_NAMES = list(GRADES)
_LOWER_BOUNDS = dict(zip(GRADES, (0.0, *GRADES.values()), strict=False))
_MIN_GRADE_BY_WIN_PROBABILITY = {0.1: "Brutal", 0.5: "Dangerous"}
_LESSER_HARM_THRESHOLD = 0.5


class Rating(Struct, frozen=True):
    """The risk to the player characters' bodies, or to their minds."""

    probability: float
    description: str
    min_grade: str = "Gentle"  # applies whatever `probability` is
    min_grade_reason: str = ""  # a clause; set only if `min_grade` raises the grade
    unfinished_share: float = 0.0

    @property
    def grade_range(self) -> tuple[str, str]:
        """The grade if no unfinished run would have done more harm, and if all of them would."""
        best = _get_worst_grade(get_grade(self.probability), self.min_grade)
        return best, _get_worst_grade(
            best, get_grade(min(1, self.probability + self.unfinished_share))
        )

    @property
    def grade(self) -> str | None:
        best, worst = self.grade_range
        return best if best == worst and self.unfinished_share < 1 else None

    def meets_target(self, target: float) -> bool:
        """A `min_grade` fails every target that lies at or below the start of its range."""
        is_below_minimum = self.min_grade != "Gentle" and target <= _LOWER_BOUNDS[self.min_grade]
        return self.probability <= target and not is_below_minimum

    def format_grade(self) -> str:
        return " to ".join(dict.fromkeys(self.grade_range))


class Verdict(Struct, frozen=True):
    grade: str | None  # a key of GRADES, or None if unfinished runs leave it undetermined
    summary: str
    body: Rating
    mind: Rating
    retainer_probability: float | None  # None if the party has no retainer
    retainer_description: str

    @property
    def ratings(self) -> dict[str, Rating]:
        return {"body": self.body, "mind": self.mind}

    @property
    def label(self) -> str:
        return self.grade or NO_GRADE

    def meets_target(self, target: float) -> bool:
        return self.body.meets_target(target) and self.mind.meets_target(target)

    def format_details(self) -> list[str]:
        """One paragraph each for the body, the mind and the retainers."""
        if self.body.unfinished_share == 1:
            return []
        paragraphs = [
            f"{name.title()}: {rating.format_grade()}. {rating.description}"
            + (f" But {rating.min_grade_reason}." if rating.min_grade_reason else "")
            for name, rating in self.ratings.items()
        ]
        return [*paragraphs, *filter(None, [self.retainer_description])]

    def format_probabilities(self) -> str:
        """Both probabilities as one clause, with the reason for any grade above them."""
        return ", ".join(
            f"{name} {format_percent(rating.probability)}"
            + (f" (but {rating.min_grade_reason})" if rating.min_grade_reason else "")
            for name, rating in self.ratings.items()
        )


def get_grade(probability: float) -> str:
    return next(grade for grade, upper_bound in GRADES.items() if probability < upper_bound)


def get_grade_index(grade: str) -> int:
    return _GRADE_NAMES.index(grade)


def rate_risks(
    risks: PartyRisks,
    *,
    sampled: bool,
    win_probability: float | None = None,
    unfinished_share: float = 0.0,
    interrupted: bool = False,
) -> Verdict:
    """Rate `risks`. `win_probability` is that of an encounter's fight, and None for a scenario."""
    body = _rate_body(risks, sampled, win_probability, unfinished_share)
    mind = _rate_mind(risks, sampled, unfinished_share)
    best, worst = map(_get_worst_grade, body.grade_range, mind.grade_range)
    grade = best if best == worst and unfinished_share < 1 else None
    if unfinished_share == 1:
        summary = "No run reached an ending."
        summary += "" if interrupted else " As played, the story cannot end."
    elif grade is None:
        summary = (
            f"{format_percent(unfinished_share)} of runs reached no ending, "
            f"so it could be anything from {best} to {worst}."
        )
    elif grade == "Gentle":
        summary = "There is little danger to body or mind."
    elif body.grade == mind.grade:
        summary = "The danger is to both body and mind."
    else:
        summary = f"The greater danger is to the {'body' if body.grade == grade else 'mind'}."
    has_retainers = any(member.retainer for member in risks.members)
    retainer_probability = risks.party_events.retainer_harm if has_retainers else None
    return Verdict(grade, summary, body, mind, retainer_probability, _describe_retainers(risks))


def _get_worst_grade(*grades: str) -> str:
    return max(grades, key=get_grade_index)


def _rate_body(
    risks: PartyRisks, sampled: bool, win_probability: float | None, unfinished_share: float
) -> Rating:
    party_risk, players = risks.party_events, risks.player_characters
    probability, subject = party_risk.body_harm, _format_subject(players)
    events = {
        f"{subject} dies": party_risk.player_death,
        f"{'a' if win_probability is None else 'the'} fight is lost": party_risk.lost_fight,
        "no one can go on": party_risk.wipe,
    }
    if party_risk.wipe <= party_risk.player_death and probability <= party_risk.player_death:
        del events["no one can go on"]
    possible_events = [event for event in events if events[event]]
    if not probability:
        description = "No player character " + ("died in any run." if sampled else "can die.")
    else:
        description = (
            f"The chance that {format_list(possible_events, 'or')} is {_format_odds(probability)}."
        )
        if party_risk.player_death and possible_events[1:]:
            description += f" The chance of a death is {format_percent(party_risk.player_death)}."
        description += _describe_highest_risk(
            {member.name: member.probabilities.get(DIES, 0) for member in players},
            "likeliest to die",
        )
    for threshold, min_grade in _MIN_GRADE_BY_WIN_PROBABILITY.items():
        if win_probability is not None and win_probability < threshold:
            reason = f"they win only {format_percent(win_probability)} of the time"
            reason = reason if win_probability else "they never win"
            return _build_rating(probability, description, min_grade, reason, unfinished_share)
    return Rating(probability, description, unfinished_share=unfinished_share)


def _rate_mind(risks: PartyRisks, sampled: bool, unfinished_share: float) -> Rating:
    rule_set, players, probability = (
        risks.rule_set,
        risks.player_characters,
        risks.party_events.mind_harm,
    )
    if probability:
        harms = format_list([rule_set.harms[harm] for harm in rule_set.severe_harms], "or")
        description = f"The chance that {_format_subject(players)} {harms} is "
        description += f"{_format_odds(probability)}." + _describe_highest_risk(
            {member.name: member.severe_harm for member in players}, "most at risk"
        )
    else:
        outcome = "suffered severe harm in any run" if sampled else "can suffer severe harm"
        description = f"No player character {outcome}."
    member = max(players, key=attrgetter("lesser_harm"), default=None)
    # Rounded, so that floating-point error cannot push an exact half over the threshold.
    if member is None or round(member.lesser_harm, 12) <= _LESSER_HARM_THRESHOLD:
        return Rating(probability, description, unfinished_share=unfinished_share)
    harms = format_list(
        [rule_set.harms[harm] for harm in rule_set.lesser_harms if member.probabilities[harm]], "or"
    )
    reason = f"{member.name} {harms} {format_percent(member.lesser_harm)} of the time"
    return _build_rating(probability, description, "Tense", reason, unfinished_share)


def _build_rating(
    probability: float, description: str, min_grade: str, reason: str, unfinished_share: float
) -> Rating:
    raises_grade = probability < _LOWER_BOUNDS[min_grade]
    return Rating(
        probability, description, min_grade, reason if raises_grade else "", unfinished_share
    )


def _describe_retainers(risks: PartyRisks) -> str:
    retainers = [member for member in risks.members if member.retainer]
    if not (probability := risks.party_events.retainer_harm):
        return ""
    harms = [
        get_harm_descriptions(risks.rule_set)[harm]
        for harm in list_retainer_harms(risks.rule_set)
        if any(member.probabilities.get(harm) for member in retainers)
    ]
    subject = "one" if retainers[1:] else retainers[0].name
    event = f"{subject} {format_list(harms, 'or')}"
    return f"Retainers, not graded: the chance that {event} is {format_percent(probability)}."


def _format_subject(players: Sequence[MemberRisk]) -> str:
    return players[0].name if len(players) == 1 else "a player character"


def _describe_highest_risk(probabilities: dict[str, float], predicate: str) -> str:
    highest = format_percent(max(probabilities.values(), default=0))
    names = [
        name
        for name, probability in probabilities.items()
        if format_percent(probability) == highest
    ]
    if len(names) == len(probabilities) or highest == format_percent(0.001):
        return ""
    return f" {format_list(names)} {'are' if names[1:] else 'is'} {predicate}, at {highest}."


def _format_odds(probability: float) -> str:
    if not 0.001 <= probability <= 0.22:
        return format_percent(probability)
    return f"{format_percent(probability)}, about 1 time in {float(f'{1 / probability:.2g}'):,.0f}"
