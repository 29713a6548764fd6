"""The requests that screens post to `LychgateApp`, which owns the screen stack.

An `Open...` request names a screen without importing it; `routes.py` constructs the screen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from textual.message import Message
from textual.screen import Screen

if TYPE_CHECKING:
    from lychgate.campaign.catalog import PartyListing
    from lychgate.party.model import Party
    from lychgate.scenario.campaign_model import Campaign
    from lychgate.scenario.model import Scenario

Destination = Literal["latest_save", "saves", "parties", "lab", "help"]


class AppRequest(Message):
    """Handled in posting order, and before any key that is already queued."""


@dataclass
class RunCommand(AppRequest):
    """Call `command` with the same error handling and view refresh as a key binding."""

    command: Callable[[], object]


@dataclass
class PushScreen(AppRequest):
    screen: Screen[None]
    clear_stack: bool = False  # first close every screen above the root


class CloseScreen(AppRequest):
    """Close the active screen, or exit if it is the root."""


@dataclass
class ShowError(AppRequest):
    error: Exception


@dataclass
class OpenDestination(AppRequest):
    destination: Destination


@dataclass
class OpenNewGame(AppRequest):
    party_listing: "PartyListing | None" = None


@dataclass
class OpenNextScenario(AppRequest):
    party: "Party"
    on_select: "Callable[[Scenario | Campaign], None]"
