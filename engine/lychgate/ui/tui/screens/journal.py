"""`JournalScreen` shows a campaign's journal, loading one chapter at a time."""

from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from lychgate.campaign.session import Session
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, SCROLL_BINDINGS, MenuScreen, bind_key
from lychgate.ui.tui.text_layout import to_content
from lychgate.ui.tui.widgets.blocks import GAP, build_paragraph
from lychgate.ui.tui.widgets.menu import Menu
from lychgate.ui.tui.widgets.menu_item import MenuItem
from lychgate.ui.tui.widgets.story_pane import StoryPane
from lychgate.ui.tui.widgets.transcript import build_entry_blocks


class JournalScreen(MenuScreen):
    BINDINGS = [
        bind_key("left", "offset_chapter(-1)", "earlier chapter", "←"),
        bind_key("right", "offset_chapter(1)", "later chapter", "→"),
        bind_key("1", "show_first_chapter", "first chapter"),
        bind_key("j", "close_screen"),
        *BACK_BINDINGS,
        *SCROLL_BINDINGS,
        bind_key("enter", "select_item"),
    ]
    heading = "Journal"

    def __init__(self, session: Session) -> None:
        super().__init__(Menu(is_embedded=True))
        self._story_pane = StoryPane(self.menu)
        self._session = session
        self._chapter_count = self._chapter = session.get_chapter_count()
        self._load_chapter(self._chapter_count)
        self._story_pane.move_by_key("end")

    def compose_body(self) -> ComposeResult:
        yield self._story_pane

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "offset_chapter" or self._chapter_count > 1

    def get_status(self) -> Content:
        return to_content(f"chapter {self._chapter} of {self._chapter_count}", MUTED)

    def refresh_body(self) -> None:
        """The body changes only in `_load_chapter`."""

    def move_by_key(self, key: str) -> None:
        self._story_pane.move_by_key(key)

    def action_offset_chapter(self, offset: int) -> None:
        self._load_chapter(self._chapter + offset)

    def action_show_first_chapter(self) -> None:
        self._load_chapter(1)

    def _load_chapter(self, chapter: int) -> None:
        self._chapter = max(1, min(self._chapter_count, chapter))
        entries = self._session.get_chapter(self._chapter)
        blocks = build_entry_blocks(entries, self._session.settings.show_details)
        blocks = blocks or [build_paragraph("The pages for this chapter are missing.", MUTED)]
        next_item = MenuItem("The next chapter", partial(self.action_offset_chapter, 1))
        self.menu.set_entries([GAP, next_item] if self._chapter < self._chapter_count else [])
        self._story_pane.set_blocks(blocks, top_index=0)
