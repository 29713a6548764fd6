"""`RuleContext`, through which a rule draws dice, requests decisions and reports results.

A rule is a function `rule(context, member, *args)` that reads and writes only that member
(or, in a fight, that foe).
Interactive play, exact odds and the simulator run the same rules with different subclasses.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from lychgate.dice.random_source import RandomSource
from lychgate.rules.character import Character
from lychgate.rules.decisions import Decision, DecisionPolicy
from lychgate.rules.types import Horror

T = TypeVar("T")
Rule = Callable[..., Any]
WitnessResolver = Callable[[Character], None]  # applies rules to that member alone


class RuleContext:
    """Default rule context. `policy` answers each decision; events and metrics are discarded."""

    # True if a choice among several rolls always takes the first, so a rule may skip the others.
    keeps_first_roll = True
    # True while an outcome table is built: `policy` answers every decision and no event is shown,
    # so a rule may draw one outcome in place of many die faces that have the same effect.
    is_traced = False
    # The participants in the current combat action, for narration only. Tracing leaves them None.
    combat_member: Character | None = None
    combat_patient: Character | None = None
    combat_foe: object = None
    combat_attack: str = ""  # the name of the foe's attack in progress; set by `roll_foe_attack`

    def __init__(self, random_source: RandomSource, policy: DecisionPolicy) -> None:
        self.random_source = random_source  # for every draw that is not a player's roll
        self.policy = policy
        self._queued_rules: list[tuple[Rule, Character, tuple[object, ...]]] = []

    def get_player_dice(self, member: Character | None, purpose: str) -> RandomSource:
        """Return the source for a roll that a player may make with physical dice.

        `member` is None for a roll by the whole party. `purpose` names the roll in the prompt.
        """
        return self.random_source

    def get_player_policy(self) -> DecisionPolicy:
        """Return the policy that advised orders follow."""
        return self.policy

    def request_decision(self, decision: Decision) -> str:
        """Return a key of `decision.options`.

        An interactive context may raise to suspend the step, and replay it once it has the
        answer. A rule must therefore catch no exception from it, and have no external side
        effect.
        """
        return self.policy.choose_option(decision)

    def emit_event(self, event: str, member: Character | None = None, /, **values: object) -> None:
        """Report `event`, a table in narration.toml. `values` fill its placeholders."""

    def emit_combat_event(self, event: str, /, **values: object) -> None:
        """Report `event` for the current combat action's member, with `{foe}`, `{patient}` and
        `{attack}`.
        """
        patient = self.combat_patient and self.combat_patient.name
        values = {"foe": self.combat_foe, "patient": patient, "attack": self.combat_attack} | values
        self.emit_event(event, self.combat_member, **values)

    def record_metric(self, member: Character, metric: str, amount: int = 1) -> None:
        """Add `amount` to `metric`: "dies", a key of `RuleSet.harms` or `RuleSet.measures`, or
        one of `metrics.SHARED_METRICS`.
        """

    def queue_rule(self, rule: Rule, member: Any, *args: object) -> None:
        """Schedule `rule` to run after the current rule returns. `args` must be hashable.

        Splitting a rule this way keeps outcome tables small, as each part reads fewer fields.
        """
        self._queued_rules.append((rule, member, args))

    def resolve_witnesses(
        self, resolve: WitnessResolver, witnesses: Sequence[Character], horror: Horror
    ) -> None:
        """Call `resolve` for each witness of `horror`. An interactive context may replay a call."""
        for member in witnesses:
            resolve(member)

    def apply_rule(self, rule: Callable[..., T], member: Any, *args: object) -> T:
        """Run `rule`, then the rules that it queued, depth-first. Return the result of `rule`."""
        outer_queue, self._queued_rules = self._queued_rules, []
        result = rule(self, member, *args)
        queued_rules, self._queued_rules = self._queued_rules, outer_queue
        for queued_rule, queued_member, queued_args in queued_rules:
            self.apply_rule(queued_rule, queued_member, *queued_args)
        return result
