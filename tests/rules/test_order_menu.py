"""The prompts of a round, as `OrderMenu` builds them."""

import pytest

from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.order_menu import Order, OrderMenu
from lychgate.runtime.fight_prompt import load_order_descriptions
from support.scripted_rules import SANITY, ScriptedContext, create_foe, create_sanity_character

RULES = SANITY.combat_rules
STORY_ORDER = Order(len(RULES.actions))


def create_menu(foe_count=3, story_actions=(), **answers):
    """Each foe has 8 health. Ann is the victim of the even-numbered foes, and Bo of the odd."""
    state = SANITY.combat_state_type(round=1)
    state.foes = [
        RULES.foe_state_type("thing", f"thing {index}", health=8, initial_health=8)
        for index in range(foe_count)
    ]
    return OrderMenu(
        ScriptedContext(SANITY, **answers),
        RULES,
        state,
        [create_sanity_character(), create_sanity_character("Bo")],
        [create_foe(SANITY)] * foe_count,
        {index: index % 2 for index in range(foe_count)},
        dict(enumerate(story_actions)),
        0,
    )


def get_foe_summaries(menu):
    menu.request_orders([Order(0, 0)] * 2)
    return [(foe.name, foe.conditions, foe.victims) for foe in menu.context.decisions[0].foes]


def test_each_foe_has_a_condition_and_an_intent():
    menu = create_menu(5)
    _, hurt, badly_hurt, stunned, defeated = menu.state.foes
    hurt.health, badly_hurt.health = 5, 4
    stunned.is_stunned = defeated.is_defeated = True
    assert get_foe_summaries(menu) == [
        ("thing 0", "", "Ann"),
        ("thing 1", "hurt", "Bo"),
        ("thing 2", "badly hurt", "Ann"),
        ("thing 3", "stunned", ""),
    ]


def test_more_than_six_foes_are_summarized_by_kind():
    menu = create_menu(7)
    menu.state.foes[0].health = menu.state.foes[1].health = 7
    assert get_foe_summaries(menu) == [("the thing ×7", "2 hurt", "Ann ×4, Bo ×3")]


def test_large_fight_offers_one_target_for_each_condition():
    menu = create_menu(50, round=["order:Ann", "advised"])
    menu.state.foes[9].health = 1
    menu.request_orders([Order(0, 0)] * 2)
    decision = menu.context.decisions[1]
    assert [key for key in decision.options if key.startswith("attack:")] == list(decision.notes)
    assert decision.notes == {"attack:thing 0": "advised", "attack:thing 9": "badly hurt"}


def test_surprised_foe_has_no_victim():
    assert get_foe_summaries(create_menu(1)._replace(intents={})) == [("thing 0", "surprised", "")]


def test_changed_order_is_shown_and_advice_stays_marked():
    menu = create_menu(round=["order:Ann", "order:Ann", "advised"], order=["guard:Bo"] * 2)
    orders = menu.request_orders([Order(0, 0)] * 2)
    first, _, second, member_menu, _ = menu.context.decisions
    assert list(first.options)[:3] == ["advised", "run", "flee"]
    assert first.options["order:Ann"] == "Ann: attack thing 0"
    assert (second.options["order:Ann"], second.notes) == (
        "Ann: guard Bo",
        {"order:Ann": "changed"},
    )
    assert member_menu.recommended_option == "guard:Bo"
    assert member_menu.notes == {"attack:thing 0": "advised"}
    assert (RULES.actions[orders[0].action_index].key, orders[0].target_index) == ("guard", 1)


def test_story_action_moves_from_the_advised_member_to_the_chosen_one():
    menu = create_menu(story_actions=["Ring"], round=["story:1", "advised"], order=["order:Bo"])
    orders = menu.request_orders([STORY_ORDER._replace(target_index=0), Order(0, 0)])
    assert list(menu.context.decisions[0].options)[3] == "story:1"
    assert orders == [Order(0, 0), STORY_ORDER]


def test_cancelled_story_action_changes_no_order():
    menu = create_menu(story_actions=["Ring"], round=["story:1", "advised"], order=["cancel"])
    assert menu.request_orders([Order(0, 1)] * 2) == [Order(0, 1)] * 2


@pytest.mark.parametrize("rules", RULE_SETS)
def test_each_order_description_names_an_action(rules):
    action_keys = {action.key for action in RULE_SETS[rules].combat_rules.actions}
    assert set(load_order_descriptions(rules)) <= action_keys
