import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")


def describe_locations(editor, locations):
    """Return the file name and the whole line of each location."""
    names = [editor.get_name(location.uri) for location in locations]
    return [
        (name, editor.get_text(name).split("\n")[location.range.start.line])
        for name, location in zip(names, locations, strict=True)
    ]


@pytest.mark.parametrize(
    ("name", "marked_text", "expected"),
    [
        ("main.toml", 'goto = "cel‸lar" }', ("cellar.toml", 'id = "cellar"')),
        ("main.toml", "rising_‸water", ("main.toml", 'id = "rising-water"')),
        ("main.toml", 'use = "‸weather"', ("main.toml", 'id = "weather"')),
        ("main.toml", "'a‸sk'", ("main.toml", 'id = "ask"')),
        ("cellar.toml", "ro‸pe\\", ("main.toml", 'id = "rope"')),
        ("cellar.toml", 'into = "guess‸"', ("main.toml", 'guess = ""')),
        ("main.test.toml", '"lea‸ve",', ("main.toml", 'id = "leave"')),
        ("main.test.toml", 'offered = "lea‸ve"', ("cellar.toml", 'id = "leave"')),
    ],
)
async def test_definition(story_editor, name, marked_text, expected):
    params = types.DefinitionParams(**story_editor.build_position_params(name, marked_text))
    locations = await story_editor.client.text_document_definition_async(params)
    assert describe_locations(story_editor, locations) == [expected]


@pytest.mark.parametrize("include_declaration", [False, True])
async def test_references_span_files_and_exclude_prose(story_editor, include_declaration):
    params = types.ReferenceParams(
        context=types.ReferenceContext(include_declaration),
        **story_editor.build_position_params("cellar.toml", 'id = "‸cellar"'),
    )
    locations = await story_editor.client.text_document_references_async(params)
    names = sorted(story_editor.get_name(location.uri) for location in locations)
    cellar_names = ["cellar.toml"] * (2 + include_declaration)
    assert names == [*cellar_names, "main.test.toml", *["main.toml"] * 3]


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("🕯 {c‸andles}", "candles = 2"),
        ('failure = "ce‸llar"', 'cellar.toml:2\n[[scene]]\nid = "cellar"'),
        ("tr‸ait", '"will" | "wits"'),
        ("rep‸ly", "Text shown after the steps."),
        ("cho‸sen(", "whether the choice has been taken"),
        ("light the cel‸lar", None),
    ],
)
async def test_hover(story_editor, marked_text, expected):
    params = types.HoverParams(**story_editor.build_position_params("main.toml", marked_text))
    hover = await story_editor.client.text_document_hover_async(params)
    assert expected in hover.contents.value if expected else hover is None


async def test_outline_nests_choices_despite_a_syntax_error(story_editor):
    story_editor.replace_text("main.toml", 'text = "Call out"', 'text = "Call out')
    document = types.TextDocumentIdentifier(story_editor.get_uri("main.toml"))
    symbols = await story_editor.client.text_document_document_symbol_async(
        types.DocumentSymbolParams(document)
    )
    names = [symbol.name for symbol in symbols]
    assert names == ["candles", "guess", "rising-water", "weather", "rope", "gate"]
    choices = symbols[-1].children
    assert [choice.name for choice in choices] == ["Call out", "Climb down"]
    assert [choice.name for choice in choices[0].children] == ["Again"]
    assert story_editor.get_range_text("main.toml", symbols[-1].range).endswith('goto = "cellar"')
