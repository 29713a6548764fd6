"""Decides which campaign a save goes on with."""

from lychgate.campaign.command_hints import format_party_option, format_save_option
from lychgate.errors import LychgateError
from lychgate.party.campaign_progress import CampaignProgress
from lychgate.scenario.campaign_loader import is_campaign, load_campaign
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.discovery import is_existing_source


def resolve_saved_campaign(
    progress: CampaignProgress, requested_campaign: Campaign | None, save_name: str
) -> Campaign:
    """Return `requested_campaign`, or else the campaign at `progress.source`.

    Raises LychgateError if there is none, or if it is at another source and has another id.
    """
    status = f'The save "{save_name}" is in the campaign {progress.title}'
    party_option = format_party_option(save_name)
    if requested_campaign:
        if progress.source == requested_campaign.source or progress.id == requested_campaign.id:
            return requested_campaign
        raise LychgateError(
            f"{status} ({progress.source}), and {requested_campaign.title} "
            f"({requested_campaign.source}) is another campaign. "
            f"Finish the first, or take its party into a new game with {party_option}."
        )
    if is_existing_source(progress.source) and is_campaign(progress.source):
        return load_campaign(progress.source)
    raise LychgateError(
        f"{status}, which is no longer at {progress.source}. If it has moved, run: "
        f"lychgate play NEW-PLACE {format_save_option(save_name)}\n"
        f"To take its party into another game, use {party_option}."
    )
