"""Formats `EncounterOdds` as a terminal report or JSON, for `lychgate odds` and the lab.

With `--vs`, it compares several versions of an encounter with the first.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from lychgate.gm_tools.encounter_odds import EncounterOdds
from lychgate.gm_tools.reports import sections
from lychgate.gm_tools.reports.terminal_report import BOLD, DIM, TerminalReport, format_bar
from lychgate.gm_tools.risk_rating import Rating, Verdict, get_grade_index, rate_risks
from lychgate.party.house_rules import describe_house_rules
from lychgate.simulation.risks import DIES, SEVERE, get_harm_descriptions, get_margin_of_error
from lychgate.text_format import capitalize_first, format_count, format_percent

VERSION_LABELS = ascii_uppercase
_MIN_TIE_BREAK_DIFFERENCE = 0.05


def rate_odds(odds: EncounterOdds) -> Verdict:
    return rate_risks(odds.risks, sampled=bool(odds.runs), win_probability=odds.fight.get("won"))


def describe_fight(odds: EncounterOdds) -> str:
    results = ", ".join(
        f"{result} {format_percent(probability)}" for result, probability in odds.fight.items()
    )
    length = f" Median: {format_count(odds.median_rounds, 'round')}." * bool(odds.median_rounds)
    return f"The fight: {results}.{length}"


def list_odds_notes(odds: EncounterOdds) -> list[str]:
    rule_set = odds.risks.rule_set
    if not odds.runs:
        method = ["These odds are exact."]
    else:
        sampling = sections.describe_sampling(odds.runs, odds.seed)
        _, fight_behavior = sections.POLICY_DESCRIPTIONS[odds.autoplay.name]
        method = [
            f"A fight cannot be worked out exactly. {sampling}",
            f"The party {fight_behavior} (--policy {odds.autoplay.name}).",
            sections.ADVISED_ORDERS_NOTE,
        ]
    strategies = sections.describe_strategies(rule_set, odds.autoplay)
    return [
        *method,
        *strategies,
        *filter(None, [rule_set.no_party_actions_note]),
        sections.describe_severe_harms(rule_set),
    ]


def add_odds_report(report: TerminalReport, odds: EncounterOdds) -> None:
    risks, rule_set = odds.risks, odds.risks.rule_set
    report.add_paragraph(_format_title(odds))
    if odds.house_rules:
        report.add_paragraph(describe_house_rules(odds.house_rules))
    _add_party_source(report, odds)
    report.add_line()
    sections.add_verdict(report, rate_odds(odds))
    if odds.fight:
        report.add_paragraph(describe_fight(odds), BOLD)
    sections.add_unsimulated_entries(report, odds.unsimulated_entries)
    sections.add_harms_section(report, risks)
    sections.add_distribution_sections(report, risks)
    if len(risks.members) == 1:
        _add_harm_bars(report, odds)
    sections.add_affected_count_section(report, risks, [next(iter(rule_set.harms)), SEVERE])
    if len(odds.sources) > 1:
        report.add_heading("What does the damage: times in 100 encounters")
        sections.add_sources_table(report, odds.sources, rule_set)
    report.add_line()
    report.add_paragraph(" ".join(list_odds_notes(odds)), DIM)


def add_comparison_report(report: TerminalReport, all_odds: Sequence[EncounterOdds]) -> None:
    versions = dict(zip(VERSION_LABELS, all_odds, strict=False))
    has_shared_source = len({odds.party_source for odds in all_odds}) == 1
    for label, odds in versions.items():
        report.add_paragraph(f"{label}: {_format_title(odds)}")
        if any(other.house_rules for other in all_odds):
            report.add_paragraph(describe_house_rules(odds.house_rules) or "House rules: none")
        if not has_shared_source or odds is all_odds[-1]:
            _add_party_source(report, odds)
    report.add_line()
    for label, odds in list(versions.items())[1:]:
        report.add_paragraph(describe_comparison(all_odds[0], odds, label), BOLD)
    for label, odds in versions.items():
        report.add_line()
        sections.add_verdict(report, rate_odds(odds), f"{label}: ")
        if odds.fight:
            report.add_paragraph(describe_fight(odds))
    has_shared_entries = all(
        odds.unsimulated_entries == all_odds[0].unsimulated_entries for odds in all_odds
    )
    for label, odds in ({"": all_odds[0]} if has_shared_entries else versions).items():
        sections.add_unsimulated_entries(report, odds.unsimulated_entries, label and f"{label}: ")
    _add_comparison_table(report, versions)
    for label, odds in versions.items():
        sections.add_distribution_sections(report, odds.risks, f"{label}: ")
    notes = {label: list_odds_notes(odds) for label, odds in versions.items()}
    shared_notes = [
        note
        for note in notes["A"]
        if all(note in version_notes for version_notes in notes.values())
    ]
    report.add_line()
    for label, all_notes in notes.items():
        if version_notes := [note for note in all_notes if note not in shared_notes]:
            report.add_paragraph(f"{label}: {' '.join(version_notes)}", DIM)
    report.add_paragraph(" ".join(shared_notes), DIM)


def describe_comparison(first: EncounterOdds, second: EncounterOdds, label: str) -> str:
    """Compare version `label`, whose odds are `second`, with version A."""
    first_ratings, second_ratings = rate_odds(first).ratings, rate_odds(second).ratings
    directions, figures = {}, []
    for name, before in first_ratings.items():
        after = second_ratings[name]
        directions[name] = _compare_ratings(before, first.runs, after, second.runs)
        figures.append(f"{name} {_format_rating(before)} → {_format_rating(after)}")
    changes = set(directions.values()) - {""}
    if not changes:
        # Versions with equal ratings can still differ widely in how often anyone fails a check.
        harm = next(iter(first.risks.rule_set.harms))
        probabilities = (
            first.risks.get_any_member_probability(harm),
            second.risks.party_probabilities.get(harm, 0),
        )
        samples = zip(probabilities, (first.runs, second.runs), strict=True)
        margin = _MIN_TIE_BREAK_DIFFERENCE + sum(
            get_margin_of_error(*sample) for sample in samples if sample[1]
        )
        if (
            first.risks.rules == second.risks.rules
            and abs(probabilities[1] - probabilities[0]) > margin
        ):
            changes = {"harder" if probabilities[1] > probabilities[0] else "easier"}
            event = get_harm_descriptions(first.risks.rule_set)[harm]
            figures.append(f"someone {event} {' → '.join(map(format_percent, probabilities))}")
    if not changes:
        conclusion = f"There is little to choose between A and {label}"
    elif len(changes) == 1:
        conclusion = f"{label} is {changes.pop()} than A"
    else:
        body, mind = directions.values()
        conclusion = f"{label} is {body} than A on the body, and {mind} on the mind"
    return f"{conclusion}: {', '.join(figures)}."


def _format_rating(rating: Rating) -> str:
    return format_percent(rating.probability) + (
        f" ({rating.grade})" if rating.min_grade_reason else ""
    )


def _compare_ratings(before: Rating, before_runs: int, after: Rating, after_runs: int) -> str:
    """Return "harder", "easier", or "" if the difference is within the sampling error."""
    samples = (before.probability, before_runs), (after.probability, after_runs)
    margin = (
        sum(get_margin_of_error(probability, runs) ** 2 for probability, runs in samples if runs)
        ** 0.5
    )
    difference = after.probability - before.probability
    if before.grade != after.grade and (before.min_grade_reason or after.min_grade_reason):
        difference = get_grade_index(after.grade_range[0]) - get_grade_index(before.grade_range[0])
    elif abs(difference) <= margin or format_percent(before.probability) == format_percent(
        after.probability
    ):
        return ""
    return "harder" if difference > 0 else "easier"


def build_odds_json(odds: EncounterOdds) -> dict[str, Any]:
    sampling = {
        "runs": odds.runs,
        "seed": odds.seed,
        "median_rounds": odds.median_rounds,
        "margin": get_margin_of_error(0.5, odds.runs or 1),
    }
    return {
        **sections.build_risks_json(odds.risks, rate_odds(odds)),
        "party_source": odds.party_source,
        "house_rules": odds.house_rules,
        "not_simulated": odds.unsimulated_entries,
        "exact": not odds.runs,
        **({**sampling, "fight": odds.fight} if odds.runs else {}),
        "horrors": [str(spec) for spec in odds.encounter.horror_specs],
        "foes": dict(odds.encounter.foes),
        "policy": odds.autoplay.to_json(),
        "sources": [{"cause": source.cause, "harms": source.harms} for source in odds.sources],
    }


def _format_title(odds: EncounterOdds) -> str:
    return f"{odds.party}, under {odds.risks.rule_set.title}, against {odds.encounter}"


def _add_party_source(report: TerminalReport, odds: EncounterOdds) -> None:
    if odds.party_source:
        report.add_paragraph(f"Party: {odds.party_source}", DIM)


def _add_harm_bars(report: TerminalReport, odds: EncounterOdds) -> None:
    if not odds.risks.rule_set.measures:
        descriptions = get_harm_descriptions(odds.risks.rule_set)
        report.add_line()
        rows = [
            [capitalize_first(descriptions[harm]), format_bar(probability, sections.BAR_WIDTH)]
            for harm, probability in odds.risks.party_probabilities.items()
        ]
        report.add_table(["", ""], rows, left_aligned=(0, 1))


def _add_comparison_table(report: TerminalReport, versions: dict[str, EncounterOdds]) -> None:
    all_risks = [odds.risks for odds in versions.values()]
    labels = sections.get_harm_labels(all_risks[0].rule_set)
    tables = [sections.build_harm_rows(risks) for risks in all_risks]
    header = sections.build_harm_header(all_risks[0])
    if tables[3:] or any(sections.build_harm_header(risks) != header for risks in all_risks):
        header = ["", "Anyone"]
        tables = [{harm: row[-1:] for harm, row in table.items()} for table in tables]
    harms = dict.fromkeys(harm for table in tables for harm in table)
    has_shared_rule_set = len({risks.rules for risks in all_risks}) == 1
    zeros = [0.0] * (len(header) - 1)
    rows = [
        [
            labels[harm],
            *map(_format_sequence, zip(*(table.get(harm, zeros) for table in tables), strict=True)),
        ]
        for harm in sorted(harms, key=lambda harm: harm == SEVERE)
        if has_shared_rule_set or harm in (DIES, SEVERE)
    ]
    report.add_heading(f"The chance of each harm, at least once: {'→'.join(versions)}")
    report.add_table(header, rows)


def _format_sequence(probabilities: Sequence[float]) -> str:
    *earlier, last = map(sections.format_probability_cell, probabilities)
    return "→".join([*(f"{cell:>4}" for cell in earlier), f"{last:<4}"])
