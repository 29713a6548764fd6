"""Finds and validates a campaign's playthroughs: NAME.test.toml, beside its NAME.toml."""

from pathlib import Path
from typing import NamedTuple, get_args

from lychgate.party.model import Party
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.discovery import PLAYTHROUGH_SUFFIX, find_campaign_file, find_scenario
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import DEFAULT_WIPE_SCENE, Outcome
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import Diagnostic, InvalidFileError, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.playthroughs import loader
from lychgate.writer_tools.playthroughs.campaign_schema import (
    CampaignPlaythroughFileSchema,
    CampaignPlaythroughSchema,
)

_START_STATE_FIELDS = ("from_", "vars", "clocks", "roles", "triggers")


class CampaignPlaythrough(NamedTuple):
    definition: CampaignPlaythroughSchema
    location: SourceLocation
    parties: list[Party]  # the playthrough runs once with each party
    scripts: dict[str, loader.Playthrough]  # by part id


def get_playthrough_path(campaign_file: Path) -> Path:
    return campaign_file.with_name(campaign_file.stem + PLAYTHROUGH_SUFFIX)


def find_tested_campaign(playthrough_file: Path) -> Path | None:
    """Return the campaign file that `playthrough_file` belongs to, if there is one."""
    stem = playthrough_file.name[: -len(PLAYTHROUGH_SUFFIX)]
    return find_campaign_file(playthrough_file.with_name(f"{stem}.toml"))


def check_campaign_playthroughs(document: TomlDocument, campaign_file: Path) -> list[Diagnostic]:
    """Return the errors that prevent `document` from running, without running it."""
    try:
        read_campaign_playthroughs(document, load_campaign(campaign_file))
    except InvalidFileError as error:
        return error.diagnostics
    return []


def read_campaign_playthroughs(
    document: TomlDocument, campaign: Campaign
) -> list[CampaignPlaythrough]:
    """Compile the playthroughs in `document`. Raise one error that lists all its diagnostics."""
    file = document.convert_strict(CampaignPlaythroughFileSchema)
    compiler = _CampaignPlaythroughCompiler(campaign)
    playthroughs = [
        compiler.compile_playthrough(definition, SourceLocation(document, ("playthrough", index)))
        for index, definition in enumerate(file.playthrough if file else ())
    ]
    document.raise_for_errors()
    return playthroughs


class _CampaignPlaythroughCompiler:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.parts = {part.id: part for _, part in campaign.list_parts()}
        self.endings: set[str] = set(get_args(Outcome))
        if campaign.finale:
            scenes = (*load_scenario(campaign.finale.source).list_endings(), DEFAULT_WIPE_SCENE)
            self.endings.update(scene.id for scene in scenes)
        self._scripts_by_part: dict[str, dict[str, loader.Playthrough]] = {}

    def compile_playthrough(
        self, definition: CampaignPlaythroughSchema, location: SourceLocation
    ) -> CampaignPlaythrough:
        night_ids = [night.id for night in self.campaign.nights]
        loader.validate_ids("night", definition.nights, night_ids, location / "nights")
        loader.validate_ids("ending", [definition.ending], self.endings, location / "ending")
        loader.validate_ids("part", definition.use, self.parts, location / "use")
        for index, night_id in enumerate(definition.nights):
            if night_id in night_ids and definition.nights.index(night_id) < index:
                (location / "nights" / index).report_diagnostic(
                    descriptors.BAD_VALUE,
                    cause=f"the night {quote_text(night_id)} is listed twice",
                    fix="A night is played once: remove one.",
                )
        scripts = {
            part_id: script
            for part_id, name in definition.use.items()
            if part_id in self.parts
            and (script := self._find_script(self.parts[part_id], name, location / "use" / part_id))
        }
        parties = loader.load_parties(
            definition.party, definition.rules, self.campaign.parties, location
        )
        return CampaignPlaythrough(definition, location, parties, scripts)

    def _find_script(
        self, part: ScenarioMetadata, name: str, location: SourceLocation
    ) -> loader.Playthrough | None:
        if part.id not in self._scripts_by_part:
            root = find_scenario(part.source)
            compilation = loader.compile_valid_scenario(root)
            self._scripts_by_part[part.id] = {
                playthrough.definition.name: playthrough
                for file in loader.list_playthrough_files(root)
                for playthrough in loader.read_playthroughs(
                    TomlDocument.from_file(file), compilation
                )
            }
        scripts = self._scripts_by_part[part.id]
        loader.validate_ids(f"playthrough of {quote_text(part.id)}", [name], scripts, location)
        if name not in scripts:
            return None
        definition = scripts[name].definition
        if any(getattr(definition, name) for name in _START_STATE_FIELDS):
            location.report_diagnostic(
                descriptors.BAD_VALUE,
                cause=f"{quote_text(name)} sets from, vars, clocks, roles or triggers",
                fix="In a campaign, a part starts at its beginning. Name another playthrough.",
            )
        return scripts[name]
