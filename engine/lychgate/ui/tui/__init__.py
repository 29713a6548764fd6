"""The Textual app's entry points, called by the `menu` and `play` commands.

Screens are imported on demand, so that the title screen opens without importing the engine.
"""

from typing import TYPE_CHECKING

from lychgate.ui.tui.app import LychgateApp

if TYPE_CHECKING:
    from lychgate.campaign.session import Session
    from lychgate.scenario.model import Scenario


def run_menu() -> None:
    from lychgate.ui.tui.screens.title import TitleScreen

    LychgateApp(TitleScreen).run_until_exit()


def run_game(
    session: "Session",
    *,
    upcoming: "Scenario | None" = None,
    scene: str = "",
    seed: int | None = None,
    watch: bool = False,
) -> None:
    """`upcoming`, `scene` and `seed` apply to the next run, if `session` is between runs."""
    from lychgate.ui.tui.screens.game import GameScreen, NextRun

    next_run = NextRun() if session.stage == "run" else NextRun(upcoming, scene, seed)
    LychgateApp(lambda: GameScreen(session, next_run, watch)).run_until_exit()
