"""Checker pass: reports case-sensitive comparisons of a variable that an `into` sets."""

from collections.abc import Iterator

from lychgate.scenario.expressions.nodes import (
    Constant,
    Expression,
    Variable,
    iter_equality_operands,
)
from lychgate.scenario.model import SetStep
from lychgate.toml_document.diagnostic import quote_text
from lychgate.writer_tools.checker import diagnostics
from lychgate.writer_tools.checker.context import CheckContext


def find_exact_comparisons(context: CheckContext) -> None:
    """A comparison with an initial or assigned value is exempt, as that value is not typed."""
    if not context.input_variables:
        return
    assigned_values = set(context.scenario.variables.items()) | {
        (step.variable, step.value.value)
        for step, _ in context.find_steps(SetStep)
        if isinstance(step.value, Constant)
    }
    for expression, location, near in context.compilation.expression_uses:
        for name, text in _iter_string_comparisons(expression):
            is_typed = name in context.input_variables and (name, text) not in assigned_values
            if is_typed and text.lower() != text.upper():
                location.report_diagnostic(
                    diagnostics.EXACT_COMPARISON,
                    near=near,
                    name=quote_text(name),
                    text=quote_text(text),
                )
                break


def _iter_string_comparisons(expression: Expression) -> Iterator[tuple[str, str]]:
    """Yield (variable name, string literal) for each equality test in `expression`."""
    for operand, value in iter_equality_operands(expression):
        if isinstance(operand, Variable) and isinstance(value, str):
            yield operand.name, value
