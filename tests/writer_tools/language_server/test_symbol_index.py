"""Holds the index to the parser and the compiler, and feeds it damaged text."""

from pathlib import Path

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from lychgate import resources
from lychgate.scenario.compiler.symbol_table import FUNCTIONS
from lychgate.writer_tools.language_server.builtin_names import BUILTIN_DESCRIPTIONS
from lychgate.writer_tools.language_server.completion import list_completions
from lychgate.writer_tools.language_server.hover import build_hover
from lychgate.writer_tools.language_server.occurrences import SourceFile
from lychgate.writer_tools.language_server.outline import build_outline
from lychgate.writer_tools.language_server.symbol_index import SYMBOL_KINDS
from lychgate.writer_tools.language_server.workspace import Buffer, Project, Snapshot, Workspace
from lychgate.writer_tools.playthroughs.loader import read_playthroughs
from support.lsp_editor import MAIN_FILE, PLAYTHROUGH_FILE


def load_bundled_project(scenario_id):
    path = (resources.SCENARIOS_DIRECTORY / scenario_id / "scenario.toml").resolve()
    buffer = Buffer(path.as_uri(), path.read_text("utf-8"), 1)
    (project,) = Workspace().load_projects(Snapshot({path: buffer}, 0))
    return project


def iter_strings(value, path=()):
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from iter_strings(child, (*path, key))


@pytest.mark.parametrize("scenario_id", resources.list_scenario_ids())
def test_scanner_finds_the_strings_that_tomli_finds(scenario_id):
    for file in load_bundled_project(scenario_id).files:
        expected = {path: text.strip() for path, text in iter_strings(tomli.loads(file.text))}
        strings = (token for token in file.scan.tokens if token.kind == "string")
        assert {token.path: token.text.strip() for token in strings} == expected


@pytest.mark.parametrize("scenario_id", resources.list_scenario_ids())
def test_story_compiles_after_every_indexed_symbol_is_renamed(scenario_id):
    project = load_bundled_project(scenario_id)
    occurrences = [
        occurrence
        for kind in SYMBOL_KINDS
        for uses in project.index.get_symbols(kind).values()
        if project.index.list_definitions(uses[0])
        for occurrence in uses
    ]
    assert len(occurrences) > 100
    texts = {file: file.text for file in project.files}
    for occurrence in sorted(occurrences, key=lambda item: -item.end):
        text = texts[occurrence.file]
        texts[occurrence.file] = f"{text[: occurrence.end]}_x{text[occurrence.end :]}"
    files = [SourceFile(file.path, text, file.file_type) for file, text in texts.items()]
    renamed = Project(project.root, files)
    compilation = renamed.compile_scenario()
    assert [error for document in compilation.documents for error in document.errors] == []
    assert all(name.endswith("_x") for name in compilation.scenario.variables)
    for file in renamed.list_files("playthrough"):
        assert read_playthroughs(file.create_document(), compilation)


def test_every_function_has_a_description():
    assert set(FUNCTIONS) <= set(BUILTIN_DESCRIPTIONS["function"])


@settings(max_examples=200)
@given(st.data())
def test_damaged_text_gives_ranges_that_contain_the_cursor(data):
    text, file_type = data.draw(
        st.sampled_from([(MAIN_FILE, "scenario"), (PLAYTHROUGH_FILE, "playthrough")])
    )
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.text("[]{}\"'\\=.,#( \na🕯", max_size=6))
    text = text[:start] + inserted + text[start + data.draw(st.sampled_from([0, 1, 9, 9_999])) :]
    file = SourceFile(Path("story.toml"), text, file_type)
    project, offset = Project(file.path, [file]), start + len(inserted)
    ranges = [item.text_edit.range for item in list_completions(project.index, file, offset)]
    if hover := build_hover(project, file, offset):
        ranges.append(hover.range)
    assert all(item.start <= file.source.get_position(offset) <= item.end for item in ranges)
    assert all(symbol.name.strip() for symbol in build_outline(file))
