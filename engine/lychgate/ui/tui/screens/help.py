"""`HelpScreen`: the key reference, and the help topics of the rule sets."""

from collections.abc import Sequence
from functools import partial

from lychgate.campaign.session import Session
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.message_catalog import HelpTopic, load_help_topics
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, MENU_BINDINGS, ListDetailScreen, bind_key
from lychgate.ui.tui.widgets.blocks import (
    GAP,
    Block,
    build_heading,
    build_paragraph,
    build_section,
    build_table,
)
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem

_KEYS = [
    ("1 2 3", "Take that choice. In a long list, 1 waits for a second digit or Enter."),
    ("↑ ↓ Enter", "Move and choose. The mouse works too."),
    ("Space", "Read on, when ▼ shows there is more."),
    ("PgUp PgDn", "Scroll the story."),
    ("a", "What the party can do for itself."),
    ("d", "Show or hide the dice."),
    ("p", "The party's sheets and history."),
    ("c", "The casebook: reread what you hold."),
    ("j", "The journal of the whole campaign."),
    ("u", "Undo."),
    ("o", "Options and standing answers."),
    ("?", "Help on the rule that just fired."),
    ("Esc", "At a typed answer, makes these keys work."),
    ("q", "Leave. The game saves at every prompt."),
]
_SIGNS = [
    ("!", "A horror."),
    ("+ − †", "A check went well, badly, or gravely."),
    ("×", "A locked choice, with the reason."),
    ("· / X", "A box that is clear, slashed or crossed."),
    ("▲water 2", "A trigger that this scene meets, and its depth."),
    ("●○", "A clock, and how far it has run."),
]


class HelpScreen(ListDetailScreen):
    BINDINGS = [
        bind_key("question_mark", "close_screen"),
        bind_key("h", "close_screen"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Help"

    def __init__(self, session: Session | None = None) -> None:
        """With a `session`, list only its rule set, and start at its most recent topic."""
        super().__init__()
        self._entries: list[MenuEntry] = [
            MenuItem("Keys and signs", build_detail=_build_key_reference)
        ]
        latest_topic = session.get_help_topic() if session else ""
        for rule_set in [session.party.rule_set] if session else RULE_SETS.values():
            self._entries += [GAP, build_heading(rule_set.title, MUTED)]
            for key, topic in load_help_topics(rule_set.name).items():
                self._entries.append(
                    MenuItem(
                        topic.title, build_detail=partial(_build_topic_detail, topic), data=key
                    )
                )
        self.menu.request_cursor(lambda item: item.data == latest_topic)

    def build_entries(self) -> Sequence[MenuEntry]:
        return self._entries


def _build_key_reference() -> list[Block]:
    return [
        build_heading("Keys"),
        GAP,
        build_table(_KEYS),
        *build_section("Signs", build_table(_SIGNS)),
    ]


def _build_topic_detail(topic: HelpTopic) -> list[Block]:
    return [build_heading(topic.title), GAP, *map(build_paragraph, topic.text.strip().splitlines())]
