"""Descriptors of the scenario compiler's diagnostics; docs/diagnostics.md is generated from them.

A default [scenario] table is prepended to each example that has none.
"""

from lychgate.toml_document.diagnostic import DiagnosticDescriptor
from lychgate.toml_document.diagnostic_examples import (
    EXAMPLE_ENDING,
    EXAMPLE_VARIABLES,
    build_scene_example,
    build_step_example,
)

# fmt: off
# Files

OUTSIDE_DIRECTORY = DiagnosticDescriptor(
    "E106", "A file outside the scenario's folder",
    "{name} is outside the scenario's own folder", "Copy it into the folder.",
    build_scene_example(
        EXAMPLE_ENDING,
        before='[scenario]\ntitle = "Gate"\nparty = { sanity = "../crew.party.toml" }',
    ),
)

# Keys and values

EXCLUSIVE_KEYS = DiagnosticDescriptor(
    "E208", "Keys that do not go together",
    "{cause}", "",
    build_step_example('{ give = "key", harm = 1 }'),
)

# Names

UNKNOWN_ID = DiagnosticDescriptor(
    "E301", "An unknown id or name",
    "there is no {kind} called {name}", "",
    build_scene_example('goto = "cript"', "", "[[scene]]", 'id = "crypt"', EXAMPLE_ENDING),
)
BAD_NAME = DiagnosticDescriptor(
    "E303", "A name that cannot be used",
    "{name} cannot name a {kind}: {cause}", "Choose another name.",
    build_step_example('{ pick = "party" }'),
)
NEVER_PICKED = DiagnosticDescriptor(
    "E304", "A role that nothing picks",
    "nothing picks anyone to be {name}", "",
    build_step_example('{ harm = 1, who = "bearer" }'),
)
AMBIGUOUS_NAME = DiagnosticDescriptor(
    "E305", "A name with more than one meaning",
    "{name} is ambiguous: {cause}", "",
    build_step_example(
        '{ give = "candles" }',
        '[scenario]\ntitle = "Gate"\nkeep = ["candles"]\n\n' + EXAMPLE_VARIABLES,
    ),
)
RECURSIVE_SNIPPET = DiagnosticDescriptor(
    "E306", "A snippet that uses itself",
    "the snippet {name} uses itself{route}",
    "Remove this use, or move the shared text to another snippet.",
    build_scene_example(
        'text = [{ use = "rain" }]', EXAMPLE_ENDING,
        before='[[snippet]]\nid = "rain"\ntext = ["It rains.", { use = "rain" }]',
    ),
)

# Scenario structure

NO_SCENARIO = DiagnosticDescriptor(
    "E401", "No [scenario], or no scenes",
    "{cause}", "",
    '[scenario]\ntitle = "Gate"',
)
NO_EXIT = DiagnosticDescriptor(
    "E402", "A scene with no way out",
    "the scene {name} has no way out",
    "Give it a goto, test, fight, call, draw, input, return or ending, "
    "or a [[scene.choice]] below it.",
    build_scene_example('text = "The gate stands open."'),
)
MULTIPLE_EXITS = DiagnosticDescriptor(
    "E403", "More than one way out",
    "this {owner} has more than one way out: {exit_keys}", "Keep one.",
    build_scene_example(EXAMPLE_ENDING, "", "[[scene.choice]]", 'text = "Go in"', 'goto = "gate"'),
)
BAD_BRANCHES = DiagnosticDescriptor(
    "E404", "A goto list that does not end well",
    "{cause}", 'End the list with one {{ to = "..." }} that has no if.',
    build_scene_example('goto = [{ if = "candles > 0", to = "gate" }]', before=EXAMPLE_VARIABLES),
)
INVALID_CONTEXT = DiagnosticDescriptor(
    "E405", "Something used where it cannot be",
    "{cause}", "",
    build_step_example('{ harm = 1, who = "each" }'),
)
NO_CONTINUATION = DiagnosticDescriptor(
    "E406", "An outcome with no next scene",
    "this outcome has no goto, and its scene has no then and no menu to return to",
    'Add goto = "..." to the outcome, or then = "..." to the scene.',
    build_scene_example('goto = { say = "The gate swings open." }'),
)
UNMATCHABLE_ANSWER = DiagnosticDescriptor(
    "E407", "An answer that can never match",
    "the answer {name} can never match: {cause}", "",
    build_scene_example(
        'input = { ask = "Who goes there?", else = "dawn", answers = [',
        '  { is = "A friend", to = "dawn" },', '  { is = "a friend!", to = "gate" },', "] }",
        "", "[[scene]]", 'id = "dawn"', EXAMPLE_ENDING,
    ),
)

# Expressions and text

BAD_EXPRESSION = DiagnosticDescriptor(
    "E501", "An expression that cannot be read",
    "{cause}", "",
    build_step_example('{ if = "candles = 0", say = "It is dark." }', EXAMPLE_VARIABLES),
)
WRONG_TYPE = DiagnosticDescriptor(
    "E502", "An expression of the wrong type",
    "{subject} should be {expected}, but it is {actual}", "",
    build_step_example('{ if = "candles", say = "There is light." }', EXAMPLE_VARIABLES),
)
UNCLOSED_BRACE = DiagnosticDescriptor(
    "E503", "A brace in text that is never closed",
    "this {{ is never closed", "End the expression with }}, or type {{{{ to show a brace.",
    build_scene_example(
        'text = "You have {candles left."', EXAMPLE_ENDING, before=EXAMPLE_VARIABLES
    ),
)
BAD_PLACEHOLDER = DiagnosticDescriptor(
    "E510", "A placeholder that a line of narration cannot use",
    'the narration "{key}" cannot use {placeholder}', "",
    build_step_example(
        '{ horror = "face" }',
        '[[horror]]\nid = "face"\nfear = "terror"\nseverity = 2\n'
        'narration = { fails = "{leader} looks too long." }',
    ),
)

# Warnings

NO_EFFECT = DiagnosticDescriptor(
    "W201", "A key that does nothing",
    '"{key}" does nothing here: {cause}', "",
    build_scene_example("once = true", EXAMPLE_ENDING),
)
DUPLICATE_CHOICE = DiagnosticDescriptor(
    "W202", "The same choice twice",
    "this menu already offers {name}", "Reword one, or give them different conditions.",
    build_scene_example(*["", "[[scene.choice]]", 'text = "Wait"', 'goto = "dawn"'] * 2,
              "", "[[scene]]", 'id = "dawn"', EXAMPLE_ENDING),
)
FOREIGN_MARKUP = DiagnosticDescriptor(
    "W204", "Another tool's markup in text",
    "{markup} would be shown to the player just as it is typed", "",
    build_scene_example('text = "The gate stands open. [[Go in->yard]]"', EXAMPLE_ENDING),
)
MISSPELT_THEME = DiagnosticDescriptor(
    "W205", "A theme that looks misspelt",
    "the theme {name} is not {intended}, so triggers on one do not meet the other",
    "Type {intended}, or if it is a theme of your own, add a [[theme]] with id = {name}.",
    build_scene_example('themes = ["watter"]', EXAMPLE_ENDING),
)
SINGULAR_VERB = DiagnosticDescriptor(
    "W210", "A singular verb in a line for several members",
    "{{name}} is everyone who withstands the horror, but {verb} is singular",
    "Give both forms, as in {{looks/look}}.",
    build_step_example(
        '{ horror = "face" }',
        '[[horror]]\nid = "face"\nfear = "terror"\nseverity = 2\n'
        'narration = { holds = "{name} looks away." }',
    ),
)
MISSING_FOE_STATS = DiagnosticDescriptor(
    "W203", "A foe with no threat and no numbers",
    "the foe {name} has no threat and no numbers, so it fights as one of threat 2",
    "Add threat = 1 to 5.",
    build_scene_example('fight = { foes = ["rat"], won = "dawn", fled = "dawn", lost = "dawn" }',
              "", "[[scene]]", 'id = "dawn"', EXAMPLE_ENDING,
              before='[[foe]]\nid = "rat"'),
)
