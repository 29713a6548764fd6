"""Writes an `Experiment` as a scenario TOML file with placeholder text, for the lab screen."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w

from lychgate.atomic_write import write_file_atomically
from lychgate.campaign.party_lookup import READY_MADE_PREFIX
from lychgate.errors import LychgateError
from lychgate.gm_tools.encounter import BOOLEAN_TAGS, Encounter
from lychgate.gm_tools.encounter_stats import get_stats_values
from lychgate.gm_tools.lab.experiment import Experiment
from lychgate.rule_sets.registry import list_bundled_party_ids
from lychgate.scenario.discovery import PARTY_SUFFIX, PLAYTHROUGH_SUFFIX
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario
from lychgate.serialization import format_inline_toml

_HORROR_ENDINGS = {"over": ("It is over", "Whatever it was, it has passed.", "survived")}
_FIGHT_ENDINGS = {
    "won": ("The fight is won", "Nothing is left standing against you.", "victory"),
    "fled": ("Flight", "You run, and do not look behind you.", "survived"),
    "lost": ("The fight is lost", "No one is left who can lift a hand.", "defeat"),
}


def export_scenario(experiment: Experiment, path: Path) -> Path:
    """Write a new .toml file and return its path. Raise `LychgateError` if it already exists."""
    path = path if path.suffix.lower() == ".toml" else Path(f"{path}.toml")
    if path.name.lower().endswith((PARTY_SUFFIX, PLAYTHROUGH_SUFFIX)):
        raise LychgateError(f"{path} is a name for a party or a playthrough. Choose another.")
    try:
        content = "".join(f"{line}\n" for line in _generate_toml_lines(experiment))
        write_file_atomically(path, content, exclusive=True)
    except FileExistsError:
        raise LychgateError(f"{path} is already there. Choose another name.") from None
    return path


def build_playable_scenario(experiment: Experiment) -> Scenario:
    """Export `experiment` to a temporary file and load it, so that play matches an export."""
    with TemporaryDirectory() as directory:
        return load_scenario(export_scenario(experiment, Path(directory, "encounter")))


def _generate_toml_lines(experiment: Experiment) -> Iterator[str]:
    encounter = experiment.encounter
    yield "[scenario]"
    yield 'title = "An encounter"'
    yield f"summary = {_format_toml_string(str(encounter))}"
    party_id = experiment.party_reference.removeprefix(READY_MADE_PREFIX)
    if party_id in list_bundled_party_ids():
        yield f'party = {{ {experiment.party.rules} = "{party_id}" }}'
    for horror in encounter.build_horrors():
        yield f'\n[[horror]]\nid = "{horror.id}"\nname = "Something of {horror.fear}"'
        yield f'fear = "{horror.fear}"\nseverity = {horror.severity}'
        yield from (f"{tag} = true" for tag in BOOLEAN_TAGS if getattr(horror, tag))
        if horror.thing != horror.id:
            yield f"thing = {_format_toml_string(horror.thing)}"
        for rules, table in horror.stats:
            yield f"{rules} = {format_inline_toml(get_stats_values(table))}"
    yield '\n[[scene]]\nid = "encounter"\ntext = "Something is here with you."'
    if encounter.horror_specs:
        yield from ("do = [", *(f"  {{ {step} }}," for step in _generate_steps(encounter)), "]")
    if encounter.foes:
        foes = ", ".join(f'"{foe}:{count}"' for foe, count in encounter.foes)
        yield f'fight = {{ foes = [{foes}], won = "won", fled = "fled", lost = "lost" }}'
    else:
        yield 'goto = "over"'
    endings = _FIGHT_ENDINGS if encounter.foes else _HORROR_ENDINGS
    for scene, (title, text, outcome) in endings.items():
        yield f'\n[[scene]]\nid = "{scene}"\ntitle = "{title}"\ntext = "{text}"'
        yield f'ending = {{ outcome = "{outcome}" }}'


def _generate_steps(encounter: Encounter) -> Iterator[str]:
    names = dict.fromkeys(spec.witness for spec in encounter.horror_specs if spec.witness)
    roles = {name: f"witness_{number}" for number, name in enumerate(names, 1)}
    for name, role in roles.items():
        escaped_name = name.replace("\\", "\\\\").replace("'", "\\'")
        condition = _format_toml_string(f"{role}.name == '{escaped_name}'")
        yield f'pick = "{role}", prefer = {condition}'
    for spec, horror in zip(encounter.horror_specs, encounter.build_horrors(), strict=True):
        who_field = f', who = "{roles[spec.witness]}"' if spec.witness else ""
        yield f'horror = "{horror.id}"{who_field}'


def _format_toml_string(text: str) -> str:
    return tomli_w.dumps({"text": text}).removeprefix("text = ").rstrip()
