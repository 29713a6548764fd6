"""`PartyPanel`, the game's sidebar: the members' meters, then foes, clocks and items.

It tries layouts from the most detailed to the most compact, and uses the first that fits.
"""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from textual.content import Content

from lychgate.campaign.member_summary import MemberSummary, build_member_summary
from lychgate.campaign.session import RunStatus
from lychgate.party.model import Party
from lychgate.rules.character import Character
from lychgate.rules.sheet_view import BoxTrack, Gauge
from lychgate.text_format import format_count
from lychgate.ui.tui.palette import ACCENT, BOLD, DANGER, FAINT, MUTED, NORMAL
from lychgate.ui.tui.text_layout import (
    BLANK,
    fit_to_width,
    join_content,
    justify_pair,
    to_content,
    wrap_hanging,
)
from lychgate.ui.tui.widgets.canvas import Canvas

MIN_DETAILED_WIDTH = 32
LABEL_WIDTH = 8  # the minimum, which aligns the members' meters
MIND_SUMMARY_WIDTH = 15  # of the one-line summary of all mind tracks
MAX_CLOCK_PIPS = 12  # a larger clock is shown as a fraction
MET_TRIGGER_SIGN = "▲"
_NO_STATUS = RunStatus([], [], [])
_MARKS = {
    "empty": to_content("·", MUTED),
    "slash": to_content("/", DANGER + BOLD),
    "cross": to_content("X", ACCENT + BOLD),
}


class MemberCard(MemberSummary):
    """A `MemberSummary`, with the formatting that the panel and the sheets share."""

    @classmethod
    def from_member(
        cls, party: Party, member: Character, status: RunStatus = _NO_STATUS
    ) -> "MemberCard":
        return cls(
            *build_member_summary(party, member, status.scene_themes, status.summary_episode)
        )

    def format_name(self) -> Content:
        return to_content(self.name, MUTED if self.status_label else NORMAL + BOLD)

    def format_conditions(self) -> Content:
        return to_content(self.status_label or ", ".join(self.view.conditions), DANGER)

    def format_triggers(self) -> Content:
        """Format the triggers with their depths, and "hardened". An absent member has none."""
        if self.status_label:
            return BLANK
        parts = [
            to_content(f"{MET_TRIGGER_SIGN}{theme} {depth}", ACCENT + BOLD)
            if is_met
            else to_content(f"{theme} {depth}", MUTED)
            for theme, depth, is_met in self.triggers
        ]
        return join_content([*parts, to_content("hardened" * self.is_hardened, MUTED)], ", ")

    @property
    def has_met_trigger(self) -> bool:
        return any(trigger.is_met for trigger in self.triggers)


class PartyPanel(Canvas):
    def show_party(self, party: Party, status: RunStatus) -> None:
        cards = [MemberCard.from_member(party, member, status) for member in party.members]
        status = status._replace(items=list(status.items))
        gold = party.gold

        def build_lines(width: int, height: int) -> list[Content]:
            lines = _format_panel(cards, status, gold, max(8, width - 2), height)
            return [to_content("│ ", FAINT) + line for line in [*lines, *[BLANK] * height][:height]]

        self.set_content((cards, status, gold), build_lines)


def _format_panel(
    cards: Sequence[MemberCard], status: RunStatus, gold: int, width: int, height: int
) -> list[Content]:
    """Return the first layout that fits. The run status is abbreviated before member data is."""
    full, brief = format_run_status(status, gold, width), _format_brief_status(status, gold, width)
    detailed_layouts = (
        [(_layout_detailed_spaced, full), (_layout_detailed, full)]
        if width >= MIN_DETAILED_WIDTH
        else []
    )
    compact_layouts = [
        (_layout_summary_spaced, full),
        (_layout_summary, full),
        (_layout_summary, brief),
        (_layout_three_lines, brief),
        (_layout_two_lines, brief),
    ]
    layouts = [*detailed_layouts, *compact_layouts]
    if sum(1 if card.status_label else 2 for card in cards) + len(brief) > height:
        layouts = []  # None of them can fit, and building them is slow for a large party.
    for layout, status_lines in [
        *layouts,
        (_layout_single_line, full),
        (_layout_single_line, brief),
    ]:
        party = layout(cards, width)
        if (spare_line_count := height - len(party) - len(status_lines)) >= 0:
            return [*party, BLANK, *status_lines] if spare_line_count else party + status_lines
    return [*(party + status_lines)[: height - 1], to_content("… p shows the rest", MUTED)]


def format_run_status(status: RunStatus, gold: int, width: int) -> list[Content]:
    lines = [to_content("─" * width, FAINT)]
    if status.foes:
        lines += wrap_hanging("", _format_foes(status), width)
    for name, count, size in status.clocks:
        lines += wrap_hanging("", to_content(f"{name} ") + _format_clock(count, size), width)
    return lines + wrap_hanging("", _format_inventory(status, gold), width)


def _format_brief_status(status: RunStatus, gold: int, width: int) -> list[Content]:
    clocks = [
        justify_pair(to_content(name), _format_clock(count, size), width)
        for name, count, size in status.clocks
    ]
    foes = [fit_to_width(_format_foes(status), width)] if status.foes else []
    return [
        to_content("─" * width, FAINT),
        *foes,
        *clocks,
        fit_to_width(_format_inventory(status, gold), width),
    ]


def _format_foes(status: RunStatus) -> Content:
    count = to_content(f"{format_count(len(status.foes), 'foe')}: ", DANGER + BOLD)
    return count + to_content(", ".join(status.foes), DANGER)


def _format_clock(count: int, size: int) -> Content:
    if size > MAX_CLOCK_PIPS:
        return to_content(f"{count}/{size}", ACCENT)
    return to_content("●" * min(count, size), ACCENT) + to_content("○" * (size - count), MUTED)


def _format_inventory(status: RunStatus, gold: int) -> Content:
    return to_content(", ".join([f"{gold:,} gold", *status.items]), MUTED)


def format_meters(card: MemberCard, width: int) -> list[Content]:
    """Format one row for each mind track, with body gauges and conditions beside or below."""
    view = card.view
    available_width = max(
        LABEL_WIDTH, *(len(track.label) + 1 for track in (*view.mind, *view.body))
    )
    mind = [
        fit_to_width(to_content(track.label, MUTED), available_width)
        + _format_track(track, width - available_width)
        for track in view.mind
    ]
    body = [
        fit_to_width(to_content(track.label, MUTED), available_width)
        + _format_gauge_value(track, card)
        for track in view.body
    ]
    left = max(line.cell_length for line in mind) + 3
    if left + max((line.cell_length for line in body), default=0) > width:
        return mind + body + _wrap_conditions(card, width)
    body += _wrap_conditions(card, width - left)
    return [
        fit_to_width(mind_line, left) + body_line
        for mind_line, body_line in zip_longest(mind, body, fillvalue=BLANK)
    ]


def _layout_detailed_spaced(cards: Sequence[MemberCard], width: int) -> list[Content]:
    return [line for card in cards for line in (BLANK, *_layout_detailed([card], width))][1:]


def _layout_detailed(cards: Sequence[MemberCard], width: int) -> list[Content]:
    lines = []
    for card in cards:
        archetype = to_content(card.view.archetype, MUTED)
        fits = card.format_name().cell_length + archetype.cell_length < width
        lines.append(justify_pair(card.format_name(), archetype if fits else BLANK, width))
        lines += (_wrap_conditions if card.status_label else format_meters)(card, width)
        lines += _wrap_triggers(card, width)
    return lines


def _layout_summary_spaced(cards: Sequence[MemberCard], width: int) -> list[Content]:
    return (
        _format_legend(cards)
        + [line for card in cards for line in (BLANK, *_format_member_summary(card, width))][1:]
    )


def _layout_summary(cards: Sequence[MemberCard], width: int) -> list[Content]:
    return _format_legend(cards) + [
        line for card in cards for line in _format_member_summary(card, width)
    ]


def _format_member_summary(card: MemberCard, width: int) -> list[Content]:
    return [
        fit_to_width(card.format_name(), width),
        *_format_meter_summary(card),
        *_wrap_conditions(card, width),
        *_wrap_triggers(card, width),
    ]


def _layout_three_lines(cards: Sequence[MemberCard], width: int) -> list[Content]:
    lines = _format_legend(cards)
    for card in cards:
        lines += [_format_name_line(card, card.format_conditions(), width)]
        lines += _format_meter_summary(card)
        if triggers := card.format_triggers():
            lines.append(fit_to_width(triggers, width))
    return lines


def _layout_two_lines(cards: Sequence[MemberCard], width: int) -> list[Content]:
    """Beside each name, the conditions and the triggers share a line. A met trigger goes first."""
    lines = _format_legend(cards)
    for card in cards:
        parts = [card.format_conditions(), card.format_triggers()]
        states = join_content(reversed(parts) if card.has_met_trigger else parts, ", ")
        lines += [_format_name_line(card, states, width), *_format_meter_summary(card)]
    return lines


def _format_name_line(card: MemberCard, states: Content, width: int) -> Content:
    name = card.format_name()
    available_width = max(width // 2, width - name.cell_length - 1)
    return justify_pair(name, fit_to_width(states, min(available_width, states.cell_length)), width)


def _layout_single_line(cards: Sequence[MemberCard], width: int) -> list[Content]:
    """Format one line of mind tracks for each member; "!" marks an injury or condition."""
    lines = [_format_track_labels(card.view.mind).right(width) for card in cards[:1]]
    for card in cards:
        flag = to_content("!" if card.is_injured or card.view.conditions else " ", DANGER + BOLD)
        if card.has_met_trigger:
            flag = to_content(MET_TRIGGER_SIGN, ACCENT + BOLD)
        mind = flag + format_mind_summary(card)
        mind = card.format_conditions() if card.status_label else mind
        lines.append(fit_to_width(card.format_name(), width - mind.cell_length) + mind)
    return lines


def _wrap_conditions(card: MemberCard, width: int) -> list[Content]:
    return wrap_hanging("", card.format_conditions(), width) if card.format_conditions() else []


def _wrap_triggers(card: MemberCard, width: int) -> list[Content]:
    triggers = card.format_triggers()
    return wrap_hanging("", triggers, width) if triggers else []


def _format_legend(cards: Sequence[MemberCard]) -> list[Content]:
    if not cards:
        return []
    view = max((card.view for card in cards), key=lambda view: len(view.body))
    body = to_content(" ".join(track.label[:3] for track in view.body), MUTED)
    return [_pad_mind_summary(_format_track_labels(view.mind)) + body]


def _pad_mind_summary(summary: Content) -> Content:
    return fit_to_width(summary, max(MIND_SUMMARY_WIDTH, summary.cell_length) + 2)


def _format_track_labels(mind: Sequence[Gauge | BoxTrack]) -> Content:
    labels = (
        track.label[: len(track.boxes)].ljust(len(track.boxes))
        if isinstance(track, BoxTrack)
        else track.label.ljust(MIND_SUMMARY_WIDTH)
        for track in mind
    )
    return to_content(" ".join(labels), MUTED)


def _format_meter_summary(card: MemberCard) -> list[Content]:
    if card.status_label:
        return []
    body = join_content((_format_gauge_value(track, card) for track in card.view.body), " ")
    return [_pad_mind_summary(format_mind_summary(card)) + body]


def format_mind_summary(card: MemberCard) -> Content:
    tracks = (
        join_content(_MARKS[box] for box in track.boxes)
        if isinstance(track, BoxTrack)
        else _format_bar(track, MIND_SUMMARY_WIDTH)
        for track in card.view.mind
    )
    return join_content(tracks, " ")


def _format_track(track: Gauge | BoxTrack, available_width: int) -> Content:
    if isinstance(track, Gauge):
        return _format_bar(track, min(available_width, 26))
    return _format_boxes(tuple(track.boxes))


@cache  # The panel is rebuilt after most choices, and there are few distinct tracks.
def _format_boxes(boxes: tuple[str, ...]) -> Content:
    marks = (to_content(" ") if box == "empty" else _MARKS[box] for box in boxes)
    return join_content(to_content("[", FAINT) + mark + to_content("]", FAINT) for mark in marks)


def _format_bar(gauge: Gauge, available_width: int) -> Content:
    value_text = f"{gauge.value}/{gauge.maximum}".rjust(6)
    cells = max(0, available_width - len(value_text))
    fraction = min(1, max(0, gauge.value) / max(1, gauge.maximum))
    full = max(fraction > 0, int(fraction * cells))
    style = NORMAL if fraction > 2 / 3 else ACCENT if fraction > 1 / 3 else DANGER
    return (
        to_content("━" * full, style)
        + to_content("┄" * (cells - full), FAINT)
        + to_content(value_text, style)
    )


def _format_gauge_value(gauge: Gauge, card: MemberCard) -> Content:
    """Format value/maximum. The first body gauge is red if the member is injured."""
    is_injured = card.is_injured and gauge is card.view.body[0]
    return to_content(f"{gauge.value}/{gauge.maximum}", DANGER if is_injured else MUTED)
