"""Loads a campaign from a bundled id, a file, a directory or a zip.

`load_campaign` reads only the metadata of the parts, and `load_parts` compiles them.
`compile_campaign` returns the diagnostics instead of raising them, for the checker.
"""

import os
from pathlib import Path

from msgspec import Struct

from lychgate import resources, source_files
from lychgate.errors import LychgateError
from lychgate.scenario import diagnostics
from lychgate.scenario.campaign_model import Campaign, PartKind, Rise
from lychgate.scenario.campaign_schema import CampaignFileSchema, CampaignSchema
from lychgate.scenario.compiler.metadata_compiler import compile_parties
from lychgate.scenario.compiler.text_parser import join_lines
from lychgate.scenario.discovery import (
    find_campaign_file,
    find_scenario,
    get_campaign_root,
    get_id_and_source,
    is_scenario_file,
    is_within_directory,
    list_toml_files,
)
from lychgate.scenario.loader import load_scenario, read_document, read_metadata
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import Scenario
from lychgate.text_format import sanitize_text, suggest_closest_match
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import Diagnostic, InvalidFileError, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation


class CampaignCompilation(Struct, frozen=True):
    """A campaign without its invalid parts, and where its parts are."""

    campaign: Campaign
    document: TomlDocument
    part_roots: list[Path]  # of every part that exists, including those with errors
    part_errors: list[Diagnostic]  # of the parts whose metadata is invalid

    def list_diagnostics(self) -> list[Diagnostic]:
        return sorted({*self.document.diagnostics, *self.part_errors})

    def get_valid_campaign(self) -> Campaign:
        if errors := [item for item in self.list_diagnostics() if item.severity == "error"]:
            raise InvalidFileError(errors)
        return self.campaign


def is_campaign(reference: str | Path) -> bool:
    return find_campaign_file(find_scenario(reference)) is not None


def load_campaign(reference: str | Path) -> Campaign:
    """Return the campaign, or raise InvalidFileError with all the errors of its file."""
    return compile_campaign(reference).get_valid_campaign()


def load_parts(campaign: Campaign) -> dict[str, Scenario]:
    """Return every part by id, with no rise applied. Raises the errors of all parts together."""
    scenarios, errors = {}, []
    for _, part in campaign.list_parts():
        try:
            scenarios[part.id] = load_scenario(part.source)
        except InvalidFileError as error:
            errors += error.diagnostics
    if errors:
        raise InvalidFileError(errors)
    return scenarios


def load_story(reference: str | Path) -> Scenario | Campaign:
    """Load a scenario or a campaign for play. An error in a late part is raised now."""
    if not is_campaign(reference):
        return load_scenario(reference)
    campaign = load_campaign(reference)
    if campaign.source not in resources.get_bundled_paths():  # those start without the delay
        load_parts(campaign)
    return campaign


def compile_campaign(reference: str | Path) -> CampaignCompilation:
    root = find_scenario(reference)
    file = find_campaign_file(root)
    if file is None:
        raise LychgateError(sanitize_text(f"{reference} has no [campaign] table."))
    return compile_campaign_document(read_document(file, root))


def compile_campaign_document(document: TomlDocument) -> CampaignCompilation:
    """Compile `document`, and add diagnostics to it."""
    return _CampaignCompiler(document).compile_document()


def list_part_candidates(campaign_file: Path) -> list[str]:
    """Return the names of the scenarios beside `campaign_file`, and the bundled stories' ids."""
    directory = campaign_file.parent
    try:
        files = filter(is_scenario_file, list_toml_files(directory))
    except LychgateError:  # past the limits of a scenario directory
        return resources.list_scenario_ids()
    names = (
        file.relative_to(directory).parts[0].removesuffix(".toml")
        for file in files
        if file != campaign_file
    )
    return [*dict.fromkeys(names), *resources.list_scenario_ids()]


class _CampaignCompiler:
    def __init__(self, document: TomlDocument) -> None:
        self.document = document
        self.directory = document.path.parent
        self.location = SourceLocation(document, ("campaign",))
        self.part_roots: list[Path] = []
        self.part_errors: list[Diagnostic] = []
        self.locations_by_id: dict[str, SourceLocation] = {}

    def compile_document(self) -> CampaignCompilation:
        schema = self.document.convert_with_recovery(CampaignFileSchema).campaign
        default_id, source = get_id_and_source(get_campaign_root(self.document.path))
        prologue = self._compile_optional_part(schema, "prologue")
        nights = [
            self._compile_part(reference, self.location / "nights" / index)
            for index, reference in enumerate(schema.nights)
        ]
        campaign = Campaign(
            id=schema.id or default_id,
            source=source,
            title=join_lines(schema.title),
            nights=tuple(filter(None, nights)),
            prologue=prologue,
            interlude=self._compile_optional_part(schema, "interlude"),
            finale=self._compile_optional_part(schema, "finale"),
            epilogue=self._compile_optional_part(schema, "epilogue"),
            rises=self._compile_rises(schema),
            summary=join_lines(schema.summary),
            warnings=tuple(map(join_lines, schema.warnings)),
            parties=compile_parties(schema.party, self.location, self.directory),
            author=join_lines(schema.author),
            version=join_lines(schema.version),
        )
        if part_location := self.locations_by_id.get(campaign.id):
            # `Party.endings` holds the endings of both, by id.
            part_location.report_diagnostic(
                descriptors.BAD_VALUE,
                cause=f"this part and the campaign both have the id {quote_text(campaign.id)}",
                fix='Give [campaign] another, with id = "...".',
            )
        return CampaignCompilation(campaign, self.document, self.part_roots, self.part_errors)

    def _compile_optional_part(
        self, schema: CampaignSchema, kind: PartKind
    ) -> ScenarioMetadata | None:
        reference = getattr(schema, kind)
        return None if reference is None else self._compile_part(reference, self.location / kind)

    def _compile_part(self, reference: str, location: SourceLocation) -> ScenarioMetadata | None:
        if self.document.is_within_error(location.path):
            return None
        if not (root := self._resolve_part(reference, location)):
            return None
        if find_campaign_file(root):
            cause = f"{quote_text(reference)} is a campaign, and a part must be one scenario"
            location.report_diagnostic(
                descriptors.BAD_VALUE, cause=cause, fix="Name its scenarios one by one."
            )
            return None
        try:
            metadata = read_metadata(root)
        except InvalidFileError as error:
            self.part_roots.append(root)
            self.part_errors += error.diagnostics
            return None
        except LychgateError as error:
            location.report_diagnostic(descriptors.BAD_VALUE, cause=str(error).removesuffix("."))
            return None
        first_location = self.locations_by_id.setdefault(metadata.id, location)
        if first_location is not location:
            location.report_diagnostic(
                descriptors.DUPLICATE,
                kind="part",
                name=quote_text(metadata.id),
                first=first_location,
                fix="A scenario is played once: remove one, or give it another [scenario] id.",
            )
            return None
        self.part_roots.append(root)
        return metadata

    def _resolve_part(self, reference: str, location: SourceLocation) -> Path | None:
        """A scenario beside the campaign file takes precedence over a bundled id."""
        name = reference.replace("\\", "/")
        # An anchored path is rejected unresolved: on Windows, resolving it can access the network.
        is_outside = bool(Path(name).anchor)
        paths = [Path(os.path.normpath(self.directory / name)), self.directory / f"{name}.toml"]
        if is_outside or not all(is_within_directory(path, self.directory) for path in paths):
            location.report_diagnostic(
                diagnostics.OUTSIDE_DIRECTORY,
                name=quote_text(reference),
                fix="Copy it into the campaign file's folder.",
            )
            return None
        for path in paths:
            if source_files.is_archive(path):
                cause = f"{quote_text(reference)} is a zip, and a part cannot be one"
                fix = "Unzip it beside the campaign file, and name its folder."
                location.report_diagnostic(descriptors.BAD_VALUE, cause=cause, fix=fix)
                return None
            if source_files.is_directory(path) or (
                is_scenario_file(path) and source_files.is_file(path)
            ):
                return path
        if bundled_path := resources.get_bundled_paths().get(reference):
            return bundled_path
        location.report_diagnostic(
            diagnostics.UNKNOWN_ID,
            kind="scenario",
            name=quote_text(reference),
            fix=suggest_closest_match(reference, list_part_candidates(self.document.path))
            or "Name a bundled scenario, or a .toml file or a folder beside this file.",
        )
        return None

    def _compile_rises(self, schema: CampaignSchema) -> tuple[Rise, ...]:
        night_count = len(schema.nights) + (schema.finale is not None)
        has_valid_nights = not self.document.is_within_error((*self.location.path, "nights"))
        locations_by_night: dict[int, SourceLocation] = {}
        for index, rise in enumerate(schema.rise):
            location = self.location / "rise" / index / "night"
            if self.document.is_within_error(location.path):
                continue
            if has_valid_nights and rise.night > night_count:
                location.report_diagnostic(
                    descriptors.OUT_OF_RANGE,
                    key='"night"',
                    given=rise.night,
                    limit=f"{night_count}, the number of nights with the finale",
                    fix="Name an earlier night, or remove this entry.",
                )
            elif (first := locations_by_night.setdefault(rise.night, location)) is not location:
                location.report_diagnostic(
                    descriptors.BAD_VALUE,
                    cause=f"night {rise.night} already has a rise, at {first}",
                    fix="Put all of its keys in one [[campaign.rise]].",
                )
        rises = (
            Rise(rise.night, rise.severity, rise.modifier, rise.unusual) for rise in schema.rise
        )
        return tuple(sorted(rises, key=lambda rise: rise.night))
