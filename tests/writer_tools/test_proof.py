"""Tests `lychgate proof`: completeness, order, escaping and word counts."""

import json
import re
from pathlib import Path

import msgspec
import pytest
from markdown_it import MarkdownIt

from lychgate import resources
from lychgate.scenario import model
from lychgate.scenario.loader import compile_scenario
from lychgate.writer_tools.proof.document import render_proof
from lychgate.writer_tools.proof.word_count import count_words

CONVERSATION_PATH = Path(__file__).parents[1] / "data" / "conversation.toml"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def build_proof(reference):
    return render_proof(compile_scenario(reference))


def list_rendered_paragraphs(markdown):
    """Return the text of each inline block as a reader sees it."""
    return [
        "".join(child.content or "\n" * (child.type == "hardbreak") for child in token.children)
        for token in PARSER.parse(markdown)
        if token.type == "inline"
    ]


def iter_compiled_strings(value):
    if isinstance(value, model.Span):
        yield from [value.content] if isinstance(value.content, str) else ()
    elif isinstance(value, msgspec.Struct):
        yield from iter_compiled_strings(msgspec.structs.astuple(value))
    elif isinstance(value, dict | tuple):
        for child in value.values() if isinstance(value, dict) else value:
            yield from iter_compiled_strings(child)


@pytest.mark.parametrize("reference", [*resources.list_scenario_ids(), CONVERSATION_PATH])
def test_proof_contains_all_compiled_text(reference):
    compilation = compile_scenario(reference)
    markdown = render_proof(compilation)
    assert not {"code_block", "html_block"} & {token.type for token in PARSER.parse(markdown)}
    assert model.GENERATED_ID_SEPARATOR not in markdown
    text = " ".join(" ".join(list_rendered_paragraphs(markdown)).split())
    expected = {" ".join(part.split()) for part in iter_compiled_strings(compilation.scenario)}
    assert len(expected) > 20
    assert [part for part in expected if part not in text] == []


def test_conversation_has_reading_order_and_each_snippet_once():
    markdown = build_proof(CONVERSATION_PATH)
    headings = re.findall(r"^### `(\w+)`", markdown, re.MULTILINE)
    assert headings == ["ames", "tea", "open", "shut", "weather", "letter"]
    assert markdown.count("Rain ticks") == 1
    for expected in (
        "By A. Writer, version 1.1",
        "> Four for the *coffin*,  \n> \u00a0\u00a0\u00a0\u00a0Three for the bell.",
        "It is late{, and *`leader`* is tired | }.",
        "**Answer:** 435 / four three five",
        "**Sets `mood`:** sullen",
        "**`mood`:** quiet",
    ):
        assert expected in markdown


@pytest.mark.parametrize(
    "text",
    [
        "# not a heading #",
        "- not a list",
        "1. not a list",
        "> no quotation",
        "---",
        "<script>x</script> &amp; [a](b) ![c](d)",
        "`a` _b_ ~~c~~ 2 * 3 \\ | a |",
    ],
)
def test_markdown_syntax_in_text_stays_literal(write_scenario, text):
    value = json.dumps(text)
    choice = f'choice = [{{ text = {value}, reply = {value}, goto = "end" }}]'
    path = write_scenario(f'id = "a", title = {value}, text = {value}, {choice}')
    paragraphs = list_rendered_paragraphs(build_proof(path))
    assert paragraphs.count(text) == 2
    assert {f"a {text}", f"Choice: {text}"} <= set(paragraphs)


def test_only_variables_that_reach_text_are_prose(write_scenario):
    scene = """id = "a", do = [{ set = "shown = coat" }], text = "{shown}", goto = "end" """
    variables = 'vars = { shown = "", coat = "grey wool", state = "internal" }'
    markdown = build_proof(write_scenario(scene, before=variables))
    assert "grey wool" in markdown and "internal" not in markdown


def test_word_counts_exclude_labels_and_include_every_branch(write_scenario):
    text = """["One {leader} {'two' if has('key') else 'three four'}.", { cycle = ["A b", "c"] }]"""
    markdown = build_proof(write_scenario(f'id = "a", title = "Hall", text = {text}, goto = "end"'))
    assert "· 9 words" in markdown
    assert "| Title page | 2 |\n| Scenes | 9 |\n| Total | 11 |" in markdown


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [
        ("It's half-past two—or so - she said.", 7),
        ("Où est l’été ?", 3),
        ("雨が降る。Ada は", 6),
        ("비가 온다", 2),
        ("ฝนตกลงมา", 2),
        ("", 0),
    ],
)
def test_count_words(text, expected_count):
    assert count_words(text) == expected_count
