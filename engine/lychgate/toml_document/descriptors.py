"""The diagnostics that apply to any TOML file: syntax, limits, keys and values."""

from lychgate.toml_document.diagnostic import DiagnosticDescriptor
from lychgate.toml_document.diagnostic_examples import (
    EXAMPLE_ENDING,
    EXAMPLE_VARIABLES,
    build_scene_example,
    build_step_example,
)

# fmt: off
BAD_TOML = DiagnosticDescriptor(
    "E101", "The file is not valid TOML",
    "{cause}", "",
    build_scene_example('text = "The gate stands open.', EXAMPLE_ENDING),
)
CURLY_QUOTES = DiagnosticDescriptor(
    "E102", "Curly quotes",
    "a curly quote cannot open or close text",
    'Type straight quotes, "like these", and turn off smart quotes in your editor.',
    build_scene_example("text = “The gate stands open.”", EXAMPLE_ENDING),
)
NO_QUOTES = DiagnosticDescriptor(
    "E103", "Text without quotes",
    "{value} is not a value as it stands", "Type {replacement} instead.",
    build_scene_example(EXAMPLE_ENDING, before='[[foe]]\nid = "rat"\nsanity = { damage = 1d6 }'),
)
NOT_UTF8 = DiagnosticDescriptor(
    "E104", "The file is not UTF-8",
    "this file is not saved as UTF-8", "In your editor choose Save As, and the encoding UTF-8.",
    build_scene_example('text = "The café is shut."  # saved as Windows-1252', EXAMPLE_ENDING),
)
TOO_LARGE = DiagnosticDescriptor(
    "E105", "Past a limit",
    "this is past a limit: {limit}", "",
    build_step_example('{ set = "candles = 99999 * 99999" }', EXAMPLE_VARIABLES),
)
HEADER_BEFORE_PARENT = DiagnosticDescriptor(
    "E107", "A choice above its scene or its parent choice",
    "[[{inner}]] comes before any [[{outer}]]", "Move it below the [[{outer}]] that it belongs to.",
    build_scene_example(before='[[scene.choice]]\ntext = "Go in"'),
)
UNKNOWN_KEY = DiagnosticDescriptor(
    "E201", "An unknown key",
    "{owner} takes no key called {key}", "",
    build_scene_example('titel = "The gate"', EXAMPLE_ENDING),
)
MISPLACED_KEY = DiagnosticDescriptor(
    "E202", "A key under the wrong heading",
    '"{key}" belongs to {expected_owner}, but it is typed in {owner}',
    "A key belongs to the nearest [[heading]] above it. "
    "If it is meant for {expected_owner}, move it up above that.",
    build_scene_example("", "[[scene.choice]]", 'text = "Wait"', EXAMPLE_ENDING),
)
MISSING_KEY = DiagnosticDescriptor(
    "E203", "A missing key",
    '{owner} needs "{key}"', "Add {key} = ...",
    build_scene_example("ending = { gold = 10 }"),
)
WRONG_VALUE_TYPE = DiagnosticDescriptor(
    "E204", "The wrong kind of value",
    "{key} should be {expected}, not {actual}", "",
    build_scene_example('ending = { outcome = "victory", gold = "10" }'),
)
INVALID_ENUM_VALUE = DiagnosticDescriptor(
    "E205", "Not one of the fixed words",
    "{key} should be {expected}, not {actual}", "",
    build_scene_example('ending = { outcome = "survive" }'),
)
OUT_OF_RANGE = DiagnosticDescriptor(
    "E206", "A number out of range",
    "{key} cannot be {given}: the limit is {limit}", "",
    build_step_example("{ harm = 7 }"),
)
BAD_VALUE = DiagnosticDescriptor(
    "E207", "A value that cannot be used",
    "{cause}", "",
    build_step_example("""{ set = "candles = roll('100000d6')" }""", EXAMPLE_VARIABLES),
)
DUPLICATE = DiagnosticDescriptor(
    "E302", "An id used twice",
    "there is already a {kind} called {name}, at {first}", "Rename or remove one of them.",
    build_scene_example(EXAMPLE_ENDING, before=build_scene_example(EXAMPLE_ENDING)),
)
