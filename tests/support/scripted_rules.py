"""Test doubles and factories for rule tests, in which dice, cards and answers are scripted.

`ScriptedContext` runs one rule, and `ScriptedFight` one round of combat at a time.
"""

from collections import Counter, deque

from lychgate.dice import cards
from lychgate.dice.random_source import RandomSource
from lychgate.rule_sets.dread.character import Derangement, DreadCharacter, TraitDie
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.combat.state import Fight
from lychgate.rules.context import RuleContext
from lychgate.rules.decisions import DecisionPolicy
from lychgate.rules.types import Foe, Horror
from lychgate.runtime.message_catalog import format_message, load_message_catalog

DREAD, SANITY = RULE_SETS["dread"], RULE_SETS["sanity"]

# A Wild Card's d6 and Wild Die. The totals are 8, 4, 3 and 1.
RAISE, PASS, FAIL, DOUBLE_ONE = (6, 2, 2), (4, 2), (3, 2), (1, 1)

_CARD_BY_NAME = {cards.get_card_name(card): card for card in reversed(cards.create_deck())}
_validated_events = set()


class ScriptedRandomSource(RandomSource):
    """Returns queued `faces` and `cards`. Any other draw returns the next of `indexes`, or 0."""

    def __init__(self):
        self.faces, self.cards, self.indexes = deque(), deque(), deque()

    def draw_index(self, count):
        return self.indexes.popleft() if self.indexes else 0

    def roll_die(self, sides):
        assert self.faces, f"roll_die(sides={sides}) called with no scripted faces left"
        face = self.faces.popleft()
        assert face <= sides, f"scripted face={face} exceeds sides={sides}"
        return face

    def draw_card(self, deck):
        return deck.pop(deck.index(_CARD_BY_NAME[self.cards.popleft()]))


class ScriptedContext(RuleContext):
    """Records events, decisions and metrics, and checks that their templates can be formatted.

    `answers` maps a decision kind to an option, or to a list of options to use in order.
    """

    keeps_first_roll = False

    def __init__(self, rules, random_source=None, **answers):
        super().__init__(random_source or ScriptedRandomSource(), DecisionPolicy())
        self.rules, self.answers = rules, answers
        self.events, self.decisions, self.metrics = [], [], Counter()

    def emit_event(self, event, member=None, /, **values):
        self.events.append(event)
        signature = self.rules.name, event, member is None, *values
        if signature not in _validated_events:
            messages = load_message_catalog(self.rules.name)[event]
            variant_lines = [line for lines in messages.variety.values() for line in lines]
            has_text = messages.fact or messages.lines or variant_lines
            assert has_text or messages.detail or messages.cause, event
            for line in (
                messages.fact,
                messages.fact_result or "",
                *messages.lines,
                *variant_lines,
                messages.result,
                messages.detail,
                messages.mark,
            ):
                format_message(line, member, values)
            _validated_events.add(signature)

    def request_decision(self, decision):
        format_message(decision.text, decision.member, decision.text_values)
        assert decision.recommended_option in decision.options
        self.decisions.append(decision)
        self.events.append(f"{decision.kind}?")
        answer = self.choose_answer(decision)
        assert answer in decision.options
        return answer

    def choose_answer(self, decision):
        answer = self.answers.get(decision.kind, decision.recommended_option)
        return answer.pop(0) if isinstance(answer, list) else answer

    def record_metric(self, member, metric, amount=1):
        self.metrics[metric] += amount

    def run_scripted(self, action, *dice, cards=(), indexes=()):
        """Call `action`, and assert that it consumes exactly `dice` and `cards`."""
        random_source = self.random_source
        for faces in dice:
            random_source.faces.extend([faces] if isinstance(faces, int) else faces)
        random_source.cards.extend(cards)
        random_source.indexes.extend(indexes)
        self.events.clear()
        result = action()
        unused = [*random_source.faces, *random_source.cards]
        assert not unused, f"unused scripted draws {unused} after events={self.events}"
        return result

    def run_rule(self, rule, member, *args, dice=(), cards=()):
        return self.run_scripted(lambda: self.apply_rule(rule, member, *args), *dice, cards=cards)

    def face_horror(self, member, horror, *dice):
        self.run_rule(self.rules.resolve_horror, member, horror, dice=dice)

    def end_encounter(self, member, *dice):
        self.run_rule(self.rules.end_encounter, member, dice=dice)

    def run_activity(self, member, label, *dice):
        """Run the downtime activity whose label starts with `label`."""
        activity = find_activity(self.rules, member, label)
        self.run_rule(activity.rule, member, *activity.args, dice=dice)


class ScriptedFight:
    """Starts a fight on construction. `play_round` takes the draws for one round."""

    def __init__(self, context, members, foes, *dice, surprise="", strikes=(), indexes=()):
        self.context, self.state = context, context.rules.combat_state_type()
        self.scheduler = context.rules.create_combat_scheduler(
            context, self.state, members, Fight(tuple(foes), tuple(strikes))
        )
        foe_counts = list(Counter(foes).items())
        context.run_scripted(
            lambda: self.scheduler.start_combat(foe_counts, surprise), *dice, indexes=indexes
        )
        self.foes = self.state.foes

    def play_round(self, *dice, order=None, cards=(), indexes=(), **member_orders):
        """`order` answers the round prompt, after `member_orders`, which are keyed by name."""
        self.context.answers["order"] = list(member_orders.values())
        self.context.answers["round"] = [
            *(f"order:{name}" for name in member_orders),
            order or "advised",
        ]
        return self.context.run_scripted(
            self.scheduler.play_round, *dice, cards=cards, indexes=indexes
        )


def find_activity(rules, member, label):
    (activity,) = (
        candidate
        for candidate in rules.list_downtime_activities(member)
        if candidate.label.startswith(label)
    )
    return activity


def create_horror(fear="terror", severity=1, thing="it", **fields):
    return Horror(thing, f"The {thing}", fear, severity, thing, **fields)


def create_foe(rules, foe_id="thing", human=False, causes_fear=False, **stats):
    stats_by_rule_set = ((rules.name, rules.foe_stats_type(**stats)),)
    return Foe(foe_id, f"the {foe_id}", stats_by_rule_set, human=human, causes_fear=causes_fear)


def parse_trait_die(sides):
    return TraitDie.parse(str(sides))


def create_dread_character(*derangements, name="Ann", bennies=0, **fields):
    """Return a character after `begin_run`. `bennies=None` keeps the starting bennies.

    A derangement given by name is temporary, of Terror, and has the thing "it".
    """
    fields["derangements"] = [
        Derangement(derangement, thing="it") if isinstance(derangement, str) else derangement
        for derangement in derangements
    ]
    member = DreadCharacter(name=name, **fields)
    ScriptedContext(DREAD).apply_rule(DREAD.begin_run, member)
    if bennies is not None:
        member.bennies = bennies
    return member


def create_sanity_character(name="Ann", **fields):
    return SANITY.character_type(name=name, **fields)
