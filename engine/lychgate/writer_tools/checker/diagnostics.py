"""Descriptors of the checker's diagnostics (codes 601 and up). None prevents loading.

Each has an example, which is both its test case and its entry in the documentation.
"""

from lychgate.scenario.limits import MAX_SCENES_WITHOUT_CHOICE
from lychgate.toml_document.diagnostic import DiagnosticDescriptor
from lychgate.toml_document.diagnostic_examples import (
    EXAMPLE_ENDING,
    EXAMPLE_VARIABLES,
    build_scene_example,
    build_step_example,
)


def _format_scene(scene_id: str, *lines: str) -> str:
    return "\n".join(["", "[[scene]]", f'id = "{scene_id}"', *lines])


def _format_choice(text: str, *lines: str) -> str:
    return "\n".join(["", "[[scene.choice]]", f'text = "{text}"', *lines])


ENDLESS_LOOP = DiagnosticDescriptor(
    "E601",
    "A loop with no choice",
    "play can go round {scenes} again and again, with no choice to make",
    "Give one of them a choice, or a way out of the loop that will be taken.",
    build_scene_example('goto = "path"', _format_scene("path", 'goto = "gate"')),
)
NO_ENDING = DiagnosticDescriptor(
    "E602",
    "No path to an ending",
    "no ending can be reached from {scenes}",
    "Add a way on to a scene that has an ending.",
    build_scene_example(_format_choice("Wait")),
)
RETURN_WITHOUT_CALL = DiagnosticDescriptor(
    "E603",
    "A return with nothing to return to",
    "{name} returns, but it can be reached without a call{route}",
    'Come here by call = {{ to = "...", then = "..." }}, or by a draw that has then.',
    build_scene_example('goto = "prayer"', _format_scene("prayer", "return = true")),
)
WRONG_RULES = DiagnosticDescriptor(
    "E604",
    "A party for the wrong rule set",
    "the party {name} plays under {actual}, not {rules}",
    "Name a party that plays under {rules}.",
    build_scene_example(
        EXAMPLE_ENDING, before='[scenario]\ntitle = "Gate"\nparty = { sanity = "watch-dread" }'
    ),
)
UNREACHABLE = DiagnosticDescriptor(
    "W601",
    "A scene that cannot be reached",
    "nothing leads from the start to the scene {name}{others}",
    "Add a way to it, or remove it.",
    build_scene_example(EXAMPLE_ENDING, _format_scene("crypt", 'goto = "gate"')),
)
UNREACHABLE_ENDING = DiagnosticDescriptor(
    "W602",
    "An ending that cannot be reached",
    "nothing leads from the start to the ending {name}",
    "Add a way to it, or remove it.",
    build_scene_example(EXAMPLE_ENDING, _format_scene("dawn", EXAMPLE_ENDING)),
)
EMPTY_MENU = DiagnosticDescriptor(
    "W603",
    "A menu that can run dry",
    "the menu of {name} can be left with no open choice{route}",
    "Add a choice that has no if and no once.",
    build_scene_example(
        _format_choice("Knock", "once = true"),
        _format_choice("Go in", "if = \"visits('gate') > 1\"", 'goto = "dawn"'),
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
UNSATISFIABLE_CONDITION = DiagnosticDescriptor(
    "W604",
    "A condition that can never hold",
    "this condition can never hold{cause}",
    "Change it, or remove what it guards.",
    build_step_example(
        '{ set = "candles -= 1" }, { if = "candles > 2", say = "Bright." }', EXAMPLE_VARIABLES
    ),
)
UNUSED_VARIABLE = DiagnosticDescriptor(
    "W605",
    "A variable that is never used",
    "nothing reads the variable {name}",
    "Use it in a condition or in text, or remove it.",
    build_step_example('{ set = "candles -= 1" }', EXAMPLE_VARIABLES),
)
NEVER_SET = DiagnosticDescriptor(
    "W606",
    "A variable that is never set",
    "nothing sets the variable {name}, so it is always {value}",
    "Add a set step for it, or write the value in its place.",
    build_step_example('{ if = "candles == 0", say = "It is dark." }', EXAMPLE_VARIABLES),
)
UNASSIGNED_ROLE = DiagnosticDescriptor(
    "W607",
    "A role used before it is picked",
    "the role {name} can be used here before anyone is picked for it{route}",
    "Pick it earlier, on every path that leads here.",
    build_step_example('{ say = "{bearer} goes first." }, { pick = "bearer" }'),
)
SPLIT_ENCOUNTER = DiagnosticDescriptor(
    "W608",
    "An unlabelled scene inside an encounter",
    "{name} has no encounter label, so it splits {label} into separate encounters",
    "Add encounter = {label}. If the break is meant, give it a label of its own.",
    build_scene_example(
        'encounter = "wolf"',
        'goto = "path"',
        _format_scene("path", 'goto = "den"'),
        _format_scene("den", 'encounter = "wolf"', EXAMPLE_ENDING),
    ),
)
UNUSED = DiagnosticDescriptor(
    "W609",
    "A horror, foe, table, clock, item or snippet that is never used",
    "nothing {verb} the {kind} {name}",
    "Use it, or remove it.",
    build_scene_example(
        EXAMPLE_ENDING, before='[[horror]]\nid = "face"\nfear = "terror"\nseverity = 2'
    ),
)
NEVER_GIVEN = DiagnosticDescriptor(
    "W610",
    "An item that is never given",
    "nothing gives the item {name}",
    "Add the step {{ give = {name} }}.",
    build_step_example("""{ give = "key" }, { if = "has('keys')", say = "It opens." }"""),
)
OVERFLOW = DiagnosticDescriptor(
    "W611",
    "A variable that can outgrow the limit",
    "{name} can grow past {limit}, the limit for a number, and play would stop there",
    "Give the step an if that keeps it smaller.",
    build_scene_example(
        'do = [{ set = "candles *= 2" }]',
        'goto = [{ if = "candles > 0", to = "gate" }, { to = "dawn" }]',
        _format_scene("dawn", EXAMPLE_ENDING),
        before=EXAMPLE_VARIABLES,
    ),
)
NEVER_RETURNS = DiagnosticDescriptor(
    "W612",
    "A call that does not return",
    "{name} can call again and again with no return, and play stops at {limit} open calls",
    "End the shared passage with return = true, not with a goto back into the story.",
    build_scene_example(
        _format_choice("Pray", 'call = { to = "prayer", then = "dawn" }'),
        _format_scene("prayer", 'goto = "gate"'),
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
NO_OP_CHOICE = DiagnosticDescriptor(
    "W613",
    "A choice that does nothing",
    "taking {name} only brings the same menu back",
    "Give it a goto, a reply or a do.",
    build_scene_example(
        _format_choice("Knock"),
        _format_choice("Go in", 'goto = "dawn"'),
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
UNKNOWN_SKILL = DiagnosticDescriptor(
    "W614",
    "A skill that seems misspelt",
    "no ready-made party has the skill {name}",
    "",
    build_scene_example(
        'test = { trait = "wits", skill = "notise", success = "dawn", failure = "dawn" }',
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
POSSIBLE_LOOP = DiagnosticDescriptor(
    "W615",
    "A loop that may not end",
    f"a trial play went round {{scenes}} with no choice until the limit of "
    f"{MAX_SCENES_WITHOUT_CHOICE:,} scenes",
    "Give one of them a choice, or a way out of the loop that any party will take.",
    build_scene_example(
        'goto = [{ if = "party.size > 1", to = "gate" }, { to = "dawn" }]',
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
POSSIBLE_RETURN_WITHOUT_CALL = DiagnosticDescriptor(
    "W616",
    "A return that may have nothing to return to",
    "{name} returns, but a trial play reached it without a call{route}",
    RETURN_WITHOUT_CALL.fix,
    build_scene_example(
        'goto = [{ if = "party.size > 1", to = "prayer" }, { to = "dawn" }]',
        _format_scene("prayer", "return = true"),
        _format_scene("dawn", EXAMPLE_ENDING),
    ),
)
NO_ENDING_FOUND = DiagnosticDescriptor(
    "W617",
    "No trial play found a way to an ending",
    "no trial play that came to {scenes} went on to an ending",
    "See that the conditions on the ways out can be met.",
    build_scene_example(
        _format_choice("Light one", 'do = [{ set = "candles += 2" }]'),
        _format_choice("Go in", 'if = "candles % 2 == 1"', 'goto = "dawn"'),
        _format_scene("dawn", EXAMPLE_ENDING),
        before=EXAMPLE_VARIABLES,
    ),
)
LONG_SEQUENCE = DiagnosticDescriptor(
    "W618",
    "Too many scenes with no choice",
    f"from {{name}}, more than {MAX_SCENES_WITHOUT_CHOICE:,} scenes can go by with no choice, "
    "and play stops at that limit",
    "Give one of them a choice, or join some of them into one scene.",
    build_scene_example(
        'do = [{ set = "candles += 1" }]',
        'call = { to = "prayer", then = "count" }',
        _format_scene("prayer", "return = true"),
        _format_scene("count", 'goto = [{ if = "candles < 335", to = "gate" }, { to = "path" }]'),
        _format_scene("path", 'goto = "dawn"'),
        _format_scene("dawn", EXAMPLE_ENDING),
        before=EXAMPLE_VARIABLES,
    ),
)
UNKNOWN_ENDING = DiagnosticDescriptor(
    "W619",
    "An earlier ending that does not exist",
    "{cause}, so this ended(...) is never true",
    "",
    build_step_example(
        """{ if = "ended('ghoul-vigil', 'relased')", say = "You have seen worse." }"""
    ),
)
INVALID_RECALL = DiagnosticDescriptor(
    "W620",
    "A recalled value that is never kept",
    "{cause}, so this recall(...) always gives its default",
    "",
    build_step_example(
        """{ if = "recall('ghoul-vigil', 'lantern', false)", say = "You still have it." }"""
    ),
)
BUNDLED_ID = DiagnosticDescriptor(
    "W621",
    "The id of a bundled scenario",
    "a bundled scenario has the id {name}, so saves, ended and recall cannot tell the two apart",
    "Choose another id.",
    build_scene_example(EXAMPLE_ENDING, before='[scenario]\ntitle = "Gate"\nid = "ghoul-vigil"'),
)
EXACT_COMPARISON = DiagnosticDescriptor(
    "W622",
    "An exact comparison with typed text",
    "{name} holds typed text, which equals {text} only with the same case and punctuation",
    'In the input, add answers = [{{ is = {text}, to = "..." }}], which ignores both.',
    build_scene_example(
        'input = { ask = "Who goes there?", into = "guess", else = "dawn" }',
        _format_scene("dawn", "text = \"{'Welcome.' if guess == 'annie'}\"", EXAMPLE_ENDING),
        before='[vars]\nguess = ""',
    ),
)
_EXAMPLE_FIGHT = (
    'fight = { foes = ["wight"], won = "dawn", fled = "dawn", lost = "dawn" }',
    _format_scene("dawn", EXAMPLE_ENDING),
)
UNMET_WEAKNESS = DiagnosticDescriptor(
    "W623",
    "A weakness that nothing can meet",
    "nothing can meet the weakness {name}: no item that is given has that id or kind of attack",
    "",
    build_scene_example(
        *_EXAMPLE_FIGHT, before='[[foe]]\nid = "wight"\nthreat = 3\nweakness = ["sliver"]'
    ),
)
UNWINNABLE_FIGHT = DiagnosticDescriptor(
    "W624",
    "A fight that cannot be won",
    "the foe {name} is invulnerable with no weakness, and nothing else wins or leaves the fight",
    "Give it a weakness, or give the fight rounds, until, "
    "or an action that has a goto or exposes, harms or routs it.",
    build_scene_example(
        *_EXAMPLE_FIGHT, before='[[foe]]\nid = "wight"\nthreat = 3\nabilities = ["invulnerable"]'
    ),
)
UNKNOWN_NIGHT = DiagnosticDescriptor(
    "W630",
    "A night that the campaign does not have",
    "{campaign} has no night called {name}, so campaign.last is never that",
    "",
    build_step_example("""{ if = "campaign.last == 'gait'", say = "Not again." }"""),
)
