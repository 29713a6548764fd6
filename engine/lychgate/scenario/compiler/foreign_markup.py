"""Detects Twine, ink, ChoiceScript, HTML and BBCode markup in scenario text.

`TextCompiler` reports each match as warning W204, since the markup would be displayed verbatim.
"""

import re
from collections.abc import Iterator

from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.foreign_syntax import (
    LINK_PATTERN,
    format_choice_fix,
    format_scene_fix,
    parse_link,
)
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN

_MACROS = "if|else|else-if|set|go-?to|jump|display|include|link|print|either"
_TWINE_MARKUP = re.compile(
    rf"{LINK_PATTERN}|\$(?P<name>{IDENTIFIER_PATTERN})"
    rf"|\((?:{_MACROS}):[^()\n]{{0,200}}[$\"][^()\n]{{0,200}}\)|<<(?:{_MACROS})\b[^<>\n]{{0,200}}>>"
)
_MACRO_FIX = (
    'Put steps in do = [{ set = "..." }], and text that depends on something in '
    'text = [{ if = "...", say = "..." }].'
)
_GLUE_FIX = (
    "Remove it: lines are joined unless a blank line separates them. "
    'To continue the previous entry of text, type { join = true, say = "..." }.'
)
_ONCE_FIX = " To offer it only once, add once = true."
_ENDING_FIX = 'After the text, type ending = { outcome = "survived" }, or "victory" or "defeat".'
_COMMAND_FIXES = {
    **dict.fromkeys(("goto", "go-to", "jump"), 'After the text, type goto = "...".'),
    **dict.fromkeys(
        ("display", "include"), 'Put the text in a [[snippet]], and type text = [{ use = "..." }].'
    ),
    "gosub": 'After the text, type call = { to = "...", then = "..." }.',
    "create": "Declare the variable under [vars], as in coins = 2.",
    "link": 'Add a [[scene.choice]], with text = "...".',
    "print": "To show a value, put it in braces, as in {coins}.",
    "either": 'For text that varies, type text = [{ shuffle = ["...", "..."] }].',
}
_UNSUPPORTED_TAG_FIX = "Remove it. The only styles are *italic* and **bold**."
_TAG_FIXES = {
    **dict.fromkeys(("i", "em"), "For italics, put a star on each side: *like this*."),
    **dict.fromkeys(("b", "strong"), "For bold, put two stars on each side: **like this**."),
    "br": 'To keep line breaks, type text = [{ lines = """...""" }], with real line breaks.',
    "p": 'To start a paragraph, leave a blank line in text between """ and """.',
}
_TAG_PATTERN = (
    r"(?i)(?<!<)<(?P<html>i|em|b|strong|br|p|u|hr|h[1-6]|(?:a|img|font)(?= )|span|div)"
    r"(?: [\w-]++=[^<>\n]{1,200}+)? ?/?>"
    r"|\[(?P<bbcode>[ibu])\](?=[^\[]{1,500}+\[/(?P=bbcode)\])"
    r"|(?P<entity>&(?:nbsp|amp|[lg]t|quot|[mn]dash|hellip|[lr][sd]quo|#[0-9]{2,5});)"
)
_SCRIPT_CHARACTER = re.compile(r"[*+~=>/]")
_MAX_SCRIPT_LINE_LENGTH = 300


def may_contain_foreign_markup(text: str) -> bool:
    """A fast filter: every match of `find_foreign_markup` has one of these characters."""
    # Substring searches are several times faster than a regular expression's character class.
    for character in "*+~=>/<&[$:":  # noqa: SIM110
        if character in text:
            return True
    return False


def find_foreign_markup(text: str, symbols: SymbolTable) -> Iterator[tuple[str, str]]:
    """Yield (markup, fix) for each occurrence in `text`."""
    yield from _find_tags(text)
    yield from _find_script_lines(text, symbols)
    if not ("[[" in text or "$" in text or "<<" in text or ":" in text):
        return
    for markup in _TWINE_MARKUP.finditer(re.sub(r"\{[^{}]*+\}", "{}", text)):
        if link := markup["link"]:
            label, target = parse_link(link)
            if label != target or target in symbols.locations["scene"]:
                yield markup[0], format_choice_fix(label, target)
        elif name := markup["name"]:
            if (
                name in symbols.variables
                or name in symbols.clocks
                or name in symbols.locations["role"]
            ):
                yield markup[0], f"To show it, type {{{name}}}."
        else:
            macro_name = re.split(r"[^a-z-]", markup[0].lstrip("(<"))[0]
            yield markup[0], _COMMAND_FIXES.get(macro_name, _MACRO_FIX)


def _find_tags(text: str) -> Iterator[tuple[str, str]]:
    """HTML opening tags and entities, and paired BBCode tags, each with its fix."""
    if not ("<" in text or "&" in text or "[/" in text):
        return
    for match in re.finditer(_TAG_PATTERN, text):
        if match["entity"]:
            from html import unescape

            character = unescape(match[0])
            if character.isprintable() and character != match[0]:
                yield match[0], f"Type the character itself: {character}"
            elif character == "\u00a0":
                yield match[0], "Type a space, or the no-break space character itself."
        else:
            tag_name = (match["html"] or match["bbcode"]).lower()
            yield match[0], _TAG_FIXES.get(tag_name, _UNSUPPORTED_TAG_FIX)


def _find_script_lines(text: str, symbols: SymbolTable) -> Iterator[tuple[str, str]]:
    """Lines of ink or ChoiceScript, each with its fix."""
    if not _SCRIPT_CHARACTER.search(text):
        return
    for line in map(str.strip, text.split("\n")):
        if len(line) <= _MAX_SCRIPT_LINE_LENGTH and (result := _match_script_line(line, symbols)):
            yield result
        if line.startswith("<>") or line.endswith("<>"):
            yield "<>", _GLUE_FIX


def _match_script_line(line: str, symbols: SymbolTable) -> tuple[str, str] | None:
    once_fix = _ONCE_FIX if line.startswith("*") else ""
    if choice := re.fullmatch(r"[*+][*+ ]*\[(\w[^\[\]]+)\](?:\s*->\s*([\w.-]+))?", line):
        depth = len(line[: line.index("[")].replace(" ", ""))
        goto = f" and goto = {quote_text(choice[2])}" if choice[2] else ""
        fix = f"Add a [[scene{'.choice' * depth}]], with text = {quote_text(choice[1])}{goto}."
        return line, fix + once_fix
    if divert := re.search(r"(?<![-<])->\s*([\w-]+)(\s*->)?$", line):
        if divert[1] in ("END", "DONE"):
            return divert[0], _ENDING_FIX
        if divert[1] in symbols.locations["scene"]:
            if divert[2]:
                return divert[0], _COMMAND_FIXES["gosub"]
            if line.startswith(("* ", "+ ")):
                fix = format_choice_fix(line[: divert.start()].strip("*+ "), divert[1])
                return line, fix + once_fix
            return divert[0], f"After the text, type goto = {quote_text(divert[1])}."
    if assignment := re.fullmatch(rf"~\s*({IDENTIFIER_PATTERN}\s*[-+]?=[^=~]+)", line):
        return line, f"After the text, type do = [{{ set = {quote_text(assignment[1])} }}]."
    if re.match(rf"(?:VAR|CONST) {IDENTIFIER_PATTERN}\s*=", line):
        return line, _COMMAND_FIXES["create"]
    if knot := re.fullmatch(r"={2,}\s*([a-z]\w*)\s*=*", line):
        return line, format_scene_fix(knot[1])
    if re.match(r"//\s*\w|/\*.*\*/$", line) and not line.endswith("//"):
        return line, "Move the note out of the quotes, and begin it with #."
    if command := re.fullmatch(r"\*(goto|gosub|create|set) \w+(?: [-+\d\"]+| true| false)?", line):
        return line, _COMMAND_FIXES.get(command[1], _MACRO_FIX)
    return None
