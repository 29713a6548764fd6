"""The declaration of one equivalence case, and its compilation to a simulation job."""

import re
import tomllib
from dataclasses import dataclass, field

import tomli_w

from lychgate.campaign.party_lookup import load_party
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.results import SimulationJob
from support.rule_set_names import SAMPLE_RULE_SETS

DEFAULT_MEMBERS = ('name = "Ann", leader = true', 'name = "Bob"', 'name = "Cal"')


@dataclass
class Case:
    """A small scenario, and results derived from the manual.

    `scenes` holds TOML inline tables without their braces, each starting a line with `id =`.
    Two kinds of target scene are generated: an ending for each undefined id that starts with
    `end`, and `probe`, which evaluates each `if` key of `expected` and then ends.

    `expected` maps a metric to its mean over all runs, which for an event is its probability:

        "scene ID"           the run enters that scene
        "if CONDITION"       the run enters `probe`, and the condition is true there
        "choice TEXT"        the number of times that the choice is taken
        "stuck ID REASON"    the run stops in that scene, for a key of STUCK_PATTERNS
        "member NAME HARM"   the member suffers the harm; for a measure, the amount
        "anyone HARM"        at least one member suffers the harm
        "total HARM"         the count of the harm, summed over members and causes
    """

    name: str
    policy: str
    scenes: str
    expected: dict[str, float]
    declarations: str = ""  # top-level TOML: vars, horror, foe, clock, table, scenario
    rule_sets: tuple[str, ...] = SAMPLE_RULE_SETS
    members: tuple[str, ...] = DEFAULT_MEMBERS  # TOML inline tables, without their braces
    bennies: str = "never"
    jaded: str = "never"
    party_fields: dict = field(default_factory=dict)  # attributes to set on the loaded party
    start_scene: str = ""

    def get_probe_scene_ids(self):
        """Map each `if` metric to the id of the scene that is entered when it is true."""
        metrics = [metric for metric in self.expected if metric.startswith("if ")]
        return {metric: f"probe_true_{index}" for index, metric in enumerate(metrics)}

    def build_job(self, rule_set, directory):
        scenario_path, party_path = directory / "case.toml", directory / "case.party.toml"
        scenario_path.write_text(tomli_w.dumps(self._build_document()), encoding="utf-8")
        members = list(map(_parse_inline_table, self.members))
        party_document = {"name": "Test party", "rules": rule_set, "member": members}
        party_path.write_text(tomli_w.dumps(party_document), encoding="utf-8")
        party = load_party(str(party_path))
        for name, value in self.party_fields.items():
            setattr(party, name, value)
        autoplay = Autoplay(self.policy, {"benny": self.bennies, "jaded": self.jaded})
        return SimulationJob(load_scenario(scenario_path), party, autoplay, start=self.start_scene)

    def _build_document(self):
        document = tomllib.loads(self.declarations)
        document.setdefault("scenario", {})["title"] = "Equivalence case"
        sources = re.split(r"\n\s*(?=id = )", self.scenes.strip())
        scenes = list(map(_parse_inline_table, sources))
        ending_ids = set(re.findall(r'"(end\w*)"', self.scenes + self.declarations))
        if '"probe"' in self.scenes + self.declarations:
            scenes += self._build_probe_scenes()
        for scene_id in sorted(ending_ids - {scene["id"] for scene in scenes}):
            scenes.append({"id": scene_id, "ending": {"outcome": "survived"}})
        return document | {"scene": scenes}

    def _build_probe_scenes(self):
        """The scenes share the encounter label `probe`, so that a case can extend into them."""
        scenes, scene_id = [], "probe"
        for metric, true_id in self.get_probe_scene_ids().items():
            next_id = f"{true_id}_next"
            branches = [{"if": metric.removeprefix("if "), "to": true_id}, {"to": next_id}]
            scenes += [{"id": scene_id, "goto": branches}, {"id": true_id, "goto": next_id}]
            scene_id = next_id
        scenes.append({"id": scene_id, "ending": {"outcome": "survived"}})
        return [scene | {"encounter": "probe"} for scene in scenes]


def _parse_inline_table(source):
    single_line = source.replace("\n", " ")
    return tomllib.loads(f"table = {{ {single_line} }}")["table"]
