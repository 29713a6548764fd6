"""Cases for conversations, outcomes in place, groups, typed answers, counts and party queries."""

from lychgate.simulation.batch.pool_plan import MIN_POOL_SIZE
from support.equivalence.case import Case

COUNTER = "vars = { n = 0 }\n"
GUESS = 'vars = { n = 0, guess = "" }\n'
SANITY = ("sanity",)
CLOCK = 'clock = [{ id = "c", name = "C", size = %d, runs = true, goto = "end_clock" }]\n'
SKILLED_PAIR = ('name = "Ann", leader = true', 'name = "Bob", skills = ["lore"]')
POOL_SIZE = MIN_POOL_SIZE + 4
MODIFIER_TEST = """do = [{ set = "n = roll('1d2')" }], choice = [{ text = "Plain", goto = "end" },
    { text = "Test", test = { trait = "will", modifier = "4 if n == 1 else -2",
      success = "end_success", failure = "end" } }]"""
TEST_SHARES = {p: (0.5 + p) ** 2 / (1 + (0.5 + p) ** 2) for p in (14 / 20, 8 / 20)}


def build_once_choices(keys=""):
    return ", ".join(
        f'{{ id = "c{index}", text = "C{index}", once = true, {keys} do = [{{ set = "n += 1" }}] }}'
        for index in range(POOL_SIZE)
    )


def build_choices(template):
    """Return POOL_SIZE `once` choices. In `template`, @ is the index and ^ the previous index."""
    return ", ".join(
        f'{{ id = "c@", text = "C@", once = true, {template} }}'.replace("@", str(index)).replace(
            "^", str((index - 1) % POOL_SIZE)
        )
        for index in range(POOL_SIZE)
    )


LARGE_MENU = 'id = "a", do = [%s], choice = [%s, { text = "Leave", if = "%s", goto = "probe" }]'
OWN_VARIABLES = (
    'vars = { n = 0, word = "", '
    + ", ".join(f"flag{index} = false, number{index} = {index}" for index in range(POOL_SIZE))
    + " }\n"
)

# fmt: off
CONVERSATION_CASES = [
    Case("nested_choice_inherits_parent_exit", "random",
         """id = "a", choice = [{ text = "Leave", goto = "end" }, { text = "Ask", goto = "end_ask",
            choice = [{ text = "Press" }, { text = "Strike", goto = "end_strike" }] }]""",
         {"choice Press": 1 / 4, "scene end_ask": 1 / 4, "scene end_strike": 1 / 4}),
    Case("then_is_the_default_exit", "random",
         """id = "a", then = "end_then", choice = [{ text = "Leave", goto = "end" },
            { text = "Wait" }, { text = "Ask", choice = [{ text = "Press" }] }]""",
         {"scene end_then": 2 / 3}),
    Case("resume_does_not_enter_scene_again", "random",
         """id = "a", do = [{ set = "n += 1" }], choice = [{ text = "Leave", goto = "probe" },
            { text = "Ask", once = true, choice = [{ text = "Press" }] }]""",
         {"choice Press": 1 / 2, "if n == 1 and visits('a') == 1": 1}, COUNTER),
    Case("call_without_then_resumes_menu", "random",
         """id = "a", do = [{ set = "n += 1" }], choice = [{ text = "Leave", goto = "probe" },
                { text = "Look", once = true, call = { to = "b" } }]
            id = "b", encounter = "aside", do = [{ set = "n += 10" }], return = true""",
         {"if n == 11": 1 / 2, "if n == 1": 1 / 2}, COUNTER),
    Case("chosen_reads_top_level_and_nested_ids", "random",
         """id = "a", then = "probe", choice = [{ text = "Leave" }, { id = "ask", text = "Ask",
            choice = [{ id = "press", text = "Press" }, { text = "Stop" }] }]""",
         {"if chosen('ask')": 1 / 2, "if chosen('a', 'press')": 1 / 4}),
    Case("running_clock_sees_current_choice", "random",
         """id = "a", then = "end", choice = [{ text = "Leave" }, { id = "ask", text = "Ask" }]""",
         {"scene end_clock": 1 / 2}, CLOCK.replace("true", "\"chosen('ask')\"") % 1),
    Case("empty_nested_menu_is_skipped", "random",
         """id = "a", do = [{ set = "n = roll('1d2')" }], then = "end",
            choice = [{ text = "Ask", choice = [{ text = "Press", if = "n == 1" }] }]""",
         {"choice Press": 1 / 2, "scene end": 1}, COUNTER),
    Case("outcome_in_place_runs_steps", "random",
         """id = "a", then = "probe", choice = [{ text = "Try", test = { trait = "will",
            success = { say = "Yes.", do = [{ set = "n = 1" }] },
            failure = { say = "No.", goto = "end_failure" } } }]""",
         {"if n == 1": 1 / 2, "scene end_failure": 1 / 2}, COUNTER, SANITY),
    Case("group_evaluates_condition_once", "random",
         """id = "a", goto = "probe", do = [{ set = "n = roll('1d3')" }, { if = "n == 1",
            do = [{ set = "n += 1" }, { set = "n *= 10" }], else = [{ set = "n = 1" }] }]""",
         {"if n == 20": 1 / 3, "if n == 1": 2 / 3}, COUNTER),
    Case("expression_modifier_sets_odds_and_roll", "cautious", f'id = "a", {MODIFIER_TEST}',
         {"choice Test": sum(TEST_SHARES.values()) / 2,
          "scene end_success": sum(p * share for p, share in TEST_SHARES.items()) / 2},
         COUNTER, SANITY),
]

INPUT_CASES = [
    Case("policy_types_each_known_answer_equally", "cautious",
         """id = "a", do = [{ set = "n = roll('1d3')" }], input = { ask = "?", else = "end_else",
            answers = [{ is = ["x", "xx"], to = "end_x", known = "n > 1" },
                       { is = ["y"], to = "end_y", known = "n > 2" }] }""",
         {"scene end_else": 1 / 3, "scene end_x": 1 / 2, "scene end_y": 1 / 6}, COUNTER),
    Case("typed_answer_is_stored", "random",
         """id = "a", input = { ask = "?", into = "guess", else = "end",
            answers = [{ is = ["Ada"], to = "probe" }, { is = ["Bea"], to = "probe" }] }""",
         {"if guess == 'Ada'": 1 / 2, "scene end": 0}, GUESS),
    Case("wrong_answer_matches_no_phrase", "random",
         """id = "a", input = { ask = "?", else = "end_else",
            answers = [{ is = ["Something else!"], to = "end", known = "n == 1" }] }""",
         {"scene end_else": 1}, COUNTER),
    Case("typed_answer_ticks_running_clock", "random",
         """id = "a", do = [{ set = "n += 1" }], input = { ask = "?", else = "a",
            answers = [{ is = ["x"], to = "end", known = "n > 3" }] }""",
         {"scene end_clock": 1}, COUNTER + CLOCK % 4),
]

QUERY_CASES = [
    Case("counts_add_and_stop_at_zero", "random",
         """id = "a", goto = "probe", do = [{ set = "n = roll('1d4')" },
            { give = "x", count = "n" }, { give = "x" }, { take = "x", count = 2 }]""",
         {"if count('x') == 2": 1 / 4, "if count('x') == 0": 1 / 2, "if has('x')": 1 / 2}, COUNTER),
    Case("take_without_count_removes_all", "random",
         """id = "a", goto = "probe",
            do = [{ give = "x", count = 3 }, { take = "x" }, { give = "x" }]""",
         {"if count('x') == 1": 1}),
    Case("counts_are_bounded", "random",
         """id = "a", goto = "probe", do = [{ set = "n = 999999999" }, { give = "x", count = "n" },
            { give = "x", count = "n * 5" }, { take = "x", count = "-n" }]""",
         {"if count('x') == 1000000000": 1}, COUNTER),
    Case("min_and_max", "random",
         """id = "a", do = [{ set = "n = max(2, min(roll('1d6'), 4))" }], goto = "probe" """,
         {"if n == 2": 2 / 6, "if n == 4": 3 / 6}, COUNTER),
    Case("party_skilled_counts_present_members", "random",
         """id = "a", do = [{ leave = "random" }], goto = "probe" """,
         {"if party.skilled('lore')": 1 / 2, "if leader.skilled('lore')": 1 / 2},
         "", SANITY, SKILLED_PAIR),
    Case("party_composure_is_zero_without_members", "random",
         """id = "a", do = [{ set = "n = party.composure - leader.composure" },
            { leave = "party" }], goto = "probe" """,
         {"if n == 0": 1, "if party.composure == 0": 1}, COUNTER),
    Case("health_and_trait_read_the_member", "random",
         """id = "a", do = [{ pick = "r", except = "leader" }, { kill = "r" }], goto = "probe" """,
         {"if r.health == 0 and leader.health == 100": 1, "if leader.trait('wits') == 0": 1}),
    Case("recall_returns_kept_value_of_same_type", "random",
         """id = "a", goto = "probe" """,
         {"if recall('first', 'debt', 0) == 7": 1, "if recall('first', 'debt', false)": 0,
          "if recall('first', 'other', 3) == 3": 1},
         party_fields={"kept": {"first": {"debt": 7}}}),
]

POOL_CASES = [
    Case("large_menu_draws_without_replacement", "random",
         f"""id = "a", choice = [{build_once_choices('if = "n < 2",')},
            {{ text = "Leave", if = "n == 2", goto = "probe" }}]""",
         {"choice C7": 2 / POOL_SIZE, "if chosen('c3')": 2 / POOL_SIZE,
          "if chosen('c3') and chosen('c4')": 2 / POOL_SIZE / (POOL_SIZE - 1)}, COUNTER, SANITY),
    Case("large_menu_weighs_each_remaining_choice", "cautious",
         f"""id = "a", choice = [{build_once_choices('if = "n < 2",')},
            {{ text = "Leave", risk = "low", goto = "probe" }}]""",
         {"if n == 0": 8 / (8 + 2 * POOL_SIZE),
          "if n == 1": 2 * POOL_SIZE / (8 + 2 * POOL_SIZE) * 8 / (6 + 2 * POOL_SIZE)},
         COUNTER, SANITY),
    Case("large_menu_applies_each_choices_own_operands", "random",
         LARGE_MENU % ("", build_choices("""if = "n == 0", do = [{ give = "item@" },
            { set = "flag@ = true" }, { set = "number@ += 100" }, { set = "word = 'w@'" },
            { set = "n = @ + 1" }]"""), "n > 0"),
         {"if has('item3') and flag3 and number3 == 103 and word == 'w3' and n == 4": 1 / POOL_SIZE,
          "if has('item3') != chosen('c3') or flag4 != chosen('c4')": 0,
          "if number5 == 5": 1 - 1 / POOL_SIZE}, OWN_VARIABLES, SANITY),
    Case("large_menu_opens_choice_when_item_is_given", "random",
         LARGE_MENU % ('{ give = "item2" }', build_choices("""if = "has('item^') and n < 3",
            do = [{ give = "item@" }, { set = "n += 1" }]"""), "n == 3"),
         {"choice C3": 1, "choice C5": 1, "choice C6": 0, "choice C2": 0}, COUNTER, SANITY),
    Case("large_menu_closes_choice_when_another_is_chosen", "random",
         LARGE_MENU % ("", build_choices("""if = "n < 2 and not chosen('c^')",
            do = [{ set = "n += 1" }]"""), "n == 2"),
         {"if chosen('c3') and chosen('c4')": 1 / POOL_SIZE / (POOL_SIZE - 2),
          "if chosen('c3') and chosen('c9')": 2 / POOL_SIZE / (POOL_SIZE - 2)}, COUNTER, SANITY),
    Case("large_menu_does_not_reopen_taken_choice", "random",
         LARGE_MENU % ('{ set = "flag1 = true" }, { set = "flag2 = true" }',
            build_choices("""if = "(flag@ or flag^) and n < 4", do = [{ set = "n += 1" },
                { set = "flag@ = flag@" }]""") + ', { text = "Stop", if = "n == 3", goto = "end" }',
            "n == 3"),
         {"choice C1": 1, "choice C3": 1, "choice C4": 0, "choice Stop": 1 / 2},
         OWN_VARIABLES, SANITY),
    Case("large_menu_opens_and_closes_choices_at_thresholds", "random",
         LARGE_MENU % ('{ set = "n = 8" }', build_choices("""if = "n > @ and n < @ + 3",
            do = [{ set = "n = 4 if n == 8 else -5" }]"""), "n < 0"),
         {"choice C7": 1 / 2, "choice C6": 1 / 2, "choice C3": 1 / 2, "choice C2": 1 / 2,
          "choice C4": 0, "if n == -5": 1}, COUNTER, SANITY),
    Case("large_menu_opens_choice_whose_constant_is_equal", "random",
         LARGE_MENU % ("", build_choices("""if = "n == @", do = [{ set = "n += 7" }]"""), "n > 20"),
         {"choice C14": 1, "choice C3": 0, "if n == 21": 1}, COUNTER, SANITY),
    Case("large_menu_keeps_counted_items", "random",
         LARGE_MENU % ('{ give = "item3", count = 2 }', build_choices("""if = "n == 0",
            do = [{ take = "item@" }, { set = "n += 1" }]"""), "n == 1"),
         {"if count('item3') == 0": 1 / POOL_SIZE, "if count('item3') == 2": 1 - 1 / POOL_SIZE},
         COUNTER, SANITY),
    Case("large_menu_runs_each_choices_own_nested_menu", "random",
         LARGE_MENU % ("", build_choices("""if = "n < 2", do = [{ set = "n += 1" }], choice = [
            { id = "p@", text = "P@", once = true, do = [{ give = "item@" }] },
            { text = "Q@", if = "number@ % 2 == 1", choice = [{ text = "R@",
                goto = { do = [{ set = "flag@ = true" }] } }] }]"""), "n == 2"),
         {"choice P2": 2 / POOL_SIZE, "choice P3": 1 / POOL_SIZE, "choice R3": 1 / POOL_SIZE,
          "choice Q2": 0, "if has('item3') != chosen('p3')": 0,
          "if flag3 != (chosen('c3') and not chosen('p3'))": 0}, OWN_VARIABLES, SANITY),
    Case("large_menu_runs_each_choices_own_test_outcomes", "random",
         LARGE_MENU % ("", build_choices("""if = "n == 0", do = [{ set = "n = 1" }],
            test = { trait = "will", success = { do = [{ give = "item@" }] },
                failure = { do = [{ set = "flag@ = true" }] } }"""), "n == 1"),
         {"if has('item3') or flag3": 1 / POOL_SIZE, "if has('item3') and flag3": 0,
          "if (has('item3') or flag3) != chosen('c3')": 0}, OWN_VARIABLES, SANITY),
]
# fmt: on

CASES = [*CONVERSATION_CASES, *INPUT_CASES, *QUERY_CASES, *POOL_CASES]
