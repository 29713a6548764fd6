"""Harm probabilities per member and per party, shared by exact odds and the simulator.

A harm is a countable event that a rule set declares. A measure is an amount summed over a run.
"""

from math import sqrt

from msgspec import Struct

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.rule_set import AnyRuleSet
from lychgate.text_format import format_list

DIES = "dies"
DIES_OR_BREAKS = "dies_or_breaks"  # any one of the grave harms
SEVERE = "severe_harm"  # any one of the rule set's severe harms
LESSER = "lesser_harm"
_Z_SCORE_95 = 1.96


class MemberRisk(Struct, frozen=True):
    name: str
    retainer: bool
    probabilities: dict[str, float]  # the probability of suffering each harm at least once
    dies_or_breaks: float
    distributions: dict[str, list[float]]  # by measure: probabilities of totals 0, 1, 2 ...
    severe_harm: float
    lesser_harm: float

    def get_mean(self, measure: str) -> float:
        return sum(
            total * probability for total, probability in enumerate(self.distributions[measure])
        )


class PartyEventProbabilities(Struct, frozen=True):
    """Probabilities of events that occur at least once in a run. Each is a union over members."""

    player_death: float
    lost_fight: float
    wipe: float
    body_harm: float  # any of the three above
    mind_harm: float  # a player character suffers a severe harm
    retainer_harm: float  # a retainer suffers one of `list_retainer_harms`


class PartyRisks(Struct, frozen=True):
    rules: str
    members: list[MemberRisk]
    # By harm, and for DIES_OR_BREAKS: the probabilities that 0, 1, 2 ... members are affected.
    affected_count_distributions: dict[str, list[float]]
    severe_counts: list[float]  # the same for SEVERE
    party_events: PartyEventProbabilities

    @property
    def player_characters(self) -> list[MemberRisk]:
        return [member for member in self.members if not member.retainer]

    @property
    def rule_set(self) -> AnyRuleSet:
        return RULE_SETS[self.rules]

    @property
    def party_probabilities(self) -> dict[str, float]:
        """For each harm, the probability that at least one member suffers it."""
        return {
            harm: self.get_any_member_probability(harm) for harm in self.members[0].probabilities
        }

    def get_any_member_probability(self, harm: str = DIES_OR_BREAKS) -> float:
        return min(1.0, sum(self.get_count_distribution(harm)[1:]))

    def get_count_distribution(self, harm: str) -> list[float]:
        return self.severe_counts if harm == SEVERE else self.affected_count_distributions[harm]


class HarmSource(Struct, frozen=True):
    """A cause of harm, with the mean count per run of each harm that it causes."""

    cause: str
    harms: dict[str, float]  # for a measure, the amount
    scene: str = ""


def get_margin_of_error(probability: float, run_count: int) -> float:
    """Return the 95% confidence half-width. Near 0 or 1, use the rule of three."""
    return min(
        1.0, max(3 / run_count, _Z_SCORE_95 * sqrt(probability * (1 - probability) / run_count))
    )


def get_harm_descriptions(rule_set: AnyRuleSet) -> dict[str, str]:
    """Return the verb phrase that reports use for each harm."""
    return {**rule_set.harms, DIES: "dies", DIES_OR_BREAKS: "dies or breaks"}


def list_grave_harms(rule_set: AnyRuleSet) -> tuple[str, ...]:
    return (*rule_set.breaking_harms, DIES)


def list_graded_harms(rule_set: AnyRuleSet) -> tuple[str, ...]:
    return (DIES, *rule_set.severe_harms)


def list_retainer_harms(rule_set: AnyRuleSet) -> tuple[str, ...]:
    return (*list_graded_harms(rule_set), *rule_set.removing_harms)


def describe_breaking_harms(rule_set: AnyRuleSet) -> str:
    descriptions = format_list([rule_set.harms[harm] for harm in rule_set.breaking_harms], "or")
    return f"A member who {descriptions} is said to break."


def sort_by_severity(sources: list[HarmSource], rule_set: AnyRuleSet) -> list[HarmSource]:
    def get_severity(source: HarmSource) -> tuple[float, float]:
        graded_total = sum(source.harms.get(harm, 0) for harm in list_graded_harms(rule_set))
        return graded_total, sum(source.harms.get(harm, 0) for harm in rule_set.harms)

    return sorted(sources, key=get_severity, reverse=True)
