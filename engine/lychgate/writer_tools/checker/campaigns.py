"""Checks a campaign: its file, each of its parts, and what passes between the parts."""

from pathlib import Path

from lychgate import resources
from lychgate.gc_control import pause_garbage_collection
from lychgate.scenario import model
from lychgate.scenario.campaign_loader import CampaignCompilation, compile_campaign, is_campaign
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.diagnostics import NO_EFFECT
from lychgate.scenario.expressions.nodes import StoryQuery, iter_equality_operands
from lychgate.scenario.loader import compile_scenario
from lychgate.text_format import format_list, suggest_closest_match
from lychgate.toml_document.diagnostic import Diagnostic, quote_text
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker import ScenarioChecker, check_scenario, diagnostics
from lychgate.writer_tools.checker.parties import check_party_references

_LAST_NIGHT_QUERY = StoryQuery("campaign.last")


def check_story(root: Path) -> list[Diagnostic]:
    return check_campaign(root) if is_campaign(root) else check_scenario(root)


@pause_garbage_collection()
def check_campaign(reference: str | Path) -> list[Diagnostic]:
    """Return the diagnostics of the campaign's file, then those of each part."""
    compilation = compile_campaign(reference)
    campaign, results = compilation.campaign, check_campaign_file(compilation)
    parts = [compile_scenario(root) for root in compilation.part_roots]
    checkers = [ScenarioChecker(part, compilation.part_roots) for part in parts]
    for checker in checkers:
        checker.run_static_passes()
        checker.run_random_walks()
    # A missing or invalid part may be the one that gives an item.
    documents = [compilation.document, *(item for part in parts for item in part.documents)]
    if not any(document.errors for document in documents):
        bundled_paths = resources.get_bundled_paths()
        for part in parts:
            # The writer of another campaign cannot edit a bundled part.
            if campaign.source in bundled_paths or part.scenario.source not in bundled_paths:
                _find_unshared_items(campaign, part, parts)
                _find_unknown_nights(campaign, part)
    return results + [item for checker in checkers for item in checker.list_diagnostics()]


def check_campaign_file(compilation: CampaignCompilation) -> list[Diagnostic]:
    """Return the diagnostics of the campaign's file and of its party files."""
    location = SourceLocation(compilation.document, ("campaign",))
    party_diagnostics = check_party_references(compilation.campaign.parties, location)
    return sorted(set(compilation.document.diagnostics)) + party_diagnostics


def _is_carried(part: CompilationResult, item_id: str) -> bool:
    item = part.scenario.items.get(item_id)
    return item is not None and item.is_carried


def _is_given(part: CompilationResult, item_id: str) -> bool:
    steps = (step for step, _ in part.step_locations)
    return any(isinstance(step, model.GiveStep) and step.item == item_id for step in steps)


def _find_unshared_items(
    campaign: Campaign, part: CompilationResult, parts: list[CompilationResult]
) -> None:
    """Report each carried item of `part` that no part passes to it, or that it passes to none."""
    is_replayed = campaign.interlude is not None and campaign.interlude.id == part.scenario.id
    for item_id, location in part.symbols.locations["item"].items():
        if not _is_carried(part, item_id):
            continue
        carriers = [other for other in parts if _is_carried(other, item_id)]
        if not any(_is_given(other, item_id) for other in carriers):
            ids = [quote_text(other.scenario.id) for other in parts if _is_given(other, item_id)]
            fix = (
                f"Declare it with carried = true in {format_list(ids)} too."
                if ids
                else f"Give it in a part of {campaign.title} that declares it as carried."
            )
            location.report_diagnostic(diagnostics.NEVER_GIVEN, name=quote_text(item_id), fix=fix)
        elif len(carriers) == 1 and not is_replayed:
            (location.parent / "carried").report_diagnostic(
                NO_EFFECT,
                key="carried",
                cause=f"no other part declares {quote_text(item_id)} as carried",
                fix="Declare it in each part where the party should still have it.",
            )


def _find_unknown_nights(campaign: Campaign, part: CompilationResult) -> None:
    """Report a comparison of `campaign.last` with a word that is no night's id."""
    night_ids = [night.id for night in (*campaign.nights, campaign.finale) if night]
    for expression, location, _ in part.expression_uses:
        for operand, name in iter_equality_operands(expression):
            is_night_id = operand == _LAST_NIGHT_QUERY and name
            if is_night_id and isinstance(name, str) and name not in night_ids:
                location.report_diagnostic(
                    diagnostics.UNKNOWN_NIGHT,
                    near=name,
                    campaign=campaign.title,
                    name=quote_text(name),
                    fix=suggest_closest_match(name, night_ids)
                    or f"Its nights are {format_list(list(map(quote_text, night_ids)))}.",
                )
