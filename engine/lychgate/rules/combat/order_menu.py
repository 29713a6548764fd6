"""The prompts of a round: the foes' intents, each member's order, and "Let it run"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lychgate.rules.character import Character
from lychgate.rules.combat import foe_summary, shared_rules, tactics
from lychgate.rules.combat.interface import AnyCombatRules
from lychgate.rules.combat.state import NO_INDEX, CombatState, FoeState
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import COMBAT_ROUND_KIND, FLEE_OPTION, Decision
from lychgate.rules.types import Foe
from lychgate.text_format import capitalize_first

ORDER_KIND = "order"
ACCEPT_OPTION, AUTO_RUN_OPTION = "advised", "run"
ATTACK_PREFIX, MEMBER_PREFIX, STORY_PREFIX = "attack:", "order:", "story:"
CANCEL_OPTION, HOLD_OPTION = "cancel", "hold"


class FightDecision(Decision):
    """A prompt of a round, with what an interface shows beside its options."""

    foes: Sequence[foe_summary.FoeSummary] = ()
    notes: Mapping[str, str] = {}  # by option key
    action_keys: Mapping[str, str] = {}  # the `CombatAction.key` to explain, by option key
    story_options: Sequence[str] = ()  # the keys of the options that are story actions


class Order(NamedTuple):
    action_index: int  # as in `tactics.Advice`
    target_index: int = NO_INDEX  # of a foe or a fighter; NO_INDEX for a story action


_HOLD_ORDER = Order(0)  # the plain attack while every foe is spared


class OrderMenu(NamedTuple):
    """The situation at the start of a round."""

    context: RuleContext
    rules: AnyCombatRules
    state: CombatState[FoeState]
    fighters: Sequence[Character]
    foes: Sequence[Foe]  # the definition of each of `state.foes`
    intents: Mapping[int, int]  # the victim's index, by foe index
    story_actions: Mapping[int, str]
    default_target: int  # NO_INDEX if every foe is spared

    def request_orders(self, advised_orders: Sequence[Order]) -> list[Order] | None:
        """Return each fighter's order, or None to flee."""
        # Advice gives even a story action a target, which would make equal orders differ.
        advised_orders = [
            order if order.action_index < len(self.rules.actions) else Order(order.action_index)
            for order in advised_orders
        ]
        state, orders = self.state, list(advised_orders)
        damage_level = sum(map(self._get_damage_level, self.fighters))
        if state.auto_run_damage_level is not None and damage_level <= state.auto_run_damage_level:
            state.auto_run_damage_level = damage_level
            return orders
        while True:
            answer = self.context.request_decision(
                self._build_round_decision(orders, advised_orders)
            )
            if answer.startswith(MEMBER_PREFIX):
                index = self._get_member_options()[answer]
                orders[index] = self._request_member_order(
                    index, orders[index], advised_orders[index]
                )
            elif answer.startswith(STORY_PREFIX):
                self._assign_story_action(self._get_story_options()[answer], orders, advised_orders)
            else:
                break
        state.auto_run_damage_level = damage_level if answer == AUTO_RUN_OPTION else None
        if answer.startswith(ATTACK_PREFIX):
            state.target_foe_id = answer.removeprefix(ATTACK_PREFIX)
            return [Order(0, self._group_active_foes()[state.target_foe_id][0])] * len(orders)
        return None if answer == FLEE_OPTION else orders

    def _build_round_decision(
        self, orders: Sequence[Order], advised_orders: Sequence[Order]
    ) -> Decision:
        is_advised = orders == advised_orders
        options = {
            ACCEPT_OPTION: "Fight, as advised" if is_advised else "Fight, with these orders",
            AUTO_RUN_OPTION: "Let it run until something goes wrong",
            FLEE_OPTION: self.rules.flee_label,
        }
        story_options, notes = self._get_story_options(), {}
        for key, order in story_options.items():
            options[key] = capitalize_first(self._describe_order(NO_INDEX, order))
        for key, index in self._get_member_options().items():
            options[key] = self._format_member_order(index, orders[index])
            if orders[index] != advised_orders[index]:
                notes[key] = "changed"
        for foe_id, indexes in self._group_active_foes().items():
            options[ATTACK_PREFIX + foe_id] = f"All attack {self.state.foes[indexes[0]].name}"
        total_injury = sum(map(shared_rules.get_injury, self.fighters))
        return FightDecision(
            COMBAT_ROUND_KIND,
            "Round {round}. Foes standing: {standing}.",
            options,
            ACCEPT_OPTION,
            danger_level=tactics.get_danger_level(total_injury, len(self.fighters)),
            text_values={
                "round": self.state.round,
                "standing": sum(not foe_state.is_defeated for foe_state in self.state.foes),
            },
            foes=self._summarize_foes(),
            notes=notes,
            story_options=list(story_options),
        )

    def _request_member_order(
        self, member_index: int, current_order: Order, advised_order: Order
    ) -> Order:
        orders: dict[str, Order] = {}
        story_options = self._get_story_options()
        for order in (current_order, *story_options.values(), *self._list_orders(member_index)):
            orders.setdefault(self._get_order_key(order), order)
        orders.setdefault(self._get_order_key(advised_order), advised_order)
        options = {
            key: capitalize_first(self._describe_order(member_index, order))
            for key, order in orders.items()
        }
        notes = {self._get_order_key(advised_order): "advised"}
        for key, (action_index, target_index) in orders.items():
            if action_index or target_index == NO_INDEX:
                continue
            if condition := self._describe_foe_condition(target_index):
                notes[key] = "; ".join(filter(None, [notes.get(key), condition]))
        # With no `member`, as a retainer's own decisions are never put to the player.
        decision = FightDecision(
            ORDER_KIND,
            "What is the order for {member}?",
            options,
            next(iter(options)),
            text_values={"member": self.fighters[member_index].name},
            foes=self._summarize_foes(),
            notes=notes,
            action_keys={
                key: self.rules.actions[order.action_index].key
                for key, order in orders.items()
                if key not in story_options and key != HOLD_OPTION
            },
            story_options=list(story_options),
        )
        return orders[self.context.request_decision(decision)]

    def _assign_story_action(
        self, story_order: Order, orders: list[Order], advised_orders: Sequence[Order]
    ) -> None:
        """Ask who takes `story_order`, and update `orders` so that nobody else has it."""
        members = self._get_member_options()
        options = {
            key: self._format_member_order(index, orders[index]) for key, index in members.items()
        }
        decision = FightDecision(
            ORDER_KIND,
            "{action}: who does it, in place of their order?",
            {CANCEL_OPTION: "Leave the orders as they are", **options},
            CANCEL_OPTION,
            text_values={"action": self._describe_order(NO_INDEX, story_order).rstrip(".")},
            foes=self._summarize_foes(),
        )
        if (answer := self.context.request_decision(decision)) == CANCEL_OPTION:
            return
        for index, advised_order in enumerate(advised_orders):
            if orders[index] == story_order:
                is_advised = advised_order == story_order
                orders[index] = Order(0, self.default_target) if is_advised else advised_order
        orders[members[answer]] = story_order

    def _get_member_options(self) -> dict[str, int]:
        return {
            MEMBER_PREFIX + member.name: index
            for index, member in enumerate(self.fighters)
            if member.can_act
        }

    def _get_story_options(self) -> dict[str, Order]:
        orders = (Order(len(self.rules.actions) + index) for index in self.story_actions)
        return {self._get_order_key(order): order for order in orders}

    def _format_member_order(self, member_index: int, order: Order) -> str:
        name = self.fighters[member_index].name
        return capitalize_first(f"{name}: {self._describe_order(member_index, order)}")

    def _list_orders(self, member_index: int) -> Iterator[Order]:
        in_reach_count = sum(shared_rules.is_in_reach(m, self.rules) for m in self.fighters)
        if self.default_target == NO_INDEX:
            yield _HOLD_ORDER
        for action_index, action in enumerate(self.rules.actions):
            if not shared_rules.get_rating(self.fighters[member_index], action):
                continue
            if action.target == "foe":
                for indexes in self._group_active_foes().values():
                    for index in indexes[:1] if action_index else self._list_targets(indexes):
                        if action.get_need(self.state.foes[index], self.foes[index]):
                            yield Order(action_index, index)
            elif not action.protection or tactics.can_protect(action, in_reach_count):
                for index, patient in enumerate(self.fighters):
                    is_valid = tactics.is_valid_patient(action, member_index, index)
                    if is_valid and shared_rules.get_need(patient, action, 1):
                        yield Order(action_index, index)

    def _list_targets(self, foe_indexes: list[int]) -> list[int]:
        """Return `foe_indexes`, or in a large fight only the first foe in each condition."""
        active_count = sum(not foe_state.is_defeated for foe_state in self.state.foes)
        if active_count <= foe_summary.MAX_INDIVIDUAL_FOES:
            return foe_indexes
        index_by_condition: dict[str, int] = {}
        for index in foe_indexes:
            index_by_condition.setdefault(self._describe_foe_condition(index), index)
        return list(index_by_condition.values())

    def _describe_foe_condition(self, foe_index: int) -> str:
        return ", ".join(foe_summary.list_foe_conditions(self.state.foes[foe_index]))

    def _get_order_key(self, order: Order) -> str:
        if order.action_index >= len(self.rules.actions):
            return f"{STORY_PREFIX}{order.action_index - len(self.rules.actions) + 1}"
        if order == _HOLD_ORDER:
            return HOLD_OPTION
        action = self.rules.actions[order.action_index]
        return f"{action.key}:{self._get_target_name(order)}"

    def _get_target_name(self, order: Order) -> str:
        is_on_foe = self.rules.actions[order.action_index].target == "foe"
        return (self.state.foes if is_on_foe else self.fighters)[order.target_index].name

    def _describe_order(self, member_index: int, order: Order) -> str:
        if order.action_index >= len(self.rules.actions):
            return self.story_actions[order.action_index - len(self.rules.actions)]
        if order == _HOLD_ORDER:
            return "hold back, and strike no blow"
        action, name = self.rules.actions[order.action_index], self._get_target_name(order)
        if action.target != "foe" and order.target_index == member_index:
            name = self.fighters[member_index].get_pronoun("themself")
        return action.label.format(target=name)

    def _summarize_foes(self) -> list[foe_summary.FoeSummary]:
        victim_names = {foe: self.fighters[victim].name for foe, victim in self.intents.items()}
        foes = [
            foe_summary.ActiveFoe(foe_state, self.foes[index], victim_names.get(index, ""))
            for index, foe_state in enumerate(self.state.foes)
            if not foe_state.is_defeated
        ]
        return foe_summary.summarize_foes(self.rules, foes)

    def _group_active_foes(self) -> dict[str, list[int]]:
        indexes_by_id: dict[str, list[int]] = {}
        for index, foe_state in enumerate(self.state.foes):
            if not foe_state.is_defeated:
                indexes_by_id.setdefault(foe_state.foe_id, []).append(index)
        return indexes_by_id

    def _get_damage_level(self, member: Character) -> int:
        """Return a level that rises with each third of `injury`, and on leaving the fight."""
        is_in_reach = shared_rules.is_in_reach(member, self.rules)
        return int(3 * member.injury) + 3 * (not is_in_reach) + (not member.is_present)
