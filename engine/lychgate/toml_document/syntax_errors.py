"""Translates tomli's errors into diagnostics with a cause and a fix, and recovers from them.

tomli stops at its first error, so `TomlDocument` calls `blank_invalid_sections` to find the others
and to obtain text that parses.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import tomli

from lychgate.toml_document import descriptors
from lychgate.toml_document.diagnostic import DiagnosticDescriptor, KeyPath, quote_text
from lychgate.toml_document.foreign_syntax import diagnose_foreign_line

_SECTION_HEADER = re.compile(
    r"^[ \t]*\[\[[ \t]*([A-Za-z_-]+)[ \t]*\]\](?=[ \t]*(?:#|$))", re.MULTILINE
)
_CURLY_QUOTE = re.compile("[“”„‘’«»]")
_BARE_VALUE = re.compile(r"""[=\[,][ \t]*([^\s"'\[\]{},=#][^"\[\]{},=#\n]*)""")
_VALID_BARE = re.compile(r"true|false|[+-]?(?:0|[1-9][0-9]*)")
_KEY_ERROR_PREFIXES = ("Invalid statement", "Expected '='", "Expected ']")
_BOOLEAN_ALIASES = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_EXPRESSION_KEY = re.compile(r"\b(?:if|set|prefer|runs|expect)\s*=\s*")
_TEXT_KEY = re.compile(
    r"\b(?:text|say|reply|title|name|summary|description|ask|locked|id|goto|to|then|start"
    r"|success|failure|raise|won|fled|lost|empty|give|take)\s*=\s*$"
)
_STATEMENT_START = re.compile(r"[ \t]*(?:[\w.-]+[ \t]*=|\[\[?[a-z_.]+\])")
_STATEMENT_TOKEN = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|(?<!\w)'[^'\n]*+'?"
    r"|#.*|(?P<bracket>[\[\]{}])|(?P<newline>\n(?P<header>(?=[ \t]*\[\[\w+\.))?)"
)
_INLINE_TABLE_LINE = re.compile(r"^[ \t]*(\{[ \t]*\w+[ \t]*=.*\}),?[ \t]*$", re.MULTILINE)
_MAX_ERRORS_PER_SECTION = 10
_UNCLOSED_TEXT = "this text is never closed"
_TRAILING_TEXT = "there is more on this line after the value ends"

# (substring of tomli's message, cause, fix). The first match is used.
_MESSAGE_TRANSLATIONS = (
    ("Illegal character '\\n'", "this text has no closing quote on its line",
     'End it with ". For text of several lines, put """ before and after it.'),
    ("Found invalid character '\\n'", "this text has no closing quote on its line",
     "End it with '."),
    ("Unterminated string", "this text is never closed", "End it as it began, with \" or \"\"\"."),
    ("Expected \"'", "this text is never closed", "End it with the quotes that it began with."),
    ("Unescaped '\\'", "a backslash in text has a special meaning", "Type two, \\\\, to show one."),
    ("hex value", "a backslash in text has a special meaning", "Type two, \\\\, to show one."),
    ("Cannot overwrite", "this is given twice",
     "Remove one, or add the [[...]] line that is missing between them."),
    ("Duplicate inline", "a key is given twice between these { }", "Remove one."),
    ("Cannot declare", "this heading is given twice",
     "Join the two. Scenes, choices and other things that repeat take double brackets, [[...]]."),
    ("immutable namespace", "this was already given as a list or between { }",
     "Write all of it in one way."),
    ("Unclosed array", "a comma or a closing ] is missing before this",
     "Put a comma between the items of a list, and ] after the last."),
    ("Unclosed inline", "a comma or a closing } is missing before this",
     "Put a comma between the keys, and } after the last."),
    ("Expected '='", "this is not a key = value line",
     'Write it like title = "The hatch". Put prose in quotes, and # before a note.'),
    ("Expected ']", "this heading is not closed", "Write it like [scenario] or [[scene]]."),
    ("Expected newline", _TRAILING_TEXT,
     'Give each key its own line. For a quote inside text, type \\", or put """ round the text.'),
    ("Invalid value", "a value is missing here", 'Give text in "quotes", a number, true or false.'),
    ("Invalid", "a key or a [[heading]] should start here",
     'Put prose in quotes after text =, and # before a note.'),
)  # fmt: skip


class TomlSyntaxError(NamedTuple):
    """A record, not an exception: a descriptor, a text offset and the template values."""

    descriptor: DiagnosticDescriptor
    offset: int
    values: dict[str, object]


class RecoveryResult(NamedTuple):
    text: str  # invalid sections are replaced by spaces, which preserves offsets
    errors: list[TomlSyntaxError]
    blanked_paths: list[KeyPath]  # () is the section before the first header
    removed_text: str


def blank_invalid_sections(text: str) -> RecoveryResult:
    """Parse each top-level [[section]] separately; collect its errors and blank it if invalid."""
    headers = list(_SECTION_HEADER.finditer(text))
    starts = [0, *(header.start() for header in headers)]
    counts: Counter[str] = Counter()
    output_sections, syntax_errors, blanked_paths, removed_sections = [], [], [], []
    for header, start, end in zip([None, *headers], starts, [*starts[1:], len(text)], strict=True):
        section = text[start:end]
        path: KeyPath = (header[1], counts[header[1]]) if header else ()
        counts.update(header.groups() if header else ())
        try:
            tomli.loads(section)
        except tomli.TOMLDecodeError as error:
            errors = islice(_find_section_errors(section, error), _MAX_ERRORS_PER_SECTION)
            syntax_errors += [
                syntax_error._replace(offset=start + syntax_error.offset) for syntax_error in errors
            ]
            blanked_paths.append(path)
            removed_sections.append(section)
            section = (header[0] if header else "").ljust(len(section) - 1) + "\n"
        except (ValueError, RecursionError):
            break
        output_sections.append(section)
    return RecoveryResult(
        "".join(output_sections), syntax_errors, blanked_paths, "".join(removed_sections)
    )


def _find_section_errors(section: str, error: tomli.TOMLDecodeError) -> Iterator[TomlSyntaxError]:
    """Explain `error`, then blank each invalid statement and reparse to find the next one."""
    syntax_error = translate_error(error)
    yield syntax_error
    ends = _find_statement_ends(section)
    for _ in range(_MAX_ERRORS_PER_SECTION):
        # Statement boundaries are unreliable after an unclosed multi-line string, or in RTF.
        if syntax_error.values.get("cause") == _UNCLOSED_TEXT or section.startswith("{\\rtf"):
            return
        start, end = _get_statement_range(ends, error.pos)
        if _STATEMENT_START.match(section, start):
            yield from _find_list_item_errors(section, error.pos + 1, end)
        section = section[:start] + re.sub(r".", " ", section[start:end]) + section[end:]
        try:
            tomli.loads(section)
        except tomli.TOMLDecodeError as next_error:
            error, syntax_error = next_error, translate_error(next_error)
        except (ValueError, RecursionError):
            return
        else:
            return
        # Stray prose and duplicate keys may be consequences of the previous error.
        start, _ = _get_statement_range(ends, error.pos)
        if _STATEMENT_START.match(section, start) and not error.msg.startswith("Cannot"):
            yield syntax_error


def _find_statement_ends(section: str) -> list[int]:
    """The offset after each top-level statement, tolerating invalid syntax."""
    ends, expected_closers = [], []
    for token in _STATEMENT_TOKEN.finditer(section):
        if token["bracket"] in ("[", "{"):
            expected_closers.append("]" if token[0] == "[" else "}")
        elif token["bracket"] and expected_closers[-1:] == [token[0]]:
            expected_closers.pop()
        elif token["newline"] and (not expected_closers or token["header"] is not None):
            expected_closers.clear()
            ends.append(token.end())
    return [*ends, len(section)]


def _get_statement_range(ends: list[int], offset: int) -> tuple[int, int]:
    index = min(bisect_right(ends, offset), len(ends) - 1)
    return ends[index - 1] if index else 0, ends[index]


def _find_list_item_errors(section: str, start: int, end: int) -> Iterator[TomlSyntaxError]:
    """Parse each one-line inline table between the offsets `start` and `end` on its own."""
    prefix = "item = "
    for item in _INLINE_TABLE_LINE.finditer(section, start, end):
        try:
            tomli.loads(f"{prefix}{item[1]}\n")
        except tomli.TOMLDecodeError as error:
            syntax_error = translate_error(error)
            yield syntax_error._replace(
                offset=item.start(1) + max(0, syntax_error.offset - len(prefix))
            )
        except (ValueError, RecursionError):
            return


def translate_error(error: tomli.TOMLDecodeError) -> TomlSyntaxError:
    """Return the most specific diagnosis of `error`, falling back on a message lookup."""
    text, offset = error.doc, min(error.pos, len(error.doc))
    start = text.rfind("\n", 0, offset) + 1
    line = text[start:].partition("\n")[0]
    if error.msg.startswith("Cannot") and (syntax_error := _diagnose_duplicate(text, start, line)):
        return syntax_error
    string_offset = _find_unclosed_string(text, offset, error.msg)
    if string_offset is not None:
        values: dict[str, object] = {"cause": _UNCLOSED_TEXT}
        return TomlSyntaxError(
            descriptors.BAD_TOML, string_offset, values | {"fix": 'End it with """.'}
        )
    if error.msg.startswith(_KEY_ERROR_PREFIXES) and (
        foreign_syntax := diagnose_foreign_line(line)
    ):
        indent = len(line) - len(line.lstrip())
        return TomlSyntaxError(
            descriptors.BAD_TOML,
            start + indent,
            {"cause": foreign_syntax[0], "fix": foreign_syntax[1]},
        )
    if syntax_error := _diagnose_line(error.msg, line, offset - start):
        return syntax_error._replace(offset=start + syntax_error.offset)
    cause, fix = next(
        ((cause, fix) for substring, cause, fix in _MESSAGE_TRANSLATIONS if substring in error.msg),
        (f"this is not valid TOML ({error.msg})", ""),
    )
    return TomlSyntaxError(
        descriptors.BAD_TOML, min(offset, len(text.rstrip())), {"cause": cause, "fix": fix}
    )


def _diagnose_duplicate(text: str, start: int, line: str) -> TomlSyntaxError | None:
    """Diagnose a redefinition error that is caused by a misplaced or missing table header."""
    if header := re.match(r"\s*\[\[?([\w.-]+)\]", line):
        single_bracket_header = re.search(rf"^[ \t]*\[{re.escape(header[1])}\]", text, re.MULTILINE)
        if single_bracket_header and f"[[{header[1]}]]" in text:
            cause, fix = "this heading needs double brackets", f"Type [[{header[1]}]]."
            return TomlSyntaxError(
                descriptors.BAD_TOML, single_bracket_header.start(), {"cause": cause, "fix": fix}
            )
    if section := re.match(r"\s*\[\[\s*([\w.-]+)\s*\]\]", line):
        # Only a header below the latest header of the enclosing table can conflict with this one.
        enclosing_offset = text.rfind(f"[[{section[1].rpartition('.')[0]}]]", 0, start)
        child_header = re.compile(
            rf"^[ \t]*\[\[({re.escape(section[1])}\.[\w.-]+)\]\]", re.MULTILINE
        ).search(text, max(enclosing_offset, 0), start)
        values: dict[str, object] = {"inner": child_header and child_header[1], "outer": section[1]}
        return (
            TomlSyntaxError(descriptors.HEADER_BEFORE_PARENT, child_header.start(), values)
            if child_header
            else None
        )
    key = re.match(r"\s*([\w-]+)\s*=", line)
    preceding_headers = re.findall(r"^[ \t]*\[\[([\w.-]+)\]\]", text[:start], re.MULTILINE)
    if not key or not preceding_headers:
        return None
    outer, _, inner = preceding_headers[-1].rpartition(".")
    action = "Put all the steps in one list" if key[1] == "do" else "Remove one"
    fix = f"{action}, or start another {inner} with [[{preceding_headers[-1]}]]."
    if outer:
        fix += (
            f" If it is meant for the {outer}, move it above the first [[{preceding_headers[-1]}]]"
        )
        fix += f"; if for a new {outer}, add [[{outer}]]."
    cause = f'"{key[1]}" is given twice in this {inner}'
    return TomlSyntaxError(descriptors.BAD_TOML, start + key.start(1), {"cause": cause, "fix": fix})


def _diagnose_line(parser_message: str, line: str, column: int) -> TomlSyntaxError | None:
    character = line[column : column + 1]
    ends_curly = "\\n" in parser_message and _CURLY_QUOTE.match(line.rstrip(" ,]}")[-1:])
    if _CURLY_QUOTE.match(character) or ends_curly:
        return TomlSyntaxError(
            descriptors.CURLY_QUOTES, column if character else len(line.rstrip(" ,]}")) - 1, {}
        )
    if "Unescaped" in parser_message and "\\*" in line[max(0, column - 2) : column + 1]:
        cause = "between double quotes, a backslash must be doubled"
        return TomlSyntaxError(
            descriptors.BAD_TOML, column, {"cause": cause, "fix": r"To show a star, type \\*."}
        )
    if character.isspace() and not character.isascii():
        cause = "this is a no-break space, or another unusual one"
        return TomlSyntaxError(
            descriptors.BAD_TOML, column, {"cause": cause, "fix": "Type a plain space instead."}
        )
    key = re.match(r"""\s*([^\s="'#\[{]+)\s*=""", line)
    if key and column < key.end(1) and not key[1].isascii():
        cause = "a key with letters other than a to z needs quotes"
        return TomlSyntaxError(
            descriptors.BAD_TOML, key.start(1), {"cause": cause, "fix": f'Type "{key[1]}" ='}
        )
    if line[:column].endswith('("') and _EXPRESSION_KEY.search(line[:column]):
        cause = "this quote ends the expression too soon"
        fix = "Inside an expression, put words in single quotes: has('key')."
        return TomlSyntaxError(descriptors.BAD_TOML, column - 1, {"cause": cause, "fix": fix})
    if parser_message.startswith("Expected newline") and (
        fix := _get_trailing_text_fix(line, column)
    ):
        return TomlSyntaxError(descriptors.BAD_TOML, column, {"cause": _TRAILING_TEXT, "fix": fix})
    if line[:column].rstrip().endswith("[") and re.match(r"\w+\s*=", line[column:]):
        cause = "a key inside a list needs braces round it"
        fix = 'Write it like do = [{ horror = "ghost" }].'
        return TomlSyntaxError(descriptors.BAD_TOML, column, {"cause": cause, "fix": fix})
    if parser_message.startswith(("Invalid value", "Expected newline", "Unclosed")):
        for bare_match in _BARE_VALUE.finditer(line, max(0, column - 200), column + 200):
            bare_value = bare_match[1].strip()
            contains_column = (
                bare_match.start(1) <= column < bare_match.end(1) and "=" in line[:column]
            )
            if contains_column and not _VALID_BARE.fullmatch(bare_value):
                if any(key.end() == bare_match.start(1) for key in _EXPRESSION_KEY.finditer(line)):
                    bare_value = re.split(r"[,}#]", line[bare_match.start(1) :])[0].strip()
                is_text = bool(_TEXT_KEY.search(line[: bare_match.start(1)]))
                if is_text and _TEXT_KEY.match(line[: bare_match.start(1)].lstrip()):
                    bare_value = line[bare_match.start(1) :].partition(" #")[0].strip()
                replacement = _correct_bare_value(bare_value, is_text)
                return TomlSyntaxError(
                    descriptors.NO_QUOTES,
                    bare_match.start(1),
                    {"value": bare_value[:60], "replacement": replacement},
                )
    return None


def _correct_bare_value(bare_value: str, is_text: bool) -> str:
    """The TOML value for the unquoted `word`, or a description if it cannot be shown verbatim."""
    if not is_text and bare_value.isdecimal():
        return bare_value.lstrip("0") or "0"
    if not is_text and bare_value.lower() in _BOOLEAN_ALIASES:
        return _BOOLEAN_ALIASES[bare_value.lower()]
    is_verbatim = quote_text(bare_value) == f'"{bare_value}"' and '"' not in bare_value
    return quote_text(bare_value) if is_verbatim else 'it between """ and """'


def _get_trailing_text_fix(line: str, column: int) -> str:
    before, rest = line[:column], line[column:].partition("#")[0].strip()
    if rest in (",", ";", "."):
        return f"Remove the {quote_text(rest)} at the end."
    if before[-1:].isdecimal() and re.fullmatch(r"(,[0-9]{3})+", rest):
        return "Type the number with no commas."
    if before.endswith("'") and rest[:1].isalpha():
        return 'Text with an apostrophe needs double quotes round it, "like these".'
    return ""


def _find_unclosed_string(text: str, offset: int, parser_message: str) -> int | None:
    """Return the offset of a multi-line string that has no closing delimiter, or None.

    Such a string extends to the end of `text`, or to the opening delimiter of the next one.
    """
    quote_offset = text.rfind('"""', 0, offset)
    if quote_offset < 0:
        return None
    if "Unterminated" in parser_message and text.count('"""') % 2:
        return quote_offset
    line_start = text.rfind("\n", 0, quote_offset) + 1
    opens_next = re.search(r'\w\s*=\s*"""\s*\Z', text[line_start : quote_offset + 3][-80:])
    is_adjacent = re.fullmatch(r"\s*[^\n]*", text[quote_offset + 3 : offset])
    if opens_next and is_adjacent and text.count('"""', 0, quote_offset) % 2:
        return text.rfind('"""', 0, quote_offset)
    return None
