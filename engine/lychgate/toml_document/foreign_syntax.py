"""Recognises lines of Twine, ink, Markdown or RTF in a file that failed to parse as TOML.

`syntax_errors` uses the result as its message. Foreign markup inside valid TOML strings is detected
by `scenario.compiler.foreign_markup`, which shares the link helpers.
"""

import re

from lychgate.toml_document.diagnostic import quote_text
from lychgate.toml_document.identifier import IDENTIFIER_PATTERN

LINK_PATTERN = r"\[\[(?P<link>[^\[\]\n]{1,200})\]\]"
_PASSAGE_HEADER = re.compile(r"(?:::|={2,}|\[\[?scene[ :]+)\s*(\w[\w -]*?)[\s=\]]*")


def diagnose_foreign_line(line: str) -> tuple[str, str] | None:
    """Return (cause, fix) if `line` is in a recognised non-TOML syntax, otherwise None."""
    line = line.strip()[:300]
    if (link := re.fullmatch(LINK_PATTERN, line)) and not re.fullmatch(
        r"\s*scene\W.*", link["link"]
    ):
        return "a link cannot stand on a line of its own", format_choice_fix(
            *parse_link(link["link"])
        )
    if passage := _PASSAGE_HEADER.fullmatch(line):
        return "a scene does not begin like this", format_scene_fix(passage[1])
    if line.startswith("```"):
        return "this line only marks off an example in Markdown", "Remove it."
    if line.startswith("{\\rtf"):
        fix = "Save it as plain text. In TextEdit, choose Format, then Make Plain Text."
        return "this file is saved as rich text", fix
    if line.startswith(("//", "/*", "<!--")):
        return "a note does not begin like this", "Begin each line of a note with #."
    if variable := re.match(rf"\$({IDENTIFIER_PATTERN})\s*=", line):
        return "a variable's name takes no $", f"Type {variable[1]} ="
    if key := re.match(r"([a-z_]+)\s*:\s*[\"\[{0-9]", line):
        return "a key is followed by =, not by a colon", f"Type {key[1]} ="
    if key := re.match(r"(\w+) (\w+)\s*=", line):
        if key[1].lower() in ("var", "const", "let"):
            return f"a variable is declared without {key[1]}", f"Under [vars], type {key[2]} ="
        if key[1].lower() == "set":
            return "a variable is changed by a step", f'Type do = [{{ set = "{key[2]} = ..." }}].'
        corrected_key = "goto" if key[0].lower().startswith("go to") else f"{key[1]}_{key[2]}"
        return "a key cannot have a space in it", f"Type {corrected_key} ="
    return None


def format_scene_fix(name: str) -> str:
    return f"For a scene, type [[scene]], and below it id = {quote_text(name)}."


def parse_link(link: str) -> tuple[str, str]:
    """Split the body of a Twine link into (label, target)."""
    if "<-" in link:
        target, _, label = link.partition("<-")
    else:
        label, _, target = link.replace("|", "->").rpartition("->")
    return (label or target).strip(), target.strip()


def format_choice_fix(label: str, target: str) -> str:
    return (
        f"Add a [[scene.choice]], with text = {quote_text(label)} and goto = {quote_text(target)}."
    )
