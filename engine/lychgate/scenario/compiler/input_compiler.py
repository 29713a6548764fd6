"""Compiles an `input` exit, and reports answers that can never match."""

import re
from collections.abc import Sequence

from lychgate.name_matching import normalize_answer
from lychgate.scenario import diagnostics, model
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.compiler.target_compiler import ExitScope, TargetCompiler
from lychgate.scenario.compiler.text_compiler import TextCompiler
from lychgate.scenario.file_schema import AnswerSchema, InputSchema
from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.source_location import SourceLocation


def compile_input(
    schema: InputSchema,
    location: SourceLocation,
    scope: ExitScope,
    text_compiler: TextCompiler,
    target_compiler: TargetCompiler,
) -> model.InputExit:
    if not (schema.answers or schema.into):
        fix = 'Add answers = [{ is = "...", to = "..." }], or into = "..." to store what is typed.'
        location.report_missing_key("answers", '"input"', fix)
    if schema.into:
        _check_variable(schema.into, location / "into", text_compiler.symbols)
    _check_phrases(schema.answers, location / "answers")
    ask = text_compiler.compile_line(schema.ask, location / "ask")
    if not ask:
        (location / "ask").report_diagnostic(descriptors.BAD_VALUE, cause='"ask" is empty')
    answers = []
    for index, answer in enumerate(schema.answers):
        answer_location = location / "answers" / index
        phrases = _get_phrases(answer)
        name = f"answer {min(map(normalize_answer, phrases), default='')}"
        target = target_compiler.compile_target(answer.to, answer_location / "to", scope, name)
        known = text_compiler.compile_condition(answer.known, answer_location, "known")
        answers.append(model.InputAnswer(phrases, target, known))
    otherwise = target_compiler.compile_optional_target(schema.else_, location / "else", scope)
    return model.InputExit(ask, tuple(answers), otherwise, schema.into or "")


def _get_phrases(answer: AnswerSchema) -> tuple[str, ...]:
    return (answer.is_,) if isinstance(answer.is_, str) else tuple(answer.is_)


def _check_variable(name: str, location: SourceLocation, symbols: SymbolTable) -> None:
    declaration = f'{name} = ""'
    if name in symbols.variables:
        if not isinstance(symbols.variables[name], str):
            location.report_diagnostic(
                diagnostics.WRONG_TYPE,
                subject=f"the variable {quote_text(name)}, to receive typed text,",
                expected="a word",
                actual="true or false" if isinstance(symbols.variables[name], bool) else "a number",
                fix=f"Under [vars], type {declaration}, or name another variable.",
            )
    elif name not in symbols.unparsed_names:
        error = symbols.create_unknown_name_error(
            "variable", name, symbols.variables, f"Under [vars], add {declaration}."
        )
        location.report_diagnostic(error.descriptor, **error.values)


def _check_phrases(answers: Sequence[AnswerSchema], location: SourceLocation) -> None:
    """Equivalent phrases within one answer are redundant but harmless, so they are accepted."""
    first_uses: dict[str, tuple[int, str]] = {}  # (answer index, phrase) by normalized phrase
    for answer_index, answer in enumerate(answers):
        for index, phrase in enumerate(_get_phrases(answer)):
            normalized = normalize_answer(phrase)
            first_index, first_phrase = first_uses.setdefault(normalized, (answer_index, phrase))
            phrase_location = location / answer_index / "is"
            if not isinstance(answer.is_, str):
                phrase_location /= index
            if normalized and (interpolation := re.search(r"\{[^{}]+\}", phrase)):
                phrase_location.report_diagnostic(
                    diagnostics.NO_EFFECT,
                    key=interpolation[0],
                    cause=f"an answer is not evaluated, so this matches {quote_text(normalized)}",
                    fix="Type the exact phrases to accept, without braces.",
                )
            if not normalized:
                cause = "matching ignores punctuation and spacing, and it has nothing else"
                fix = "Give it a letter or a digit. Use else for all other answers."
            elif first_index != answer_index:
                cause = (
                    f"it equals the earlier answer {quote_text(first_phrase)}, "
                    "as matching ignores case, accents, punctuation and spacing"
                )
                fix = "Remove or reword one. To branch, use to = { goto = [{ if, to }, { to }] }."
            else:
                continue
            phrase_location.report_diagnostic(
                diagnostics.UNMATCHABLE_ANSWER, name=quote_text(phrase), cause=cause, fix=fix
            )
