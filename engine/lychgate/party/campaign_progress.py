"""`CampaignProgress`: a party's position in a campaign, which saves store."""

from typing import Literal

from msgspec import Struct

from lychgate.text_format import format_list


class CampaignProgress(Struct, forbid_unknown_fields=True):
    """The default is that of a party in no campaign. The titles let a save be listed by itself."""

    night: int = 0  # the night being played, from 1, or between nights the last one played
    night_count: int = 0  # the finale included
    outcomes: dict[str, str] = {}  # of the finished nights, by scenario id, in order of play
    id: str = ""
    source: str = ""  # as `Campaign.source`
    title: str = ""
    # The kind of the current chapter; empty until the run that the party was in has ended.
    part: Literal["", "prologue", "night", "interlude", "finale", "epilogue"] = ""
    is_choosing: bool = False  # the current chapter's night has not been chosen yet
    open_nights: dict[str, str] = {}  # the titles of the nights not begun, by scenario id
    finale_title: str = ""  # empty if there is no finale, or it has begun
    downtime_days: int = 0  # of the last night's ending
    outcome: str = ""  # the campaign's own; once it is set, only the epilogue follows
    is_finished: bool = False

    @property
    def is_under_way(self) -> bool:
        return bool(self.part) and not self.is_finished

    @property
    def last_outcome(self) -> str:
        return next(reversed(self.outcomes.values()), "")

    def evaluate_query(self, name: str) -> int | str:
        """Return the value of `campaign.NAME`, for a key of CAMPAIGN_QUERY_TYPES."""
        outcomes = list(self.outcomes.values())
        values: dict[str, int | str] = {
            "night": self.night,
            "nights": self.night_count,
            "last": next(reversed(self.outcomes), ""),
            "outcome": self.last_outcome,
            "victories": outcomes.count("victory"),
            "defeats": outcomes.count("defeat"),
        }
        return values[name]

    def list_remaining_titles(self) -> list[str]:
        """Return the titles of the nights that will still be played, the finale last."""
        titles = (*self.open_nights.values(), self.finale_title)
        return [] if self.outcome else list(filter(None, titles))

    def describe_position(self) -> str:
        """Return a phrase such as "night 3 of 6" or "prologue"."""
        if self.is_finished:
            return f"ended ({self.outcome})"
        if self.is_choosing:
            return f"before night {self.night + 1} of {self.night_count}"
        if self.part in ("night", "finale", "interlude"):
            prefix = "after " if self.part == "interlude" else ""
            return f"{prefix}night {self.night} of {self.night_count}"
        return self.part or "not yet begun"

    def describe_remaining(self) -> str:
        """Return the nights still to come as a phrase, or "" if there are none."""
        if self.outcome:
            return ""
        nights = format_list(list(self.open_nights.values()))
        separator = "; then " if nights and self.finale_title else ""
        return f"{nights}{separator}{self.finale_title}"
