"""Builds the output of `lychgate saves show --json`. docs/saves.md documents each key.

The keys are independent of the save format: no struct is serialized whole.
"""

from typing import Any

from lychgate.campaign.history import (
    HISTORY_LINE_MARKERS,
    Chapters,
    get_composure_series,
    list_marks,
)
from lychgate.campaign.storage.save_format import SaveFile
from lychgate.campaign.storage.store import SaveStore
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.party.file_format import get_all_file_values
from lychgate.party.model import DepartedMember
from lychgate.rules.character import Character


def build_save_summary(save: SaveStore, contents: SaveFile) -> dict[str, Any]:
    """Return JSON-compatible data for `contents`, the result of `save.read()`."""
    state = contents.get_state()
    party = state.party
    chapters = save.read_all_chapters(contents, HISTORY_LINE_MARKERS)
    return {
        "name": save.name,
        "format": contents.format,
        "rules": party.rules,
        "party": party.name,
        "seed": state.seed,
        "runs": state.chapter,
        "stage": state.stage,
        "scenario": state.run.scenario,
        "scene": state.run.written_scene,
        "variables": state.run.variables,
        "items": state.run.items,
        "item_counts": state.run.get_item_counts(),
        "gold": party.gold,
        "members": [_build_member_summary(member, chapters) for member in party.members],
        "departed": list(map(_build_departed_summary, party.departed)),
        "endings": party.endings,
        "kept": party.kept,
        "carried": party.items,
        "campaign": _build_campaign_summary(party.campaign) if party.campaign else None,
    }


def _build_campaign_summary(progress: CampaignProgress) -> dict[str, Any]:
    return {
        "id": progress.id,
        "title": progress.title,
        "part": progress.part,
        "night": progress.night,
        "nights": progress.night_count,
        "played": progress.outcomes,
        "open": [] if progress.outcome else list(progress.open_nights),
        "outcome": progress.outcome,
        "finished": progress.is_finished,
    }


def _build_departed_summary(member: DepartedMember) -> dict[str, Any]:
    keys = ("name", "pronouns", "lost_at", "background", "want", "voice", "bonds")
    return {key: getattr(member, key) for key in keys} | {"fate": member.status}


def _build_member_summary(member: Character, chapters: Chapters) -> dict[str, Any]:
    return get_all_file_values(member) | {
        "fate": member.status,
        "grudges": {name: cause for name, cause in member.grudges.items() if cause},
        "debts": {name: cause for name, cause in member.debts.items() if cause},
        "history": [
            {"scenario": mark.scenario, "mark": mark.mark, "cause": mark.cause}
            for mark in list_marks(member, chapters)
        ],
        "composure_chart": get_composure_series(member, chapters),
    }
