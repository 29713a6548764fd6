"""Compiles expression source into a type-checked `Expression` tree, resolving names in a
SymbolTable.

The Python AST from `tokenizer.parse_syntax` is translated node by node and never executed.
"""

import ast
import re
from collections.abc import Sequence
from functools import reduce
from typing import TypeGuard

from lychgate.dice.notation import Dice
from lychgate.party.model import MAX_MEMBERS
from lychgate.party.queries import ANY_MEMBER_QUERIES, CAMPAIGN_QUERY_TYPES, CHARACTER_QUERIES
from lychgate.rules.themes import normalize_theme
from lychgate.rules.types import TRAITS
from lychgate.scenario import diagnostics
from lychgate.scenario.compiler import name_fixes
from lychgate.scenario.compiler.query_arguments import (
    normalize_skill,
    require_scene,
    resolve_affliction,
    resolve_choice,
    resolve_enum_value,
)
from lychgate.scenario.compiler.symbol_table import FUNCTIONS, SymbolTable, UnresolvedNameError
from lychgate.scenario.expressions.nodes import (
    MAX_INTEGER,
    OPERATORS,
    Conditional,
    Constant,
    Expression,
    MemberQuery,
    Operation,
    Roll,
    StoryQuery,
    Variable,
)
from lychgate.scenario.expressions.tokenizer import OMITTED_ELSE, create_nesting_error, parse_syntax
from lychgate.scenario.limits import MAX_CLOCK_SIZE
from lychgate.scenario.model import CAMPAIGN, GOLD, LEADER, PARTY
from lychgate.text_format import format_list
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError, quote_text
from lychgate.toml_document.limits import MAX_NESTING_DEPTH

TypedExpression = tuple[Expression, type]

_TYPE_NAMES = {int: "a number", bool: "true or false", str: "a word"}
_PARTY_QUERIES = ("size", "lost", "gold", "buried", "composure", *ANY_MEMBER_QUERIES)
_ARITHMETIC_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
}
_COMPARISONS = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_ARGUMENT_COUNTS = {
    "roll": (1,),
    "visits": (1,),
    "has": (1,),
    "ended": (0, 1, 2),
    "count": (1,),
    "chosen": (1, 2),
}
_ASSIGNMENT = re.compile(r"\s*([^\s=+*/%<>!-]+)\s*([-+*]?)=(?!=)(.*)", re.DOTALL)
_FOREIGN_ASSIGNMENT = re.compile(r"\s*+\$?(\w++)(?:\s++to\s|\s*+==)(?!\s*+it\b)([^$]+)")
_PRONOUNS = {"he": "they", "she": "they", "him": "them", "his": "their theirs", "her": "them their"}


def parse_expression(
    source: str, symbols: SymbolTable, expected_type: type | None = None
) -> Expression:
    """Compile `source`. Raises UnlocatedDiagnosticError if invalid or not of `expected_type`.

    `expected_type` is None for an expression in text, where `else` is optional.
    """
    compiler = _ExpressionCompiler(source, symbols, is_else_optional=expected_type is None)
    expression, actual_type = compiler.compile_tree()
    if expected_type and actual_type is not expected_type:
        example = "> 0" if actual_type is int else "!= ''"
        operand = f"({source.strip()})" if isinstance(expression, Conditional) else source.strip()
        fix = f"Compare it with something: {operand} {example}"
        if isinstance(expression, MemberQuery) and expression.name == "name":
            fix = f"Ask for a fact about the role, such as {expression.role}.present."
        elif isinstance(expression, Constant):
            fix = ""
        raise _create_type_error(
            quote_text(source.strip()),
            expected_type,
            actual_type,
            fix if expected_type is bool else "",
        )
    return expression


def parse_assignment(source: str, symbols: SymbolTable) -> tuple[str, Expression]:
    """Compile the `source` of a `set` step into (variable name, value expression)."""
    parts = _ASSIGNMENT.fullmatch(source)
    if not parts:
        cause = f"{quote_text(source)} does not change a variable"
        fix = 'Write it like "candles = 3", "candles -= 1" or "lit = true".'
        if foreign_match := _FOREIGN_ASSIGNMENT.fullmatch(source):
            fix = f"Type {quote_text(f'{foreign_match[1]} = {foreign_match[2].strip()}')}."
        raise UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause=cause, fix=fix)
    name, operator, value_source = parts.groups()
    target, expected_type = _ExpressionCompiler(name, symbols).compile_tree()
    if name != GOLD and target != Variable(name):
        fix = (
            _suggest_tick(symbols.clocks[name], operator, value_source)
            if name in symbols.clocks
            else ""
        )
        cause = f"set can change a variable or {GOLD}, but not {quote_text(name)}"
        raise UnlocatedDiagnosticError(diagnostics.INVALID_CONTEXT, cause=cause, fix=fix)
    if operator and expected_type is not int:
        raise _create_type_error(f"{quote_text(name)}, to take {operator}=,", int, expected_type)
    value, actual_type = _ExpressionCompiler(value_source, symbols, may_roll=True).compile_tree()
    if actual_type is not expected_type:
        fix = "A variable keeps the type of its starting value."
        raise _create_type_error(
            f"the new value of {quote_text(name)}", expected_type, actual_type, fix
        )
    return name, _check_overflow(Operation(operator, (target, value))) if operator else value


def _suggest_tick(clock_id: str, operator: str, operand: str) -> str:
    if operator in ("+", "-") and operand.strip().isdecimal():
        return f'Use {{ tick = "{clock_id}", by = {int(operator + operand.strip())} }}.'
    return "A clock cannot be set: a tick step moves it by a fixed number."


class _ExpressionCompiler:
    def __init__(
        self,
        source: str,
        symbols: SymbolTable,
        may_roll: bool = False,
        is_else_optional: bool = False,
    ) -> None:
        self._source = source
        self._tree, self._spellings = parse_syntax(source, is_else_optional)
        self._symbols = symbols
        self._may_roll = may_roll
        self._depth = 0

    def compile_tree(self) -> TypedExpression:
        return self._compile_node(self._tree)

    def _compile_node(self, node: ast.expr) -> TypedExpression:
        self._depth += 1
        if self._depth > MAX_NESTING_DEPTH:
            raise create_nesting_error()
        result = self._dispatch_node(node)
        self._depth -= 1
        return result

    def _dispatch_node(self, node: ast.expr) -> TypedExpression:
        match node:
            case ast.Constant(value=int(number)):
                return _create_integer(number), int
            case ast.Name(id=placeholder) if placeholder.startswith("s"):
                return Constant(self._spellings[placeholder]), str
            case ast.Name(id=name):
                return self._compile_name(self._spellings[name])
            case ast.UnaryOp(op=ast.Not()):
                return Operation(
                    "not", (self._compile_as_type(bool, node.operand, 'what follows "not"'),)
                ), bool
            case ast.UnaryOp(op=operator_node):
                operator = "-" if isinstance(operator_node, ast.USub) else "+"
                return self._compile_arithmetic(operator, ast.Constant(0), node.operand), int
            case ast.BinOp():
                return self._compile_arithmetic(
                    _ARITHMETIC_OPERATORS[type(node.op)], node.left, node.right
                ), int
            case ast.BoolOp():
                boolean_operator = "and" if isinstance(node.op, ast.And) else "or"
                operands = [
                    self._compile_as_type(bool, operand, f'each side of "{boolean_operator}"')
                    for operand in node.values
                ]
                return _join_operands(boolean_operator, operands), bool
            case ast.Compare():
                return self._compile_comparison(node), bool
            case ast.IfExp():
                condition = self._compile_as_type(bool, node.test, 'what follows "if"')
                then, branch_type = self._compile_node(node.body)
                if isinstance(node.orelse, ast.Name) and node.orelse.id == OMITTED_ELSE:
                    if branch_type is not str:
                        fix = "Add an else, or put the value inside quotes: {'{candles}' if lit}."
                        raise _create_type_error("a value with no else", str, branch_type, fix)
                    return Conditional(condition, then, Constant("")), str
                otherwise = self._compile_as_type(branch_type, node.orelse, 'what follows "else"')
                return Conditional(condition, then, otherwise), branch_type
            case ast.Attribute(value=ast.Name(id=owner)):
                return self._compile_query(self._spellings[owner], self._spellings[node.attr], None)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=query)):
                return self._compile_query(
                    self._spellings[owner], self._spellings[query], node.args
                )
            case ast.Call(func=ast.Name(id=function)):
                return self._compile_function_call(self._spellings[function], node.args)
        cause = f"{quote_text(self._source.strip())} cannot be read as an expression"
        fix = "Join conditions with and or or." if isinstance(node, ast.Tuple) else ""
        raise UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause=cause, fix=fix)

    def _compile_as_type(self, expected_type: type, node: ast.expr, subject: str) -> Expression:
        expression, actual_type = self._compile_node(node)
        if actual_type is not expected_type:
            fix = "Compare it with something, as in candles > 0." if expected_type is bool else ""
            raise _create_type_error(subject, expected_type, actual_type, fix)
        return expression

    def _compile_name(self, name: str) -> TypedExpression:
        symbols = self._symbols
        if name in symbols.variables:
            return Variable(name), type(symbols.variables[name])
        if name.lower() in ("true", "false"):
            return Constant(name.lower() == "true"), bool
        if name in symbols.clocks:
            return StoryQuery("clock", (symbols.clocks[name],)), int
        if symbols.is_role(name):
            return MemberQuery(name, "name"), str
        if name in symbols.unparsed_names:
            raise UnresolvedNameError
        for identifier, clock in symbols.clocks.items():
            if clock != identifier and name in clock and clock in self._source:
                raise symbols.create_unknown_name_error(
                    "variable", clock, (), f"In an expression, write {identifier}."
                )
        candidates = [
            *symbols.variables,
            *symbols.clocks,
            *symbols.locations["role"],
            LEADER,
            "true",
            "false",
        ]
        fallback_fix = name_fixes.get_bare_name_fix(name, symbols) or (
            "Declare it under [vars], pick it as a role, or put it in quotes if it is a word."
        )
        if name.lower() in ("yes", "no"):
            fallback_fix = "Type true or false."
        if name == PARTY:
            fallback_fix = (
                f"Ask for {format_list([f'party.{query}' for query in _PARTY_QUERIES], 'or')}."
            )
        raise symbols.create_unknown_name_error(
            "variable, clock or role", name, candidates, fallback_fix
        )

    def _compile_arithmetic(
        self, operator: str, left: ast.expr, right: ast.expr, subject: str = ""
    ) -> Expression:
        first, second = (
            self._compile_as_type(int, operand, subject or f"each side of {operator}")
            for operand in (left, right)
        )
        if operator in ("//", "%") and not (isinstance(second, Constant) and second.value):
            cause = f"{operator} must be followed by a number written out, and not 0"
            raise UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause=cause)
        if isinstance(first, Constant) and isinstance(second, Constant):
            return _create_integer(OPERATORS[operator](first.value, second.value))
        return _check_overflow(Operation(operator, (first, second)))

    def _compile_comparison(self, node: ast.Compare) -> Expression:
        operands = [self._compile_node(operand) for operand in (node.left, *node.comparators)]
        # A middle operand of a chain is duplicated, so it must not be a roll or a subtree.
        if any(
            isinstance(operand, Operation | Conditional | Roll) for operand, _ in operands[1:-1]
        ):
            cause = "a sum or a roll cannot stand between two comparisons"
            raise UnlocatedDiagnosticError(
                diagnostics.BAD_EXPRESSION, cause=cause, fix="Join the two with and."
            )
        comparisons: list[Expression] = []
        for operator_node, (left, left_type), (right, right_type) in zip(
            node.ops, operands, operands[1:], strict=False
        ):
            operator = _COMPARISONS[type(operator_node)]
            if operator not in ("==", "!=") and (left_type, right_type) != (int, int):
                raise _create_type_error(
                    f"each side of {operator}", int, right_type if left_type is int else left_type
                )
            if left_type is not right_type:
                raise _create_type_error(f"what follows {operator}", left_type, right_type)
            comparisons.append(
                Operation(
                    operator,
                    (_normalize_enum_case(left, right), _normalize_enum_case(right, left)),
                )
            )
        return _join_operands("and", comparisons)

    def _compile_function_call(self, name: str, nodes: Sequence[ast.expr]) -> TypedExpression:
        if name not in FUNCTIONS:
            fix = name_fixes.get_function_fix(name) or f"Use {format_list(FUNCTIONS, 'or')}."
            raise self._symbols.create_unknown_name_error("function", name, FUNCTIONS, fix)
        if name in ("min", "max"):
            return self._compile_extremum(name, nodes), int
        if name == "recall":
            return self._compile_recall(nodes)
        arguments = self._get_string_arguments(name, nodes, _ARGUMENT_COUNTS[name])
        if name == "roll":
            return self._compile_roll(arguments[0]), int
        if name == "visits":
            require_scene(self._symbols, arguments[0])
        elif name == "chosen":
            arguments = resolve_choice(self._symbols, arguments[-1], *arguments[:-1])
        return StoryQuery(name, arguments), int if name in ("visits", "count") else bool

    def _compile_extremum(self, name: str, nodes: Sequence[ast.expr]) -> Expression:
        if len(nodes) != 2:
            raise UnlocatedDiagnosticError(
                diagnostics.BAD_EXPRESSION,
                cause=f"{name} takes two numbers, not {len(nodes)}",
                fix=f"Write {name}(a, b), or for three, {name}(a, {name}(b, c)).",
            )
        return self._compile_arithmetic(name, nodes[0], nodes[1], subject=f"each value in {name}")

    def _compile_recall(self, nodes: Sequence[ast.expr]) -> TypedExpression:
        cause = "recall takes a scenario's id and a name, both in quotes, and then a default"
        if len(nodes) == 3 and all(map(_is_string_literal, nodes[:2])):
            default, value_type = self._compile_node(nodes[2])
            if isinstance(default, Constant):
                arguments = self._get_string_arguments("recall", nodes[:2], (2,))
                return StoryQuery("recall", arguments, default.value), value_type
            cause = "the default of recall must be a value written out, such as false, 0 or ''"
        fix = "Write recall('scenario', 'name', false). The default has the kept value's type."
        raise UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause=cause, fix=fix)

    def _compile_roll(self, dice: str) -> Roll:
        if not self._may_roll:
            fix = "Roll into a variable with a set step, then use the variable here."
            raise UnlocatedDiagnosticError(
                diagnostics.INVALID_CONTEXT, cause="dice can be rolled only in a set step", fix=fix
            )
        try:
            return Roll(Dice.parse(dice))
        except ValueError as error:
            raise UnlocatedDiagnosticError(descriptors.BAD_VALUE, cause=str(error)) from None

    def _compile_query(
        self, owner: str, name: str, nodes: Sequence[ast.expr] | None
    ) -> TypedExpression:
        symbols = self._symbols
        if owner == PARTY:
            if name not in _PARTY_QUERIES:
                fallback_fix = f"It has {format_list(_PARTY_QUERIES)}."
                raise symbols.create_unknown_name_error(
                    "fact about the party", name, _PARTY_QUERIES, fallback_fix
                )
            if name in ANY_MEMBER_QUERIES:
                return StoryQuery(f"{PARTY}.{name}", self._compile_arguments(name, nodes)), bool
            self._get_string_arguments(name, nodes or (), (0,))
            return StoryQuery(f"{PARTY}.{name}"), int
        if owner == CAMPAIGN and not symbols.is_role(owner):
            return self._compile_campaign_query(name, nodes)
        self._require_role(owner, PARTY, CAMPAIGN)
        if name.lower() in _PRONOUNS:
            pronouns = [
                pronoun.title()
                if name.istitle() and pronoun.title() in CHARACTER_QUERIES
                else pronoun
                for pronoun in _PRONOUNS[name.lower()].split()
            ]
            options = format_list([f"{owner}.{pronoun}" for pronoun in pronouns], "or")
            fix = f"Type {options}, which fits itself to whoever it is."
            raise UnlocatedDiagnosticError(
                diagnostics.UNKNOWN_ID, kind="fact about a role", name=quote_text(name), fix=fix
            )
        if name not in CHARACTER_QUERIES:
            raise symbols.create_unknown_name_error(
                "fact about a role",
                name,
                CHARACTER_QUERIES,
                name_fixes.get_member_query_fix(owner, name)
                or f"It has {format_list(list(CHARACTER_QUERIES))}.",
            )
        arguments = self._compile_arguments(name, nodes)
        return MemberQuery(owner, name, arguments), CHARACTER_QUERIES[name].result_type

    def _compile_campaign_query(
        self, name: str, nodes: Sequence[ast.expr] | None
    ) -> TypedExpression:
        if name not in CAMPAIGN_QUERY_TYPES:
            fallback_fix = f"It has {format_list(list(CAMPAIGN_QUERY_TYPES))}."
            raise self._symbols.create_unknown_name_error(
                "fact about the campaign", name, CAMPAIGN_QUERY_TYPES, fallback_fix
            )
        self._get_string_arguments(name, nodes or (), (0,))
        return StoryQuery(f"{CAMPAIGN}.{name}"), CAMPAIGN_QUERY_TYPES[name]

    def _require_role(self, name: str, *other_candidates: str) -> None:
        symbols = self._symbols
        if symbols.is_role(name):
            return
        if name in symbols.unparsed_names:
            raise UnresolvedNameError
        candidates = [*symbols.locations["role"], *symbols.loop_roles, LEADER, *other_candidates]
        raise symbols.create_unknown_name_error("role", name, candidates)

    def _compile_arguments(self, name: str, nodes: Sequence[ast.expr] | None) -> tuple[str, ...]:
        """Validate and normalize the arguments of the query `name` from CHARACTER_QUERIES."""
        query = CHARACTER_QUERIES[name]
        arguments = self._get_string_arguments(name, nodes or (), query.argument_counts or (0,))
        if arguments and name in ("scarred", "deranged"):
            arguments = (resolve_affliction(self._symbols, name, arguments[0]),)
        elif name == "skilled":
            arguments = (normalize_skill(arguments[0]),)
        elif name == "trait":
            arguments = (resolve_enum_value(self._symbols, "trait", arguments[0], TRAITS),)
        elif query.argument_kind == "theme":
            arguments = tuple(map(normalize_theme, arguments))
        elif query.argument_kind == "role":
            self._require_role(arguments[0])
        return arguments

    def _get_string_arguments(
        self, name: str, nodes: Sequence[ast.expr], counts: Sequence[int]
    ) -> tuple[str, ...]:
        placeholders = [node.id for node in nodes if _is_string_literal(node)]
        if len(placeholders) == len(nodes) and len(placeholders) in counts:
            return tuple(self._spellings[placeholder] for placeholder in placeholders)
        max_count = max(counts)
        description = ("nothing in brackets", "a word in quotes", "two words in quotes")[max_count]
        example = ", ".join(["'...'"] * max_count)
        if max_count == 2 and 1 in counts:
            description = "one or two words in quotes"
        words = [self._spellings[node.id] for node in nodes if isinstance(node, ast.Name)]
        if words and len(words) == len(nodes) and len(words) in counts:
            example = ", ".join(map(repr, words))
        fix = f"Write {name}({example})." if max_count else f"Write {name} alone."
        if name == "has" and len(nodes) == 2 and isinstance(nodes[1], ast.Constant):
            fix = f"To ask for several, write count('...') >= {nodes[1].value!r}."
        raise UnlocatedDiagnosticError(
            diagnostics.BAD_EXPRESSION, cause=f"{name} takes {description}", fix=fix
        )


def _is_string_literal(node: ast.expr) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and node.id.startswith("s")


def _create_integer(value: int) -> Constant:
    if abs(value) > MAX_INTEGER:
        raise UnlocatedDiagnosticError(
            descriptors.TOO_LARGE, limit=f"a number may be as large as {MAX_INTEGER:,}"
        )
    return Constant(value)


def _check_overflow(operation: Operation) -> Operation:
    """Reject an `operation` that could overflow int64, which the simulator computes in."""
    if _get_max_magnitude(operation) >= 2**63:
        limit = f"a sum may reach 9 × 10¹⁸, and each variable in it might be {MAX_INTEGER:,}"
        fix = "Multiply two at a time, each in a set step of its own."
        raise UnlocatedDiagnosticError(descriptors.TOO_LARGE, limit=limit, fix=fix)
    return operation


def _get_max_magnitude(expression: Expression) -> int:
    """Return an upper bound on the absolute value of `expression`."""
    match expression:
        case Constant(value):
            return abs(int(value))
        case Roll(dice):
            return sum(dice.sides) + abs(dice.bonus)
        case StoryQuery("clock"):
            return MAX_CLOCK_SIZE
        case StoryQuery("party.size" | "party.lost"):
            return MAX_MEMBERS
        case StoryQuery("party.composure") | MemberQuery():
            return 100
        case Conditional(_, then, otherwise):
            return max(_get_max_magnitude(then), _get_max_magnitude(otherwise))
        case Operation(operator, operands):
            left, right = map(_get_max_magnitude, operands)
            bounds = {"*": left * right, "%": right, "//": left // max(right, 1) + 1}
            return bounds.get(operator, left + right)
    return MAX_INTEGER


def _join_operands(boolean_operator: str, operands: list[Expression]) -> Expression:
    return reduce(lambda left, right: Operation(boolean_operator, (left, right)), operands)


def _normalize_enum_case(operand: Expression, other: Expression) -> Expression:
    """Lower-case a constant that is compared with a query whose value is an enum."""
    if (
        isinstance(operand, Constant)
        and isinstance(other, MemberQuery)
        and other.name in ("response", "fate", "theme", "voice")
    ):
        return Constant(str(operand.value).lower())
    return operand


def _create_type_error(
    subject: str, expected_type: type, actual_type: type, fix: str = ""
) -> UnlocatedDiagnosticError:
    type_names = {"expected": _TYPE_NAMES[expected_type], "actual": _TYPE_NAMES[actual_type]}
    return UnlocatedDiagnosticError(diagnostics.WRONG_TYPE, subject=subject, fix=fix, **type_names)
