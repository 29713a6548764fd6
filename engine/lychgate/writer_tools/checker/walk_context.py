"""Runs one random walk: the interpreter with random choices, stub rules and no narration.

`random_walk.py` requests walks from a `WalkSampler` until its budget is exhausted.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import cycle
from random import Random
from typing import Any, NamedTuple, TypeVar

from lychgate.dice.random_source import SeededRandomSource
from lychgate.rules.character import Character
from lychgate.rules.decisions import Decision
from lychgate.runtime.evaluator import ExpressionEvaluator
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.interpreter import Interpreter, create_run
from lychgate.runtime.journal import JournalEntry, Prompt
from lychgate.runtime.silent_narrator import SilentNarrator
from lychgate.runtime.state import GameState, ScenarioRuntimeError, Settings
from lychgate.runtime.state_machine import ConditionEvaluator
from lychgate.runtime.typed_input import get_wrong_answer
from lychgate.scenario.compiler.text_compiler import INVALID_EXPRESSION
from lychgate.scenario.expressions.nodes import (
    Expression,
    MemberQuery,
    StoryQuery,
    Value,
    list_leaves,
)
from lychgate.scenario.model import InputExit, Paragraph, Passage, SayStep, Step, Text
from lychgate.writer_tools.checker.context import CheckContext
from lychgate.writer_tools.checker.sampled_party import (
    SampledCharacter,
    add_sampled_queries,
    collect_sample_values,
)
from lychgate.writer_tools.checker.stub_rule_set import create_stub_party

T = TypeVar("T")

STALL_CHOICE_COUNT = 200  # consecutive choices that reach no new scene
_CASUALTY_PERCENTS = (0, 4, 25, 4)  # of successive walks
_CARRIED_COUNTS = (0, 0, 1, 3)
_STUB_QUERY_PREFIXES = ("party.", "campaign.", "recall")
_EVALUATION_COST = 0.1  # of a condition or span, so that a huge scene cannot stall the check
_MAX_OVERDRAFT = 30_000  # lets the last walk reach the interpreter's scene limit
_PLACEHOLDER_TEXT = JournalEntry("prose", "text")


class _WalkAbortedError(Exception):
    """The walk met a compile error, stalled, or exhausted the budget."""


class RoleUse(NamedTuple):
    """A use of a role that is not yet picked."""

    role: str
    paragraph: Paragraph | None
    step: Step | None
    scene_id: str  # may be generated
    choice_key: str | None
    route_length: int


class WalkSampler:
    """The state that all walks through one scenario share."""

    def __init__(self, context: CheckContext, budget: float) -> None:
        self.scenario = context.scenario
        self.budget = budget
        self._expression_uses = context.compilation.expression_uses
        self.generated_ids = {scene.id for scene in self.scenario.scenes.values() if scene.owner_id}
        self.random = Random(0)
        self.choice_counts: Counter[tuple[str, str]] = Counter()  # by scene and option key
        self.roles_by_id: dict[int, set[str]] = {}  # by the id() of a text or a paragraph
        self._interpreter = Interpreter(context.scenario)
        self._casualty_percents = cycle(_CASUALTY_PERCENTS)
        self._ended_arguments = dict.fromkeys(
            leaf.arguments for leaf, _ in context.list_story_queries("ended")
        )
        # A scenario with compile errors can have dangling ids or recursive tables.
        has_errors = any(document.errors for document in context.compilation.documents)
        self._suppressed_exceptions = (LookupError, RecursionError) if has_errors else ()

    @cached_property
    def sample_values(self) -> dict[type, list[Any]]:
        """By type, the candidates for a recalled value or for text typed into a variable."""
        return collect_sample_values(expression for expression, _, _ in self._expression_uses)

    def run_walk(self) -> "RandomWalk":
        casualty_percent = next(self._casualty_percents)
        party = create_stub_party(self.random, casualty_percent, self._ended_arguments)
        add_sampled_queries(party)
        carried_ids = (item.id for item in self.scenario.items.values() if item.is_carried)
        counts = {item_id: self.random.choice(_CARRIED_COUNTS) for item_id in carried_ids}
        context = _WalkContext(GameState(0, party, create_run(self.scenario, "", counts)), self)
        walk = RandomWalk(context, self, allows_casualties=casualty_percent > 0)
        self.budget -= _EVALUATION_COST * len(self._ended_arguments)
        with suppress(_WalkAbortedError, *self._suppressed_exceptions):
            walk.run_to_end(self._interpreter)
        return walk


class _UniformRandomSource(SeededRandomSource):
    """Ignores the size of non-zero weights, so that rare scenes and rows are covered."""

    def __init__(self, random: Random) -> None:
        super().__init__("")
        self._get_fraction = random.random

    def draw_index(self, count: int) -> int:
        self.draw_count += count > 1
        return int(self._get_fraction() * count)

    def draw_weighted_index(self, weights: Sequence[int]) -> int:
        return self.choose_item([index for index, weight in enumerate(weights) if weight])


class _WalkContext(InteractiveContext):
    describes_options = False

    def __init__(self, state: GameState, sampler: WalkSampler) -> None:
        super().__init__(state, [], Settings(), [], narrator=SilentNarrator(state))
        self.random_source = _UniformRandomSource(sampler.random)
        self._sampler = sampler

    def request_choice(self, prompt: Prompt, recommended_option: str | None = None) -> str:
        return self._choose_key([option.key for option in prompt.list_open_options()])

    def request_decision(self, decision: Decision) -> str:
        return self._choose_key(list(decision.options))

    def request_input(
        self, prompt: Prompt, input_exit: InputExit, evaluate_condition: ConditionEvaluator
    ) -> str:
        """Type a right or a wrong answer. `known` is ignored, because a person can guess."""
        texts = [phrase for answer in input_exit.answers for phrase in answer.phrases[:1]]
        texts.append(get_wrong_answer(input_exit))
        if input_exit.variable:
            texts.append(self._sampler.random.choice(self._sampler.sample_values[str]))
        return self._choose_key(texts)

    def apply_rule(self, rule: Callable[..., T], member: Character, *args: object) -> T:
        if isinstance(member, SampledCharacter):
            member.levels.clear()
        return super().apply_rule(rule, member, *args)

    def _choose_key(self, option_keys: list[str]) -> str:
        """Favour the options taken least often, for coverage."""
        counts, scene_id = self._sampler.choice_counts, self.state.run.scene
        keys = [(scene_id, option_key) for option_key in option_keys]
        (key,) = self._sampler.random.choices(keys, [1 / (1 + counts[key]) for key in keys])
        counts[key] += 1
        self.random_source.draw_count += 1
        return key[1]


class RandomWalk(ExpressionEvaluator):
    """Evaluates expressions for one run, and records what the run did."""

    def __init__(
        self, context: InteractiveContext, sampler: WalkSampler, allows_casualties: bool
    ) -> None:
        super().__init__(context)
        self.allows_casualties = allows_casualties
        self.route: list[str] = []  # written scenes only
        self.last_random_index = 0  # in `route`: the latest scene that drew a random number
        self.has_read_stub_state = False  # if so, the route may be impossible under real rules
        self.is_stalled = False
        self.error: ScenarioRuntimeError | None = None
        self.role_uses: dict[str, RoleUse] = {}
        self._sampler = sampler
        self._is_rendering = False
        self._has_been_empty = False  # a `pick` assigns nothing while no member is present

    def run_to_end(self, interpreter: Interpreter) -> None:
        run, sampler, random_source = self.run, self._sampler, self.context.random_source
        step_cost = 1 + len(sampler.scenario.clocks) / 50
        draw_count = choices_at_new_scene = 0
        while run.phase != "ended":
            sampler.budget -= step_cost
            if run.phase == "enter" and run.scene not in sampler.generated_ids:
                if not run.scene:
                    return  # after a compile error: a scene with no id, or an exit with no target
                if random_source.draw_count != draw_count:
                    draw_count, self.last_random_index = random_source.draw_count, len(self.route)
                if run.scene not in run.visits:
                    choices_at_new_scene = run.choices_made
                self.route.append(run.scene)
            self.is_stalled = run.choices_made - choices_at_new_scene > STALL_CHOICE_COUNT
            if self.is_stalled or sampler.budget < -_MAX_OVERDRAFT:
                return
            self.current_step = None
            try:
                interpreter.execute_step(self)
            except ScenarioRuntimeError as error:
                self.error = error
                return
            if self.current_step and not self._has_been_empty:
                self._has_been_empty = not self.party.list_present()

    def on_unassigned_role(self, role: str, paragraph: Paragraph | None) -> None:
        if not self._has_been_empty and self.party.list_present():
            use = RoleUse(
                role, paragraph, self.current_step, self.run.scene, self.run.choice, len(self.route)
            )
            self.role_uses.setdefault(role, use)

    def evaluate_condition(self, condition: Expression | None) -> bool:
        self._sampler.budget -= _EVALUATION_COST
        if self._sampler.budget < -_MAX_OVERDRAFT:
            raise _WalkAbortedError
        return condition is None or bool(self.evaluate_expression(condition))

    def _evaluate_leaf(self, leaf: Expression) -> Value:
        if leaf is INVALID_EXPRESSION:
            raise _WalkAbortedError
        if not self._is_rendering and (
            isinstance(leaf, MemberQuery)
            or (isinstance(leaf, StoryQuery) and leaf.name.startswith(_STUB_QUERY_PREFIXES))
        ):
            self.has_read_stub_state = True
        if isinstance(leaf, StoryQuery) and leaf.name == "recall":
            self._sample_kept_value(leaf)
        return super()._evaluate_leaf(leaf)

    def _sample_kept_value(self, query: StoryQuery) -> None:
        scenario_id, name = query.arguments
        kept_values = self.party.kept.setdefault(scenario_id, {})
        if name not in kept_values and query.default is not None:
            samples = self._sampler.sample_values[type(query.default)]
            kept_values[name] = self._sampler.random.choice([query.default, *samples])

    def emit_text(self, text: Text) -> None:
        if not text and isinstance(self.current_step, SayStep):
            raise _WalkAbortedError  # the compiler's placeholder for an invalid step
        if self._references_unassigned_role(text):
            self._is_rendering = True
            for passage in text:
                with suppress(_WalkAbortedError):  # an error in text does not affect the route
                    super().emit_text((passage,) if passage.variants else ())
            self._is_rendering = False

    def render_paragraph(self, paragraph: Paragraph) -> JournalEntry:
        if self._references_unassigned_role(paragraph):
            self._sampler.budget -= _EVALUATION_COST * len(paragraph)
            was_rendering, self._is_rendering = self._is_rendering, True
            with suppress(_WalkAbortedError):
                super().render_paragraph(paragraph)
            self._is_rendering = was_rendering
        return _PLACEHOLDER_TEXT

    def _references_unassigned_role(self, content: Text | Paragraph) -> bool:
        """Only such text is rendered: no other text can produce a finding."""
        cache = self._sampler.roles_by_id
        if (roles := cache.get(id(content))) is None:
            roles = cache[id(content)] = _collect_roles(content)
        return bool(roles) and any(map(self.is_unassigned, roles))


def _collect_roles(content: Text | Paragraph) -> set[str]:
    roles: set[str] = set()
    for part in content:
        if isinstance(part, Passage):
            roles.update(*(_collect_roles(line) for variant in part.variants for line in variant))
        elif not isinstance(part.content, str):
            roles.update(
                leaf.role for leaf in list_leaves(part.content) if isinstance(leaf, MemberQuery)
            )
    return roles
