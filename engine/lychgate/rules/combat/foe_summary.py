"""What the player is told of the foes before a round: their conditions and intents, no numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lychgate.rules.combat import shared_rules
from lychgate.rules.combat.interface import AnyCombatRules
from lychgate.rules.combat.state import FoeState
from lychgate.rules.grammar import is_plural_name
from lychgate.rules.types import Foe
from lychgate.text_format import format_list

MAX_INDIVIDUAL_FOES = 6  # above this, the foes of one kind share a summary
_DEFAULT_ATTACK_NAMES = {
    "paralysis": "a paralysing touch",
    "drain": "a draining touch",
    "poison": "poison",
    "grab": "a crushing grip",
}


class FoeSummary(NamedTuple):
    """One foe, or all of one kind."""

    name: str
    is_plural: bool
    conditions: str
    victims: str  # "" if it will not attack this round
    weapons: str


class ActiveFoe(NamedTuple):
    state: FoeState
    definition: Foe
    victim_name: str  # "" if it is surprised


def describe_attacks(attacks: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Format (name, abilities) pairs for an intent, such as "claws and bite (poison)"."""
    labels = []
    for name, abilities in attacks:
        if name:
            labels.append(f"{name} ({', '.join(abilities)})" if abilities else name)
        else:
            labels += (_DEFAULT_ATTACK_NAMES[ability] for ability in abilities)
    return format_list(list(dict.fromkeys(labels))) if labels else ""


def list_foe_conditions(foe_state: FoeState) -> list[str]:
    conditions = []
    if foe_state.health < foe_state.initial_health:
        is_badly_hurt = 2 * foe_state.health <= foe_state.initial_health
        conditions.append("badly hurt" if is_badly_hurt else "hurt")
    conditions += foe_state.list_conditions()
    return conditions + ["stunned"] * foe_state.is_stunned + ["exposed"] * foe_state.is_exposed


def summarize_foes(rules: AnyCombatRules, foes: Sequence[ActiveFoe]) -> list[FoeSummary]:
    groups: dict[object, list[ActiveFoe]] = {}
    for index, foe in enumerate(foes):
        key = index if len(foes) <= MAX_INDIVIDUAL_FOES else foe.definition.id
        groups.setdefault(key, []).append(foe)
    return [_summarize_group(rules, group) for group in groups.values()]


def _summarize_group(rules: AnyCombatRules, group: Sequence[ActiveFoe]) -> FoeSummary:
    conditions = Counter(
        condition
        for foe in group
        for condition in list_foe_conditions(foe.state) + ["surprised"] * (not foe.victim_name)
    )
    attackers = [foe for foe in group if foe.victim_name and not foe.state.is_stunned]
    victims = Counter(foe.victim_name for foe in attackers)
    weapons = " or ".join(dict.fromkeys(filter(None, (_get_weapon(rules, f) for f in attackers))))
    foe_state, foe, _ = group[0]
    if len(group) == 1:
        is_plural = is_plural_name(foe.name) if foe.plural is None else foe.plural
        return FoeSummary(
            foe_state.name, is_plural, ", ".join(conditions), ", ".join(victims), weapons
        )
    return FoeSummary(
        f"{len(group)} of {foe.plural_name}" if foe.plural_name else f"{foe.name} ×{len(group)}",
        True,
        ", ".join(f"{count} {condition}" for condition, count in conditions.items()),
        ", ".join(
            f"{name} ×{count}" if count > 1 else name for name, count in victims.most_common()
        ),
        weapons,
    )


def _get_weapon(rules: AnyCombatRules, foe: ActiveFoe) -> str:
    if shared_rules.will_cause_fear(foe.state, foe.definition):
        return "a spell of fear"
    return rules.describe_attack(foe.state, foe.definition)
