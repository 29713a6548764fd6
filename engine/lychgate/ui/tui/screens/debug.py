"""`DebugScreen`, opened from the game under `--watch`: set variables and jump to a scene."""

from collections.abc import Sequence
from functools import partial

from lychgate.campaign import debug_commands
from lychgate.campaign.session import Session
from lychgate.scenario.expressions.nodes import Value
from lychgate.ui.tui.palette import MUTED
from lychgate.ui.tui.screens.base import BACK_BINDINGS, MENU_BINDINGS, MenuScreen, bind_key
from lychgate.ui.tui.screens.dialogs import InputScreen
from lychgate.ui.tui.widgets.blocks import GAP, build_heading, build_paragraph, build_table
from lychgate.ui.tui.widgets.menu_item import MenuEntry, MenuItem


class DebugScreen(MenuScreen):
    BINDINGS = [
        bind_key("g", "ask_scene_id", "go to a scene by id"),
        *BACK_BINDINGS,
        *MENU_BINDINGS,
    ]
    heading = "Debug"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def build_entries(self) -> Sequence[MenuEntry]:
        scenario, run = self._session.scenario, self._session.state.run
        if not scenario or self._session.state.downtime:
            return [build_paragraph("There is nothing to debug between runs.", MUTED)]
        state_rows = [
            ("scene", run.written_scene),
            *((f"role {role}", name) for role, name in run.roles.items()),
        ]
        state_rows += [(f"clock {clock}", str(count)) for clock, count in run.clocks.items()]
        scene_items = [
            MenuItem(scene.id, partial(self._jump_to_scene, scene.id), value=scene.title or " ")
            for scene in scenario.scenes.values()
            if not scene.owner_id
        ]
        return [
            build_table(state_rows),
            *(GAP, build_heading("Variables", MUTED)),
            *(self._build_variable_item(name, value) for name, value in run.variables.items()),
            *(GAP, build_heading("Jump to a scene", MUTED)),
            *scene_items,
        ]

    def _build_variable_item(self, name: str, value: Value) -> MenuItem:
        set_value = partial(debug_commands.set_variable, self._session, name)
        value_text = debug_commands.format_value(value)
        item = MenuItem(name, value=value_text or '""')
        if isinstance(value, bool):
            item.on_cycle = lambda offset: set_value(debug_commands.format_value(not value))
        else:
            item.on_select = lambda: self.open_screen(
                InputScreen("Debug", f"Set {name} to:", set_value, value_text)
            )
            if isinstance(value, int):
                item.on_cycle = lambda offset: set_value(str(value + offset))
        return item

    def _jump_to_scene(self, scene: str) -> None:
        debug_commands.jump_to_scene(self._session, scene)
        self.close_screen()

    def action_ask_scene_id(self) -> None:
        self.close_screen()
        self.open_screen(
            InputScreen(
                "Debug", "Go to which scene?", partial(debug_commands.jump_to_scene, self._session)
            )
        )
