"""Lists the parties, saves and reached endings that the menus offer."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from lychgate import resources
from lychgate.campaign.command_hints import SAVE_PREFIX
from lychgate.campaign.party_lookup import (
    READY_MADE_PREFIX,
    find_conflicting_spellings,
    find_party_file,
    format_file_reference,
    list_user_party_files,
)
from lychgate.campaign.storage.store import (
    AmbiguousSaveNameError,
    SaveListing,
    list_saves,
    read_listing,
)
from lychgate.errors import LychgateError
from lychgate.party.file_format import read_party_file
from lychgate.party.model import Party
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario

_load_bundled_scenario = cache(load_scenario)  # each party view lists their endings


class PartyListing(NamedTuple):
    kind: Literal["own", "ready-made", "save"]
    name: str  # a valid value for --party
    party: Party | None
    path: Path | None = None
    error: str = ""


def list_saves_cached() -> list[SaveListing]:
    """Like `list_saves`, but decode only changed saves. Callers must not mutate the states."""
    return list_saves(
        lambda directory: _read_listing_cached(directory, _get_file_signatures(directory))
    )


def _get_file_signatures(directory: Path) -> frozenset[object]:
    with suppress(OSError):  # another process may be renaming the files
        stats = [file.stat(follow_symlinks=False) for file in os.scandir(directory)]
        return frozenset((stat.st_mtime_ns, stat.st_ino, stat.st_size) for stat in stats)
    return frozenset([object()])  # equal to no cache key


@lru_cache(maxsize=2048)
def _read_listing_cached(directory: Path, file_signatures: frozenset[object]) -> SaveListing:
    """`file_signatures` is only part of the cache key."""
    return read_listing(directory)


def list_available_parties(saves: Iterable[SaveListing]) -> list[PartyListing]:
    listings = [
        _load_listed_party(PartyListing("own", name, None, path))
        for name, path in list_user_party_files().items()
    ]
    listings += [
        _load_listed_party(PartyListing("ready-made", party_id, None, find_party_file(party_id)))
        for party_id in list_bundled_party_ids()
    ]
    listings += [PartyListing("save", save.name, save.state.party) for save in saves if save.state]
    return [listing._replace(name=_get_unambiguous_name(listing)) for listing in listings]


def _get_unambiguous_name(listing: PartyListing) -> str:
    with suppress(AmbiguousSaveNameError):
        if find_party_file(listing.name) == listing.path and not find_conflicting_spellings(
            listing.name
        ):
            return listing.name
    if listing.kind == "own" and listing.path:
        return format_file_reference(listing.path)
    return (SAVE_PREFIX if listing.kind == "save" else READY_MADE_PREFIX) + listing.name


def _load_listed_party(listing: PartyListing) -> PartyListing:
    try:
        return listing._replace(party=read_party_file(listing.path) if listing.path else None)
    except LychgateError as error:
        return listing._replace(error=str(error))


def collect_endings(saves: Iterable[SaveListing]) -> dict[str, list[str]]:
    """Return the ending scene ids that the parties of `saves` have reached, by scenario id."""
    endings: dict[str, list[str]] = {}
    for save in saves:
        for scenario, scenes in save.state.party.endings.items() if save.state else ():
            endings[scenario] = list(dict.fromkeys([*endings.get(scenario, ()), *scenes]))
    return endings


def get_ending_titles(
    scenario_id: str, reached_ids: Sequence[str], loaded_scenario: Scenario | None = None
) -> tuple[str, list[str], int]:
    """Return the scenario's title, the titles of `reached_ids`, and its ending count.

    If the scenario is neither bundled nor `loaded_scenario`, ids replace titles and the count is 0.
    """
    scenario = loaded_scenario if loaded_scenario and loaded_scenario.id == scenario_id else None
    if not scenario and scenario_id in resources.list_campaign_ids():
        with suppress(LychgateError):  # a campaign's endings are its outcomes
            return load_campaign(scenario_id).title, list(reached_ids), 0
    elif not scenario and scenario_id in resources.get_bundled_paths():
        with suppress(LychgateError):
            scenario = _load_bundled_scenario(scenario_id)
    if not scenario:
        return scenario_id, list(reached_ids), 0
    endings = scenario.list_endings()
    return (
        scenario.title,
        [ending.title or ending.id for ending in endings if ending.id in reached_ids],
        len(endings),
    )


def parse_typed_path(text: str) -> Path:
    """Parse a path from a text field, handling quotes, `~` and escaped spaces as a shell would."""
    if not (text := text.strip().strip("\"'")):
        raise LychgateError("Type a path.")
    path = os.path.expanduser(text)  # noqa: PTH111 (it never raises)
    return Path(path if os.path.lexists(path) else path.replace("\\ ", " "))
