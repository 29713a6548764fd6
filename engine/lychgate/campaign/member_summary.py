"""`MemberSummary`: one member as the party panel and plain mode's party list show them."""

from typing import NamedTuple

from msgspec.structs import replace

from lychgate.party.model import Party
from lychgate.party.profile import list_triggers
from lychgate.rules.character import STATUS_LABELS, Character
from lychgate.rules.sheet_view import BoxTrack, Gauge, SheetView
from lychgate.runtime.state import SymptomEpisode


class TriggerSummary(NamedTuple):
    theme: str
    depth: int
    is_met: bool  # by the current scene


class MemberSummary(NamedTuple):
    name: str
    view: SheetView
    status_label: str  # if not empty, it is shown in place of the meters
    is_injured: bool
    triggers: tuple[TriggerSummary, ...]  # those met first, and then the deepest
    is_hardened: bool


def build_member_summary(
    party: Party,
    member: Character,
    scene_themes: tuple[str, ...] = (),
    episode: SymptomEpisode | None = None,
) -> MemberSummary:
    """With `episode`, return the summary as that symptom falsifies it."""
    triggers = [
        TriggerSummary(theme, depth, theme in scene_themes)
        for theme, depth in list_triggers(member)
    ]
    summary = MemberSummary(
        member.name,
        party.rule_set.build_sheet_view(member),
        STATUS_LABELS.get(member.status, ""),
        member.injury > 0,
        tuple(sorted(triggers, key=lambda trigger: not trigger.is_met)),
        member.is_hardened,
    )
    return _apply_symptom(summary, episode) if episode and member.is_present else summary


def _apply_symptom(summary: MemberSummary, episode: SymptomEpisode) -> MemberSummary:
    view = summary.view
    if episode.kind == "hidden_minds":
        mind = [_clear_track(track) for track in view.mind]
        return summary._replace(view=replace(view, mind=mind, conditions=["Unreadable"]))
    if summary.name != episode.member_name:
        return summary
    if episode.kind == "refused_role":
        return summary._replace(status_label="Keeping apart")
    if episode.kind == "false_injury":
        conditions = ["Sick and faint", *view.conditions]
        return summary._replace(view=replace(view, body=[], conditions=conditions), is_injured=True)
    mind = [_clear_track(track) for track in view.mind]
    return summary._replace(
        view=replace(view, mind=mind, conditions=['"Quite well"']), is_injured=False, triggers=()
    )


def _clear_track(track: Gauge | BoxTrack) -> Gauge | BoxTrack:
    if isinstance(track, Gauge):
        return replace(track, value=track.maximum)
    return replace(track, boxes=("empty",) * len(track.boxes))
