"""The nodes of a type-checked expression tree, and its evaluator. Values are int, bool or str."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from lychgate.dice.notation import Dice

Value = int | bool | str
MAX_INTEGER = 1_000_000_000

# Operator implementations, valid for both scalars and NumPy arrays.
# A divisor is always a non-zero constant, so none can raise.
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "min": lambda left, right: right + (left - right) * (left < right),
    "max": lambda left, right: right + (left - right) * (left > right),
    "and": operator.and_,
    "or": operator.or_,
    "not": lambda operand: operand ^ True,
}


class Constant(Struct, frozen=True):
    value: Value


class Variable(Struct, frozen=True):
    name: str


class Operation(Struct, frozen=True):
    """An application of `OPERATORS[operator]`. `and`, `or` and `not` take only bool operands."""

    operator: str
    operands: tuple["Expression", ...]


class Conditional(Struct, frozen=True):
    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


class Roll(Struct, frozen=True):
    dice: Dice


class StoryQuery(Struct, frozen=True):
    """A query on the run or the party, under the name that the writer uses.

    With arguments: visits(scene), has(item), count(item), chosen(written scene, choice key),
    clock(id), ended([scenario[, scene]]), recall(scenario, name), party.skilled(skill) and
    party.triggered([theme]). Without: party.size, party.lost, party.gold, party.buried,
    party.composure, party.hardened, and campaign.NAME for each key of CAMPAIGN_QUERY_TYPES.
    """

    name: str
    arguments: tuple[str, ...] = ()
    default: Value | None = None  # of recall: the result if no value of this type was kept


class MemberQuery(Struct, frozen=True):
    """A query from `CHARACTER_QUERIES` on a role, `leader` or `buried`.

    A bare role compiles to the query "name".
    """

    role: str
    name: str
    arguments: tuple[str, ...] = ()


Expression = Constant | Variable | Operation | Conditional | Roll | StoryQuery | MemberQuery


def list_leaves(expression: Expression) -> list[Expression]:
    """Return the variables, queries and rolls in `expression`."""
    if isinstance(expression, Operation):
        return [leaf for operand in expression.operands for leaf in list_leaves(operand)]
    if isinstance(expression, Conditional):
        children = (expression.condition, expression.then, expression.otherwise)
        return [leaf for child in children for leaf in list_leaves(child)]
    return [] if isinstance(expression, Constant) else [expression]


def iter_equality_operands(expression: Expression) -> Iterator[tuple[Expression, Value]]:
    """Yield (operand, constant) for each `==` or `!=` with a constant in `expression`."""
    match expression:
        case Operation("==" | "!=", (operand, Constant(value)) | (Constant(value), operand)):
            yield operand, value
            yield from iter_equality_operands(operand)
        case Operation(_, operands):
            for operand in operands:
                yield from iter_equality_operands(operand)
        case Conditional(condition, then, otherwise):
            for operand in (condition, then, otherwise):
                yield from iter_equality_operands(operand)


def evaluate_expression(
    expression: Expression, evaluate_leaf: Callable[[Expression], Value]
) -> Value:
    """Evaluate `expression`, calling `evaluate_leaf` for each variable, query and roll."""
    if isinstance(expression, Operation):
        operands = [evaluate_expression(operand, evaluate_leaf) for operand in expression.operands]
        value: Value = OPERATORS[expression.operator](*operands)
        return value
    if isinstance(expression, Conditional):
        is_true = evaluate_expression(expression.condition, evaluate_leaf)
        return evaluate_expression(
            expression.then if is_true else expression.otherwise, evaluate_leaf
        )
    return expression.value if isinstance(expression, Constant) else evaluate_leaf(expression)
