"""The evaluator of a playthrough: forces `pick = { role = ... }`, and logs what is recalled."""

from lychgate.rules.character import Character
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.scenario.expressions.nodes import Expression, StoryQuery, Value
from lychgate.scenario.model import RANDOM, Choice, PickStep, Step
from lychgate.writer_tools.playthroughs.scripted_context import (
    ForcedPick,
    ScriptedContext,
    TakenAction,
)


class ScriptedEvaluator(ExpressionEvaluator):
    """Observes `current_step`, so that a pick is forced inside a group or a table too."""

    context: ScriptedContext

    @property
    def current_step(self) -> Step | None:
        return self._current_step

    @current_step.setter
    def current_step(self, step: Step | None) -> None:
        self.verify_forced_pick()
        self._current_step = step
        if isinstance(step, PickStep) and (
            outcome := self.context.forced_outcomes.pop_outcome(f"pick {step.role}")
        ):
            names = [member.name for member in self.party.members]
            self.context.forced_pick = ForcedPick(step.role, outcome, names)

    def verify_forced_pick(self) -> None:
        """Check the latest pick's result: with fewer than two candidates, nothing was forced."""
        forced_pick, self.context.forced_pick = self.context.forced_pick, None
        if forced_pick:
            forced_pick.select_name([self.run.roles.get(forced_pick.role, "nobody")])

    def resolve_targets(
        self, who: str, candidates: list[Character] | None = None
    ) -> list[Character]:
        targets = super().resolve_targets(who, candidates)  # advances the stream, even if forced
        if self.context.forced_pick and who == RANDOM and candidates:
            name = self.context.forced_pick.select_name([member.name for member in candidates])
            return [member for member in candidates if member.name == name]
        return targets

    def on_fight_action(self, written_id: str, action: Choice, has_left: bool) -> None:
        self.context.outcome_log.append(("action", TakenAction(written_id, action, has_left)))

    def _evaluate_leaf(self, leaf: Expression) -> Value:
        value = super()._evaluate_leaf(leaf)
        if isinstance(leaf, StoryQuery) and leaf.name == "recall" and value != leaf.default:
            self.context.outcome_log.append(("recall", (*leaf.arguments, value)))
        return value
