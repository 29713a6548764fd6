"""Derives the condition under which a choice's label evaluates to visible text."""

from collections.abc import Mapping

from lychgate.scenario.expressions.nodes import (
    Conditional,
    Constant,
    Expression,
    MemberQuery,
    Operation,
    Value,
    Variable,
)
from lychgate.scenario.model import Paragraph

ALWAYS, NEVER = Constant(True), Constant(False)


def build_nonblank_condition(label: Paragraph, variables: Mapping[str, Value]) -> Expression:
    """A condition that holds unless `label` is blank. It is ALWAYS for a label with fixed text."""
    for span in label:
        if isinstance(span.content, str) and span.content.strip():
            return ALWAYS
    expressions = (span.content for span in label if not isinstance(span.content, str))
    terms = list(dict.fromkeys(_build_term(expression, variables) for expression in expressions))
    return build_disjunction(terms)


def _build_term(expression: Expression, variables: Mapping[str, Value]) -> Expression:
    match expression:
        case Constant(value):
            return Constant(bool(str(value).strip()))
        case Conditional(condition, then, otherwise):
            negated = Operation("not", (condition,))
            if_true, if_false = _build_term(then, variables), _build_term(otherwise, variables)
            if if_true == if_false:
                return if_true
            return build_disjunction(
                [
                    guard if term == ALWAYS else Operation("and", (guard, term))
                    for guard, term in ((condition, if_true), (negated, if_false))
                    if term != NEVER
                ]
            )
        case Variable(name) if isinstance(variables[name], str):
            return Operation("!=", (expression, Constant("")))
        case MemberQuery(_, name, arguments) if name == "response" or (
            name == "verb" and "" in arguments
        ):
            return Operation("!=", (expression, Constant("")))
    return ALWAYS


def build_disjunction(terms: list[Expression]) -> Expression:
    terms = [term for term in terms if term != NEVER]
    unique_terms = set(terms)
    if ALWAYS in unique_terms or any(Operation("not", (term,)) in unique_terms for term in terms):
        return ALWAYS
    if len(terms) < 2:
        return terms[0] if terms else NEVER
    # A balanced tree keeps the recursion depth logarithmic in the span count.
    middle = len(terms) // 2
    return Operation("or", (build_disjunction(terms[:middle]), build_disjunction(terms[middle:])))
