"""Cases for a fight's goals and actions, derived from the weights in docs/language.md.

In most, the foes are surprised and the goal is one round, so only the party's turn matters.
"""

from support.equivalence.case import Case
from support.equivalence.fight_cases import SANITY, build_fight_scene

STATS = """sanity = { hit_dice = 30, damage = "1d2", morale = 12 }
dread = { vigor = "d12+12", armor = 10, wild_card = true }"""
DECLARATIONS = f"""
vars = {{ n = 0 }}
item = [{{ id = "torch", attack_kinds = ["fire"] }}]
clock = [{{ id = "fuse", size = 1, goto = "end_clock" }},
         {{ id = "dawn", size = 2, event = [{{ at = 1, do = [{{ set = "n = 7" }}] }}] }}]

[[foe]]
id = "wall"
{STATS}

[[foe]]
id = "ghost"
abilities = ["invulnerable"]
weakness = ["fire", "bell"]
{STATS}

[[foe]]
id = "stranger"
threat = 2
horror = {{ fear = "terror", severity = 1 }}
"""
ONE_ROUND = 'surprise = "foes", rounds = 1,'
STURDY_MEMBER = ('name = "Ann", hit_points = 99',)
LEAVE = 'text = "Leave", goto = "end_left"'
COUNT = 'text = "Count", do = [{ set = "n += 1" }]'


def build_case(name, actions, expected, keys=ONE_ROUND, foe="wall", policy="random", **options):
    action_list = ", ".join(f"{{ {action} }}" for action in actions)
    scene = build_fight_scene(
        f'"{foe}"',
        f"{keys} action = [{action_list}],",
        options.pop("steps", ""),
        options.pop("target", ""),
    )
    options.setdefault("members", ('name = "Ann"',))
    return Case(name, policy, scene, expected, DECLARATIONS, **options)


def build_long_case(name, actions, expected, keys, **options):
    """The foe acts, but cannot make the party flee within six rounds."""
    options |= {"rule_sets": SANITY, "members": STURDY_MEMBER}
    return build_case(name, actions, expected, keys, **options)


# fmt: off
DERIVED_CASES = [
    build_case("goal_round_wins", [], {"ending end_won": 1}),
    build_case("policy_takes_action", [COUNT], {"choice Count": 4 / 5}),
    build_case("cautious_policy_avoids_risky_action", [COUNT + ', risk = "high"'],
               {"choice Count": 1 / 3}, policy="cautious"),
    build_case("closed_action_is_not_taken", [COUNT + ', if = "n > 0"'], {"choice Count": 0}),
    build_case("action_with_goto_leaves", [LEAVE], {"ending end_left": 1 / 6}),
    build_case("resisted_party_leaves_readily", [LEAVE], {"ending end_left": 16 / 21}, foe="ghost"),
    build_case("cautious_policy_avoids_risky_exit_when_resisted", [LEAVE + ', risk = "high"'],
               {"ending end_left": 1 / 41}, foe="ghost", policy="cautious"),
    build_case("only_sparing_action_is_taken", [COUNT, LEAVE + ', spare = ["wall"]'],
               {"ending end_left": 1}),
    build_case("closed_action_spares_no_foe", [COUNT, LEAVE + ', spare = ["wall"], if = "n > 0"'],
               {"choice Count": 4 / 5}),
    build_case("spared_foe_is_not_attacked", [COUNT + ', spare = ["grave-rat"]'],
               {"if n == 1": 1}, foe="grave-rat", target="probe",
               members=('name = "Ann"', 'name = "Bob"', 'name = "Cal"')),
    build_case("attack_kind_meets_weakness", [LEAVE], {"ending end_left": 1 / 6}, foe="ghost",
               steps='{ give = "torch" }'),
    build_case("item_id_meets_weakness", [LEAVE], {"ending end_left": 1 / 6}, foe="ghost",
               steps='{ give = "bell" }'),
    build_case("action_sets_role_and_chosen", [COUNT + ', id = "count", pick = "teller"'],
               {"if chosen('count') and teller.present": 4 / 5}, target="probe"),
    build_case("filled_clock_leaves_fight", ['text = "Light", do = [{ tick = "fuse" }]'],
               {"ending end_clock": 4 / 5, "ending end_won": 1 / 5}),
    build_case("outcome_in_place_runs_clock_event",
               ['text = "Wait", goto = { do = [{ tick = "dawn" }] }'],
               {"if n == 7": 4 / 5}, target="probe"),
    build_case("action_that_kills_party_loses", ['text = "Jump", do = [{ kill = "party" }]'],
               {"ending (wiped out)": 4 / 5}),
    build_long_case("until_wins", [COUNT], {"if n == 2": 1}, 'until = "n == 2",', target="probe"),
    build_long_case("once_action_is_taken_once", [COUNT + ", once = true"],
                    {"if n == 1": 1 - 0.2**3, "if n > 1": 0}, "rounds = 3,", target="probe"),
    build_long_case("rout_wins", ['text = "Shout", do = [{ foe = "wall", effect = "rout" }]'],
                    {"ending end_won": 1, "choice Shout": 1}, ""),
    build_long_case("sparing_action_closes_without_its_foe",
                    ['text = "Save", spare = ["ghost"],'
                     ' do = [{ set = "n += 1" }, { foe = "ghost", effect = "rout" }]'],
                    {"if n == 1": 1}, "rounds = 3,", foe='ghost", "wall', target="probe"),
    build_long_case("fifth_round_is_stalemate", [LEAVE],
                    {"ending end_won": (5 / 6) ** 4 * 5 / 21}, "rounds = 5,"),
    # Only the first action is open in round 1, with weight 64; only the second in round 2.
    build_long_case("exposed_foe_does_not_resist",
                    ['text = "Name", id = "name", once = true,'
                     ' do = [{ foe = "ghost", effect = "expose" }]',
                     LEAVE + """, if = "chosen('name')" """],
                    {"ending end_left": 64 / 65 / 6}, "rounds = 2,", foe="ghost"),
]
ROUND_COUNT_CASE = build_long_case("round_counts", [LEAVE], {}, "rounds = 3,")

SAMPLED_CASES = [
    build_case("fight_with_tests_and_effects",
               ['text = "Ring", once = true, pick = "ringer",'
                ' do = [{ foe = "stranger", effect = "stun" }, { harm = 1, who = "ringer" }]',
                'text = "Bar", test = { trait = "strength", raise = "end_left",'
                ' success = { do = [{ set = "n += 1" }] },'
                ' failure = { do = [{ foe = "stranger", effect = "harm" }] } }'],
               {}, 'rounds = 4, until = "n == 2",', "stranger:3",
               members=('name = "Ann"', 'name = "Bob"', 'name = "Cal"')),
]
# fmt: on
