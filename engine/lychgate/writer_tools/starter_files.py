"""Generates the text of the starter scenario and party files that `lychgate new` writes."""

import re
import secrets
from pathlib import Path
from typing import get_args

import tomli_w
from msgspec import Meta

from lychgate.campaign.party_lookup import select_party
from lychgate.dice.random_source import SeededRandomSource
from lychgate.party.file_format import format_party_file, list_file_fields
from lychgate.party.generation import generate_recruit
from lychgate.party.model import MAX_MEMBERS, Party
from lychgate.party.personas import assign_persona
from lychgate.scenario.discovery import PLAYTHROUGH_SUFFIX
from lychgate.text_format import capitalize_first

_TEMPLATES_DIRECTORY = Path(__file__).parent / "templates"


def build_scenario_files(story_path: Path, name: str) -> dict[Path, str]:
    """Return the text of the starter story, titled after `name`, and of its playthrough file."""
    title_line = tomli_w.dumps({"title": _format_title(name)})
    story = (_TEMPLATES_DIRECTORY / "story.toml").read_text(encoding="utf-8")
    playthroughs = (_TEMPLATES_DIRECTORY / f"story{PLAYTHROUGH_SUFFIX}").read_text(encoding="utf-8")
    return {
        story_path: re.sub(r"title = .*\n", lambda _: title_line, story, count=1),
        story_path.with_name(story_path.stem + PLAYTHROUGH_SUFFIX): playthroughs,
    }


def build_party_text(
    name: str, rule_set_name: str | None, member_count: int | None, seed: int | None
) -> str:
    """Return a party file: `member_count` random members, or else the default party's."""
    party = select_party(None, rule_set_name, {})
    party.name = _format_title(name)[:80]
    if member_count:
        seed = secrets.randbits(64) if seed is None else seed
        random_source = SeededRandomSource(f"{seed} recruits")
        party.members = []
        for _ in range(member_count):
            taken_names = [member.name for member in party.members]
            member = generate_recruit(party.rule_set, random_source, taken_names)
            assign_persona(member, party.members)
            party.members.append(member)
        party.members[0].leader = True
    return _format_field_guide(party) + format_party_file(party)


def _format_field_guide(party: Party) -> str:
    """Return a TOML comment that describes each key of a `[[member]]` table."""
    character_type = party.rule_set.character_type
    lines = [
        f"A party for {party.rule_set.title}, with 1 to {MAX_MEMBERS} members.",
        "Each [[member]] needs a name, and may have any of the rest:",
        "",
    ]
    for field in list_file_fields(character_type):
        descriptions = (
            annotation.description
            for annotation in get_args(field.type)
            if isinstance(annotation, Meta)
        )
        lines.append(f"  {field.encode_name:17} {' '.join(filter(None, descriptions))}")
    return "".join(f"# {line}".rstrip() + "\n" for line in lines) + "\n"


def _format_title(name: str) -> str:
    return capitalize_first(re.sub(r"[-_\s]+", " ", name).strip()) or "Untitled"
