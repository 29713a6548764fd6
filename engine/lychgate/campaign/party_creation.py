"""Creates party files in the saves directory, for the app's party builder."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from lychgate.campaign.party_lookup import find_party_file, get_user_party_path
from lychgate.campaign.storage.paths import create_slug
from lychgate.campaign.storage.store import SaveStore
from lychgate.party.editor import PartyEditor, generate_party
from lychgate.party.model import Party


def create_random_party(name: str, rules: str) -> PartyEditor:
    return create_party_copy(name, generate_party(name, rules))


def create_party_copy(name: str, party: Party) -> PartyEditor:
    """Write `party`, renamed to `name`, under an id that no other party or save has."""
    return PartyEditor.create_file(name, party, _iter_unused_paths(name, party.rules))


def _iter_unused_paths(name: str, rules: str) -> Iterator[Path]:
    base_id = f"{create_slug(name)}-{rules}"
    for number in count(1):
        party_id = base_id if number == 1 else f"{base_id}-{number}"
        if not find_party_file(party_id) and not SaveStore(party_id).exists():
            yield get_user_party_path(party_id)
