"""Cases for steps on members, roles, member queries, trait tests and encounter labels."""

from lychgate.party.model import DepartedMember
from support.equivalence.case import Case

SANITY, DREAD = ("sanity",), ("dread",)
SOLO = ('name = "Ann"',)
PAIR = ('name = "Ann", leader = true', 'name = "Bob"')
# Bob's derangement triples his weight in a random selection.
EXPOSED_PAIR = ('name = "Ann"', 'name = "Bob", derangements = [{ name = "repetition" }]')
# On an average test of strength, these succeed with probability 7/20 and 13/20.
UNEVEN_PAIR = ('name = "Ann", strength = 3', 'name = "Bob", strength = 18')
HORROR = """horror = [{ id = "h", name = "H", fear = "terror", severity = 1 }]"""
ALWAYS_FAILS = ('name = "Ann", sanity = 1',)
# The probabilities of at least a success, and of a raise, for a default member's average test.
# sanity: d20 against 11 and 16. dread: the higher of two acing d6 against 4 and 8.
TEST_ODDS = {"sanity": (1 / 2, 1 / 4), "dread": (3 / 4, 1 - (31 / 36) ** 2)}


def build_step_scene(steps):
    return f"""id = "a", do = [{steps}], goto = "probe" """


def build_test_scene(keys, steps="", target=""):
    targets = (f'{key} = "{target or f"end_{key}"}"' for key in ("success", "failure", "raise"))
    return f"""id = "a", do = [{steps}],
        test = {{ trait = "strength", {keys}, {", ".join(targets)} }}"""


def build_odds_case(name, keys, success_probability, members, rule_sets, steps=""):
    """The cautious policy weights a test by (1/2 + p)**2, which exposes its estimate p."""
    weight = (0.5 + success_probability) ** 2
    scene = f"""id = "a", do = [{steps}], choice = [{{ text = "Plain", goto = "end" }},
        {{ text = "Test",
           test = {{ trait = "strength", {keys}, success = "end", failure = "end" }} }}]"""
    expected = {"choice Test": weight / (1 + weight)}
    return Case(f"policy_odds_{name}", "cautious", scene, expected, "", rule_sets, members)


def build_encounter_scenes(first_label, second_label):
    return f"""id = "a", {first_label} do = [{{ horror = "h" }}], goto = "b"
        id = "b", {second_label} do = [{{ horror = "h" }}], goto = "end" """


# fmt: off
TARGET_CASES = [
    Case("who_leader_passes_to_first_player_character", "random",
         build_step_scene('{ kill = "leader" }'),
         {"member Cal dies": 1, "total dies": 1, "if leader.name == 'Bob'": 1},
         members=('name = "Ray", retainer = true', 'name = "Bob"', 'name = "Cal", leader = true')),
    Case("who_random_selects_among_present", "random",
         build_step_scene('{ leave = "leader" }, { kill = "random" }'),
         {"member Ann dies": 0, "member Bob dies": 1 / 2, "total dies": 1,
          "if party.size == 1 and party.lost == 2": 1}),
    Case("who_random_is_weighted_by_exposure", "random", build_step_scene('{ kill = "random" }'),
         {"member Bob dies": 3 / 4}, "", DREAD, EXPOSED_PAIR),
    Case("step_skips_absent_role_holder", "random",
         build_step_scene('{ pick = "r" }, { leave = "r" }, { harm = 3, who = "r" }'),
         {"total dies": 0, "if r.present or r.able or r.dead or r.fled or r.hurt": 0}),
    Case("kill_takes_away_role_holder_once", "random",
         build_step_scene('{ pick = "r" }, { leave = "r" }, { kill = "r" }, { kill = "r" }'),
         {"total dies": 1, "if r.dead and party.size == 2": 1}),
    Case("step_skips_unassigned_role", "random",
         build_step_scene('{ pick = "r", if = "party.size > 5" }, { kill = "r" }'),
         {"total dies": 0, "if r.present": 0, "if r.name == 'someone'": 1}),
    Case("rejoin_party_does_not_revive", "random",
         build_step_scene("""{ pick = "r" }, { kill = "r" }, { leave = "party" },
            { rejoin = "party" }"""),
         {"if party.size == 2 and r.dead": 1}),
    Case("rejoin_role_returns_only_its_holder", "random",
         build_step_scene('{ pick = "r" }, { leave = "party" }, { rejoin = "r" }'),
         {"if party.size == 1 and r.present": 1}),
    Case("rejoin_random_selects_among_absent", "random",
         build_step_scene('{ leave = "leader" }, { leave = "leader" }, { rejoin = "random" }'),
         {"if party.size == 2": 1, "if leader.name == 'Ann'": 1 / 2}),
]

ROLE_CASES = [
    Case("pick_is_weighted_by_exposure", "random", build_step_scene('{ pick = "r" }'),
         {"if r.name == 'Bob'": 3 / 4}, "", DREAD, EXPOSED_PAIR),
    Case("pick_with_ask_is_uniform", "cautious", build_step_scene('{ pick = "r", ask = "Who?" }'),
         {"if r.name == 'Bob'": 1 / 2}, "", DREAD, EXPOSED_PAIR),
    Case("pick_excludes_listed_roles", "random",
         build_step_scene("""{ pick = "r", except = "leader" },
            { pick = "s", except = ["leader", "r"] }"""),
         {"if r.name == 'Bob'": 1 / 2, "if s.name == 'Ann' or s.name == r.name": 0}),
    Case("pick_ignores_exclusion_of_everyone", "random",
         build_step_scene('{ pick = "r", except = "leader" }'),
         {"if r.name == 'Ann'": 1}, members=SOLO),
    Case("pick_applies_exclusion_before_preference", "random",
         build_step_scene("""{ pick = "r", prefer = "r.name == 'Cal'" },
            { pick = "s", except = "r", prefer = "s.name == 'Cal'" }"""),
         {"if r.name == 'Cal'": 1, "if s.name == 'Ann'": 1 / 2, "if s.name == 'Cal'": 0}),
    Case("pick_without_candidates_keeps_holder", "random",
         build_step_scene('{ pick = "r" }, { leave = "party" }, { pick = "r" }'),
         {"if r.name == 'Bob'": 1 / 3}),
    Case("pick_avoids_withdrawn_member", "random",
         build_step_scene('{ horror = "h", who = "leader" }, { pick = "r" }'),
         {"if r.name == 'Bob'": 1}, HORROR, DREAD,
         ("""name = "Ann", jaded = { terror = 1 },
             derangements = [{ name = "isolation", thing = "h" }]""",
          'name = "Bob"')),
    Case("buried_is_last_member_dead_in_earlier_run", "random",
         build_step_scene('{ kill = "leader" }'),
         {"if party.buried == 2": 1, "if buried.name == 'Eve' and buried.dead": 1},
         party_fields={"departed": [DepartedMember("Dan", "he", "dead"),
                                    DepartedMember("Eve", "she", "dead"),
                                    DepartedMember("Fay", "she", "mad")]}),
    Case("role_queries_read_the_holder", "random", build_step_scene('{ pick = "r" }'),
         {"if r.retainer": 1 / 2, "if r.retainer == (r.they == 'he')": 1,
          "if r.verb('is', 'are') == 'is'": 1 / 2},
         members=('name = "Ann"', 'name = "Ray", pronouns = "he", retainer = true')),
]

SANITY_STEP_CASES = [
    Case("harm_rolls_d3_per_level", "random", build_step_scene("{ harm = 2 }"),
         {"member Ann dies": 3 / 9, "if leader.hurt": 6 / 9},
         "", SANITY, ('name = "Ann", hit_points = 5',)),
    Case("hardship_allows_a_save", "random", build_step_scene('{ harm = 1, from = "poison" }'),
         {"if leader.hurt": 11 / 20}, "", SANITY, SOLO),
    Case("heal_rolls_d6_per_level", "random", build_step_scene("{ heal = 2 }"),
         {"if leader.hurt": 15 / 36}, "", SANITY, ('name = "Ann", damage = 7',)),
    Case("rest_heals_d3_per_night", "random", build_step_scene("{ rest = 2 }"),
         {"if leader.hurt": 6 / 9}, "", SANITY, ('name = "Ann", damage = 5',)),
    # After calm, Sanity is 1 + d6, and the horror hits on a d20 of at least that.
    Case("calm_restores_d6_sanity", "random", build_step_scene('{ calm = 1 }, { horror = "h" }'),
         {"if leader.failed": (21 - 4.5) / 20}, HORROR, SANITY, ALWAYS_FAILS),
    Case("horror_sets_queries_and_harms", "random",
         build_step_scene('{ horror = "h", who = "leader" }'),
         {"if leader.failed": 11 / 20, "if leader.response == 'freeze'": 11 / 20,
          "member Ann loss": 1.5 * 11 / 20, "member Bob failed": 0}, HORROR, SANITY, PAIR),
    Case("horror_on_party_rolls_independently", "random", build_step_scene('{ horror = "h" }'),
         {"anyone failed": 1 - (9 / 20) ** 2, "total failed": 22 / 20}, HORROR, SANITY, PAIR),
    Case("unnerved_member_is_scarred", "random", build_step_scene('{ horror = "h" }'),
         {"if leader.scarred('terror')": 1, "if leader.scarred('regret') or leader.deranged()": 0},
         HORROR, SANITY, ALWAYS_FAILS),
    # Ray always loses half of his Sanity, and flees on 2d6 above 7.
    Case("retainer_flees_on_failed_morale", "random",
         build_step_scene('{ pick = "r", except = "leader" }, { horror = "h", who = "r" }'),
         {"if r.fled": 15 / 36, "member Ray flees": 15 / 36},
         HORROR, SANITY, ('name = "Ann"', 'name = "Ray", retainer = true, sanity = 1')),
]

DREAD_STEP_CASES = [
    Case("heal_removes_one_wound_per_level", "random",
         build_step_scene('{ harm = 2 }, { heal = 1 }, { heal = 1, who = "random" }'),
         {"if leader.hurt": 1 / 2}, "", DREAD, PAIR),
    # Three levels of Fatigue collapse a member who fails the Vigor roll.
    Case("collapse_lasts_within_encounter", "random",
         build_step_scene('{ harm = 3, from = "exposure" }') + ', encounter = "probe"',
         {"if leader.able": 3 / 4, "if leader.present": 1}, "", DREAD, SOLO),
    Case("collapse_ends_with_encounter", "random",
         build_step_scene('{ harm = 3, from = "exposure" }'), {"if leader.able": 1},
         "", DREAD, SOLO),
    # The fifth night allows a Vigor roll at -1: either of two d6 must show 5 or more.
    Case("rest_allows_natural_healing", "random", build_step_scene("{ rest = 5 }"),
         {"if leader.hurt": 4 / 9}, "", DREAD, ('name = "Ann", wounds = 1',)),
    # With Brave's +2, only a critical failure fails. It is not a total of 1, so it is a slash.
    Case("horror_sets_response", "random", build_step_scene('{ horror = "h" }'),
         {"if leader.failed": 1 / 36, "if leader.response == 'fight'": 3 / 7 / 36},
         HORROR, DREAD, ('name = "Ann", edges = ["brave"]',)),
    # Without calm, the boxes are full, and the failure would bring a derangement.
    Case("calm_erases_distress", "random", build_step_scene('{ calm = 1 }, { horror = "h" }'),
         {"member Ann failed": 1 / 36, "member Ann derangement": 0},
         HORROR, DREAD, ('name = "Ann", edges = ["brave"], distress = { terror = 3 }',)),
    Case("jaded_policy_crosses_box_on_raise", "random", build_step_scene('{ horror = "h" }'),
         {"member Ann jaded": 11 / 36},
         HORROR, DREAD, ('name = "Ann", edges = ["brave"]',), jaded="always"),
    Case("derangement_queries_read_the_holder", "random", build_step_scene('{ pick = "r" }'),
         {"if r.deranged('repetition')": 3 / 4, "if r.deranged('nightmares')": 0,
          "if r.scarred('terror')": 3 / 4}, "", DREAD, EXPOSED_PAIR),
]

# Two losses of 1d2 are capped at 2 within one encounter, and average 3 across two.
ENCOUNTER_CASES = [
    Case(name, "random", build_encounter_scenes(first_label, second_label),
         {"member Ann loss": loss}, HORROR, SANITY, ALWAYS_FAILS)
    for name, first_label, second_label, loss in [
        ("equal_labels_share_encounter", 'encounter = "x",', 'encounter = "x",', 2),
        ("different_labels_end_encounter", 'encounter = "x",', 'encounter = "y",', 3),
        ("missing_label_ends_encounter", 'encounter = "x",', "", 3),
        ("unlabelled_scenes_are_separate_encounters", "", "", 3),
    ]
] + [
    Case("interrupted_label_starts_new_encounter", "random",
         """id = "a", encounter = "x", do = [{ horror = "h" }], goto = "b"
            id = "b", do = [{ horror = "h" }], goto = "c"
            id = "c", encounter = "x", do = [{ horror = "h" }], goto = "end" """,
         {"member Ann loss": 4.5}, HORROR, SANITY, ('name = "Ann", sanity = 1',)),
]

TRAIT_TEST_CASES = [
    *(Case(name, "random", build_test_scene(keys),
           {"scene end_failure": 1 - pass_probability, "scene end_raise": raise_probability},
           rule_sets=(rule_set,))
      for rule_set, (p, single_raise) in TEST_ODDS.items()
      for name, keys, pass_probability, raise_probability in [
          ("test_by_leader", 'who = "leader"', p, single_raise),
          ("group_test_needs_one", 'who = "each", need = "one"', 1 - (1 - p) ** 3, p**3),
          ("group_test_needs_half", 'who = "each"', p**3 + 3 * p**2 * (1 - p), p**3),
          ("group_test_needs_all", 'who = "each", need = "all"', p**3, p**3),
      ]),
    Case("raise_defaults_to_success_target", "random",
         """id = "a", test = { trait = "will", success = "end", failure = "end_failure" }""",
         {"scene end": 1 / 2}, "", SANITY),
    Case("test_applies_difficulty_modifier_and_skill", "random",
         build_test_scene('difficulty = "hard", modifier = -1, skill = "climbing"'),
         {"scene end_failure": 13 / 20}, "", SANITY, ('name = "Ann", skills = ["climbing"]',)),
    Case("benny_policy_rerolls_failed_test", "random", build_test_scene('who = "leader"'),
         {"scene end_failure": (1 / 4) ** 4}, "", DREAD, SOLO, bennies="failure"),
    Case("party_test_uses_best_member", "random", build_test_scene('pick = "r"', target="probe"),
         {"if r.name == 'Bob'": 1}, "", SANITY, UNEVEN_PAIR),
    Case("party_test_uses_first_present_member_in_tie", "random",
         build_test_scene('pick = "r"', '{ leave = "leader" }', "probe"),
         {"if r.name == 'Bob'": 1}),
    Case("random_test_uses_selected_members_odds", "random",
         build_test_scene('who = "random"'), {"scene end_failure": 1 / 2},
         "", SANITY, UNEVEN_PAIR),
    Case("random_test_is_weighted_by_exposure", "random",
         build_test_scene('who = "random", pick = "r"', target="probe"),
         {"if r.name == 'Bob'": 3 / 4}, "", DREAD, EXPOSED_PAIR),
    Case("role_test_uses_holder", "random",
         build_test_scene('who = "r"', '{ pick = "r", except = "leader" }'),
         {"scene end_failure": 7 / 20}, "", SANITY, UNEVEN_PAIR),
    Case("absent_role_fails_test_and_assigns_no_role", "random",
         """id = "a", do = [{ pick = "r" }, { leave = "r" }], test = { trait = "will", who = "r",
            pick = "s", success = "end", failure = "probe" }""",
         {"if s.name == 'someone'": 1}),
    Case("group_test_excludes_absent_members", "random",
         build_test_scene('who = "each"', '{ leave = "leader" }'),
         {"scene end_failure": 1 / 4, "scene end_raise": 1 / 4}, "", SANITY),
    Case("group_test_without_members_fails", "random",
         build_test_scene('who = "each", need = "all"', '{ leave = "party" }'),
         {"scene end_failure": 1}),
    Case("group_test_picks_first_failure", "random",
         build_test_scene('who = "each", pick = "r"', target="probe"),
         {"if r.name == 'Ann'": 1 / 2 + 1 / 8, "if r.name == 'Bob'": 1 / 4}, "", SANITY),
    # Ann resists with probability 3/4, and otherwise collapses and cannot roll.
    Case("collapsed_member_fails_test", "random",
         build_test_scene('who = "leader"', '{ harm = 3, from = "exposure" }'),
         {"scene end_failure": 1 - (3 / 4) ** 2}, "", DREAD, SOLO),
]

POLICY_ODDS_CASES = [
    build_odds_case("party", 'who = "party"', 13 / 20, UNEVEN_PAIR, SANITY),
    build_odds_case("leader", 'who = "leader"', 7 / 20, UNEVEN_PAIR, SANITY),
    build_odds_case("random", 'who = "random"', 1 / 2, UNEVEN_PAIR, SANITY),
    build_odds_case("each", 'who = "each", need = "all"', 7 * 13 / 400, UNEVEN_PAIR, SANITY),
    build_odds_case("each_present", 'who = "each", need = "all"', 13 / 20, UNEVEN_PAIR, SANITY,
                    '{ leave = "leader" }'),
    build_odds_case("unassigned_role", 'who = "r"', 0, UNEVEN_PAIR, SANITY,
                    '{ pick = "r", if = "party.size > 5" }'),
    # Ann fails only critically, 1 time in 72. Bob's d6 succeeds 3 times in 4, and has weight 3.
    build_odds_case("random_by_exposure", 'who = "random"', (71 / 72 + 3 * 3 / 4) / 4,
                    ('name = "Ann", strength = "d12+3"', EXPOSED_PAIR[1]), DREAD),
    Case("policy_odds_are_unknown_before_pick", "cautious",
         """id = "a", choice = [{ text = "Plain", goto = "end" }, { text = "Test",
            do = [{ pick = "r" }],
            test = { trait = "will", who = "r", success = "end", failure = "end" } }]""",
         {"choice Test": 1 / 2}),
]

CARE_CASES = [
    Case("care_restores_1d6_sanity_per_point", "random", build_step_scene('{ care = 3 }'),
         {"if leader.composure == 100": 160 / 216}, "", SANITY, ALWAYS_FAILS),
    Case("care_erases_a_slash_of_the_worst_fear", "random", build_step_scene('{ care = 1 }'),
         {"if leader.composure == 88": 3 / 4, "if leader.scarred('nausea')": 1}, "", DREAD,
         ('name = "Ann", distress = { nausea = 1, regret = 2 }',)),
    Case("care_cures_the_oldest_temporary_derangement_on_a_raise", "random",
         build_step_scene('{ care = 1 }'),
         {"if not leader.deranged('apathy')": TEST_ODDS["dread"][1],
          "if leader.composure == 66": TEST_ODDS["dread"][1],
          "if leader.deranged('infirm') and leader.deranged('habit')": 1}, "", DREAD,
         ("""name = "Ann", derangements = [{ name = "infirm", permanent = true },
             { name = "apathy" }, { name = "habit" }]""",)),
    Case("composure_is_read_again_after_it_changes", "random",
         build_step_scene('{ set = "before = leader.composure" }, { calm = 1 }'),
         {"if before == 88 and leader.composure == 94": 1}, "vars = { before = 0 }", DREAD,
         ('name = "Ann", distress = { regret = 2 }',)),
    Case("train_takes_one_earned_level", "random",
         build_step_scene('{ train = "leader" }, { set = "more = leader.can_train" }, '
                          '{ train = "leader" }'),
         {"if more and not leader.can_train": 1}, "vars = { more = false }", SANITY,
         ('name = "Ann", xp = 25',)),
]
# fmt: on

CASES = [
    *TARGET_CASES,
    *ROLE_CASES,
    *SANITY_STEP_CASES,
    *DREAD_STEP_CASES,
    *CARE_CASES,
    *ENCOUNTER_CASES,
    *TRAIT_TEST_CASES,
    *POLICY_ODDS_CASES,
]
