"""Fight cases. A fight has too many random draws to enumerate, so scalar runs are sampled.

Most are duels in which the first hit decides, which makes the verdict a matter of initiative.
"""

from support.equivalence.case import Case

SANITY, DREAD = ("sanity",), ("dread",)
DECLARATIONS = """
vars = { n = 0 }
horror = [{ id = "h", name = "H", fear = "terror", severity = 1 },
          { id = "worse", name = "Worse", fear = "nausea", severity = 4 }]

[[foe]]
id = "killer"
name = "the killer"
sanity = { hit_dice = 30, armor_class = 0, damage = "1d2+999", morale = 12 }
dread = { fighting = "d12+12", strength = "d12+12", damage = "d12+12" }

[[foe]]
id = "champion"
name = "the champion"
dread = { fighting = "d12+12", strength = "d12+12", damage = "d12+12", wild_card = true }

[[foe]]
id = "biter"
name = "the biter"
sanity = { hit_dice = 30, armor_class = 0, damage = "1d2", morale = 12 }

[[foe]]
id = "stinger"
name = "the stinger"
sanity = { hit_dice = 30, damage = "1d2", attacks = 10, paralysis = true, morale = 12 }
"""
DUELIST = 'name = "Ann", level = 14, hit_points = 20, weapon = "1d2+999"'
FRAGILE_DUELIST = DUELIST + ", sanity = 1"  # fails every Sanity check
PARTY_ACTS_FIRST = 21 / 36  # under sanity: d6 against d6, and the party wins ties
CRITICAL_FAILURE = 1 / 72  # under dread: a 1 on both the d12 and the Wild Die


def build_fight_scene(foes, keys="", steps="", target="", scene_keys=""):
    targets = (f'{key} = "{target or f"end_{key}"}"' for key in ("won", "fled", "lost"))
    return f"""id = "a", {scene_keys} do = [{steps}],
        fight = {{ foes = [{foes}], {keys} {", ".join(targets)} }}"""


def build_dread_case(name, scenes, expected, member='name = "Ann", wounds = 3'):
    """With three wounds, the cautious policy flees at once, and any hit ends the fight."""
    return Case(name, "cautious", scenes, expected, DECLARATIONS, DREAD, (member,))


def build_sanity_case(name, scenes, expected, members=(FRAGILE_DUELIST,), policy="reckless"):
    return Case(name, policy, scenes, expected, DECLARATIONS, SANITY, members)


AMBUSHED, AMBUSHING = 'surprise = "party",', 'surprise = "foes",'
FATAL_FIGHT = build_fight_scene('"killer"', AMBUSHED)
DEFEAT = """\nid = "end_lost", ending = { outcome = "defeat" }"""
ROLL_FOE_COUNT = """{ set = "n = roll('1d4') - 1" }"""
WOUNDED_DUELIST = (DUELIST + ", damage = 10",)

# fmt: off
DERIVED_CASES = [
    build_sanity_case("initiative_decides_duel", build_fight_scene('"killer"'),
                      {"scene end_won": PARTY_ACTS_FIRST, "anyone dies": 1 - PARTY_ACTS_FIRST}),
    build_sanity_case("surprised_party_acts_second", FATAL_FIGHT, {"anyone dies": 1}),
    build_sanity_case("surprised_foes_act_second", build_fight_scene('"killer"', AMBUSHING),
                      {"scene end_won": 1}),
    # Two foes need a second round. Of three, one always survives to attack.
    build_sanity_case("foe_count_is_evaluated_per_run",
                      build_fight_scene('"killer:n"', AMBUSHING, ROLL_FOE_COUNT, "probe"),
                      {"if n < 2": 2 / 4, "if n == 2": PARTY_ACTS_FIRST / 4, "if n == 3": 0}),
    build_dread_case("initiative_decides_escape", build_fight_scene('"killer"'),
                     {"scene end_fled": 1 / 2}),
    build_dread_case("surprised_party_acts_second", FATAL_FIGHT, {"scene end_fled": 0}),
    build_dread_case("surprised_foes_act_second", build_fight_scene('"killer"', AMBUSHING),
                     {"scene end_fled": 1}),
    # Each of n Wild Cards has its own card. She escapes if all that precede her fail critically.
    build_dread_case("foe_count_is_evaluated_per_run",
                     build_fight_scene('"champion:n"', "", ROLL_FOE_COUNT),
                     {"scene end_won": 1 / 4,
                      "scene end_fled": sum(CRITICAL_FAILURE**earlier_count / (n + 1) / 4
                                            for n in (1, 2, 3) for earlier_count in range(n + 1))}),
    build_dread_case("wounds_are_carried_into_fight",
                     build_fight_scene('"killer"', AMBUSHING, "{ harm = 3 }"),
                     {"scene end_fled": 1}, 'name = "Ann"'),
    # Ann is away, so that Bob's defeat is not a wipe.
    Case("wounds_are_carried_out_of_fight", "reckless",
         build_fight_scene('"killer"', AMBUSHED,
                           '{ pick = "r", except = "leader" }, { leave = "leader" }', "probe"),
         {"if r.hurt": 1}, DECLARATIONS, DREAD, ('name = "Ann"', 'name = "Bob"')),
    # At -3 for her wounds, the Fear check needs a 7: a 6 on either die, which aces.
    build_dread_case("strike_occurs_in_its_round",
                     build_fight_scene('"killer"', AMBUSHING
                                       + 'strikes = [{ round = 1, horror = "h" }],'),
                     {"member Ann failed": 25 / 36}),
    build_sanity_case("wipe_in_fight_uses_lost_defeat", FATAL_FIGHT + DEFEAT,
                      {"ending end_lost": 1, "member Ann dies": 1, "total dies": 1}),
    build_sanity_case("wipe_in_fight_skips_other_lost_scene", FATAL_FIGHT,
                      {"ending (wiped out)": 1}),
    Case("wipe_scene_overrides_lost_defeat", "reckless", FATAL_FIGHT + DEFEAT,
         {"ending end_wipe": 1}, 'scenario = { wipe = "end_wipe" }' + DECLARATIONS,
         SANITY, (FRAGILE_DUELIST,)),
    build_sanity_case("strike_occurs_in_its_round",
                      build_fight_scene('"killer"', AMBUSHING
                                        + 'strikes = [{ round = 1, horror = "h" }],', "", "probe"),
                      {"total failed": 1, "if leader.failed and leader.scarred('terror')": 1}),
    build_sanity_case("strike_after_last_round_does_not_occur",
                      build_fight_scene('"killer"', AMBUSHING
                                        + 'strikes = [{ round = 2, horror = "h" }],'),
                      {"total failed": 0}),
    # From Sanity -3, two losses of 1d2 reach deep shock at -6 unless the cap of 2 is carried in.
    build_sanity_case("sanity_cap_is_carried_into_fight",
                      build_fight_scene('"killer"', AMBUSHING
                                        + 'strikes = [{ round = 1, horror = "h" }],',
                                        '{ horror = "h" }'),
                      {"member Ann deep_shock": 0, "member Ann failed": 1},
                      (DUELIST + ", sanity = -3",)),
    build_sanity_case("damage_is_carried_out_of_fight",
                      build_fight_scene('"biter"', AMBUSHED, target="probe"),
                      {"if leader.hurt": 1}),
    build_sanity_case("absent_member_does_not_fight",
                      build_fight_scene('"killer"', AMBUSHED, '{ leave = "leader" }'),
                      {"member Ann dies": 0, "member Bob dies": 1, "ending end_lost": 1},
                      (FRAGILE_DUELIST, 'name = "Bob"')),
    # At half of her hit points, she is past the cautious threshold of 0.4 but not 0.9.
    build_sanity_case("cautious_policy_flees", build_fight_scene('"killer"', AMBUSHING),
                      {"ending end_fled": 1}, WOUNDED_DUELIST, "cautious"),
    build_sanity_case("reckless_policy_fights", build_fight_scene('"killer"', AMBUSHING),
                      {"ending end_won": 1}, WOUNDED_DUELIST, "reckless"),
    # Three d3 take at least 4 of her 10 hit points, the cautious threshold, unless all show 1.
    build_sanity_case("damage_is_carried_into_fight",
                      build_fight_scene('"killer"', AMBUSHING, "{ harm = 3 }"),
                      {"ending end_fled": 26 / 27},
                      (DUELIST.replace("20", "10"),), "cautious"),
    # Ten hits each need a save of 12 on a d20: all succeed with probability 0.45**10.
    build_sanity_case("paralysis_is_carried_out_of_fight_within_encounter",
                      build_fight_scene('"stinger"', AMBUSHED, "", "probe", 'encounter = "probe",'),
                      {"if leader.able": 0.45**10}, ('name = "Ann", hit_points = 99',)),
    build_sanity_case("paralysis_ends_with_encounter",
                      build_fight_scene('"stinger"', AMBUSHED, "", "probe"),
                      {"if leader.able": 1}, ('name = "Ann", hit_points = 99',)),
]

# No result is derived for these: the interpreters are compared on every metric.
SAMPLED_CASES = [
    Case("mixed_fight_between_horrors", "random",
         """id = "a", encounter = "x", do = [{ horror = "worse" }, { harm = 1, who = "random" }],
                fight = { foes = ["cultist", "grave-rat:party.size - 1"], won = "b", fled = "c",
                    lost = "end_lost", strikes = [{ round = 2, horror = "h" }] }
            id = "b", encounter = "x", do = [{ horror = "worse" }], goto = "probe"
            id = "c", goto = "probe" """,
         dict.fromkeys(["if leader.hurt", "if leader.scarred()", "if party.lost > 0"]),
         DECLARATIONS, members=('name = "Ann"', 'name = "Bob"', 'name = "Ray", retainer = true'),
         bennies="derangement", jaded="always"),
]
# fmt: on

# Ann is away, so that a lost fight follows its own exit and is not a wipe.
ALL_VERDICTS_CASE = Case(
    "all_verdicts",
    "cautious",
    build_fight_scene('"champion:n"', "", ROLL_FOE_COUNT + ', { leave = "leader" }'),
    {},
    DECLARATIONS,
    DREAD,
    ('name = "Ann"', 'name = "Bob", wounds = 3'),
)
