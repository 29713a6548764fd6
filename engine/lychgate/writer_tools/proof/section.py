"""`ProofSection`: collects the prose of one TOML table, such as a scene, as Markdown blocks.

It reads the source data, because the compiler inlines snippets and moves nested choices.
"""

from collections.abc import Collection
from typing import Any

from lychgate.scenario.compiler.expression_compiler import parse_assignment
from lychgate.scenario.compiler.symbol_table import SymbolTable
from lychgate.scenario.expressions.nodes import Constant
from lychgate.writer_tools.proof.markdown import (
    Prose,
    ProseFormatter,
    escape_line_start,
    format_code,
    format_literal,
    iter_branches,
)

Table = dict[str, Any]

_VARIATION_LABELS = {
    "cycle": "In turn",
    "shuffle": "At random",
    "once": "Once",
    "sequence": "In sequence",
}
# The keys of each exit that hold a scene id or an outcome table.
_TARGET_LABELS = {
    "test": {"success": "Success", "raise": "Raise", "failure": "Failure"},
    "fight": {"won": "Won", "fled": "Fled", "lost": "Lost"},
    "call": {"to": "Calls", "then": "Then"},
    "draw": {"then": "Then", "empty": "None to draw"},
}


class ProofSection:
    """A `depth` is the nesting level in Markdown lists; 0 is outside any list."""

    def __init__(self, symbols: SymbolTable, shown_variables: Collection[str]) -> None:
        self.blocks: list[str] = []
        self.word_count = 0
        self._symbols = symbols
        self._shown_variables = shown_variables
        self._formatter = ProseFormatter(symbols)

    def add_literal(self, label: str, text: str, depth: int = 0) -> None:
        if text:
            self._add_entry(label, depth, [format_literal(text)])

    def add_summary(self, text: str) -> None:
        if text:
            self._add_paragraphs([format_literal(text)], 0)

    def add_narration(self, table: Table) -> None:
        """Add the `narration` of a scene, horror or foe."""
        for key, lines in table.get("narration", {}).items():
            for line in [lines] if isinstance(lines, str) else lines:
                self.add_literal(f"Narration, {key}", line)

    def add_body(self, table: Table, depth: int = 0) -> None:
        """Add a scene, an outcome, a row or an event: its text, steps, choices and exit."""
        self._add_text(table.get("text") or table.get("say", ""), depth)
        self._add_steps(table.get("do", ()), depth)
        self._add_choices_and_exit(table, depth)

    def add_labelled_body(self, label: str, table: Table, depth: int = 0) -> None:
        self._add_entry(label, depth, condition=table.get("if"))
        self.add_body(table, depth + 1)

    def _add_choices_and_exit(self, table: Table, depth: int) -> None:
        choices = [("Choice", choice) for choice in table.get("choice", ())]
        choices += [("Action", action) for action in table.get("fight", {}).get("action", ())]
        for label, choice in choices:
            self._add_line(label, choice["text"], depth, choice.get("if"))
            self._add_line("Locked", choice.get("locked", ""), depth + 1)
            self._add_steps(choice.get("do", ()), depth + 1)
            self._add_text(choice.get("reply", ""), depth + 1)
            self._add_choices_and_exit(choice, depth + 1)
        if draw := table.get("draw"):
            self._add_block(f"*(a scene tagged {format_code(draw['tag'])})*", depth)
        for exit_key, labels in _TARGET_LABELS.items():
            for key, label in labels.items():
                self._add_target(label, table.get(exit_key, {}).get(key), depth)
        if prompt := table.get("input"):
            self._add_input(prompt, depth)
        self._add_target("", table.get("goto"), depth)
        self._add_target("Then", table.get("then"), depth)

    def _add_input(self, prompt: Table, depth: int) -> None:
        self._add_line("Asks", prompt["ask"], depth)
        for answer in prompt.get("answers", ()):
            phrases = answer["is"] if isinstance(answer["is"], list) else [answer["is"]]
            self.add_literal("Answer", " / ".join(phrases), depth + 1)
            self._add_target("", answer.get("to"), depth + 2)
        self._add_target("Any other answer", prompt.get("else"), depth + 1)

    def _add_target(
        self, label: str, target: Any, depth: int, condition: str | None = None
    ) -> None:
        if isinstance(target, list):
            for branch in target:
                branch_label = "" if "if" in branch or len(target) == 1 else "Otherwise"
                self._add_target(branch_label or label, branch["to"], depth, branch.get("if"))
        elif isinstance(target, str):
            heading = _format_label(label, condition)
            self._add_block(f"{heading} → {format_code(target)}".lstrip(), depth, bool(heading))
        elif target is not None and (label or condition):
            self._add_entry(label, depth, condition=condition)
            self.add_body(target, depth + 1)
        elif target is not None:
            self.add_body(target, depth)

    def _add_steps(self, steps: list[Table], depth: int) -> None:
        for step in steps:
            if "if" not in step:
                self._add_step(step, depth)
                continue
            start_index = len(self.blocks)
            self._add_entry("", depth, condition=step["if"])
            self._add_step(step, depth + 1)
            else_index = len(self.blocks)
            self._add_entry("Otherwise", depth)
            self._add_steps(step.get("else", ()), depth + 1)
            if len(self.blocks) == else_index + 1:  # no prose follows the label
                del self.blocks[else_index if else_index > start_index + 1 else start_index :]

    def _add_step(self, step: Table, depth: int) -> None:
        self._add_text(step.get("say", ""), depth)
        self._add_line("Asks", step.get("ask", ""), depth)
        self._add_line("Remembered as", step.get("cause") or step.get("over", ""), depth)
        self._add_steps(step.get("do", ()), depth)
        if "set" in step:
            variable, value = parse_assignment(step["set"], self._symbols)
            for branch in iter_branches(value) if variable in self._shown_variables else ():
                if isinstance(branch, Constant):
                    self.add_literal(f"Sets {format_code(variable)}", str(branch.value), depth)

    def _add_text(self, text: str | list[str | Table], depth: int) -> None:
        for passage in text if isinstance(text, list) else [text]:
            if isinstance(passage, str):
                self._add_paragraphs(self._formatter.format_paragraphs(passage), depth)
            elif "if" in passage:
                self._add_entry("", depth, condition=passage["if"])
                self._add_passage(passage, depth + 1)
                if "else" in passage:
                    self._add_entry("Otherwise", depth)
                    key = "lines" if "lines" in passage else "say"
                    self._add_passage({key: passage["else"]}, depth + 1)
            else:
                self._add_passage(passage, depth)

    def _add_passage(self, passage: Table, depth: int) -> None:
        if passage.get("pause"):
            self._add_block("*(pause)*", depth)
        if passage.get("join"):
            self._add_block("*(the paragraph continues)*", depth)
        if "each" in passage:
            among = passage.get("among", "present")
            self._add_entry(f"For each {format_code(passage['each'])} ({among})", depth)
            self._add_text(passage["text"], depth + 1)
        if "use" in passage:
            self._add_block(f"*(snippet {format_code(passage['use'])})*", depth)
        self._add_paragraphs(self._formatter.format_paragraphs(passage.get("say", "")), depth)
        for stanza in (
            self._formatter.format_stanzas(passage["lines"]) if "lines" in passage else ()
        ):
            self.word_count += stanza.word_count
            self._add_block("> " + stanza.markdown.replace("\n", "\n> "), depth)
        for key, label in _VARIATION_LABELS.items():
            for number, variant in enumerate(passage.get(key, ()), 1):
                paragraphs = self._formatter.format_paragraphs(variant)
                position = f", {number} of {len(passage[key])}" if passage[key][1:] else ""
                self._add_entry(label + position, depth, paragraphs)

    def _add_line(self, label: str, text: str, depth: int, condition: str | None = None) -> None:
        if text:
            self._add_entry(label, depth, [self._formatter.format_line(text)], condition)

    def _add_entry(
        self,
        label: str,
        depth: int,
        paragraphs: list[Prose] | None = None,
        condition: str | None = None,
    ) -> None:
        """Add a list item. What is added next at `depth + 1` is inside it."""
        first, *others = paragraphs or [Prose("", "")]
        self.word_count += first.word_count
        self._add_block(f"{_format_label(label, condition)} {first.markdown}".rstrip(), depth, True)
        self._add_paragraphs(others, depth + 1)

    def _add_paragraphs(self, paragraphs: list[Prose], depth: int) -> None:
        for paragraph in paragraphs:
            self.word_count += paragraph.word_count
            self._add_block(escape_line_start(paragraph.markdown.lstrip(" ")), depth)

    def _add_block(self, markdown: str, depth: int, is_list_item: bool = False) -> None:
        indent = "  " * depth
        self.blocks.append(indent + "- " * is_list_item + markdown.replace("\n", f"\n{indent}"))


def _format_label(label: str, condition: str | None) -> str:
    if condition:
        label = f"{label}, if {format_code(condition)}" if label else f"If {format_code(condition)}"
    return label and f"**{label}:**"
