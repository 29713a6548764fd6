"""The menu of a campaign's open nights, followed by the summary of the highlighted one."""

from collections.abc import Callable
from functools import partial

from textual.content import Content

from lychgate.runtime.journal import Prompt
from lychgate.ui.tui.palette import BOLD, MUTED, NORMAL
from lychgate.ui.tui.text_layout import BLANK, to_content, wrap_hanging
from lychgate.ui.tui.widgets.blocks import GAP, Block, build_paragraph
from lychgate.ui.tui.widgets.menu import Menu
from lychgate.ui.tui.widgets.menu_item import MenuItem, number_items


def show_night_menu(menu: Menu, prompt: Prompt, submit_answer: Callable[[str], None]) -> None:
    """Call again whenever the highlight moves. The menu's height does not depend on it."""
    highlighted_key = menu.highlighted_item.data if menu.highlighted_item else None
    keys = [option.key for option in prompt.options]
    highlighted_index = keys.index(highlighted_key) if highlighted_key in keys else 0

    def format_summary(width: int) -> list[Content]:
        summaries = [
            [
                line
                for paragraph in option.note.splitlines()
                for line in wrap_hanging("", to_content(paragraph, MUTED), width)
            ]
            for option in prompt.options
        ]
        lines = summaries[highlighted_index]
        return lines + [BLANK] * (max(map(len, summaries)) - len(lines))

    items = (
        MenuItem(option.label, partial(submit_answer, option.key), data=option.key)
        for option in prompt.options
    )
    question = build_paragraph(prompt.text, NORMAL + BOLD)
    menu.set_entries([question, *number_items(items), GAP, Block(format_summary)])
