"""The effect of each derangement, Edge and Hindrance, compared with a character without it."""

import pytest

from lychgate.rule_sets.dread.character import Derangement
from lychgate.rules.types import SkillCheck
from lychgate.runtime.message_catalog import load_message_catalog
from support.scripted_rules import (
    DOUBLE_ONE,
    DREAD,
    FAIL,
    PASS,
    ScriptedContext,
    ScriptedFight,
    create_dread_character,
    create_foe,
    create_horror,
    find_activity,
)


@pytest.fixture
def context():
    return ScriptedContext(DREAD)


def get_first_roll_modifier(run_action, member):
    """Return the total modifier of the first trait roll in `run_action(context, member)`."""
    modifiers = []

    class ModifierRecordingContext(ScriptedContext):
        def emit_event(self, event, member=None, /, **values):
            if event == "roll":
                modifiers.append(values["roll"].modifier)

    context = ModifierRecordingContext(DREAD)
    context.random_source.faces.extend([5] * 20)
    run_action(context, member)
    return modifiers[0]


def make_horror_action(name, thing="it", **fields):
    return lambda context, member: context.apply_rule(
        DREAD.resolve_horror, member, create_horror(name, 1, thing, **fields)
    )


def make_check_action(*args):
    return lambda context, member: context.apply_rule(
        DREAD.roll_skill_check, member, SkillCheck(*args)
    )


def make_downtime_action(label):
    def run_action(context, member):
        member.wounds = int(label == "Rest")
        member.distress = dict.fromkeys(member.distress, 1)
        activity = find_activity(DREAD, member, label)
        context.apply_rule(activity.rule, member, *activity.args)

    return run_action


def apply_poison(context, member):
    context.apply_rule(DREAD.apply_harm, member, 1, "poison")


@pytest.mark.parametrize(
    ("name", "penalty", "affected_action", "unaffected_action"),
    [
        ("delusional", -1, make_check_action("wits"), make_check_action("will")),
        (
            "denial",
            -1,
            make_downtime_action("Care for Terror"),
            make_downtime_action("Care for Regret"),
        ),
        ("distress", -1, make_horror_action("terror"), make_horror_action("trauma")),
        (
            "guilt",
            -2,
            make_downtime_action("Care for Regret"),
            make_downtime_action("Care for Terror"),
        ),
        ("habit", -1, make_check_action("presence"), make_check_action("will")),
        ("infirm", -2, apply_poison, make_check_action("vigor")),
        ("mood_swings", -2, make_check_action("presence"), make_check_action("will")),
        (
            "phobia",
            -2,
            make_horror_action("nausea"),
            make_horror_action("terror", "something else"),
        ),
        ("sociopath", -2, make_check_action("presence"), make_horror_action("terror")),
        (
            "trust_issues",
            -1,
            make_downtime_action("Care for Nausea"),
            make_check_action("presence"),
        ),
    ],
)
def test_derangement_penalty_applies_to_matching_rolls_and_stacks(
    name, penalty, affected_action, unaffected_action
):
    modifiers = [
        get_first_roll_modifier(affected_action, create_dread_character(*[name] * count))
        for count in range(3)
    ]
    assert modifiers == [0, penalty, 2 * penalty]
    assert get_first_roll_modifier(unaffected_action, create_dread_character(name)) == 0


@pytest.mark.parametrize(
    ("field", "name", "amount", "affected_action", "unaffected_action"),
    [
        ("edges", "brave", 2, make_horror_action("terror"), make_horror_action("regret")),
        (
            "edges",
            "alertness",
            2,
            make_check_action("wits", "notice"),
            make_check_action("wits", "lore"),
        ),
        ("edges", "charismatic", 2, make_check_action("presence"), make_check_action("will")),
        ("edges", "fast_healer", 2, make_downtime_action("Rest"), make_check_action("vigor")),
        ("hindrances", "yellow", -2, make_horror_action("nausea"), make_horror_action("regret")),
        ("hindrances", "anemic", -2, apply_poison, make_check_action("vigor")),
        ("hindrances", "habit", -1, make_check_action("presence"), make_check_action("will")),
        ("hindrances", "mean", -2, make_check_action("presence"), make_check_action("will")),
    ],
)
def test_edge_or_hindrance_modifies_only_matching_rolls(
    field, name, amount, affected_action, unaffected_action
):
    modifier = get_first_roll_modifier(affected_action, create_dread_character(**{field: [name]}))
    assert modifier - get_first_roll_modifier(affected_action, create_dread_character()) == amount
    assert (
        get_first_roll_modifier(unaffected_action, create_dread_character(**{field: [name]})) == 0
    )


def test_nerves_of_steel_reduces_wound_penalty_by_one():
    members = [
        create_dread_character(wounds=wounds, edges=["nerves_of_steel"]) for wounds in range(3)
    ]
    assert [get_first_roll_modifier(make_check_action("wits"), fields) for fields in members] == [
        0,
        0,
        -1,
    ]


def test_luck_bad_luck_and_angst_change_starting_bennies():
    def get_bennies(*derangements, **fields):
        return create_dread_character(*derangements, bennies=None, **fields).bennies

    assert get_bennies() == 3
    assert (get_bennies(edges=["luck"]), get_bennies(hindrances=["bad_luck"])) == (4, 2)
    assert [get_bennies(*["angst"] * count) for count in range(1, 5)] == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("hindrance", "response", "earned"),
    [
        ("arrogant", "fight", 1),
        ("arrogant", "flight", 0),
        ("yellow", "flight", 1),
        ("yellow", "appease", 1),
        ("yellow", "freeze", 0),
    ],
)
def test_matching_response_earns_benny_once_per_run_except_with_apathy(hindrance, response, earned):
    context = ScriptedContext(DREAD, response=response, benny="keep")
    ann, apathetic = (
        create_dread_character(hindrances=[hindrance]),
        create_dread_character("apathy", hindrances=[hindrance]),
    )
    for member in (ann, apathetic):
        context.face_horror(member, create_horror("regret", thing="one"), FAIL)
        context.face_horror(member, create_horror("regret", thing="two"), FAIL)
    assert (ann.bennies, apathetic.bennies) == (earned, 0)


def test_amnesia_hides_cause_and_repeats_fear_check(context):
    ann = create_dread_character(Derangement("amnesia", thing="it", cause="The night"))
    context.face_horror(ann, create_horror(), PASS)
    context.face_horror(ann, create_horror(), FAIL)
    assert ann.failed_last_horror and ann.list_forgotten_causes() == ["The night"]


def test_critical_failure_triggers_flashback_without_recursion(context):
    ann = create_dread_character("flashbacks", jaded={"terror": 2})
    context.run_rule(
        DREAD.roll_skill_check, ann, SkillCheck("agility"), dice=(DOUBLE_ONE, DOUBLE_ONE)
    )
    assert context.events.count("flashback") == 1
    assert ann.shaken and ann.count_slashes("terror") == 1


def test_flashback_runs_after_consequences_of_triggering_roll(context):
    context.face_horror(
        create_dread_character("flashbacks"), create_horror("nausea"), DOUBLE_ONE, PASS, 2, PASS
    )
    assert context.events.index("derangement") < context.events.index("flashback")


@pytest.mark.parametrize("count", [1, 2])
def test_repeated_flashbacks_and_nervous_increase_terror_penalty(context, count):
    with_flashbacks, nervous = (
        create_dread_character(*["flashbacks"] * count),
        create_dread_character(*["nervous"] * count),
    )
    context.run_rule(
        DREAD.roll_skill_check, with_flashbacks, SkillCheck("agility"), dice=(DOUBLE_ONE, PASS)
    )
    context.face_horror(nervous, create_horror("nausea", sudden=True), PASS, PASS)
    assert with_flashbacks.distress["terror"] == nervous.distress["terror"] == count - 1


def test_surprise_triggers_nervous_despite_jaded_and_is_recorded_as_cause(context):
    ann = create_dread_character("nervous", jaded={"terror": 3})
    party = [ann, create_dread_character(name="Bo")]
    context.answers["response"] = "freeze"
    ScriptedFight(context, party, [create_foe(DREAD)], DOUBLE_ONE, PASS, 2, surprise="party")
    assert ann.derangements[-1].cause == "Ambushed by the thing"


@pytest.mark.parametrize(
    "ann",
    [
        create_dread_character(hindrances=["major_habit"]),
        create_dread_character(Derangement("habit", major=True)),
        create_dread_character("habit", "habit"),
        create_dread_character("habit", hindrances=["habit"]),
    ],
)
def test_major_habit_or_two_minor_habits_cause_fatigue(context, ann):
    context.run_rule(DREAD.apply_night_rest, create_dread_character("habit"))
    context.run_rule(DREAD.apply_night_rest, ann, dice=FAIL)
    assert ann.fatigue == 1


def test_habit_decision_selects_major_habit():
    ann = create_dread_character()
    ScriptedContext(DREAD, habit="major").face_horror(ann, create_horror(), DOUBLE_ONE, PASS, 9)
    assert ann.derangements[0].major


def test_isolation_and_phobia_last_from_trigger_to_encounter_end(context):
    ann = create_dread_character("isolation", "phobia")
    context.face_horror(ann, create_horror(thing="something else"), PASS)
    assert (ann.avoids_roles, ann.trait_modifier) == (False, 0)
    ScriptedFight(context, [ann], [create_foe(DREAD, "it")])
    assert (ann.avoids_roles, ann.trait_modifier) == (True, -2)
    context.end_encounter(ann)
    assert (ann.avoids_roles, ann.trait_modifier) == (False, 0)


def test_phobia_without_thing_matches_every_horror_of_its_fear():
    phobia = Derangement("phobia", "nausea")
    assert (
        get_first_roll_modifier(make_horror_action("nausea"), create_dread_character(phobia)) == -2
    )
    assert (
        get_first_roll_modifier(make_horror_action("terror"), create_dread_character(phobia)) == 0
    )


def test_nightmares_draw_card_per_stack_and_club_prevents_sleep(context):
    ann, with_two_nightmares = (
        create_dread_character("nightmares"),
        create_dread_character("nightmares", "nightmares"),
    )
    context.run_rule(DREAD.apply_night_rest, ann, cards=["9 of Clubs"], dice=FAIL)
    context.run_rule(DREAD.apply_night_rest, ann, cards=["9 of Clubs"], dice=(5, 2))
    assert ann.fatigue == 1
    context.run_rule(DREAD.apply_night_rest, ann, cards=["9 of Spades"])
    context.run_rule(
        DREAD.apply_night_rest, with_two_nightmares, cards=["9 of Spades", "9 of Clubs"], dice=FAIL
    )
    assert (ann.fatigue, with_two_nightmares.fatigue) == (0, 1)


def test_panic_disorder_triggers_response_on_deuce_without_distress():
    ann = create_dread_character("panic_disorder")
    fight = ScriptedFight(
        ScriptedContext(DREAD, response="flight"), [ann], [create_foe(DREAD)], surprise="foes"
    )
    assert fight.play_round(FAIL, cards=["2 of Spades"]) == "fled"
    assert ann.response == "flight" and not any(ann.distress.values())
    control_fight = ScriptedFight(
        ScriptedContext(DREAD),
        [create_dread_character(name="Bo")],
        [create_foe(DREAD)],
        surprise="foes",
    )
    control_fight.play_round(FAIL, cards=["2 of Spades"])
    assert "panics" not in control_fight.context.events


@pytest.mark.parametrize(("count", "weight"), [(0, 1), (1, 3), (2, 5)])
def test_repetition_increases_target_weight(context, count, weight):
    ann, bo = create_dread_character(*["repetition"] * count), create_dread_character(name="Bo")
    for index, victim in enumerate([ann] * weight + [bo]):
        fight = ScriptedFight(context, [ann, bo], [create_foe(DREAD)])
        cards = ["9 of Clubs", "8 of Clubs", "7 of Clubs"]
        fight.play_round(order="flee", cards=cards, indexes=[index])
        assert [foe.victims for foe in context.decisions[-1].foes] == [victim.name]


def test_sociopath_skips_regret_check(context):
    context.face_horror(create_dread_character("sociopath"), create_horror("regret", 5))
    assert context.events == ["remorseless"]


def test_trust_issues_block_calm(context):
    ann = create_dread_character("trust_issues", distress={"terror": 1}, active_response="freeze")
    context.run_rule(DREAD.apply_calm, ann, 1)
    assert (ann.active_response, ann.distress["terror"]) == ("freeze", 1)


def test_d20_table_is_in_order_and_every_derangement_has_intrusion(context):
    names = (
        "amnesia angst apathy delusional denial distress flashbacks guilt habit hallucinations "
        "infirm isolation mood_swings nervous nightmares panic_disorder phobia repetition "
        "sociopath trust_issues"
    )
    for face, name in enumerate(names.split(), 1):
        ann = create_dread_character()
        context.face_horror(ann, create_horror(), DOUBLE_ONE, PASS, face)
        context.end_encounter(ann)
        assert ann.list_intrusion_kinds() == [name]
        context.emit_event(f"intrusion_{name}", ann)
        assert load_message_catalog("dread")[f"intrusion_{name}"].false == (
            name == "hallucinations"
        )
