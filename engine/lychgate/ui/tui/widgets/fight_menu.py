"""Build the menu entries for the prompts of a round: the foes' intents, then the options."""

from collections.abc import Callable
from functools import partial

from textual.content import Content

from lychgate.rules.combat.foe_summary import FoeSummary
from lychgate.rules.combat.order_menu import ATTACK_PREFIX, MEMBER_PREFIX
from lychgate.rules.decisions import COMBAT_ROUND_KIND
from lychgate.runtime.journal import Prompt
from lychgate.text_format import capitalize_first
from lychgate.ui.tui.palette import ACCENT, DANGER, ITALIC, MUTED, NORMAL
from lychgate.ui.tui.text_layout import join_content, to_content, wrap_hanging
from lychgate.ui.tui.widgets.blocks import GAP, Block
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem

# One key each, so that 1 never waits for a second digit. `GameScreen` binds the other letters.
SHORTCUTS = "123456789abefgiklmnrtvxyz"
# With more foes and options than this, wrapped orders would overflow 24 lines.
_MAX_ENTRIES_WITH_WRAPPING = 14


def build_fight_entries(prompt: Prompt, submit_answer: Callable[[str], None]) -> list[MenuEntry]:
    """A member's menu lists the foes last, so that they never push an option out of view."""
    shortcuts = iter(SHORTCUTS)
    is_round = prompt.kind == COMBAT_ROUND_KIND
    is_crowded = is_round and len(prompt.foes) + len(prompt.options) > _MAX_ENTRIES_WITH_WRAPPING
    items = []
    for option in prompt.options:
        is_locked = bool(option.locked_reason)
        note = f"({option.locked_reason})" if is_locked else option.note
        item = MenuItem(
            option.label,
            partial(submit_answer, option.key),
            "×" if is_locked else next(shortcuts, " "),
            note=to_content(note, MUTED + ITALIC),
            disabled=is_locked,
            is_emphasized=option.is_story_action and not is_locked,
            is_single_line=is_crowded and option.key.startswith((MEMBER_PREFIX, ATTACK_PREFIX)),
        )
        items.append(item)
    foes = [Block(partial(_format_foe, foe)) for foe in prompt.foes]
    return [*foes, *items] if is_round else [*items, GAP, *foes]


def _format_foe(foe: FoeSummary, width: int) -> list[Content]:
    parts = [
        to_content(capitalize_first(foe.name.removeprefix("the ")), DANGER),
        to_content(foe.conditions and f"({foe.conditions})", ACCENT),
        to_content(foe.victims and f"→ {foe.victims}", NORMAL),
        to_content(foe.weapons and f"with {foe.weapons}", MUTED),
    ]
    return wrap_hanging(to_content("• ", DANGER), join_content(parts, " "), width)
