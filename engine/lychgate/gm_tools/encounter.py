"""`Encounter`: a sequence of horrors and an optional fight, the input of `odds` and the lab.

Also parses the notation of its foes, such as `ghoul:2`. That of horrors is in `horror_notation`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from lychgate.errors import UsageError
from lychgate.gm_tools.encounter_stats import format_stats
from lychgate.party.model import Party
from lychgate.rules.combat import MAX_FOES
from lychgate.rules.types import Fear, Horror, RuleSetStats
from lychgate.text_format import format_list, suggest_closest_match

if TYPE_CHECKING:
    from lychgate.scenario.model import Outcome, Scenario

MAX_HORRORS = 40
BOOLEAN_TAGS = ("weird", "cosmic", "sudden")
_OUTCOMES_BY_SCENE: dict[str, "Outcome"] = {
    "won": "victory",
    "fled": "survived",
    "lost": "defeat",
}


class HorrorSpec(Struct, frozen=True):
    """One horror of an encounter. `str()` gives the notation that `parse_horror_spec` reads."""

    fear: Fear
    severity: int
    weird: bool = False
    cosmic: bool = False
    witness: str = ""  # a member's name, or "" for the whole party
    sudden: bool = False
    thing: str = ""  # what a phobia matches; if "", it is unique to this horror
    stats: RuleSetStats = ()  # at most one table: that of the party's rule set

    @property
    def stats_text(self) -> str:
        return "".join(format_stats(table) for _, table in self.stats)

    def __str__(self) -> str:
        tags = "".join(f"+{tag}" for tag in BOOLEAN_TAGS if getattr(self, tag))
        tags += f"+thing={self.thing}" if self.thing else ""
        tags += f"+{self.stats_text}" if self.stats_text else ""
        return f"{self.fear}:{self.severity}{tags}" + (f"@{self.witness}" if self.witness else "")


class Encounter(Struct, frozen=True):
    horror_specs: tuple[HorrorSpec, ...] = ()
    foes: tuple[tuple[str, int], ...] = ()  # (bestiary id, count)

    def __post_init__(self) -> None:
        if len(self.horror_specs) > MAX_HORRORS:
            raise UsageError(
                f"The limit for one encounter is {MAX_HORRORS} horrors. "
                "For more, write a scenario and use lychgate simulate."
            )
        if sum(count for _, count in self.foes) > MAX_FOES:
            raise UsageError(f"The limit for one fight is {MAX_FOES} foes.")

    def __str__(self) -> str:
        parts = [" ".join(map(str, self.horror_specs))] if self.horror_specs else []
        if self.foes:
            parts.append(
                "a fight with " + format_list([f"{foe}:{count}" for foe, count in self.foes])
            )
        return ", then ".join(parts)

    def build_horrors(self) -> list[Horror]:
        """Return one `Horror` for each of `horror_specs`, in order."""
        return [
            Horror(
                key,
                f"{number}. {spec}",
                spec.fear,
                spec.severity,
                spec.thing or key,
                spec.weird,
                spec.cosmic,
                spec.sudden,
                spec.stats,
            )
            for number, spec in enumerate(self.horror_specs, 1)
            for key in [f"horror-{number}"]
        ]

    def build_scenario(self) -> "Scenario":
        """Build the scene "encounter" and its endings: "won", "fled" and "lost", or "over"."""
        from lychgate.scenario import model
        from lychgate.scenario.expressions.nodes import Constant, MemberQuery, Operation
        from lychgate.scenario.loader import load_bestiary
        from lychgate.scenario.model import Scenario, Scene

        witnesses = dict.fromkeys(spec.witness for spec in self.horror_specs if spec.witness)
        roles = {name: f"witness_{number}" for number, name in enumerate(witnesses, 1)}
        steps: list[model.Step] = [
            model.PickStep(
                role, prefer=Operation("==", (MemberQuery(role, "name"), Constant(name)))
            )
            for name, role in roles.items()
        ]
        horrors = self.build_horrors()
        for spec, horror in zip(self.horror_specs, horrors, strict=True):
            steps.append(model.HorrorStep(horror, roles.get(spec.witness, model.PARTY)))
        scene_exit: model.SceneExit = model.GotoExit((model.Branch("over"),))
        endings = [Scene("over", exit=model.Ending("survived"))]
        if self.foes:
            foes = tuple((load_bestiary()[foe], Constant(count)) for foe, count in self.foes)
            scene_exit = model.FightExit(foes, "won", "fled", "lost")
            endings = [
                Scene(scene_id, exit=model.Ending(outcome))
                for scene_id, outcome in _OUTCOMES_BY_SCENE.items()
            ]
        scenes = [Scene("encounter", steps=tuple(steps), exit=scene_exit), *endings]
        return Scenario(
            "encounter",
            "",
            "An encounter",
            "encounter",
            {scene.id: scene for scene in scenes},
            horrors={horror.id: horror for horror in horrors},
        )


def list_feared_things(party: Party) -> list[str]:
    things = map(party.rule_set.list_feared_things, party.members)
    return list(dict.fromkeys(thing for member_things in things for thing in member_things))


def parse_foes(specs: Sequence[str]) -> tuple[tuple[str, int], ...]:
    """Parse each ID[:COUNT] into (bestiary id, count). Repeated ids are summed."""
    if not specs:
        return ()
    from lychgate.scenario.loader import load_bestiary

    foe_ids = list(load_bestiary())
    counts: Counter[str] = Counter()
    for spec in specs:
        foe, colon, count = (part.strip() for part in spec.lower().partition(":"))
        if foe not in foe_ids:
            hint = suggest_closest_match(foe, foe_ids) or f"It has {format_list(foe_ids)}."
            raise UsageError(f'The bestiary has no "{foe[:60]}". {hint}')
        if colon and not re.fullmatch("[0-9]{1,9}", count):
            raise UsageError(f'In "{spec[:60]}", put how many after the colon, as in {foe}:2.')
        counts[foe] += int(count) if colon else 1
    return tuple((+counts).items())
