"""Entry points for loading a scenario from a bundled id, a file, a directory or a zip.

`load_scenario` raises on errors; `compile_scenario` returns them, for the checker. This module
also loads the bundled bestiary, and the metadata that menus show.
"""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from lychgate import resources, source_files
from lychgate.errors import LychgateError
from lychgate.gc_control import pause_garbage_collection
from lychgate.rules.types import Foe
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler.foe_compiler import build_foe, build_horror
from lychgate.scenario.compiler.metadata_compiler import compile_metadata
from lychgate.scenario.compiler.result import CompilationResult
from lychgate.scenario.compiler.scenario_compiler import ScenarioCompiler
from lychgate.scenario.discovery import (
    find_campaign_file,
    find_scenario,
    is_within_directory,
    list_scenario_files,
)
from lychgate.scenario.file_schema import ScenarioFileSchema
from lychgate.scenario.metadata import ScenarioMetadata
from lychgate.scenario.model import Scenario
from lychgate.text_format import sanitize_text
from lychgate.toml_document.diagnostic import InvalidFileError, quote_text
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.limits import MAX_SOURCE_BYTES
from lychgate.toml_document.source_location import SourceLocation

_METADATA_SECTION = re.compile(r"^\[scenario\].*?(?=^\[\[|\Z)", re.MULTILINE | re.DOTALL)


def load_scenario(reference: str | Path) -> Scenario:
    """Return the compiled scenario, or raise InvalidFileError with all of its errors."""
    result = compile_scenario(reference)
    errors = [
        diagnostic for diagnostic in result.list_diagnostics() if diagnostic.severity == "error"
    ]
    if errors:
        raise InvalidFileError(errors)
    return result.scenario


def compile_scenario(reference: str | Path) -> CompilationResult:
    root = find_scenario(reference)
    with pause_garbage_collection():
        documents = [read_document(file, root) for file in list_scenario_files(root)]
        for document in documents:
            if "campaign" in document.data and find_campaign_file(document.path):
                message = (
                    f"{document.path} is a campaign. Name that file, or rename it "
                    f"{resources.CAMPAIGN_FILE_NAME} and name its folder."
                )
                raise LychgateError(sanitize_text(message))
        return compile_documents(documents, root)


def compile_documents(documents: list[TomlDocument], root: Path) -> CompilationResult:
    """Compile `documents`, in load order, as the scenario at `root`.

    Diagnostics are added to `documents`: to compile one again, pass its `copy_as_parsed()`.
    """
    with pause_garbage_collection():
        return ScenarioCompiler(documents, load_bestiary).compile_documents(root)


def read_metadata(reference: str | Path) -> ScenarioMetadata:
    """Parse only the [scenario] section; fall back on a full load if that fails."""
    root = find_scenario(reference)
    for file in list_scenario_files(root):
        with suppress(OSError, UnicodeDecodeError):
            if metadata := _read_metadata_section(file, root):
                return metadata
    scenario = load_scenario(root)
    return ScenarioMetadata(
        *(getattr(scenario, field) for field in ScenarioMetadata.__struct_fields__)
    )


@cache
def load_bestiary() -> dict[str, Foe]:
    document = TomlDocument.from_file(resources.BESTIARY_PATH)
    file = document.convert_with_recovery(ScenarioFileSchema)
    document.raise_for_errors()
    horrors = {schema.id: build_horror(schema, schema.id) for schema in file.horror}
    return {schema.id: build_foe(schema, horrors) for schema in file.foe}


def _is_within_root(file: Path, root: Path) -> bool:
    return file == root or is_within_directory(file, root)


def read_document(file: Path, root: Path) -> TomlDocument:
    """Read `file`, or reject it if it links outside the scenario at `root`."""
    if _is_within_root(file, root):
        return TomlDocument.from_file(file)
    return TomlDocument(file, "").reject_file(
        diagnostics.OUTSIDE_DIRECTORY, name=f"the target of {quote_text(file.name)}"
    )


def _read_metadata_section(file: Path, root: Path) -> ScenarioMetadata | None:
    if not (
        _is_within_root(file, root)
        and source_files.is_file(file)
        and source_files.get_file_size(file) <= MAX_SOURCE_BYTES
    ):
        return None
    section = _METADATA_SECTION.search(source_files.read_text(file))
    document = TomlDocument(file, section[0] if section else "")
    schema = document.convert_with_recovery(ScenarioFileSchema).scenario
    metadata = (
        compile_metadata(schema, SourceLocation(document, ("scenario",)), root) if schema else None
    )
    return None if document.errors else metadata
