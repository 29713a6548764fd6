"""Expression compilation, evaluation and error hints, and the parsing of text into spans."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lychgate.dice.notation import Dice
from lychgate.scenario.compiler.expression_compiler import parse_assignment, parse_expression
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.text_parser import parse_paragraphs
from lychgate.scenario.expressions.nodes import (
    MemberQuery,
    StoryQuery,
    Variable,
    evaluate_expression,
)
from lychgate.scenario.graph import format_expression
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError
from lychgate.toml_document.document import TomlDocument
from lychgate.toml_document.source_location import SourceLocation

FUZZ_SETTINGS = settings(max_examples=150, derandomize=True, deadline=None, database=None)
VALUES = {"n": 7, "lit": True, "word": "salt"}


def create_symbol_table():
    symbols, location = SymbolTable(), SourceLocation(TomlDocument(Path("x.toml"), ""))
    for kind, name in [("role", "bearer"), ("scene", "hall"), ("clock", "rising-tide")]:
        symbols.declare_symbol(kind, name, location)
    symbols.variables = dict(VALUES)
    return symbols


def evaluate_source(source):
    return evaluate_expression(
        parse_expression(source, create_symbol_table()), lambda leaf: VALUES[leaf.name]
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + n * 2", 15),
        ("-n // 2", -4),
        ("n % 4 + 007", 10),
        ("1 < n <= 7", True),
        ("True and not false AND lit", True),
        ("'lit' if n > 9 else word", "salt"),
        ("word != 'curer\\'s key'", True),
        ("  n\n  == 7 ", True),
    ],
)
def test_expression_evaluates_to_expected_value(source, expected):
    assert evaluate_source(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("bearer", MemberQuery("bearer", "name")),
        ("leader.deranged('Mood Swings')", MemberQuery("leader", "deranged", ("mood_swings",))),
        ("bearer.scarred('Terror')", MemberQuery("bearer", "scarred", ("terror",))),
        ("buried.verb('is', 'are')", MemberQuery("buried", "verb", ("is", "are"))),
        ("rising_tide", StoryQuery("clock", ("rising-tide",))),
        ("party.gold", StoryQuery("party.gold")),
        ("ended('a', 'b')", StoryQuery("ended", ("a", "b"))),
    ],
)
def test_query_compiles_to_expected_node(source, expected):
    assert parse_expression(source, create_symbol_table()) == expected


@pytest.mark.parametrize(
    ("source", "expected_text"),
    [
        ("n = 1", "type =="),
        ("lit && lit", "type and"),
        ("!lit", "type not"),
        ("n / 2", "//"),
        ("n // n", "written out"),
        ("n % 0", "not 0"),
        ("n > 1.5", "whole"),
        ("n > 1d6", "roll('1d6')"),
        ("roll('1d6') > 3", "only in a set"),
        ("word == ‘salt’", "straight quotes"),
        ("word == salt", "in quotes"),
        ("word is 'salt'", "=="),
        ("rising-tide > 1", "rising_tide"),
        ("visits('hal')", '"hall"'),
        ("bearer.deranged('moody')", "mood_swings"),
        ("bearer.verb('is')", "two words"),
        ("n and lit", "Compare"),
        ("lit + 1", "a number"),
        ("(n > 1", "needs its )"),
        ("__import__('os').system('x')", "cannot be read"),
        ("bearer.__class__", "fact about a role"),
        ("1 + " * 200 + "1", "500 characters"),
        ("-" * 400 + "n", "nest"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_expression_error_includes_hint(source, expected_text):
    with pytest.raises(UnlocatedDiagnosticError) as raised:
        parse_expression(source, create_symbol_table())
    assert expected_text in " ".join(map(str, raised.value.values.values()))


@pytest.mark.parametrize(
    "source", ["n", "n == 1", "lit += 1", "n = 'x'", "party.size = 1", "n /= 2"]
)
def test_invalid_assignment_is_rejected(source):
    with pytest.raises(UnlocatedDiagnosticError):
        parse_assignment(source, create_symbol_table())


def test_compound_assignment_groups_right_operand():
    _, expression = parse_assignment("n *= 1 + 2", create_symbol_table())
    assert evaluate_expression(expression, lambda _: 7) == 21


TOKENS = [
    *re.split(" ", "n lit word bearer party leader size able verb roll visits has None lambda"),
    *re.split(" ", "** // == and or not if else 0 1 99999 '1d6' 'hall' ..."),
    *".()(),+-*%<='\\{[\0é²٣",
]


@settings(FUZZ_SETTINGS, max_examples=600)
@given(st.lists(st.sampled_from(TOKENS), max_size=7).map(" ".join) | st.text(max_size=12))
def test_arbitrary_source_is_rejected_or_round_trips(source):
    with suppress(UnlocatedDiagnosticError):
        parse_assignment(f"n = {source}", create_symbol_table())
    try:
        expression = parse_expression(source, create_symbol_table())
    except UnlocatedDiagnosticError:
        return
    assert (
        parse_expression(format_expression(expression), create_symbol_table()) == expression
        or "\\" in source
    )


arithmetic_sources = st.recursive(
    st.sampled_from(["n", "2", "5"]),
    lambda operand: (
        st.builds("{} {} {}".format, operand, st.sampled_from("+-*"), operand)
        | st.builds("-({}) // 3".format, operand)
        | st.builds("({} if {} < {} or not lit else 1)".format, operand, operand, operand)
    ),
    max_leaves=6,
)


@FUZZ_SETTINGS
@given(arithmetic_sources)
def test_arithmetic_matches_python(source):
    assert evaluate_source(source) == eval(source, dict(VALUES))


@FUZZ_SETTINGS
@given(st.text("0123456789dD%+- −", max_size=12))
def test_arbitrary_dice_notation_is_rejected_or_round_trips(text):
    try:
        dice = Dice.parse(text)
    except ValueError:
        return
    reparsed = Dice.parse(str(dice))
    assert (sorted(reparsed.sides), reparsed.bonus) == (sorted(dice.sides), dice.bonus)


def parse_spans(text):
    paragraphs = parse_paragraphs(text, Variable)
    return [[(span.content, span.emphasis) for span in paragraph] for paragraph in paragraphs]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n  One\n  line.\n \n\n  Two.\n", [[("One line.", "")], [("Two.", "")]]),
        ("a *b* **c**", [[("a ", ""), ("b", "italic"), (" ", ""), ("c", "bold")]]),
        ("***a** b*", [[("a", "bold italic"), (" b", "italic")]]),
        ("*{n}*!", [[(Variable("{n}"), "italic"), ("!", "")]]),
        ("{n * 2 * 3}", [[(Variable("{n * 2 * 3}"), "")]]),
        ("2 * 3 * 4, *a", [[("2 * 3 * 4, *a", "")]]),
        ("* * *", [[("* * *", "")]]),
        ("{{n}} [b] }", [[("{n} [b] }", "")]]),
        ("10\u00a0km", [[("10\u00a0km", "")]]),
    ],
)
def test_text_parses_to_expected_spans(text, expected):
    assert parse_spans(text) == expected


@FUZZ_SETTINGS
@given(st.text("ab*[] \né", max_size=20))
def test_text_parser_drops_only_whitespace_and_paired_stars(text):
    rendered = "".join(content for paragraph in parse_spans(text) for content, _ in paragraph)
    strip_markup = str.maketrans("", "", "* \n")
    assert rendered.translate(strip_markup) == text.translate(strip_markup)
    assert (text.count("*") - rendered.count("*")) % 2 == 0
