"""Tokenizes an expression and parses it into a Python AST, or raises a diagnostic with a fix.

Names and string literals are first replaced by numbered placeholders, so that Python keywords and
any script are valid names, and Python neither normalises names nor interprets escapes.
"""

import ast
import re
from typing import NamedTuple

from lychgate.scenario import diagnostics
from lychgate.scenario.expressions.nodes import MAX_INTEGER
from lychgate.scenario.limits import MAX_EXPRESSION_LENGTH
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import UnlocatedDiagnosticError, quote_text
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN
from lychgate.toml_document.limits import MAX_NESTING_DEPTH

KEYWORDS = ("and", "or", "not", "if", "else")
OMITTED_ELSE = "omitted"  # distinct from every placeholder

_TOKEN = re.compile(
    r"""(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
    r"|(?P<dice>[0-9]+[dD][0-9%]+)|(?P<fraction>[0-9]+\.[0-9]+)|(?P<number>[0-9]+)"
    rf"|(?P<name>{IDENTIFIER_PATTERN})"
    r"|(?P<operator>===|=[<>]|<>|[=!<>+*-]=|//|\*\*|&&|\|\||\S)"
)
_OPERATOR_TOKENS = {"==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "//", "%", "(", ")", ",", "."}
_CURLY_QUOTE_FIX = "Type straight quotes, 'like these'."
_BRACE_FIX = "Braces are for text. In an expression, write the name alone."
_TOKEN_FIXES = {
    "=": "To compare, type ==.",
    "===": "Type ==.",
    "=>": "Type >=.",
    "=<": "Type <=.",
    "≥": "Type >=.",
    "≤": "Type <=.",
    "×": "Type *.",
    "!": "To negate a condition, type not.",
    "$": "Write the variable's name alone.",
    "'": "A word in quotes needs one at each end. "
    r"""One with an apostrophe goes in \"...\" instead: if = "has(\"curer's key\")".""",
    '"': "A word in quotes needs one at each end.",
    **dict.fromkeys(("<>", "≠"), "Type !=."),
    **dict.fromkeys(("&&", "&"), "To join two conditions, type and."),
    "||": "Type or.",
    "|": "In a condition, type or. For text that varies, use an entry with sequence, cycle or "
    'shuffle: text = ["...", { join = true, sequence = ["...", "..."] }].',
    **dict.fromkeys("/÷", "Type //, which divides and rounds down."),
    **dict.fromkeys("−–—", "Type a plain hyphen, -."),
    **dict.fromkeys(
        "?:", "To choose, write 'lit' if candles > 0 else 'dark'. In text, the else is optional."
    ),
    **dict.fromkeys(
        ("**", "^"), f"There are no powers: the limit for a number is {MAX_INTEGER:,}."
    ),
    **dict.fromkeys(("+=", "-=", "*="), "Only a set step changes a variable, and only one."),
    **dict.fromkeys("‘’“”„«»", _CURLY_QUOTE_FIX),
    **dict.fromkeys("{}", _BRACE_FIX),
}
_KEYWORD_FIXES = {
    "is": "To compare, type == or !=.",
    "in": "Compare with each in turn: a == 'x' or a == 'y'.",
    "if": "An if needs its else: 'lit' if candles > 0 else 'dark'.",
}


class ParseResult(NamedTuple):
    tree: ast.expr
    spellings: dict[str, str]  # source text by placeholder: "n0" is a name, "s1" a string


def parse_syntax(source: str, is_else_optional: bool = False) -> ParseResult:
    """If `is_else_optional`, an `if` with no `else` gets the name OMITTED_ELSE as that branch."""
    if len(source) > MAX_EXPRESSION_LENGTH:
        limit = f"an expression may have {MAX_EXPRESSION_LENGTH} characters"
        raise UnlocatedDiagnosticError(descriptors.TOO_LARGE, limit=limit)
    spellings: dict[str, str] = {}
    python_tokens = [_translate_token(token, spellings) for token in _TOKEN.finditer(source)]
    if is_else_optional and "if" in python_tokens:
        python_tokens = _insert_omitted_else(python_tokens)
    try:
        return ParseResult(ast.parse(" ".join(python_tokens), mode="eval").body, spellings)
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise create_nesting_error() from None
        raise _create_syntax_error(source, python_tokens, spellings) from None
    except (MemoryError, RecursionError):
        raise create_nesting_error() from None


def create_nesting_error() -> UnlocatedDiagnosticError:
    return UnlocatedDiagnosticError(
        descriptors.TOO_LARGE, limit=f"an expression may nest {MAX_NESTING_DEPTH} deep"
    )


def _insert_omitted_else(python_tokens: list[str]) -> list[str]:
    completed: list[str] = []
    has_open_if = [False]  # by parenthesis depth
    for token in (*python_tokens, ")"):
        if token == "(":
            has_open_if.append(False)
        elif token in ("if", "else") and has_open_if:
            has_open_if[-1] = token == "if"
        elif token == ")" and has_open_if and has_open_if.pop():
            completed += ("else", OMITTED_ELSE)
        completed.append(token)
    return completed[:-1]


def _translate_token(token: re.Match[str], spellings: dict[str, str]) -> str:
    kind, text = token.lastgroup, token[0]
    if kind == "number":
        return str(int(text))
    if text.lower() in KEYWORDS or text in _OPERATOR_TOKENS:
        return text.lower()
    if kind in ("name", "string"):
        placeholder = f"{kind[0]}{len(spellings)}"
        spellings[placeholder] = text if kind == "name" else re.sub(r"\\(.)", r"\1", text[1:-1])
        return placeholder
    if kind == "dice":
        fix = f"In a set step, write roll('{text}')."
    elif text in "'’" and re.fullmatch(rf"{IDENTIFIER_PATTERN}['’]s", token.string.strip()):
        fix = f"Put it after the brace: {{{token.string.strip()[:-2]}}}'s."
    else:
        fix = "Numbers are whole." if kind == "fraction" else _TOKEN_FIXES.get(text, "")
    raise UnlocatedDiagnosticError(
        diagnostics.BAD_EXPRESSION, cause=f"an expression cannot have {text} here", fix=fix
    )


def _create_syntax_error(
    source: str, python_tokens: list[str], spellings: dict[str, str]
) -> UnlocatedDiagnosticError:
    if not python_tokens:
        return UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause="the expression is empty")
    tokens = {*spellings.values(), *python_tokens} - ({"if"} if "else" in python_tokens else set())
    fix = next((fix for keyword, fix in _KEYWORD_FIXES.items() if keyword in tokens), "")
    if python_tokens.count("(") != python_tokens.count(")"):
        fix = "Each ( needs its )."
    if python_tokens[0] == "if":
        fix = 'Leave out "if". For text that depends on it: text = [{ if = "...", say = "..." }].'
    fix = fix or "Something is missing, such as a value, a comparison, and, or, or quotes."
    cause = f"{quote_text(source.strip())} cannot be read as an expression"
    return UnlocatedDiagnosticError(diagnostics.BAD_EXPRESSION, cause=cause, fix=fix)
