"""Merges conditions or effects that differ only in their operands into one template.

`give = "key"` and `give = "lamp"` become `give = PARAMETER`. `column_store` binds the parameter to
a different item in each run, so the ordinary evaluator executes both in one array operation.
"""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from msgspec import structs

from lychgate.scenario import model
from lychgate.scenario.expressions import nodes
from lychgate.simulation.batch.choice_effects import ChoiceEffect

# ("variable", name), ("item", id), ("choice", scene id, key) or ("constant", value)
Operand = tuple[Any, ...]

_parameter_ids = count()
_BRANCH_NODE_TYPES = (
    ChoiceEffect, model.Scene, model.Choice, model.Step, model.GotoExit, model.Branch,
    model.CheckExit, nodes.Operation, nodes.Conditional,
)  # fmt: skip


class Template(NamedTuple):
    body: Any  # a tuple of expressions or a ChoiceEffect
    parameters: dict[str, list[Operand]]  # by name: the operand of each merged body, in order


def list_operands(body: Any) -> list[Operand]:
    operands: list[Operand] = []
    _replace_operands(body, operands.append)
    return operands


def format_shape(body: Any, value_types: dict[Operand, type]) -> str:
    """Return a key that is equal for bodies that can be merged.

    Only constants and the operands in `value_types` may differ between them.
    """

    def get_type_name(operand: Operand) -> str | None:
        value_type = type(operand[1]) if operand[0] == "constant" else value_types.get(operand)
        return f"\0{operand[0]} {value_type.__name__}" if value_type else None

    return repr(_replace_operands(body, get_type_name))


def merge_bodies(bodies: list[Any]) -> Template:
    """Return the template of `bodies`, which must have one shape."""
    operand_lists = zip(*map(list_operands, bodies), strict=True)
    parameters = {}

    def declare_parameter(_: Operand) -> str | None:
        operands = list(next(operand_lists))
        if len(set(operands)) == 1:
            return None
        name = f"\0{next(_parameter_ids)}"  # no scenario can declare this name
        parameters[name] = operands
        return name

    return Template(_replace_operands(bodies[0], declare_parameter), parameters)


def get_operand(node: Any) -> Operand | None:
    match node:
        case nodes.Constant(value):
            return "constant", value
        case nodes.Variable(name) | model.SetStep(variable=name):
            return "variable", name
        case (
            nodes.StoryQuery("has" | "count", (item,))
            | model.GiveStep(item=item)
            | model.TakeStep(item=item)
        ):
            return "item", item
        case nodes.StoryQuery("chosen", arguments):
            return "choice", *arguments
    return None


def _replace_operands(node: Any, get_name: Callable[[Operand], str | None]) -> Any:
    """Return `node` without `say` steps, and with each operand that `get_name` names replaced."""
    if isinstance(node, tuple):
        children = (child for child in node if not isinstance(child, model.SayStep))
        return tuple(_replace_operands(child, get_name) for child in children)
    if (operand := get_operand(node)) and (name := get_name(operand)):
        match node:
            case model.SetStep():
                node = structs.replace(node, variable=name)
            case model.GiveStep() | model.TakeStep():
                node = structs.replace(node, item=name)
            case nodes.StoryQuery():
                return structs.replace(node, arguments=(name,) * len(node.arguments))
            case _:
                return nodes.Variable(name)
    if isinstance(node, _BRANCH_NODE_TYPES):
        fields = structs.asdict(node).items()
        return type(node)(**{key: _replace_operands(value, get_name) for key, value in fields})
    return node
