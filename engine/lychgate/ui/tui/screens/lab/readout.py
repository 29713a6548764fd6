"""Build the blocks of the lab's right pane from `EncounterOdds`: verdict, harm table, charts."""

from collections.abc import Callable
from functools import partial

from textual.content import Content
from textual.style import Style

from lychgate.gm_tools.encounter_odds import EncounterOdds
from lychgate.gm_tools.lab.experiment import ROUGH_RUNS
from lychgate.gm_tools.reports import sections
from lychgate.gm_tools.reports.odds_report import describe_fight, list_odds_notes, rate_odds
from lychgate.gm_tools.reports.terminal_report import TerminalReport, format_bar
from lychgate.gm_tools.risk_rating import GRADES
from lychgate.simulation.risks import DIES, SEVERE, PartyRisks, get_margin_of_error
from lychgate.text_format import capitalize_first, format_percent
from lychgate.ui.tui.palette import ACCENT, BOLD, DANGER, MUTED, NORMAL, SUCCESS
from lychgate.ui.tui.text_layout import fit_to_width, join_content, to_content
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_paragraph

_GRADE_STYLES = dict(zip(GRADES, (SUCCESS, SUCCESS, ACCENT, DANGER, DANGER), strict=True))
_MAX_NAME_WIDTH = 13
_MAX_BAR_WIDTH = 12


def is_rough(odds: EncounterOdds) -> bool:
    return odds.runs == ROUGH_RUNS


def describe_method(odds: EncounterOdds) -> str:
    if not odds.runs:
        return "exact odds"
    margin = 100 * get_margin_of_error(0.5, odds.runs)
    if is_rough(odds):
        return f"rough: {odds.runs:,} samples, ±{margin:.0f}%; refining…"
    return f"sampled {odds.runs:,} times, ±{margin:.0f}%"


def build_summary(odds: EncounterOdds, is_stale: bool, spacing: Block) -> list[Block]:
    """If `is_stale`, the figures are for an earlier experiment, and are dimmed."""
    verdict, style = rate_odds(odds), MUTED if is_stale else NORMAL
    grade = to_content(
        f"{verdict.label}. ", (MUTED if is_stale else _GRADE_STYLES[verdict.label]) + BOLD
    )
    fight = [build_paragraph(describe_fight(odds), style)] if odds.fight else []
    members = Block(partial(_format_harm_table, odds.risks, style))
    risk_text = f"Risk to {verdict.format_probabilities()}."
    if verdict.retainer_probability:
        risk_text += f" To retainers, not graded: {format_percent(verdict.retainer_probability)}."
    return [build_paragraph(grade + to_content(risk_text, style)), *fight, spacing, members]


def build_unsimulated_blocks(odds: EncounterOdds) -> list[Block]:
    note = sections.describe_unsimulated_entries(odds.unsimulated_entries)
    return [GAP, build_paragraph(note, MUTED)] if note else []


def build_details(odds: EncounterOdds) -> list[Block]:
    """Return the charts and notes that only a tall terminal shows."""

    def add_charts(report: TerminalReport) -> None:
        sections.add_distribution_sections(report, odds.risks)
        sections.add_affected_count_section(report, odds.risks, [SEVERE])

    notes = [*rate_odds(odds).format_details(), *list_odds_notes(odds)]
    return [build_report_block(add_charts), GAP, build_paragraph(" ".join(notes), MUTED)]


def build_report_block(add_sections: Callable[[TerminalReport], None]) -> Block:
    """Render the sections that `add_sections` adds to a terminal report."""

    def build_lines(width: int) -> list[Content]:
        add_sections(report := TerminalReport(width=width))
        return [fit_to_width(line, width) for line in str(report).splitlines()]

    return Block(build_lines)


def _format_harm_table(risks: PartyRisks, style: Style, width: int) -> list[Content]:
    """Format a row for each member. If columns must be dropped, the graded harms are kept."""
    names, probabilities = sections.build_harm_header(risks)[1:], sections.build_harm_rows(risks)
    name_width = min(_MAX_NAME_WIDTH, max(to_content(name).cell_length for name in names))
    titles = {
        harm: _split_title(sections.get_harm_labels(risks.rule_set)[harm]) for harm in probabilities
    }
    widths = {harm: 2 + max(4, *map(len, title)) for harm, title in titles.items()}
    available_width, included = width - name_width, set()
    possible = [harm for harm in (DIES, *probabilities) if any(probabilities.get(harm, ()))]
    for harm in dict.fromkeys([SEVERE, *possible[:1], next(iter(probabilities)), *possible]):
        if widths[harm] <= available_width:
            available_width -= widths[harm]
            included.add(harm)
    graded = probabilities.keys() & {DIES, SEVERE}
    columns = [harm for harm in probabilities if harm in included]
    lines = [
        to_content(
            " " * name_width + "".join(titles[harm][level].rjust(widths[harm]) for harm in columns),
            MUTED,
        )
        for level in (0, 1)
    ]
    for index, name in enumerate(names):
        cells = "".join(
            sections.format_probability_cell(probabilities[harm][index]).rjust(widths[harm])
            for harm in columns
        )
        bar = (
            format_bar(
                max(probabilities[harm][index] for harm in graded),
                min(_MAX_BAR_WIDTH, available_width - 1),
            )
            if available_width > _MAX_BAR_WIDTH // 2
            else ""
        )
        row_style = style + BOLD if index == len(risks.members) else style
        lines.append(
            join_content(
                [
                    fit_to_width(to_content(name, row_style), name_width)
                    + to_content(cells, row_style),
                    to_content(bar),
                ],
                " ",
            )
        )
    return lines


def _split_title(title: str) -> tuple[str, str]:
    tokens = capitalize_first(title).split()
    splits = ((" ".join(tokens[:index]), " ".join(tokens[index:])) for index in range(len(tokens)))
    return min(splits, key=lambda lines: max(map(len, lines)))
