"""Cases for what responses do outside a fight."""

from lychgate.rules.types import RESPONSES
from support.equivalence.case import Case

SANITY = ("sanity",)
HIT = 11 / 20  # the probability that a horror hits the default Sanity of 10
BASE = 10 / 20  # of an average test, with no modifier
HORROR = """horror = [{ id = "h", name = "H", fear = "terror", severity = 1, themes = ["water"],
    sanity = { loss = "1" } }]""".replace("\n", "")
FIGHT = FLIGHT = FREEZE = APPEASE = 1 / 4  # with `draw_any_response`
ANN, BOB = 'name = "Ann", leader = true', 'name = "Bob"'
FRIGHTEN_ANN = '{ horror = "h", who = "leader" }'
TEST = 'success = "end_success", failure = "end_failure"'


def draw_any_response(context, member, horror):
    """Stands in for `resolve_horror`, as a Fear check has too many paths to enumerate."""
    member.failed_last_horror = True
    member.response = context.random_source.choose_item(RESPONSES)


def build_pick_case(name, scenes, expected):
    return Case(name, "random", scenes, expected, HORROR, SANITY, (ANN, BOB))


# fmt: off
CASES = [
    Case("freeze_lowers_a_test_in_the_next_scene", "random",
         f"""id = "a", do = [{FRIGHTEN_ANN}], goto = "b"
         id = "b", test = {{ trait = "wits", who = "leader", {TEST} }}""",
         {"scene end_success": BASE - HIT / 20}, HORROR, SANITY, (ANN,)),
    Case("freeze_ends_after_the_next_scene", "random",
         f"""id = "a", do = [{FRIGHTEN_ANN}], goto = "b"
         id = "b", goto = "c"
         id = "c", test = {{ trait = "wits", who = "leader", {TEST} }}""",
         {"scene end_success": BASE}, HORROR, SANITY, (ANN,)),
]
DRAWN_RESPONSE_CASES = [
    build_pick_case("fight_takes_and_flight_refuses_a_role",
         f"""id = "a", do = [{FRIGHTEN_ANN}, {{ pick = "p" }}], goto = "probe" """,
         {"if p.name == 'Ann' and leader.response == 'fight'": FIGHT,
          "if p.name == 'Ann' and leader.response == 'flight'": 0,
          "if p.name == 'Ann' and leader.response == 'freeze'": FREEZE / 2}),
    build_pick_case("story_preference_outranks_flight",
         f"""id = "a", do = [{FRIGHTEN_ANN}, {{ pick = "p", prefer = "p.response == 'flight'" }}],
         goto = "probe" """,
         {"if p.name == 'Ann' and leader.response == 'flight'": FLIGHT}),
    Case("fight_takes_the_test_from_a_better_roller", "cautious",
         f"""id = "a", do = [{FRIGHTEN_ANN}], choice = [{{ text = "Try", test = {{ trait = "wits",
         pick = "r", success = "probe", failure = "probe" }} }}]""",
         {"if r.name == 'Ann'": FIGHT}, HORROR, SANITY, (ANN, BOB + ', intelligence = 16')),
    Case("flight_leaves_the_test_to_a_worse_roller", "cautious",
         f"""id = "a", do = [{FRIGHTEN_ANN}], choice = [{{ text = "Try", test = {{ trait = "wits",
         pick = "r", success = "probe", failure = "probe" }} }}]""",
         {"if r.name == 'Bob' and leader.response == 'flight'": FLIGHT},
         HORROR, SANITY, (ANN + ', intelligence = 16', BOB)),
    Case("each_who_appeases_gives_up_gold", "random",
         """id = "a", do = [{ horror = "h" }], goto = "probe" """,
         {"if party.gold == 0": APPEASE**2, "if party.gold == 5": 2 * APPEASE * (1 - APPEASE)},
         HORROR, SANITY, (ANN, BOB), party_fields={"gold": 15}),
    Case("responses_need_themes", "random",
         """id = "a", do = [{ horror = "h" }], goto = "probe" """,
         {"if party.gold == 15": 1},
         HORROR.replace('themes = ["water"],', ""), SANITY, (ANN, BOB), party_fields={"gold": 15}),
]
# fmt: on
