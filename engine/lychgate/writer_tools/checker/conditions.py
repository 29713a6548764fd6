"""Checker pass: reports unsatisfiable conditions and shadowed `goto` branches.

It infers a domain for each variable, then evaluates a condition on all combinations of the
boundary values of its comparisons. A condition with too many is assumed satisfiable.
"""

from collections import defaultdict
from itertools import product
from math import inf, prod
from typing import NamedTuple, get_args

from lychgate.rules.character import MAX_BOND, PERMANENT_STATUSES
from lychgate.rules.themes import MAX_TRIGGER_DEPTH
from lychgate.rules.types import RESPONSES
from lychgate.scenario import model
from lychgate.scenario.compiler.text_compiler import INVALID_EXPRESSION
from lychgate.scenario.expressions.nodes import (
    Conditional,
    Constant,
    Expression,
    MemberQuery,
    Operation,
    Roll,
    StoryQuery,
    Value,
    Variable,
    evaluate_expression,
    list_leaves,
)
from lychgate.scenario.graph import format_expression
from lychgate.text_format import format_list
from lychgate.toml_document.source_location import SourceLocation
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext

TRAIT_RATINGS = range(-2, 4)  # the results of `Character.get_trait_rating`
_MAX_COMBINATIONS = 1_024
_CONDITION_KEYS = ("if", "runs", "prefer", "known", "until")
_NON_LEAF_TYPES = (Operation, Conditional, Constant)


class Interval(NamedTuple):
    low: float = -inf
    high: float = inf


# The possible values of a leaf: a finite set, a numeric interval, or None if unconstrained.
Domain = frozenset[Value] | Interval | None
# Domains that hold only at one location, such as `visits` of the enclosing scene.
LocalDomains = tuple[tuple[Expression, Domain], ...]


def find_unsatisfiable_conditions(context: CheckContext) -> None:
    checker = _SatisfiabilityChecker(context)
    # Equal source texts share one expression, so most are analysed once.
    satisfiable_ids = set()
    for condition, location, near in context.compilation.expression_uses:
        if near or id(condition) in satisfiable_ids or location.path[-1] not in _CONDITION_KEYS:
            continue
        queries = [
            leaf
            for leaf in list_leaves(condition)
            if isinstance(leaf, StoryQuery) and leaf.name in ("visits", "chosen")
        ]
        local_domains = _get_local_domains(context, queries, location)
        if not checker.is_satisfiable(condition, local_domains):
            location.report_diagnostic(
                diagnostics.UNSATISFIABLE_CONDITION,
                cause=checker.describe_cause(condition, local_domains),
            )
        elif not queries:
            satisfiable_ids.add(id(condition))
    if any(edge.condition for edge in context.edges) or context.generated_scenes:
        for scene, choice_key, goto in context.find_exits(model.GotoExit):
            if len(goto.branches) > 2:
                location = context.locate_exit(scene, choice_key, "goto")
                _find_shadowed_branches(checker, goto, location)


def _get_local_domains(
    context: CheckContext, queries: list[StoryQuery], location: SourceLocation
) -> LocalDomains:
    domains: list[tuple[Expression, Domain]] = []
    for leaf in queries:
        # A scene's own `if` is evaluated before the scene is entered.
        if leaf.name == "visits" and len(location.path) > 3:
            if leaf.arguments == (context.get_enclosing_scene_id(location),):
                domains.append((leaf, Interval(1)))
        elif leaf.name == "chosen":
            choice = context.compilation.choice_locations.get(
                (leaf.arguments[0], leaf.arguments[-1])
            )
            if (
                choice
                and choice.document is location.document
                and location.path[: len(choice.path)] == choice.path
            ):
                # A choice's own `if` must hold before it is first taken. All else follows that.
                domains.append((leaf, frozenset([location.parent != choice])))
    return tuple(domains)


def _find_shadowed_branches(
    checker: "_SatisfiabilityChecker", goto: model.GotoExit, location: SourceLocation
) -> None:
    earlier_conditions: list[Expression] = []
    for index, branch in enumerate(goto.branches[:20]):
        if not branch.condition:
            return
        path_condition = branch.condition
        for condition in earlier_conditions:
            path_condition = Operation("and", (path_condition, Operation("not", (condition,))))
        if checker.is_satisfiable(branch.condition) and not checker.is_satisfiable(path_condition):
            cause = " when it is tried, since a branch above it is always taken first"
            (location / index / "if").report_diagnostic(
                diagnostics.UNSATISFIABLE_CONDITION, cause=cause, fix="Move it up."
            )
        earlier_conditions.append(branch.condition)


class _SatisfiabilityChecker:
    def __init__(self, context: CheckContext) -> None:
        self._clocks = context.scenario.clocks
        self._variables = _infer_variable_domains(context)
        self._item_counts = _infer_item_counts(context)
        self._cache: dict[tuple[Expression, LocalDomains], bool] = {}

    def is_satisfiable(self, condition: Expression, local_domains: LocalDomains = ()) -> bool:
        """Return False only if `condition` is provably unsatisfiable."""
        key = condition, local_domains
        if key not in self._cache:
            self._cache[key] = condition == Constant(False) or self._search_assignments(*key)
        return self._cache[key]

    def describe_cause(self, condition: Expression, local_domains: LocalDomains) -> str:
        bounds = {leaf: self._get_domain(leaf, local_domains) for leaf in list_leaves(condition)}
        descriptions = [
            f"{format_expression(leaf)} is {_describe_domain(domain)}"
            for leaf, domain in bounds.items()
            if _describe_domain(domain)
        ]
        return (
            f": {format_list(descriptions)}"
            if descriptions
            else ": its parts contradict each other"
        )

    def _search_assignments(self, condition: Expression, local_domains: LocalDomains) -> bool:
        if INVALID_EXPRESSION in list_leaves(condition):
            return True
        comparisons: dict[Expression, set[Value]] = defaultdict(set)
        simplified = _simplify_condition(condition, comparisons)
        candidates = [
            _get_candidate_values(self._get_domain(leaf, local_domains), constants)
            for leaf, constants in comparisons.items()
        ]
        if prod(map(len, candidates)) > _MAX_COMBINATIONS:
            return True
        assignments = (
            dict(zip(comparisons, values, strict=True)) for values in product(*candidates)
        )
        return any(
            evaluate_expression(simplified, assignment.__getitem__) for assignment in assignments
        )

    def _get_domain(self, leaf: Expression, local_domains: LocalDomains) -> Domain:
        if local_domain := dict(local_domains).get(leaf):
            return local_domain
        match leaf:
            case Variable(name):
                return self._variables.get(name)
            case StoryQuery("clock", (clock,)):
                return Interval(0, self._clocks[clock].size)
            case StoryQuery("count", (item,)):
                return self._item_counts.get(item, Interval(0))
            case StoryQuery("party.composure") | MemberQuery(_, "composure" | "health"):
                return Interval(0, 100)
            case MemberQuery(_, "trait"):
                return Interval(TRAIT_RATINGS[0], TRAIT_RATINGS[-1])
            case StoryQuery("visits" | "party.size" | "party.lost" | "party.gold" | "party.buried"):
                return Interval(0)
            case MemberQuery(_, "response"):
                return frozenset(("", *RESPONSES))
            case MemberQuery(_, "fate"):
                return frozenset(("", *PERMANENT_STATUSES))
            case MemberQuery(_, "depth"):
                return Interval(0, MAX_TRIGGER_DEPTH)
            case MemberQuery(_, "bond"):
                return Interval(-MAX_BOND, MAX_BOND)
            case StoryQuery("campaign.outcome"):
                return frozenset(("", *get_args(model.Outcome)))
        return None


def _simplify_condition(
    condition: Expression, comparisons: dict[Expression, set[Value]]
) -> Expression:
    """Replace each subexpression that cannot be analysed with an opaque boolean leaf.

    Adds each leaf to `comparisons`, with the constants that it is compared to.
    """
    match condition:
        case Constant():
            return condition
        case Operation("and" | "or" | "not" as operator, operands):
            return Operation(
                operator, tuple(_simplify_condition(operand, comparisons) for operand in operands)
            )
        case Operation(_, (Constant(), Constant())):
            return condition
        case Operation(_, (leaf, Constant(value)) | (Constant(value), leaf)) if not isinstance(
            leaf, _NON_LEAF_TYPES
        ):
            comparisons[leaf].add(value)
            return condition
        case Operation() | Conditional():
            condition = StoryQuery("truth", (format_expression(condition),))
    comparisons[condition].add(True)
    return condition


def _get_candidate_values(domain: Domain, constants: set[Value]) -> set[Value]:
    """Return values of `domain` that cover every result of comparing with `constants`."""
    if isinstance(domain, frozenset):
        return set(domain)
    if isinstance(next(iter(constants)), bool):
        return {True, False}
    numbers = [value for value in constants if isinstance(value, int)]
    if not numbers:
        return {*constants, "\0another word"}
    low, high = domain or Interval()
    return {
        int(min(max(number + offset, low), high)) for number in numbers for offset in (-1, 0, 1)
    }


def _infer_variable_domains(context: CheckContext) -> dict[str, Domain]:
    assigned_expressions = defaultdict(list)
    steps = {(step.variable, id(step.value)): step for step, _ in context.find_steps(model.SetStep)}
    for step in steps.values():
        assigned_expressions[step.variable].append(step.value)
    return {
        name: _infer_domain(name, initial_value, assigned_expressions[name])
        for name, initial_value in context.scenario.variables.items()
        if assigned_expressions[name]
        and name not in context.unresolved_names
        and name not in context.input_variables
    }


def _infer_item_counts(context: CheckContext) -> dict[str, Domain]:
    """An item that is only given without `count` is held at most once."""
    gives = [step for step, _ in context.find_steps(model.GiveStep)]
    counted_items = {step.item for step in gives if step.count is not None}
    counted_items |= {item.id for item in context.scenario.items.values() if item.is_carried}
    single_items = {step.item for step in gives} - counted_items - context.unresolved_names
    return dict.fromkeys(single_items, Interval(0, 1))


def _infer_domain(
    name: str, initial_value: Value, assigned_expressions: list[Expression]
) -> Domain:
    values = {initial_value}
    directions = set()
    is_range = False
    for expression in assigned_expressions:
        match expression:
            case Constant(value):
                values.add(value)
            case Roll(dice):
                bounds = len(dice.sides) + dice.bonus, sum(dice.sides) + dice.bonus
                values.update(bounds)
                is_range = True
            case Operation("+" | "-" as sign, (Variable(operand_name), Constant(int(delta)))) if (
                operand_name == name
            ):
                directions.add((delta > 0) == (sign == "+"))
            case _:
                return None
    if not directions and not is_range:
        return frozenset(values)
    numbers = [int(value) for value in values]
    return Interval(
        -inf if False in directions else min(numbers), inf if True in directions else max(numbers)
    )


def _describe_domain(domain: Domain) -> str:
    if isinstance(domain, frozenset):
        values = [format_expression(Constant(value)) for value in sorted(domain)]
        return f"only ever {format_list(values, 'or')}" if values != ["false", "true"] else ""
    low, high = domain or Interval()
    limits = []
    if low > -inf:
        limits.append(f"at least {low}")
    if high < inf:
        limits.append(f"at most {high}")
    return f"always {format_list(limits)}" if limits else ""
