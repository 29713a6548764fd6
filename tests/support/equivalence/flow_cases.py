"""Cases for exits, menus, policies, expressions, tables, pools, clocks, wipes and limits."""

from support.equivalence.case import Case

COUNTER = "vars = { n = 0 }\n"
SANITY = ("sanity",)
CAUTIOUS_TEST_WEIGHT = 2 * (0.5 + 3 / 4) ** 2  # for a test that succeeds with probability 3/4
RISK_MENU = """id = "a", choice = [{ text = "Low", risk = "low", goto = "end" },
    { text = "Plain", goto = "end" }, { text = "High", risk = "high", goto = "end" }]"""
TEST_MENU = """id = "a", choice = [{ text = "Plain", goto = "end" },
    { text = "Test", test = { trait = "wits", success = "end", failure = "end" } }]"""
RECURSION = """id = "a", do = [{ set = "n += 1" }],
        goto = [{ if = "n > %d", to = "end" }, { to = "b" }]
    id = "b", call = { to = "a", then = "end" }"""
COUNTING_LOOP = """id = "a", do = [{ set = "n += 1" }],
    goto = [{ if = "n == %d", to = "end" }, { to = "a" }]"""
WAITING_MENU = """id = "a", choice = [{ text = "Go", if = "n == %d", goto = "end" },
    { text = "Wait", if = "n < %d", do = [{ set = "n += 1" }] }]"""

# fmt: off
EXIT_CASES = [
    Case("goto_takes_first_true_branch", "random",
         """id = "a", do = [{ set = "n = roll('1d6')" }], goto = [{ if = "n > 4", to = "end_high" },
            { if = "n > 1", to = "end_middle" }, { to = "end_low" }]""",
         {"scene end_high": 2 / 6, "scene end_middle": 3 / 6, "scene end_low": 1 / 6}, COUNTER),
    Case("start_scene_skips_earlier_scenes", "random",
         """id = "a", goto = "b"
            id = "b", goto = "end" """,
         {"scene a": 0, "scene b": 1}, start_scene="b"),
    Case("revisited_scene_counts_once_per_run", "random", COUNTING_LOOP % 3,
         {"scene a": 1, "scene end": 1}, COUNTER),
    Case("nested_calls_return_in_reverse_order", "random",
         """id = "a", call = { to = "outer", then = "probe" }
            id = "outer", do = [{ set = "n = n * 10 + 1" }], call = { to = "inner", then = "tail" }
            id = "inner", do = [{ set = "n = n * 10 + 2" }], return = true
            id = "tail", do = [{ set = "n = n * 10 + 3" }], return = true""",
         {"if n == 123": 1}, COUNTER),
    Case("each_run_returns_to_its_own_caller", "random",
         """id = "a", choice = [
                { text = "X", do = [{ set = "n = 1" }], call = { to = "b", then = "probe" } },
                { text = "Y", call = { to = "b", then = "end" } }]
            id = "b", return = true""",
         {"if n == 1": 1 / 2, "if n == 0": 0, "scene end": 1 / 2}, COUNTER),
    Case("pool_applies_weight_and_condition", "random",
         """id = "a", do = [{ set = "n = roll('1d2')" }], draw = { tag = "t", then = "end" }
            id = "x", tags = ["t"], weight = 3, return = true
            id = "y", tags = ["t"], return = true
            id = "z", tags = ["t"], weight = 4, if = "n == 1", return = true""",
         {"scene x": (3 / 4 + 3 / 8) / 2, "scene z": 1 / 4, "scene end": 1}, COUNTER),
    Case("pool_of_once_scenes_becomes_empty", "random",
         """id = "a", draw = { tag = "t", then = "a", empty = "probe" }
            id = "x", tags = ["t"], once = true, do = [{ set = "n = n * 10 + 1" }], return = true
            id = "y", tags = ["t"], once = true, do = [{ set = "n = n * 10 + 2" }], return = true
         """,
         {"if n == 12": 1 / 2, "if n == 21": 1 / 2, "if visits('a') == 3": 1}, COUNTER),
    Case("once_pool_scene_is_spent_by_direct_visit", "random",
         """id = "a", call = { to = "x", then = "b" }
            id = "b", draw = { tag = "t", then = "probe" }
            id = "x", tags = ["t"], once = true, return = true""",
         {"if visits('x') == 1": 1}),
    Case("draw_without_then_is_not_a_call", "random",
         """id = "a", call = { to = "b", then = "end" }
            id = "b", draw = { tag = "t", empty = "end_empty" }
            id = "x", tags = ["t"], return = true""",
         {"scene end": 1, "scene x": 1}),
    Case("empty_draw_opens_no_call", "random",
         """id = "a", call = { to = "b", then = "end" }
            id = "b", draw = { tag = "t", then = "end_then", empty = "c" }
            id = "c", return = true
            id = "x", tags = ["t"], if = "n > 0", return = true""",
         {"scene end": 1, "scene end_then": 0}, COUNTER),
]

MENU_CASES = [
    Case("once_choice_returns_to_menu_without_reentry", "random",
         """id = "a", choice = [{ text = "Look", once = true, do = [{ set = "n += 1" }] },
            { text = "Go", goto = "probe" }]""",
         {"if n == 1": 1 / 2, "if n > 1": 0, "if visits('a') == 1": 1, "choice Go": 1}, COUNTER),
    Case("once_choice_stays_spent_after_reentry", "random",
         """id = "a", choice = [{ text = "X", once = true, goto = "a" },
            { text = "Y", once = true, goto = "a" }, { text = "Go", goto = "probe" }]""",
         {"if visits('a') == 3": 1 / 3, "if visits('a') > 3": 0, "choice X": 1 / 2}),
    Case("hidden_and_locked_choices_are_not_taken", "random",
         """id = "a", choice = [{ text = "Hidden", if = "n > 2", goto = "end" },
            { text = "Locked", if = "n > 2", locked = "No", goto = "end" },
            { text = "Repeat", if = "n < 2", do = [{ set = "n += 1" }] },
            { text = "Go", if = "n == 2", goto = "end" }]""",
         {"choice Hidden": 0, "choice Locked": 0, "choice Repeat": 2, "choice Go": 1}, COUNTER),
    Case("random_policy_ignores_risk", "random", RISK_MENU,
         {"choice Low": 1 / 3, "choice High": 1 / 3}),
    Case("cautious_policy_weights_risk", "cautious", RISK_MENU,
         {"choice Low": 8 / 10.25, "choice High": 0.25 / 10.25}),
    Case("reckless_policy_weights_risk", "reckless", RISK_MENU,
         {"choice Low": 0.25 / 10.25, "choice High": 8 / 10.25}),
    Case("random_policy_ignores_test_odds", "random", TEST_MENU, {"choice Test": 1 / 2}),
    Case("cautious_policy_weights_test_odds", "cautious", TEST_MENU,
         {"choice Test": CAUTIOUS_TEST_WEIGHT / (2 + CAUTIOUS_TEST_WEIGHT)}, rule_sets=("dread",)),
    Case("reckless_policy_weights_test_odds", "reckless", TEST_MENU,
         {"choice Test": 1.25**-2 / (1 + 1.25**-2)}, rule_sets=("dread",)),
]

EXPRESSION_CASES = [
    Case("set_operators_and_step_condition", "random",
         """id = "a", goto = "probe", do = [{ set = "n = 5" }, { set = "n *= 3" },
            { set = "n -= 22" }, { set = "n += 100", if = "n > 0" }, { say = "Text." }]""",
         {"if n == -7": 1, "if n // 2 == -4": 1, "if n % 3 == 2": 1, "if -8 < n <= -7": 1,
          "if n != -7 or n >= 0": 0}, COUNTER),
    Case("boolean_and_string_variables", "random",
         """id = "a", goto = "probe", do = [{ set = "lit = roll('1d4') == 1" },
            { set = "mood = 'terrified' if lit else mood" }]""",
         {"if not lit": 3 / 4, "if mood == 'terrified' and lit": 1 / 4, "if mood == 'ok'": 3 / 4},
         """vars = { lit = false, mood = "ok" }"""),
    Case("roll_sums_independent_dice_and_bonus", "random",
         """id = "a", do = [{ set = "n = roll('2d4+1')" }], goto = "probe" """,
         {"if n == 3": 1 / 16, "if n == 6": 4 / 16, "if n == 9": 1 / 16}, COUNTER),
    Case("intermediate_product_exceeds_32_bits", "random",
         """id = "a", do = [{ set = "n = 1000000" }, { set = "n = n * n // 1000001" }],
            goto = "probe" """,
         {"if n == 999999": 1}, COUNTER),
    Case("gold_is_clamped_at_zero", "random",
         """id = "a", goto = "probe", do = [{ set = "n = party.gold" },
            { set = "party.gold -= 50" }, { set = "party.gold += 5" }]""",
         {"if n == 30": 1, "if party.gold == 5": 1}, COUNTER, party_fields={"gold": 30}),
    Case("items_are_a_set", "random",
         """id = "a", goto = "probe", do = [{ take = "lamp" }, { give = "lamp" }, { give = "key" },
            { give = "key" }, { take = "key" }]""",
         {"if has('lamp')": 1, "if has('key')": 0}),
    Case("visits_includes_current_visit", "random",
         """id = "a", do = [{ set = "n += visits('a')" }],
            goto = [{ if = "visits('a') < 3", to = "a" }, { to = "probe" }]""",
         {"if n == 6": 1}, COUNTER),
    Case("ended_reads_earlier_runs", "random", """id = "a", goto = "probe" """,
         {"if ended()": 1, "if ended('case')": 1, "if ended('case', 'a')": 0,
          "if ended('case', 'probe')": 1, "if ended('ghoul-vigil')": 0},
         party_fields={"endings": {"case": ["probe"]}}),
]

TABLE_CASES = [
    Case("table_applies_weight_and_condition", "random",
         """id = "a", do = [{ table = "t" }], goto = "probe" """,
         {"if n == 1": 3 / 4, "if n == 2": 0, "if n == 3": 1 / 4},
         COUNTER + """table = [{ id = "t", row = [{ weight = 3, do = [{ set = "n = 1" }] },
            { if = "n > 0", do = [{ set = "n = 2" }] }, { do = [{ set = "n = 3" }] }] }]"""),
    Case("once_rows_are_spent_per_table", "random",
         """id = "a", goto = "probe",
            do = [{ table = "t" }, { table = "t" }, { table = "t" }, { table = "u" }]""",
         {"if n == 111": 1},
         COUNTER + """table = [
            { id = "t", row = [{ once = true, do = [{ set = "n += 1" }] },
                               { once = true, do = [{ set = "n += 10" }] }] },
            { id = "u", row = [{ once = true, do = [{ set = "n += 100" }] }] }]"""),
]


def declare_clock(keys):
    return COUNTER + f"""clock = [{{ id = "c", name = "C", size = 3, {keys} }}]\n"""


CLOCK_CASES = [
    Case("clock_is_clamped_to_its_range", "random",
         """id = "a", goto = "probe", do = [{ tick = "c", by = -2 }, { tick = "c" },
            { set = "n = c" }, { tick = "c", by = 9 }, { tick = "c", by = -1 }]""",
         {"if n == 1": 1, "if c == 2": 1}, declare_clock("hidden = true")),
    Case("full_clock_fires_once_after_all_steps", "random",
         """id = "a", do = [{ tick = "c", by = 3 }, { set = "n += 1" }], goto = "end"
            id = "b", do = [{ tick = "c", by = -1 }, { tick = "c" }], goto = "probe" """,
         {"scene end": 0, "if n == 1 and visits('b') == 1": 1}, declare_clock('goto = "b"')),
    Case("clock_below_size_after_steps_does_not_fire", "random",
         """id = "a", do = [{ tick = "c", by = 3 }, { tick = "c", by = -1 }], goto = "end" """,
         {"scene end": 1}, declare_clock('goto = "end_clock"')),
    Case("full_clock_does_not_replace_ending", "random",
         """id = "a", do = [{ tick = "c", by = 3 }], ending = { outcome = "victory" }""",
         {"ending a": 1}, declare_clock('goto = "end_clock"')),
    Case("full_clock_clears_call_stack", "random",
         """id = "a", call = { to = "b", then = "end" }
            id = "b", do = [{ tick = "c", by = 3 }], goto = "exit"
            id = "exit", return = true""",
         {"stuck exit no call": 1}, declare_clock('goto = "exit"')),
    Case("two_full_clocks_fire_in_declaration_order", "random",
         """id = "a", do = [{ tick = "second" }, { tick = "first" }], goto = "end"
            id = "b", do = [{ set = "n = 1" }], goto = "end" """,
         {"if n == 1": 1, "scene end": 0},
         COUNTER + """clock = [{ id = "first", name = "A", size = 1, goto = "b" },
            { id = "second", name = "B", size = 1, goto = "probe" }]"""),
    Case("running_clock_ticks_before_choice_steps", "random",
         """id = "a", choice = [{ text = "Wait", do = [{ set = "n = n * 10 + c" }] },
            { text = "Go", goto = "end" }]""",
         {"if n == 123": 1 / 8, "scene probe": 1 / 4, "scene end": 3 / 4},
         declare_clock('runs = true, goto = "probe"')),
    Case("running_clock_obeys_its_condition", "random",
         """id = "a", choice = [{ text = "Wait", if = "n < 3", do = [{ set = "n += 1" }] },
            { text = "Go", if = "n == 3", goto = "probe" }]""",
         {"if c == 1": 1}, declare_clock('runs = "n == 1"')),
    Case("skipped_clock_events_run_in_order_before_firing", "random",
         """id = "a", do = [{ tick = "c", by = 3 }, { set = "n = 9" }], goto = "end" """,
         {"if n == 913": 1},
         declare_clock("""goto = "probe", event = [{ at = 1, do = [{ set = "n = n * 10 + 1" }] },
            { at = 2, if = "n == 9", do = [{ set = "n = 0" }] },
            { at = 3, do = [{ set = "n = n * 10 + 3" }] }]""")),
    Case("clock_event_does_not_repeat_after_rewind", "random",
         """id = "a", do = [{ tick = "c", by = 2 }], goto = "b"
            id = "b", do = [{ tick = "c", by = -2 }], goto = "d"
            id = "d", do = [{ tick = "c", by = 3 }], goto = "probe" """,
         {"if n == 1": 1}, declare_clock('event = [{ at = 2, do = [{ set = "n += 1" }] }]')),
    Case("clock_event_does_not_repeat_when_other_runs_advance", "random",
         """id = "a", do = [{ set = "n = roll('1d2')" }, { tick = "c", by = 2, if = "n == 1" }],
                goto = "b"
            id = "b", do = [{ tick = "c", by = -2 }, { tick = "c", if = "n == 2" }], goto = "d"
            id = "d", do = [{ tick = "c", by = 3 }], goto = "probe" """,
         {"if n > 10 and n < 20": 1},
         declare_clock('event = [{ at = 2, do = [{ set = "n += 10" }] }]')),
    Case("clock_event_runs_in_ending_scene", "random",
         """id = "a", do = [{ tick = "c" }], ending = { outcome = "victory" }""",
         {"member Ann dies": 1, "ending a": 1},
         declare_clock('event = [{ at = 1, do = [{ kill = "party" }] }]')),
    Case("clock_event_can_cause_wipe", "random",
         """id = "a", do = [{ tick = "c" }], goto = "end" """,
         {"ending (wiped out)": 1},
         declare_clock('event = [{ at = 1, do = [{ kill = "party" }] }]')),
]

WIPE_CASES = [
    Case("wipe_defaults_to_built_in_defeat", "random",
         """id = "a", do = [{ kill = "party" }], goto = "end" """, {"ending (wiped out)": 1}),
    Case("wipe_scene_is_entered_once_after_all_steps", "random",
         """id = "a", choice = [{ text = "X", do = [{ kill = "party" }, { set = "n = 1" }] },
                { text = "Y", goto = "end" }]
            id = "b", do = [{ set = "n += 10" }], goto = "probe" """,
         {"if n == 11": 1 / 2, "scene end": 1 / 2}, COUNTER + 'scenario = { wipe = "b" }'),
    Case("wipe_does_not_replace_ending", "random",
         """id = "a", do = [{ kill = "party" }], ending = { outcome = "victory" }""",
         {"ending a": 1}),
    Case("surviving_retainer_does_not_prevent_wipe", "random",
         """id = "a", do = [{ kill = "leader" }], goto = "end" """,
         {"ending (wiped out)": 1, "member Ray dies": 0},
         members=('name = "Ray", retainer = true', 'name = "Ann"')),
    Case("absent_member_prevents_wipe", "random",
         """id = "a", do = [{ leave = "leader" }, { kill = "party" }], goto = "probe" """,
         {"if party.size == 0": 1, "member Ann dies": 0, "total dies": 2}),
    Case("wipe_clears_call_stack", "random",
         """id = "a", call = { to = "b", then = "end" }
            id = "b", do = [{ kill = "party" }], goto = "exit"
            id = "exit", return = true""",
         {"stuck exit no call": 1}, 'scenario = { wipe = "exit" }'),
    Case("wipe_suppresses_full_clock", "random",
         """id = "a", do = [{ tick = "c", by = 3 }, { kill = "party" }], goto = "end"
            id = "b", do = [{ tick = "c" }], goto = "end_wipe" """,
         {"scene end_wipe": 1, "scene end_clock": 0},
         declare_clock('goto = "end_clock"') + 'scenario = { wipe = "b" }'),
]

STUCK_CASES = [
    Case("menu_without_open_choice_is_stuck", "random",
         """id = "a", do = [{ set = "n = roll('1d4')" }],
            choice = [{ text = "Go", if = "n > 1", goto = "end" }]""",
         {"stuck a no choice": 1 / 4, "scene end": 3 / 4}, COUNTER),
    Case("number_above_limit_is_stuck", "random",
         """id = "a", goto = "end", do = [{ set = "n = -999999999 - roll('1d2')" },
            { kill = "leader" }]""",
         {"stuck a number": 1 / 2, "member Ann dies": 1 / 2}, COUNTER),
    Case("twenty_open_calls_are_allowed", "random", RECURSION % 20, {"scene end": 1}, COUNTER),
    Case("twenty_one_open_calls_are_stuck", "random", RECURSION % 21,
         {"stuck b calls": 1}, COUNTER),
    Case("thousand_scenes_without_choice_are_allowed", "random", COUNTING_LOOP % 999,
         {"ending end": 1}, COUNTER, SANITY),
    Case("scene_1001_without_choice_is_stuck", "random", COUNTING_LOOP % 1000,
         {"stuck end loop": 1}, COUNTER, SANITY),
    Case("choice_resets_scene_limit", "random",
         """id = "a", do = [{ set = "n += 1" }], goto = [{ if = "n == 1100", to = "end" },
                { if = "n == 550", to = "b" }, { to = "a" }]
            id = "b", choice = [{ text = "Go", goto = "a" }]""",
         {"ending end": 1}, COUNTER, SANITY),
    # The counter changes at each choice, so the simulator cannot stop early for a stall.
    Case("choice_10001_is_stuck", "random", WAITING_MENU % (10_000, 10_000),
         {"stuck a unfinished": 1, "choice Wait": 10_000}, COUNTER, SANITY, ('name = "Ann"',)),
    Case("long_menu_loop_reaches_its_ending", "random", WAITING_MENU % (1_500, 1_500),
         {"ending end": 1, "choice Wait": 1_500}, COUNTER, SANITY, ('name = "Ann"',)),
]
# fmt: on

CASES = [
    *EXIT_CASES,
    *MENU_CASES,
    *EXPRESSION_CASES,
    *TABLE_CASES,
    *CLOCK_CASES,
    *WIPE_CASES,
    *STUCK_CASES,
]
