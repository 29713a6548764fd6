"""Simulates the fights in tests/data/main_fights.toml, each in isolation from its story."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lychgate.campaign.party_lookup import select_party
from lychgate.scenario import model
from lychgate.scenario.graph import list_scene_exits
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob

DECLARATION_PATH = Path(__file__).parents[1] / "data" / "main_fights.toml"
_SETUP_SCENE_ID = "main-fight-setup"


class InitialState(Struct, frozen=True, forbid_unknown_fields=True):
    variables: dict[str, bool | int | str] = {}
    items: list[str] = []


class MainFight(Struct, frozen=True, forbid_unknown_fields=True):
    story: str
    scene: str
    prepared: InitialState
    unprepared: InitialState = InitialState()
    name: str = ""
    preceding_scenes: list[str] = []
    victory_scenes: list[str] = []

    @property
    def label(self) -> str:
        return f"{self.story}: {self.name or self.scene}"


class FightMeasurement(Struct, frozen=True):
    win_rate: float
    median_round_count: int


def load_main_fights() -> list[MainFight]:
    document = msgspec.toml.decode(DECLARATION_PATH.read_bytes(), type=dict[str, list[MainFight]])
    return document.get("fight", [])


def measure_fight(
    fight: MainFight, state: InitialState, rules: str, run_count: int, party_id: str = ""
) -> FightMeasurement:
    """Simulate with the cautious policy. `party_id` defaults to the story's party for `rules`."""
    scenario = isolate_fight(fight, state)
    party = select_party(party_id or None, rules, scenario.parties)
    result = run_simulation(SimulationJob(scenario, party, runs=run_count))
    if result.stuck or fight.scene not in result.fight_rounds:
        raise ValueError(f"{fight.label}: no fight was completed, or stuck={result.stuck}")
    return FightMeasurement(
        result.outcomes["victory"] / result.scenes[fight.scene],
        result.fight_rounds[fight.scene].median,
    )


def isolate_fight(fight: MainFight, state: InitialState) -> model.Scenario:
    """Return the story with `state` as its initial state, and every other scene as an ending."""
    scenario = load_scenario(fight.story)
    retained_ids = [*fight.preceding_scenes, fight.scene]
    unknown_names = {*retained_ids, *fight.victory_scenes} - scenario.scenes.keys()
    unknown_names |= state.variables.keys() - scenario.variables.keys()
    if unknown_names:
        raise ValueError(f"{fight.label}: unknown scenes or variables: {sorted(unknown_names)}")
    fight_scene = scenario.scenes[fight.scene]
    fight_exits = [
        scene_exit
        for scene_exit in list_scene_exits(fight_scene)
        if isinstance(scene_exit, model.FightExit)
    ]
    if not fight_exits:
        raise ValueError(f"{fight.label}: scene={fight.scene!r} has no fight")
    victory_ids = {fight_exits[0].won, *fight.victory_scenes}
    scenes = dict(scenario.scenes)
    scenes[fight.scene] = replace(fight_scene, choices=(), exit=fight_exits[0])
    for scene in scenario.scenes.values():
        if scene.id in victory_ids:
            scenes[scene.id] = model.Scene(scene.id, exit=model.Ending("victory"))
        elif not scene.owner_id and scene.id not in retained_ids:
            scenes[scene.id] = model.Scene(scene.id, exit=model.Ending("defeat"))
    scenes[_SETUP_SCENE_ID] = model.Scene(
        _SETUP_SCENE_ID,
        steps=tuple(model.GiveStep(item_id) for item_id in state.items),
        exit=model.GotoExit((model.Branch(retained_ids[0]),)),
    )
    return replace(
        scenario,
        start=_SETUP_SCENE_ID,
        scenes=scenes,
        variables=scenario.variables | state.variables,
    )
