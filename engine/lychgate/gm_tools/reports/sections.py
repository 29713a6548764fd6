"""Sections, phrases and JSON fields that the odds and simulation reports share.

Each `add_*` function appends to a `TerminalReport`. The HTML report and the lab reuse the rest.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from lychgate.gm_tools.reports.terminal_report import (
    BOLD,
    GREEN,
    RED,
    YELLOW,
    TerminalReport,
    format_bar,
    format_histogram,
)
from lychgate.gm_tools.risk_rating import GRADES, Verdict
from lychgate.rules.rule_set import AnyRuleSet
from lychgate.runtime.autoplay import Autoplay
from lychgate.simulation.risks import (
    DIES_OR_BREAKS,
    SEVERE,
    HarmSource,
    PartyRisks,
    get_harm_descriptions,
    get_margin_of_error,
)
from lychgate.text_format import capitalize_first, format_count, format_list, format_percent

BAR_WIDTH = 30
ADVISED_ORDERS_NOTE = "In a fight, each member follows the advised order."
POLICY_DESCRIPTIONS = {  # (choice behaviour, fight behaviour) by policy name
    "random": ("takes each open choice with equal chance", "flees a fight that is going badly"),
    "cautious": ("leans to safe choices and likely tests", "flees a fight early"),
    "reckless": ("leans to risky choices and long odds", "flees a fight only at the last"),
}
_GRADE_COLORS = dict(zip(GRADES, (GREEN, GREEN, YELLOW, RED, RED), strict=True))
_MAX_HISTOGRAM_WIDTH = 36


def format_probability_cell(probability: float) -> str:
    """Format a percentage for a table cell. Zero is a dash."""
    return format_percent(probability) if probability else "–"


def add_verdict(report: TerminalReport, verdict: Verdict, label: str = "") -> None:
    color = _GRADE_COLORS.get(verdict.label, RED)
    report.add_paragraph(f"{label}{verdict.label}. {verdict.summary}", f"{BOLD} {color}")
    for paragraph in verdict.format_details():
        report.add_paragraph(paragraph)


def add_warnings(report: TerminalReport, warnings: Sequence[str]) -> None:
    if warnings:
        report.add_line()
    for warning in warnings:
        report.add_paragraph(warning, YELLOW)


def get_harm_labels(rule_set: AnyRuleSet) -> dict[str, str]:
    """Return the row label for each key of `build_harm_rows`."""
    descriptions = get_harm_descriptions(rule_set) | {SEVERE: "any severe harm"}
    return {harm: capitalize_first(label) for harm, label in descriptions.items()}


def describe_severe_harms(rule_set: AnyRuleSet) -> str:
    harms = format_list([rule_set.harms[harm] for harm in rule_set.severe_harms], "or")
    return f"A member who {harms} suffers severe harm."


def describe_unsimulated_entries(entries_by_member: Mapping[str, Sequence[str]]) -> str:
    members = [f"{name}: {', '.join(entries)}." for name, entries in entries_by_member.items()]
    return " ".join(["Not simulated.", *members]) if members else ""


def add_unsimulated_entries(
    report: TerminalReport, entries_by_member: Mapping[str, Sequence[str]], label: str = ""
) -> None:
    if note := describe_unsimulated_entries(entries_by_member):
        add_warnings(report, [label + note])


def describe_sampling(runs: int, seed: int) -> str:
    margin_points = float(f"{100 * get_margin_of_error(0.5, runs):.2g}")
    return (
        f"Sampled from {format_count(runs, 'run')} with seed {seed}: 19 times in 20, "
        f"a chance is right to within {margin_points:g} percentage points."
    )


def describe_strategies(rule_set: AnyRuleSet, autoplay: Autoplay) -> list[str]:
    sentences = []
    for decision_type in rule_set.flag_decision_types:
        strategy = decision_type.strategies_by_name[autoplay.get_strategy_name(decision_type)]
        sentences.append(f"{strategy.report_text} (--{decision_type.flag} {strategy.name}).")
    return sentences


def build_harm_rows(risks: PartyRisks) -> dict[str, list[float]]:
    """Map each harm to its probability per member, then for any member if there are several."""
    rows = {
        harm: [member.probabilities[harm] for member in risks.members]
        for harm in risks.party_probabilities
    }
    rows[SEVERE] = [member.severe_harm for member in risks.members]
    if len(risks.members) > 1:
        for harm, row in rows.items():
            row.append(risks.get_any_member_probability(harm))
    return rows


def build_harm_header(risks: PartyRisks) -> list[str]:
    names = [member.name for member in risks.members]
    return ["", *names, "Anyone"] if len(names) > 1 else ["", *names]


def add_harms_section(report: TerminalReport, risks: PartyRisks) -> None:
    labels = get_harm_labels(risks.rule_set)
    if not any(risks.party_probabilities.values()):
        return
    report.add_heading("The chance of each harm, at least once")
    rows = [
        [labels[harm], *map(format_probability_cell, row)]
        for harm, row in build_harm_rows(risks).items()
    ]
    report.add_table(build_harm_header(risks), rows)


def add_distribution_sections(report: TerminalReport, risks: PartyRisks, label: str = "") -> None:
    """Add a histogram per member for each of the rule set's measures, such as Sanity lost."""
    for measure, title in risks.rule_set.measures.items():
        distributions = [member.distributions[measure] for member in risks.members]
        max_value = max(_get_quantile(distribution, 0.9999) for distribution in distributions)
        if not max_value:
            continue
        bin_size = max_value // _MAX_HISTOGRAM_WIDTH + 1
        histograms = [
            [
                sum(distribution[start : start + bin_size])
                for start in range(0, max_value + 1, bin_size)
            ]
            for distribution in distributions
        ]
        bin_width = min(3, _MAX_HISTOGRAM_WIDTH // len(histograms[0]))
        report.add_heading(f"{label}{title}, from 0 to {max_value}")
        rows = [
            [
                member.name,
                f"{member.get_mean(measure):.1f}",
                f"{_get_quantile(distribution, 0.95)} or less",
                "".join(block * bin_width for block in format_histogram(bins)),
            ]
            for member, distribution, bins in zip(
                risks.members, distributions, histograms, strict=True
            )
        ]
        axis = "0".ljust(len(rows[0][-1]) - len(str(max_value)), "─") + str(max_value)
        report.add_table(
            ["", "Mean", "19 in 20", ""], [*rows, ["", "", "", axis]], left_aligned=(0, 3)
        )


def add_affected_count_section(
    report: TerminalReport, risks: PartyRisks, harms: Sequence[str]
) -> None:
    """Chart the number of members who suffer each of `harms`. Skipped for a party of one."""
    for harm in harms:
        distribution = risks.get_count_distribution(harm)
        if len(risks.members) == 1 or not risks.get_any_member_probability(harm):
            continue
        report.add_heading(f"{get_harm_labels(risks.rule_set)[harm]}: how many of them")
        rows = [
            [
                format_count(member_count, "member") if member_count else "Nobody",
                format_probability_cell(probability),
                format_bar(probability, BAR_WIDTH),
            ]
            for member_count, probability in enumerate(distribution)
            if sum(distribution[member_count:]) >= 0.0005 or member_count < 2
        ]
        report.add_table(["", "", ""], rows, left_aligned=(0, 2))


def select_key_harms(sources: Sequence[HarmSource], rule_set: AnyRuleSet) -> list[str]:
    """Return the rule set's first two harms, breaking harms and death, if `sources` cause them."""
    descriptions = get_harm_descriptions(rule_set)
    key_harms = (*list(rule_set.harms)[:2], *rule_set.breaking_harms, "dies")
    return [
        harm
        for harm in descriptions
        if harm in key_harms and any(harm in source.harms for source in sources)
    ]


def add_sources_table(
    report: TerminalReport, sources: Sequence[HarmSource], rule_set: AnyRuleSet
) -> None:
    """Add a table of each source's key harms per 100 runs."""
    harms, descriptions = select_key_harms(sources, rule_set), get_harm_descriptions(rule_set)
    rows = [
        [
            capitalize_first(source.cause) + (f" ({source.scene})" if source.scene else ""),
            *(format_rate_per_hundred(source.harms.get(harm, 0)) for harm in harms),
        ]
        for source in sources
    ]
    report.add_table(["", *(capitalize_first(descriptions[harm]) for harm in harms)], rows)


def build_risks_json(risks: PartyRisks, verdict: Verdict) -> dict[str, Any]:
    members = [
        {
            "name": member.name,
            "chances": member.probabilities,
            DIES_OR_BREAKS: member.dies_or_breaks,
            **{f"mean_{measure}": member.get_mean(measure) for measure in member.distributions},
            **{
                f"{measure}_spread": distribution
                for measure, distribution in member.distributions.items()
            },
        }
        for member in risks.members
    ]
    return {
        "rules": risks.rules,
        "verdict": _convert_verdict_to_json(verdict),
        "members": members,
        "party": risks.party_probabilities,
        DIES_OR_BREAKS: risks.get_any_member_probability(),
        "how_many": risks.affected_count_distributions,
    }


def _convert_verdict_to_json(verdict: Verdict) -> dict[str, Any]:
    retainer_probability = verdict.retainer_probability
    return {
        "grade": verdict.grade,
        "words": " ".join([verdict.summary, *verdict.format_details()]),
        **{
            name: {"grade": rating.grade, "chance": rating.probability}
            for name, rating in verdict.ratings.items()
        },
        "retainers": None if retainer_probability is None else {"chance": retainer_probability},
    }


def _get_quantile(distribution: Sequence[float], probability: float) -> int:
    """Return the smallest value whose cumulative probability reaches `probability`."""
    return sum(cumulative < probability - 1e-12 for cumulative in accumulate(distribution))


def format_rate_per_hundred(rate: float) -> str:
    """Format a rate per run as a count per 100 runs. A positive rate is never shown as 0."""
    if not rate:
        return "–"
    return "<1" if rate <= 0.005 else f"{100 * rate:,.0f}"
