"""Formats a `CampaignResult` as JSON, and as the sections of its terminal and HTML reports."""

from collections.abc import Collection
from typing import Any, NamedTuple

from lychgate.gm_tools.encounter_odds import collect_unsimulated_entries
from lychgate.gm_tools.reports import sections
from lychgate.gm_tools.reports.simulation_report import (
    POLICY_SUMMARIES,
    format_margin,
    format_precise_percent,
)
from lychgate.gm_tools.reports.terminal_report import BOLD, DIM, TerminalReport
from lychgate.party.house_rules import describe_house_rules
from lychgate.rules.metrics import CHECKS, CHECKS_SKIPPED, TRIGGERS_FIRED
from lychgate.scenario.metadata import format_byline
from lychgate.simulation.campaign_results import CampaignResult, NightResult
from lychgate.simulation.results import STUCK_REASON_DESCRIPTIONS
from lychgate.simulation.risks import get_margin_of_error
from lychgate.text_format import format_percent

_MAX_ROWS = 24
_METRIC_TITLES = {CHECKS: "Checks", CHECKS_SKIPPED: "Skipped", TRIGGERS_FIRED: "Triggers"}


class ReportTable(NamedTuple):
    heading: str
    header: list[str]
    rows: list[list[str]]
    left_aligned: Collection[int] = (0,)
    note: str = ""


def build_campaign_json(result: CampaignResult) -> dict[str, Any]:
    job = result.job
    return {
        "campaign": job.campaign.id,
        "runs": result.runs,
        "campaign_source": job.campaign.source,
        "campaign_author": job.campaign.author,
        "campaign_version": job.campaign.version,
        "party_source": job.party_source,
        "house_rules": job.party.house_rules,
        "not_simulated": collect_unsimulated_entries(job.party),
        "interrupted": result.interrupted,
        "seed": job.seed,
        "margin": get_margin_of_error(0.5, result.runs),
        "policy": job.autoplay.to_json(),
        "rules": job.party.rules,
        "outcomes": result.outcomes,
        "endings": result.endings,
        "unfinished": result.unfinished_probability,
        "stuck": result.stuck,
        "nights": [
            {
                "night": night.night,
                "reached": night.reached,
                "composure": night.composure,
                **night.metrics,
                "lost": night.lost,
                "gold": night.gold,
                "members": night.members,
            }
            for night in result.nights
        ],
        "stories": {
            part_id: {
                "kind": part.kind,
                "plays": part.plays,
                "outcomes": part.outcomes,
                "endings": part.endings,
                **part.metrics,
                "lost": part.lost,
                "scenes": part.scenes,
            }
            for part_id, part in result.parts.items()
        },
    }


def add_campaign_report(report: TerminalReport, result: CampaignResult) -> None:
    report.add_paragraph(f"{result.job.campaign.title}: {describe_party(result)}")
    for line in describe_inputs(result):
        report.add_paragraph(line, DIM)
    report.add_line()
    for paragraph in list_summary_paragraphs(result):
        report.add_paragraph(paragraph, BOLD)
    sections.add_unsimulated_entries(report, collect_unsimulated_entries(result.job.party))
    for table in list_tables(result):
        report.add_heading(table.heading)
        report.add_table(table.header, table.rows, table.left_aligned)
        if table.note:
            report.add_paragraph(table.note, DIM)
    report.add_line()
    report.add_paragraph(" ".join(list_notes(result)), DIM)


def describe_party(result: CampaignResult) -> str:
    return f"{result.job.party.name}, under {result.job.party.rule_set.title}"


def describe_inputs(result: CampaignResult) -> list[str]:
    job = result.job
    byline = format_byline(job.campaign.author, job.campaign.version)
    party_line = job.party_source and f"Party: {job.party_source}"
    return list(filter(None, (byline, party_line, describe_house_rules(job.party.house_rules))))


def list_summary_paragraphs(result: CampaignResult) -> list[str]:
    job, last_night = result.job, result.nights[-1]
    outcomes = result.outcomes | {"no ending": result.unfinished_probability}
    shares = [f"{name} {format_percent(share)}" for name, share in outcomes.items() if share]
    paragraphs = [
        f"{POLICY_SUMMARIES[job.autoplay.name]} How it ends: {', '.join(shares)}.",
        f"{format_percent(last_night.reached)} reach the "
        f"{'finale' if job.campaign.finale else 'last night'}, and "
        f"{format_percent(last_night.lost)} lose a player character for good.",
    ]
    if result.interrupted:
        paragraphs.insert(0, f"Stopped early, after {result.runs:,} of {job.runs:,} runs.")
    return paragraphs


def list_tables(result: CampaignResult) -> list[ReportTable]:
    tables = [
        _build_stuck_table(result),
        _build_night_table(result),
        _build_member_table(result),
        _build_part_table(result),
        _build_ending_table(result),
    ]
    return [table for table in tables if table.rows]


def list_notes(result: CampaignResult) -> list[str]:
    job = result.job
    behavior = ", and ".join(sections.POLICY_DESCRIPTIONS[job.autoplay.name])
    notes = [
        sections.describe_sampling(result.runs, job.seed),
        f"The party {behavior} (--policy {job.autoplay.name}).",
        "It plays the nights in a random order, and recruits no one.",
    ]
    if not job.campaign.interlude:
        notes.append("Between nights it does the sensible thing for everyone.")
    if titles := [job.scenarios[part_id].title for part_id in job.earlier_outcomes]:
        notes.append(f"It has already played: {', '.join(titles)}.")
    return notes + sections.describe_strategies(job.party.rule_set, job.autoplay)


def _format_night_name(result: CampaignResult, night: NightResult) -> str:
    is_finale = result.job.campaign.finale and night is result.nights[-1]
    return "Finale" if is_finale else f"Night {night.night}"


def _describe_omitted_rows(row_count: int) -> str:
    return f"And {row_count - _MAX_ROWS:,} more, which --json lists." * (row_count > _MAX_ROWS)


def _build_stuck_table(result: CampaignResult) -> ReportTable:
    rows = [
        [
            f'{stuck.part}, at "{stuck.scene}"',
            format_precise_percent(stuck.probability),
            "no ending in sight"
            if stuck.reason == "unfinished"
            else STUCK_REASON_DESCRIPTIONS[stuck.reason],
        ]
        for stuck in result.stuck
    ]
    heading, note = "Campaigns that never reach an ending", _describe_omitted_rows(len(rows))
    return ReportTable(heading, [""] * 3, rows[:_MAX_ROWS], (0, 2), note)


def _build_night_table(result: CampaignResult) -> ReportTable:
    rows = []
    for night in result.nights:
        means = [
            f"{night.composure:.0f}",
            *(f"{night.metrics[metric]:.1f}" for metric in _METRIC_TITLES),
        ]
        rows.append(
            [
                _format_night_name(result, night),
                sections.format_probability_cell(night.reached),
                *(means if night.reached else ["–"] * len(means)),
                sections.format_probability_cell(night.lost),
            ]
        )
    header = ["", "Reached", "Composure", *_METRIC_TITLES.values(), "Someone lost"]
    note = (
        "Composure, from 0 to 100, is at the start of the night. Checks are rolls against horrors. "
        "Someone lost is a player character gone for good by its end."
    )
    return ReportTable("Night by night", header, rows, note=note)


def _build_member_table(result: CampaignResult) -> ReportTable:
    rows = [
        [
            members[0].name,
            *("–" if member.composure is None else f"{member.composure:.0f}" for member in members),
            sections.format_probability_cell(members[-1].present),
        ]
        for members in zip(*(night.members for night in result.nights), strict=True)
    ]
    header = ["", *(_format_night_name(result, night) for night in result.nights), "Still there"]
    note = "Still there is their chance of setting out on the last night, if the party does."
    return ReportTable("Each member's composure", header, rows, note=note)


def _build_part_table(result: CampaignResult) -> ReportTable:
    rows = [
        [
            result.job.scenarios[part_id].title,
            *map(sections.format_probability_cell, (*part.outcomes.values(), part.lost)),
        ]
        for part_id, part in result.parts.items()
        if part.plays
    ]
    header = ["", *map(str.capitalize, result.outcomes), "Someone lost"]
    return ReportTable("Each story, when it is played", header, rows)


def _build_ending_table(result: CampaignResult) -> ReportTable:
    finale = result.job.campaign.finale
    scenes = result.job.scenarios[finale.id].scenes if finale else {}
    rows = [
        [
            f"{scenes[key].title} ({key})" if key in scenes and scenes[key].title else key,
            result.ending_outcomes[key],
            format_precise_percent(share),
            format_margin(share, result.runs),
        ]
        for key, share in result.endings.items()
    ]
    note = _describe_omitted_rows(len(rows))
    return ReportTable("Endings", [""] * 4, rows[:_MAX_ROWS], (0, 1), note)
