"""`TomlDocument` schema validation and `SourceMap` lookups, with a small test schema."""

from pathlib import Path
from typing import Annotated, Literal

import tomli
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Meta, Struct

from lychgate.dice.notation import Dice
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_map import SourceMap

FUZZ_SETTINGS = settings(max_examples=100, derandomize=True, deadline=None, database=None)


class Guest(Struct, forbid_unknown_fields=True):
    name: str
    age: Annotated[int, Meta(ge=1, le=120)] = 30
    mood: Literal["calm", "ill_at_ease"] = "calm"
    skills: dict[str, Dice] = {}


class Inn(Struct, forbid_unknown_fields=True):
    sign: str = ""
    guest: list[Guest] = []


def test_enum_values_are_case_insensitive():
    document = TomlDocument(Path("inn.toml"), '[[guest]]\nname = "Ann"\nmood = "Ill at Ease"')
    assert document.convert_strict(Inn) == Inn(guest=[Guest("Ann", mood="ill_at_ease")])


def test_all_schema_errors_are_collected():
    text = '[[guest]]\nage = 200\n[[guest]]\nnmae = "Bo"\nsign = "x"\nskills = { lore = "d" }'
    document = TomlDocument(Path("inn.toml"), text)
    assert document.convert_strict(Inn) is None
    locations = [
        (diagnostic.line, diagnostic.column, diagnostic.code)
        for diagnostic in sorted(document.diagnostics)
    ]
    assert locations == [
        (1, 1, "E203"),
        (2, 7, "E206"),
        (4, 1, "E201"),
        (5, 1, "E202"),
        (6, 19, "E207"),
    ]


special_character_text = st.text("ab.#=[]{},'\"\\\n é", max_size=6)
tables = st.recursive(
    st.dictionaries(
        special_character_text,
        special_character_text | st.integers(0, 99) | st.booleans(),
        max_size=3,
    ),
    lambda inner: st.dictionaries(
        special_character_text,
        inner | st.lists(inner | special_character_text, max_size=3),
        max_size=3,
    ),
    max_leaves=8,
)


def iter_scalars(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from iter_scalars(item, (*path, key))
    else:
        yield path, value


@FUZZ_SETTINGS
@given(tables, st.booleans())
def test_source_map_locates_every_scalar(data, multiline):
    text = tomli_w.dumps(data, multiline_strings=multiline)
    for path, value in iter_scalars(data):
        span = SourceMap(text).find_span(path)
        assert tomli.loads(f"found = {text[span.value : span.end]}")["found"] == value


def test_source_map_ignores_strings_and_comments():
    text = '[[a]]\nt = """\n[[a]]\nx = 1"""\n# x = 2\n[[a.b]]\n[[a]]\n[[a.b]]\n[[a.b]]\nx = 3'
    assert text[SourceMap(text).find_span(("a", 1, "b", 1, "x")).value :] == "3"


@settings(FUZZ_SETTINGS, max_examples=300)
@given(st.text("a.#=[]{},'\"\\\n 1“", max_size=25))
def test_arbitrary_text_parses_or_has_diagnostic_within_bounds(text):
    document = TomlDocument(Path("x.toml"), text)
    assert document.diagnostics or document.data == tomli.loads(text)
    assert all(1 <= diagnostic.line <= text.count("\n") + 1 for diagnostic in document.diagnostics)
    assert SourceMap(text).find_span(("a", 0, "a")).key <= len(text)
