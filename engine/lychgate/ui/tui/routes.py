"""Construct the screen that a navigation request names. Called by `LychgateApp`.

Each import is local, so that a screen's part of the engine loads when it is first opened.
"""

from typing import TYPE_CHECKING

from textual.screen import Screen

from lychgate.ui.tui import messages

if TYPE_CHECKING:
    from lychgate.ui.tui.screens.lab.screen import LabScreen


class Router:
    def __init__(self) -> None:
        self._previous_lab: LabScreen | None = None

    def create_screen(self, request: messages.AppRequest) -> Screen[None]:
        match request:
            case messages.PushScreen(screen):
                return screen
            case messages.ShowError(error):
                from lychgate.ui.tui.screens.dialogs import ErrorScreen

                return ErrorScreen(error)
            case messages.OpenNewGame(party_listing):
                from lychgate.ui.tui.screens.scenarios import NewGameScreen

                return NewGameScreen(party_listing)
            case messages.OpenNextScenario(party, on_select):
                from lychgate.ui.tui.screens.scenarios import NextScenarioScreen

                return NextScenarioScreen(party, on_select)
            case messages.OpenDestination("latest_save"):
                from lychgate.ui.tui.screens.saves import load_latest_game

                return load_latest_game()
            case messages.OpenDestination("saves"):
                from lychgate.ui.tui.screens.saves import SavesScreen

                return SavesScreen()
            case messages.OpenDestination("parties"):
                from lychgate.ui.tui.screens.parties import PartiesScreen

                return PartiesScreen()
            case messages.OpenDestination("help"):
                from lychgate.ui.tui.screens.help import HelpScreen

                return HelpScreen()
            case messages.OpenDestination("lab"):
                from lychgate.ui.tui.screens.lab.screen import LabScreen

                self._previous_lab = LabScreen(self._previous_lab)
                return self._previous_lab
        raise ValueError(f"no route for request={request!r}")
