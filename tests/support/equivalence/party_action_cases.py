"""Cases for the speech and spells that a policy uses at a menu."""

from support.equivalence.case import Case

SANITY = ("sanity",)
MENU = """id = "a", choice = [{ text = "Go", goto = "probe" }]"""
LEADER = 'name = "Ann", leader = true'
CLERIC = 'name = "Ann", class = "cleric"'  # level 1, so one spell a day
SPEECH_PROBABILITY = 10 / 36  # 2d6 against 9
IS_CALM = "if party.composure == 100"
IS_HEALED = "if not leader.hurt"


def build_case(name, scenes, expected, members, declarations=""):
    return Case(f"party_action_{name}", "random", scenes, expected, declarations, SANITY, members)


# fmt: off
CASES = [
    # The listeners share one d6, and only a 6 restores Bob fully.
    build_case("speech_has_one_roll_for_all_listeners", MENU, {IS_CALM: SPEECH_PROBABILITY / 6},
               ('name = "Bob", sanity = 4', LEADER, 'name = "Cal", sanity = 4')),
    build_case("speech_need_is_summed", MENU, {IS_CALM: SPEECH_PROBABILITY * 4 / 6},
               (LEADER, 'name = "Bob", sanity = 7', 'name = "Cal", sanity = 7')),
    build_case("speech_is_reserved", MENU, {IS_CALM: 0},
               (LEADER, 'name = "Bob", sanity = 7', 'name = "Cal", sanity = 8')),
    build_case("last_spell_is_reserved", MENU, {IS_HEALED: 0},
               (f"{CLERIC}, hit_points = 9, damage = 4",)),
    # 1d6+1 heals 4 on a roll of 3 or more.
    build_case("spare_spell_is_cast", MENU, {IS_HEALED: 4 / 6},
               (f"{CLERIC}, level = 2, hit_points = 9, damage = 4",)),
    build_case("last_spell_is_cast_on_critical_need", MENU, {IS_HEALED: 4 / 6},
               ('name = "Bob", class = "cleric"', f"{LEADER}, hit_points = 8, damage = 4")),
    # The first spell leaves 6 or 7 damage, each with probability 1/6, and the second heals it.
    build_case("is_repeated_while_advised", MENU, {IS_HEALED: (2 / 6 + 1 / 6) / 6},
               (f"{CLERIC}, level = 2, hit_points = 12, damage = 11",)),
    build_case("healing_precedes_remove_fear", MENU, {IS_HEALED: 4 / 6},
               (f"{CLERIC}, hit_points = 8, damage = 4, sanity = 0",)),
    # The first spell and the night's 1d3 leave 7 damage with probability 1/6. A 6 then heals it.
    build_case("spell_is_available_after_rest",
               """id = "a", choice = [{ text = "Sleep", goto = "b" }]
               id = "b", do = [{ rest = 1 }], choice = [{ text = "Go", goto = "probe" }]""",
               {IS_HEALED: 1 / 36}, (f"{CLERIC}, hit_points = 14, damage = 13",)),
    # No member can perform an action before the rest. Only a failed speech is repeated.
    build_case("speech_is_available_after_rest",
               """id = "a", choice = [{ text = "Sleep", goto = "b" }]
               id = "b", do = [{ rest = 1 }], choice = [{ text = "Go", goto = "probe" }]""",
               {IS_CALM: (2 - SPEECH_PROBABILITY) * SPEECH_PROBABILITY / 6},
               (LEADER, 'name = "Bob", sanity = 4')),
    build_case("requires_menu", 'id = "a", goto = "probe"', {IS_HEALED: 0},
               (f"{CLERIC}, hit_points = 8, damage = 4",)),
    build_case("precedes_choice_conditions",
               """id = "a", choice = [{ text = "Hurt", if = "leader.hurt", goto = "end" },
                   { text = "Well", if = "not leader.hurt", goto = "end" }]""",
               {"choice Well": 4 / 6}, (f"{CLERIC}, hit_points = 8, damage = 4",)),
    build_case("requires_open_choice",
               'id = "a", choice = [{ text = "Go", if = "not leader.hurt", goto = "end" }]',
               {"stuck a no choice": 1}, (f"{CLERIC}, hit_points = 8, damage = 4",)),
    # The caster or the patient returns in an encounter that ends before the next menu.
    build_case("is_reconsidered_after_change",
               """id = "a", do = [{ pick = "r" }, { leave = "r" }],
                   choice = [{ text = "Wait", goto = "b" }]
               id = "b", do = [{ rejoin = "r" }], goto = "c"
               id = "c", choice = [{ text = "Go", goto = "probe" }]""",
               {IS_HEALED: 4 / 6},
               (f"{LEADER}, hit_points = 8, damage = 4", 'name = "Bob", class = "cleric"')),
    # Deep shock prevents the spell at the first menu. Only the end of the encounter lifts it.
    build_case("is_reconsidered_after_encounter",
               """id = "a", do = [{ horror = "h" }], choice = [{ text = "Wait", goto = "b" }]
               id = "b", choice = [{ text = "Go", goto = "probe" }]""",
               {IS_HEALED: 4 / 6},
               (f"{LEADER}, hit_points = 8, damage = 4",
                'name = "Bob", class = "cleric", sanity = -6'),
               'horror = [{ id = "h", fear = "terror", severity = 1 }]'),
]
