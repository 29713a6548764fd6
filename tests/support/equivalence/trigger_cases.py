"""Cases for themes and triggers: gaining, scenes, balking, waiting and confrontation."""

from support.equivalence.case import Case

SANITY = ("sanity",)
HIT = 11 / 20  # the probability that a horror hits the default Sanity of 10


def build_member(name, *, keys="", **depths):
    entries = (
        f'{{ theme = "{key}", cause = "C", depth = {value} }}' for key, value in depths.items()
    )
    return f'name = "{name}", {keys} triggers = [{", ".join(entries)}]'


def build_horrors(**themes_and_losses):
    """Each value is (themes, loss). The severity equals the position, from 1."""
    entries = (
        f"""{{ id = "{name}", name = "{name.title()}", fear = "terror", severity = {severity},
            themes = {themes}, sanity = {{ loss = "{loss}" }} }}""".replace("\n", "")
        for severity, (name, (themes, loss)) in enumerate(themes_and_losses.items(), 1)
    )
    return f"horror = [{', '.join(entries)}]"


def build_step_scene(steps, keys=""):
    return f"""id = "a", {keys} do = [{steps}], goto = "probe" """


def build_dive_scenes(choice_keys="", steps="", other_choices=""):
    """Scene `b` has the theme of the choice. `alone` is entered if only one member is in it."""
    return f"""id = "a", do = [{steps}], choice = [{other_choices}
            {{ text = "Dive", themes = ["water"], {choice_keys} goto = "b" }}]
        id = "b", themes = ["water"], do = [{{ set = "divers = party.size" }},
            {{ set = "lost = party.lost" }}], goto = "probe" """


ANN, BOB, CAL = 'name = "Ann", leader = true', 'name = "Bob"', 'name = "Cal"'
DIVERS = "vars = { divers = 0, lost = 0 }"
TEST_EXIT = 'success = "end_success", failure = "end_failure"'
FOE = """foe = [{ id = "eel", threat = 1, themes = ["water"],
    horror = { fear = "terror", severity = 3, sanity = { loss = "4" } } }]""".replace("\n", "")

# fmt: off
GAINING_CASES = [
    Case("scar_leaves_trigger_on_random_theme", "random", build_step_scene('{ horror = "h" }'),
         {"if leader.depth('water') == 1": HIT / 2, "if leader.triggered('fire')": HIT / 2,
          "if leader.cause() == 'H' and leader.place() == 'Equivalence case'": HIT,
          "total checks": 1},
         build_horrors(h=(["water", "fire"], 4)), SANITY, (ANN,)),
    Case("small_loss_leaves_no_trigger", "random", build_step_scene('{ horror = "h" }'),
         {"if party.triggered()": 0}, build_horrors(h=(["water"], 3)), SANITY, (ANN,)),
    Case("scar_prefers_existing_theme_and_does_not_deepen", "random",
         build_step_scene('{ horror = "h" }, { if = "false", horror = "i" }'),
         {"if leader.depth('water') == 1 and not leader.triggered('fire')": 1},
         build_horrors(h=(["fire", "water"], 4), i=(["water"], 1)), SANITY,
         (build_member("Ann", water=1),)),
    Case("derangement_deepens_and_keeps_cause", "random",
         build_step_scene('{ horror = "h" }, { if = "false", horror = "i" }'),
         {"if leader.depth() == 2 and leader.cause('water') == 'C'": HIT},
         build_horrors(h=(["water"], 10), i=(["water"], 1)), SANITY,
         (build_member("Ann", water=1),)),
    Case("scar_does_not_bring_back_overcome_trigger", "random",
         build_step_scene('{ confront = true }, { if = "not leader.failed", horror = "h" }'),
         {"if leader.faced('water')": 9 / 20, "if leader.faced() and leader.triggered()": 0},
         build_horrors(h=(["water"], 4)), SANITY, (build_member("Ann", water=1),)),
    Case("withstanding_severe_themed_horrors_hardens", "random",
         build_step_scene(", ".join(f'{{ horror = "{name}" }}' for name in "ijjj")),
         {"if leader.hardened": (1 - HIT) ** 3},
         build_horrors(h=([], 0), i=(["cold"], 0), j=(["cold"], 0)), SANITY, (ANN,)),
    Case("trigger_step_deepens_to_the_maximum", "random",
         build_step_scene(", ".join(f'{{ trigger = "cold", cause = "{c}" }}' for c in "WXYZ")),
         {"if leader.depth('cold') == 3 and leader.cause() == 'W' and leader.theme == 'cold'": 1}),
    Case("care_eases_deepest_trigger_to_depth_one", "random",
         build_step_scene("{ care = 1 }, { care = 1 }, { care = 1 }, { care = 1 }"),
         {"if leader.depth('fire') == 1 and leader.depth('water') == 1": 1},
         "", SANITY, (build_member("Ann", water=3, fire=2),)),
]

SCENE_CASES = [
    Case("flashback_fires_once_for_each_member_and_theme", "random",
         """id = "a", themes = ["water", "fire"], goto = "b"
            id = "b", themes = ["water"], goto = "end" """,
         {"total triggers_fired": 3, "total checks": 0}, "",
         members=(build_member("Ann", water=1, fire=1), build_member("Bob", water=1, cold=3), CAL)),
    Case("deep_trigger_is_a_horror_once", "random",
         """id = "a", themes = ["water"], goto = "b"
            id = "b", themes = ["water"], goto = "end" """,
         {"total checks": 1, "member Ann failed": HIT, "member Bob failed": 0}, "", SANITY,
         (build_member("Ann", water=2), BOB)),
    Case("themed_test_takes_depth_as_penalty", "random",
         f"""id = "a", themes = ["water"], test = {{ trait = "will", {TEST_EXIT} }}""",
         {"scene end_success": 9 / 20}, "", SANITY, (build_member("Ann", water=1, fire=3),)),
    Case("best_roller_counts_the_penalty", "random",
         """id = "a", themes = ["water"],
            test = { trait = "will", pick = "r", success = "probe", failure = "probe" }""",
         {"if r.name == 'Bob'": 1}, members=(build_member("Ann", water=1), BOB)),
]

BALKING_CASES = [
    Case("shallow_balker_is_made_to_go", "random", build_dive_scenes(),
         {"if divers == 3": 1, "total checks": 1, "total triggers_fired": 2},
         DIVERS, SANITY, (ANN, build_member("Bob", water=1), CAL)),
    Case("coercion_costs_bond_with_leader", "random",
         build_dive_scenes(steps='{ pick = "r", prefer = "r.name == \'Bob\'" }'),
         {"if r.bond('leader') == -1 and leader.bond('r') == 0": 1},
         DIVERS, SANITY, (ANN, build_member("Bob", water=1))),
    Case("deep_balker_waits_and_rejoins", "random", build_dive_scenes(),
         {"if divers == 2 and lost == 0 and party.size == 3": 1, "total checks": 0,
          "total triggers_fired": 1},
         DIVERS, members=(ANN, build_member("Bob", water=2), CAL)),
    Case("named_role_holder_cannot_wait", "random",
         build_dive_scenes('reply = "{r} dives.",', '{ pick = "r", prefer = "r.name == \'Bob\'" }'),
         {"if divers == 3": 1}, DIVERS, SANITY, (ANN, build_member("Bob", water=2), CAL)),
    Case("refusal_by_all_locks_the_choice", "random",
         build_dive_scenes(other_choices='{ text = "Home", goto = "end" },'),
         {"choice Dive": 0, "scene end": 1}, DIVERS, members=(build_member("Ann", water=3),)),
    Case("refused_only_choice_stays_open", "random", build_dive_scenes(),
         {"if divers == 1": 1}, DIVERS, SANITY, (build_member("Ann", water=3),)),
    Case("refusal_lock_lifts_after_three_other_choices", "random",
         build_dive_scenes(other_choices="""{ text = "Wait", if = "lost < 4",
             do = [{ set = "lost += 1" }] },"""),
         {"choice Wait": 3.5, "choice Dive": 1}, DIVERS, SANITY, (build_member("Ann", water=3),)),
    Case("waiting_member_rejoins_when_no_one_else_is_present", "random",
         """id = "a", choice = [{ text = "Dive", themes = ["water"], do = [{ kill = "party" }],
                test = { trait = "will", pick = "r", success = "probe", failure = "probe" } }]""",
         {"if r.name == 'Bob' and party.size == 1": 1, "total dies": 1},
         members=(ANN, build_member("Bob", water=3))),
    Case("waiting_member_rejoins_at_a_menu_with_no_open_choice", "random",
         """id = "a", choice = [{ text = "Dive", themes = ["water"], goto = "b" }]
            id = "b", themes = ["water"],
                choice = [{ text = "Lift", if = "party.size == 2", goto = "end" }]""",
         {"scene end": 1}, members=(ANN, build_member("Bob", water=3))),
    Case("member_waits_through_nested_menu", "random",
         """id = "a", choice = [{ text = "Dive", themes = ["water"], choice = [
                { text = "Alone", if = "party.size == 1", goto = "end" },
                { text = "Together", if = "party.size == 2", goto = "end" }] }]""",
         {"choice Alone": 1}, members=(ANN, build_member("Bob", water=3))),
    # The cautious policy weights a test by (1/2 + p)**2. Without Bob, p is 1/2.
    *(Case(f"odds_exclude_refuser_for_{who}", "cautious",
           f"""id = "a", choice = [{{ text = "Plain", goto = "end" }}, {{ text = "Dive",
               themes = ["water"],
               test = {{ trait = "strength", who = "{who}", {TEST_EXIT} }} }}]""",
           {"choice Dive": 1 / 2}, "", SANITY,
           (build_member("Bob", keys="leader = true, strength = 3,", water=3), CAL))
      for who in ("party", "leader", "random", "each")),
]

CONFRONTATION_CASES = [
    Case("worst_moment_is_the_most_severe_horror_once", "random",
         build_step_scene('{ horror = "h" }, { horror = "i" }, { horror = "i" }'),
         {"if leader.depth('water') == 0 and leader.faced()": 9 / 20,
          "if leader.depth('water') == 2": 11 / 20, "total triggers_fired": 1},
         build_horrors(h=(["water"], 0), i=(["water"], 0)), SANITY,
         (build_member("Ann", water=1),)),
    Case("policy_avoids_unlikely_confrontation", "random", build_step_scene('{ horror = "h" }'),
         {"if leader.depth('water') == 2": 1, "total triggers_fired": 1},
         build_horrors(h=(["water"], 0)), SANITY, (build_member("Ann", water=2),)),
    Case("confront_step_takes_deepest_trigger", "random", build_step_scene("{ confront = true }"),
         {"if leader.depth('water') == 1 and not leader.failed": 8 / 20,
          "if leader.depth('water') == 3 and leader.failed": 12 / 20,
          "if leader.depth('fire') == 1": 1},
         "", SANITY, (build_member("Ann", fire=1, water=2), BOB)),
    Case("confront_step_without_trigger_does_not_fail", "random",
         build_step_scene('{ horror = "h" }, { confront = "cold" }'),
         {"if leader.failed or leader.faced()": 0, "total triggers_fired": 0},
         build_horrors(h=(["water"], 0)), SANITY, (ANN,)),
]

CASES = [*GAINING_CASES, *SCENE_CASES, *BALKING_CASES, *CONFRONTATION_CASES]

SAMPLED_CASES = [
    Case("themed_story_with_fight", "cautious",
         """id = "a", themes = ["fire"], do = [{ horror = "h" }], choice = [
                { text = "Wade", themes = ["water"], goto = "b" },
                { text = "Burn", themes = ["fire"],
                  test = { trait = "will", who = "each", success = "b", failure = "probe" } }]
            id = "b", fight = { foes = ["eel"], won = "c", fled = "c", lost = "probe" }
            id = "c", do = [{ confront = true }], goto = "probe" """,
         {"if leader.triggered('water')": 0, "if leader.depth() > 1": 0, "if leader.faced()": 0,
          "if party.triggered('fire')": 0, "if leader.theme == 'fire'": 0},
         build_horrors(h=(["fire", "cold"], "1d10")) + "\n" + FOE,
         members=(build_member("Ann", water=1), build_member("Bob", water=2, fire=1),
                  build_member("Cal", fire=3), 'name = "Dee"')),
]
# fmt: on
