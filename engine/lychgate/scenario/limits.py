"""Limits on a scenario. docs/language.md lists them.

The file size and nesting limits are in `toml_document.limits`.
"""

MAX_FILES = 2_000
MAX_EXPRESSION_LENGTH = 500
MAX_ID_LENGTH = 200
MAX_WEIGHT = 10_000
MAX_CLOCK_SIZE = 1_000
MAX_DAYS = 365
MAX_ENDING_XP = 100
MAX_ENDING_GOLD = 1_000_000
MAX_STRIKE_ROUND = 100
MAX_THREAT = 5
MAX_CHOICE_DEPTH = 20  # menus, the scene's own included
MAX_GROUP_DEPTH = 10
MAX_OUTCOME_DEPTH = 10
MAX_SNIPPET_DEPTH = 10
MAX_SNIPPET_PASSAGES = 1_000  # in one snippet, after expansion
MAX_INLINED_PASSAGES = 200_000  # in total, over every `use`
MAX_INLINED_CHARACTERS = 32_000_000  # likewise
MAX_SCENES_WITHOUT_CHOICE = 1_000
MAX_CALL_DEPTH = 20
MAX_THEMES = 4  # on one horror, foe, scene or choice
MAX_PHRASE_LENGTH = 120  # of a place or a cause, which saves keep
