"""`Experiment`: the lab's immutable state, which is a party, an encounter and autoplay settings.

Each `with_*` method returns a modified copy, so the lab screen implements undo as a stack.
"""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from lychgate.gm_tools.encounter import Encounter, HorrorSpec
from lychgate.party.house_rules import (
    HouseRuleValues,
    format_assignments,
    get_house_rule_value,
    override_house_rules,
)
from lychgate.party.model import Party
from lychgate.rules.combat import MAX_FOES
from lychgate.rules.types import MAX_SEVERITY
from lychgate.runtime.autoplay import Autoplay
from lychgate.shell_command import format_command

ROUGH_RUNS = 100  # sample size for the first answer about a fight
LAB_RUNS = 1_000  # sample size for the refined answer, and for advice
DEFAULT_HORROR = HorrorSpec("terror", 3)

# A horror's index, whose level is its severity, or a foe's id, whose level is its count.
Parameter = int | str


class Experiment(Struct, frozen=True):
    party_reference: str  # the PARTY argument of `lychgate odds`
    party: Party  # from Party.copy_for_new_run
    encounter: Encounter = Encounter((DEFAULT_HORROR,))
    autoplay: Autoplay = Autoplay()
    original_party: Party | None = None  # `party` before any house rule was overridden

    @property
    def house_rule_overrides(self) -> HouseRuleValues:
        """The house rules of `party` that differ from those of `party_reference`."""
        original = self.original_party or self.party
        return {
            key: value
            for key in original.house_rules | self.party.house_rules
            if (value := get_house_rule_value(self.party, key))
            != get_house_rule_value(original, key)
        }

    def list_set_options(self) -> list[tuple[str, str]]:
        return [("--set", text) for text in format_assignments(self.house_rule_overrides)]

    @property
    def member_names(self) -> list[str]:
        return [member.name for member in self.party.members]

    @property
    def parameters(self) -> list[Parameter]:
        return [*range(len(self.encounter.horror_specs)), *dict(self.encounter.foes)]

    def get_level(self, parameter: Parameter) -> int:
        if isinstance(parameter, int):
            return self.encounter.horror_specs[parameter].severity
        return dict(self.encounter.foes).get(parameter, 0)

    def get_max_level(self, parameter: Parameter) -> int:
        if isinstance(parameter, int):
            return MAX_SEVERITY
        return MAX_FOES - sum(count for foe, count in self.encounter.foes if foe != parameter)

    def with_level(self, parameter: Parameter, level: int) -> Self:
        """Set the level of `parameter`. Level 0 removes the horror or foe."""
        if isinstance(parameter, str):
            counts = dict(self.encounter.foes) | {parameter: level}
            foes = tuple((foe, count) for foe, count in counts.items() if count)
            return replace(self, encounter=Encounter(self.encounter.horror_specs, foes))
        spec = self.encounter.horror_specs[parameter]
        if level != spec.severity:  # `stats` would override the new severity
            spec = replace(spec, severity=level, stats=())
        return self._splice_horrors(parameter, [spec] if level else [])

    def with_level_offset(self, parameter: Parameter, offset: int) -> Self:
        return self.with_level(
            parameter,
            max(1, min(self.get_max_level(parameter), self.get_level(parameter) + offset)),
        )

    def with_horror(self, index: int, spec: HorrorSpec) -> Self:
        """Replace the horror at `index`, or append `spec` if `index` is the horror count."""
        return self._splice_horrors(index, [spec])

    def with_party(self, reference: str, party: Party) -> Self:
        """Replace the party, and clear each `witness` and `stats` that cannot apply to it."""
        changed = replace(
            self, party_reference=reference, party=party.copy_for_new_run(), original_party=None
        )
        for index, spec in enumerate(self.encounter.horror_specs):
            witness = spec.witness if spec.witness in changed.member_names else ""
            stats = spec.stats if party.rules == self.party.rules else ()
            changed = changed.with_horror(index, replace(spec, witness=witness, stats=stats))
        return changed

    def with_house_rules(self, overrides: HouseRuleValues) -> Self:
        if not overrides:
            return self
        party = override_house_rules(self.party, overrides).copy_for_new_run()
        return replace(self, party=party, original_party=self.original_party or self.party)

    def format_command(self) -> str:
        """Return the `lychgate odds` command that computes the same odds."""
        encounter, autoplay, default_autoplay = self.encounter, self.autoplay, Autoplay()
        options = [("--foe", f"{foe}:{count}") for foe, count in encounter.foes]
        options += self.list_set_options()
        for decision_type in self.party.rule_set.flag_decision_types:
            name = autoplay.get_strategy_name(decision_type)
            if name != decision_type.default_strategy.name:
                options.append((f"--{decision_type.flag}", name))
        if encounter.foes:
            if autoplay.name != default_autoplay.name:
                options.append(("--policy", autoplay.name))
            options.append(("--runs", str(LAB_RUNS)))
        return format_command(
            "odds", [self.party_reference, *map(str, encounter.horror_specs)], options
        )

    def _splice_horrors(self, index: int, specs: list[HorrorSpec]) -> Self:
        old = self.encounter
        new = Encounter(
            (*old.horror_specs[:index], *specs, *old.horror_specs[index + 1 :]), old.foes
        )
        return replace(self, encounter=new)
