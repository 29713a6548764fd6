"""Validates and normalizes the quoted arguments of queries: scenes, choices, traits and so on."""

import re
from collections.abc import Sequence
from itertools import islice

from lychgate.rule_sets.registry import list_derangement_names
from lychgate.rules.types import FEARS
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.symbol_table import SymbolTable, UnresolvedNameError
from lychgate.text_format import format_list
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError, quote_text

_MAX_LISTED_SCENES = 5


def require_scene(symbols: SymbolTable, scene_id: str) -> None:
    scenes = symbols.locations["scene"]
    if scene_id not in scenes and scene_id not in symbols.unparsed_names:
        is_choice = scene_id in symbols.choice_ids
        fix = f"That is a choice. Type chosen({scene_id!r})." if is_choice else ""
        raise symbols.create_unknown_name_error("scene", scene_id, scenes, fix)


def resolve_choice(
    symbols: SymbolTable, choice_id: str, scene_id: str | None = None
) -> tuple[str, str]:
    """Return (written scene id, choice key) for the arguments of `chosen`."""
    scene_ids = symbols.choice_ids.get(choice_id, {})
    if scene_id is None and len(scene_ids) == 1:
        return next(iter(scene_ids)), choice_id
    if scene_id is not None:
        if scene_id in scene_ids:
            return scene_id, choice_id
        require_scene(symbols, scene_id)
    if not symbols.unparsed_names.isdisjoint((choice_id, scene_id)):
        raise UnresolvedNameError
    if not scene_ids:
        fallback_fix = 'Give the choice an id = "...", and use that id here.'
        if choice_id in symbols.locations["scene"]:
            fallback_fix = f"That is a scene. Type visits({choice_id!r}) > 0."
        raise symbols.create_unknown_name_error(
            "choice id", choice_id, symbols.choice_ids, fallback_fix
        )
    listed_ids = list(islice(scene_ids, _MAX_LISTED_SCENES))
    calls = [f"chosen({listed_id!r}, {choice_id!r})" for listed_id in listed_ids]
    values = {"name": quote_text(choice_id), "fix": f"Type {format_list(calls, 'or')}."}
    if scene_id is None:
        cause = f"{len(scene_ids)} scenes have a choice with that id"
        raise UnlocatedDiagnosticError(diagnostics.AMBIGUOUS_NAME, cause=cause, **values)
    kind = f"choice in the scene {quote_text(scene_id)}"
    raise UnlocatedDiagnosticError(diagnostics.UNKNOWN_ID, kind=kind, **values)


def resolve_affliction(symbols: SymbolTable, query: str, argument: str) -> str:
    derangements = list_derangement_names()
    kind, candidates = (
        ("fear", list(FEARS)) if query == "scarred" else ("derangement", derangements)
    )
    return resolve_enum_value(symbols, kind, argument, candidates)


def resolve_enum_value(
    symbols: SymbolTable, kind: str, argument: str, candidates: Sequence[str]
) -> str:
    normalized = re.sub(r"[- ]", "_", argument.strip().lower())
    if normalized not in candidates:
        raise symbols.create_unknown_name_error(
            kind, argument, candidates, f"Use {format_list(candidates, 'or')}."
        )
    return normalized


def normalize_skill(skill: str) -> str:
    return skill.strip().lower()
