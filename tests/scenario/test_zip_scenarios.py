"""Tests scenarios that are read from zips: layouts, names and refusals."""

import random
import stat
import struct
import unicodedata
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from lychgate import zip_archive
from lychgate.errors import LychgateError
from lychgate.scenario.discovery import list_scenario_files
from lychgate.scenario.loader import compile_documents, load_scenario, read_metadata
from lychgate.toml_document.document import TomlDocument

STORY = '[scenario]\ntitle = "Well"\n[[scene]]\nid = "yard"\ngoto = "end"\n'
ENDING = '[[scene]]\nid = "end"\nending = { outcome = "victory" }\n'
CENTRAL_HEADER = b"PK\x01\x02"
FLAGS_OFFSET, FILE_SIZE_OFFSET = 8, 24  # in a central directory header

pytestmark = pytest.mark.usefixtures("workspace")


def write_zip(members, name="sent.zip", compression=zipfile.ZIP_DEFLATED):
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(name, "w") as zip_file:
        for entry, content in members.items() if isinstance(members, dict) else members:
            zip_file.writestr(entry, content, compression)
    return Path(name)


def patch_central_header(path, offset, field_format, value):
    content = bytearray(path.read_bytes())
    struct.pack_into(field_format, content, content.index(CENTRAL_HEADER) + offset, value)
    path.write_bytes(content)


def assert_refused(path, expected_message):
    with pytest.raises(LychgateError, match=expected_message) as error:
        load_scenario(path)
    assert str(error.value).startswith(str(path))


@pytest.mark.parametrize(
    ("members", "expected_id"),
    [
        ({"a.toml": STORY, "b.toml": ENDING}, "sent"),
        ({"well.toml": STORY + ENDING, "well.test.toml": ""}, "well"),
        ({"well/": "", "well/a.toml": STORY, "well/parts/b.toml": ENDING, "read.txt": ""}, "well"),
        ({"stories/well/a.toml": STORY + ENDING}, "well"),
        ({"./a.toml": STORY, "./b.toml": ENDING}, "sent"),
        ({"well\\a.toml": "\ufeff" + STORY.replace("\n", "\r\n"), "well\\b.TOML": ENDING}, "well"),
        (
            {
                "well/a.toml": STORY + ENDING,
                "well/.DS_Store": b"\xff",
                "well/._a.toml": b"\xff",
                "__MACOSX/well/a.toml": b"\xff",
            },
            "well",
        ),
    ],
)
def test_zip_layouts_load_without_extraction(members, expected_id, workspace):
    path = write_zip(members)
    scenario = load_scenario(path)
    assert (scenario.id, list(scenario.scenes)) == (expected_id, ["yard", "end"])
    assert read_metadata(path).source == scenario.source == str(path.resolve())
    assert list(workspace.iterdir()) == [workspace / path]


@pytest.mark.parametrize(
    ("system", "encoded_name"),
    [(0, "café".encode("cp437")), (3, unicodedata.normalize("NFD", "café").encode())],
)
def test_names_without_utf8_flag_are_decoded_by_creating_system(system, encoded_name):
    placeholder = "Q" * len(encoded_name)
    entries = [zipfile.ZipInfo(f"{placeholder}/{name}") for name in ("a", f"{placeholder}.party")]
    for entry in entries:
        entry.filename += ".toml"
        entry.create_system = system
    story = STORY.replace("\n[[", '\nparty = { dread = "café.party.toml" }\n[[') + ENDING
    path = write_zip(zip(entries, (story, ""), strict=True))
    path.write_bytes(path.read_bytes().replace(placeholder.encode(), encoded_name))
    scenario = load_scenario(path)
    assert scenario.id == "café"
    assert scenario.parties == {"dread": str(path.resolve() / "café.party.toml")}


def test_load_order_matches_a_directory():
    names = ["b/a.toml", "z.toml", "b/c/a.toml", "a.toml", "b-c/a.toml", "b/z.toml"]
    for name in names:
        Path("well", name).parent.mkdir(parents=True, exist_ok=True)
        Path("well", name).touch()
    path = write_zip(dict.fromkeys(names, ""))
    expected = [file.relative_to("well") for file in list_scenario_files("well")]
    assert [file.relative_to(path) for file in list_scenario_files(path)] == expected


def test_diagnostic_names_the_member():
    path = write_zip({"well/a.toml": STORY, "well/parts/b.toml": ENDING + "colour = 1"})
    with pytest.raises(LychgateError, match=r"sent\.zip.parts.b\.toml:4"):
        load_scenario(path)


def test_replaced_zip_is_read_again():
    assert load_scenario(write_zip({"a.toml": STORY + ENDING})).title == "Well"
    path = write_zip({"a.toml": STORY.replace("Well", "The pump") + ENDING})
    assert load_scenario(path).title == "The pump"


@pytest.mark.parametrize(
    ("names", "expected_message"),
    [
        (["../a.toml"], "points outside"),
        (["well\\..\\..\\a.toml"], "points outside"),
        (["/a.toml"], "points outside"),
        (["C:\\a.toml"], "points outside"),
        (["a.toml", "a.toml"], "two entries"),
        (["\u00e9.toml", "e\u0301.toml"], "two entries"),
        (["a" * 1001], "1,000 characters"),
        (["cover.png"], "no scenario files"),
        ([], "no scenario files"),
        ([f"{index}.toml" for index in range(2001)], "2,000 files"),
    ],
)
def test_invalid_names_are_refused(names, expected_message):
    assert_refused(write_zip([(name, "") for name in names]), expected_message)


def test_symbolic_link_is_refused():
    entry = zipfile.ZipInfo("a.toml")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert_refused(write_zip([(entry, "b.toml")]), "symbolic link")


@pytest.mark.parametrize(
    ("offset", "field_format", "value", "expected_message"),
    [
        (FLAGS_OFFSET, "<H", 1, "encrypted"),
        (FILE_SIZE_OFFSET, "<I", 32_000_001, "32 MB"),
        (FILE_SIZE_OFFSET, "<I", 10, "declared size"),
        (FILE_SIZE_OFFSET, "<I", 10_000, "declared size"),
    ],
)
def test_invalid_headers_are_refused(offset, field_format, value, expected_message):
    path = write_zip({"a.toml": STORY + ENDING})
    patch_central_header(path, offset, field_format, value)
    assert_refused(path, expected_message)


def test_unbounded_compression_method_is_refused():
    assert_refused(write_zip({"a.toml": STORY}, compression=zipfile.ZIP_BZIP2), "Deflate")


@pytest.mark.parametrize(
    ("limit_name", "limit", "expected_message"),
    [("MAX_ENTRY_COUNT", 9, "over 9 entries"), ("MAX_CENTRAL_DIRECTORY_BYTES", 400, "list of")],
)
def test_entry_limits(monkeypatch, limit_name, limit, expected_message):
    monkeypatch.setattr(zip_archive, limit_name, limit)
    assert_refused(write_zip({f"{index}.png": "" for index in range(10)}), expected_message)


def test_truncated_zip_is_refused():
    path = write_zip({"a.toml": STORY + ENDING})
    path.write_bytes(path.read_bytes()[:-30])
    assert_refused(path, "truncated")


def test_corruption_is_refused_or_leaves_the_text_unchanged():
    original = write_zip({"well/a.toml": STORY + ENDING}).read_bytes()
    expected_scenes, generator = load_scenario("sent.zip").scenes, random.Random(1)
    for index in range(len(original)):
        content = bytearray(original)
        content[index] ^= generator.randrange(1, 256)
        Path(f"{index}.zip").write_bytes(content)
        with suppress(LychgateError):
            assert load_scenario(f"{index}.zip").scenes == expected_scenes


def test_declared_identity_reaches_scenario_and_metadata():
    keys = '\nid = "tuner"\nauthor = "A. Writer"\nversion = "1.1"\n[['
    path = write_zip({"well/a.toml": STORY.replace("\n[[", keys) + ENDING})
    for result in (load_scenario(path), read_metadata(path)):
        assert (result.id, result.author, result.version) == ("tuner", "A. Writer", "1.1")


def test_document_copy_keeps_only_parse_diagnostics():
    story = TomlDocument(Path("a.toml"), STORY + "[[horror]]\nid = \n")
    parse_diagnostics = list(story.diagnostics)
    assert len(compile_documents([story], Path()).list_diagnostics()) > len(parse_diagnostics) > 0
    documents = [story.copy_as_parsed(), TomlDocument(Path("b.toml"), ENDING)]
    assert compile_documents(documents, Path()).list_diagnostics() == parse_diagnostics
    assert documents[0].data is story.data
