"""Cases for bonds: the step, the queries, and their causes and effects in a themed story."""

from support.equivalence.case import Case

SANITY = ("sanity",)
# Ann leads. Bob and Cal are close.
FRIENDS = ('name = "Ann", leader = true', 'name = "Bob", bonds = { Cal = 2 }', 'name = "Cal"')
ROLES = ", ".join(
    f"""{{ pick = "{name.lower()}", prefer = "{name.lower()}.name == '{name}'" }}"""
    for name in ("Ann", "Bob", "Cal")
)
ASK = '{ pick = "sent", ask = "Who?" }'
HORROR = (
    """horror = [{ id = "h", name = "H", fear = "terror", severity = 3, sanity.loss = "1d2" }]"""
)
STEADY, FRAIL = "wisdom = 15", "sanity = 1"  # fail 6/20, and always


def build_case(name, steps, expected, members=FRIENDS, themes='["water"]', **options):
    scenes = f"""id = "a", themes = {themes}, do = [{ROLES}, {steps}], goto = "probe" """
    expected = {f"if {condition}": probability for condition, probability in expected.items()}
    return Case(name, "random", scenes, expected, members=members, **options)


# fmt: off
CASES = [
    build_case(
        "bond step moves both directions, within the limits",
        """{ pick = "one" }, { bond = 2, with = "one" }""",
        {"one.bond('leader') == 2": 2 / 3, "ann.bond('bob') == 2": 2 / 3,
         "cal.bond('bob') == 3": 2 / 3, "one.bond('one') == 0": 1, "ann.closest == 'Bob'": 2 / 3},
        themes="[]"),
    build_case(
        "bond step within the party moves each pair once",
        """{ leave = "cal" }, { bond = -1, with = "party" }""",
        {"ann.bond('bob') == -1 and bob.bond('ann') == -1": 1, "bob.bond('cal') == 2": 1}),
    build_case(
        "only who remembers a grudge, even while away",
        """{ leave = "bob" }, { bond = -1, who = "bob", with = "ann", over = "the door" }""",
        {"bob.grudge == 'the door' and bob.grudge_against == 'Ann'": 1, "ann.grudge == ''": 1}),
    build_case(
        "a debt settles a grudge, and the lowest bond selects among grudges",
        """{ bond = -1, who = "ann", with = "bob", over = "x" },
           { bond = -2, who = "ann", with = "cal", over = "y" },
           { pick = "one" }, { bond = 1, who = "one", with = "cal", over = "z" }""",
        {"ann.grudge == 'x'": 1 / 3, "ann.grudge == 'y'": 2 / 3}),
    build_case(
        "closest is living, and a loss has its place",
        """{ kill = "random" }""",
        {"bob.closest == 'Cal'": 2 / 3, "bob.lost_at == 'Ely' and bob.fate == 'dead'": 1 / 3,
         "bob.lost_at == ''": 2 / 3, "bob.triggered()": 0},
        themes="[]", declarations='scenario.place = "Ely"'),
    build_case(
        "sending a member away costs their bond and their friend's, once",
        f"""{ASK}, {{ leave = "sent" }}, {{ rejoin = "party" }}, {ASK}, {{ leave = "sent" }}""",
        {"ann.bond('bob') == -1 and cal.bond('ann') == -1": 8 / 9 - 2 / 9,
         "ann.bond('bob') < -1": 0}),
    build_case(
        "a story with no theme moves no bond",
        f"""{ASK}, {{ leave = "sent" }}, {{ rejoin = "sent" }}, {{ leave = "sent" }}""",
        {"ann.bond('bob') == 0": 1}, themes="[]"),
    build_case(
        "an unasked pick moves no bond",
        """{ pick = "sent" }, { leave = "sent" }""", {"ann.bond('bob') == 0": 1}),
    build_case(
        "a horror costs the bond only on a failure",
        f"""{ASK}, {{ horror = "h", who = "sent" }}""",
        {"bob.bond('ann') == -1": 1 / 2 * 6 / 20},
        ('name = "Ann", leader = true', f'name = "Bob", {STEADY}'),
        rule_sets=SANITY, declarations=HORROR),
    build_case(
        "a leader who goes mends only negative bonds",
        f"""{ASK}, {{ leave = "sent" }}""",
        {"bob.bond('ann') == -1 and cal.bond('ann') == 0": 1 / 3},
        ('name = "Ann", leader = true', 'name = "Bob", bonds = { Ann = -2 }', 'name = "Cal"')),
    build_case(
        "a rejoin by role raises the bond with the leader",
        """{ leave = "random" }, { rejoin = "bob" }""",
        {"bob.bond('ann') == 1 and ann.bond('bob') == 1": 1 / 3}),
    build_case(
        "a volunteer has double weight, and costs nothing when sent",
        f"""{{ pick = "drawn" }}, {ASK}, {{ leave = "sent" }}""",
        {"drawn.name == 'Bob'": 1 / 2, "bob.bond('ann') == -1": 1 / 3},
        (*FRIENDS[:2], f'name = "Cal", {FRAIL}'), rule_sets=SANITY),
    build_case(
        "a trigger on the scene's theme makes a friend volunteer",
        """{ trigger = "water", who = "cal", cause = "C" }, { pick = "drawn" }""",
        {"drawn.name == 'Bob'": 1 / 2}),
    build_case(
        "a shared horror deepens one bond, with the closest who withstood it",
        """{ horror = "h" }""",
        {"cal.bond('ann') == 2": 14 / 20, "ann.bond('bob') == 1": 6 / 20 * 14 / 20},
        (f'name = "Ann", {FRAIL}', f'name = "Bob", {STEADY}',
         f'name = "Cal", {STEADY}, bonds = {{ Ann = 1 }}'),
        rule_sets=SANITY, declarations=HORROR),
    build_case(
        "only a close friend grieves, and failed keeps its value",
        """{ kill = "cal" }""",
        {"bob.depth('abandonment') == 1 and bob.cause() == 'Losing Cal'": 1,
         "bob.composure < 100": 6 / 20, "bob.failed": 0, "ann.triggered()": 0},
        (FRIENDS[0], f"{FRIENDS[1]}, {STEADY}", FRIENDS[2]), rule_sets=SANITY),
]
# fmt: on
