"""`PartyScreen` shows each member's sheet and history, the run status, losses and endings.

Other screens reuse `build_sheet` and `build_roster`.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from textual.content import Content

from lychgate.campaign import history
from lychgate.campaign.catalog import get_ending_titles
from lychgate.campaign.session import Session
from lychgate.party.house_rules import describe_house_rules
from lychgate.party.model import Party
from lychgate.party.profile import build_profile_sections
from lychgate.rules.character import STATUS_LABELS, Character
from lychgate.ui.plain.formatting import format_composure_chart
from lychgate.ui.tui.palette import DANGER, FAINT, MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, MENU_BINDINGS, ListDetailScreen, bind_key
from lychgate.ui.tui.text_layout import join_content, to_content
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_grid,
    build_heading,
    build_paragraph,
    build_section,
    build_table,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem
from lychgate.ui.tui.widgets.party_panel import (
    MemberCard,
    format_meters,
    format_mind_summary,
    format_run_status,
)

CHART_HEIGHT = 3


class PartyScreen(ListDetailScreen):
    BINDINGS = [bind_key("p", "close_screen"), *BACK_BINDINGS, *MENU_BINDINGS]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chapters = session.list_history_chapters()
        self.heading = session.party.name

    def get_status(self) -> Content:
        return to_content(self._session.party.rule_set.title, MUTED)

    def build_entries(self) -> Sequence[MenuEntry]:
        party = self._session.party
        rows = [
            MenuItem(
                member.name,
                value=STATUS_LABELS.get(member.status)
                or ("leads" if member is party.leader else " "),
                build_detail=partial(self._build_member_detail, member),
            )
            for member in party.members
        ]
        return [
            *rows,
            GAP,
            MenuItem("How things stand", build_detail=self._build_status_detail),
            MenuItem("Those who are gone", build_detail=partial(_build_losses_detail, party)),
            MenuItem("Endings found", build_detail=self._build_endings_detail),
        ]

    def _build_member_detail(self, member: Character) -> list[Block]:
        series = history.get_composure_series(member, self._chapters)
        chart = Block(partial(_format_chart, series))
        history_blocks = []
        for scenario, marks in groupby(
            history.list_marks(member, self._chapters), lambda mark: mark[0]
        ):
            history_blocks += [
                build_paragraph(scenario, MUTED),
                *(build_paragraph(str(mark), prefix="· ") for mark in marks),
            ]
        return [
            *_build_sheet_header(self._session.party, member),
            *_build_profile_sections(self._session.party, member),
            *build_section(
                "Mind over time", chart, build_paragraph(format_composure_chart(series), MUTED)
            ),
            *_build_sheet_sections(self._session.party, member),
            *build_section(
                "History", *(history_blocks or [build_paragraph("Unmarked, so far.", MUTED)])
            ),
        ]

    def _build_status_detail(self) -> list[Block]:
        session = self._session
        format_status = partial(format_run_status, session.get_run_status(), session.party.gold)
        rows = [("Chapter", str(session.state.chapter)), ("Seed", str(session.state.seed))]
        if progress := session.party.campaign:
            position = ("Campaign", f"{progress.title}, {progress.describe_position()}")
            rows[:0] = [position, ("To come", progress.describe_remaining() or "no more nights")]
        rows += [("Save", session.save.name)] if session.save else []
        return [build_heading("How things stand"), GAP, build_table(rows), Block(format_status)]

    def _build_endings_detail(self) -> list[Block]:
        session, blocks = self._session, [build_heading("Endings found")]
        for scenario, ending_ids in session.party.endings.items():
            title, titles, total = get_ending_titles(scenario, ending_ids, session.scenario)
            count = f": {len(titles)} of {total}" if total else ""
            blocks += build_section(
                title + count, *(build_paragraph(ending, prefix="· ") for ending in titles)
            )
        return (
            blocks if session.party.endings else [*blocks, GAP, build_paragraph("None yet.", MUTED)]
        )


def build_sheet(party: Party, member: Character) -> list[Block]:
    return [
        *_build_sheet_header(party, member),
        *_build_sheet_sections(party, member),
        *_build_profile_sections(party, member),
    ]


def build_roster(party: Party) -> list[Block]:
    """Summarize a party in three lines for each member."""
    blocks = [build_paragraph(f"{party.rule_set.title}, with {party.gold:,} gold", MUTED)]
    if party.house_rules:
        blocks.append(build_paragraph(describe_house_rules(party.house_rules), MUTED))
    for card in (MemberCard.from_member(party, member) for member in party.members):
        blocks += [
            GAP,
            build_paragraph(card.format_name() + to_content(f"  {card.view.archetype}", MUTED)),
        ]
        blocks += [
            build_paragraph(
                join_content([format_mind_summary(card), card.format_conditions()], "  ")
            )
        ]
        blocks += [build_paragraph(card.view.summary, MUTED)]
    return blocks


def _build_sheet_header(party: Party, member: Character) -> list[Block]:
    card = MemberCard.from_member(party, member)
    archetype = build_paragraph(card.view.archetype, MUTED)
    return [build_heading(member.name), archetype, GAP, Block(partial(format_meters, card))]


def _format_chart(series: Sequence[float], width: int) -> list[Content]:
    """Draw `series` (values from 0 to 1) as CHART_HEIGHT stacked sparklines."""
    width = max(1, width - 1)
    points = [point for point in series for _ in range(max(1, min(3, width // len(series))))]
    lines = []
    for band in reversed(range(CHART_HEIGHT)):
        bars = history.format_sparkline([point * CHART_HEIGHT - band for point in points], width)
        lines.append(
            to_content("│", FAINT) + to_content(bars.replace("▁", " ") if band else bars, MUTED)
        )
    return lines


def _build_sheet_sections(party: Party, member: Character) -> list[Block]:
    sections = party.rule_set.build_sheet_view(member).sections
    return [
        block
        for title, rows in sections.items()
        for block in build_section(title, build_grid(rows))
    ]


def _build_profile_sections(party: Party, member: Character) -> list[Block]:
    return [
        block
        for title, rows in build_profile_sections(party, member).items()
        for block in build_section(title, build_table(rows))
    ]


def _build_losses_detail(party: Party) -> list[Block]:
    rows = [
        (member.name, to_content(STATUS_LABELS.get(member.status, "Gone"), DANGER))
        for member in party.list_lost_members()
    ]
    return [
        build_heading("Those who are gone"),
        GAP,
        build_table(rows) if rows else build_paragraph("No one, yet.", MUTED),
    ]
