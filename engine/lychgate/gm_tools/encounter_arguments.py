"""Parses the HORROR and `--foe` arguments of `lychgate odds`, and reports tags with no effect."""

import re
from collections.abc import Iterable, Sequence

from lychgate.errors import UsageError
from lychgate.gm_tools.encounter import (
    BOOLEAN_TAGS,
    Encounter,
    HorrorSpec,
    list_feared_things,
    parse_foes,
)
from lychgate.gm_tools.horror_notation import parse_horror_spec
from lychgate.party.model import Party
from lychgate.shell_command import format_shell_command
from lychgate.text_format import suggest_closest_match

# One argument may hold several horror specs, separated by whitespace or commas.
_HORROR_SEPARATOR = re.compile(r"[\s,]++(?=\w++:|[\w+-]++/|$)")


def parse_encounter(
    horror_arguments: Iterable[str], foe_arguments: Sequence[str], party: Party
) -> Encounter:
    member_names = [member.name for member in party.members]
    parts = (
        part for argument in horror_arguments for part in _split_horrors(argument, member_names)
    )
    horror_specs = tuple(_parse_horror(part, member_names, party) for part in parts if part)
    encounter = Encounter(horror_specs, parse_foes(foe_arguments))
    if not encounter.horror_specs and not encounter.foes:
        raise UsageError("Give a horror, such as terror:3, or a foe, such as --foe ghoul:2.")
    return encounter


def _split_horrors(argument: str, member_names: list[str]) -> list[str]:
    """Split `argument` into horror specs. A member name after "@" may contain a separator."""
    horrors, at_sign, witness = argument.partition("@")
    if witness not in member_names:
        return _HORROR_SEPARATOR.split(argument)
    *leading_specs, last_spec = _HORROR_SEPARATOR.split(horrors)
    return [*leading_specs, last_spec + at_sign + witness]


def _parse_horror(argument: str, member_names: list[str], party: Party) -> HorrorSpec:
    """Parse one horror spec. If it is a bestiary id, the error suggests `--foe`."""
    try:
        return parse_horror_spec(argument, member_names, list_feared_things(party), party.rules)
    except UsageError as error:
        from lychgate.scenario.loader import load_bestiary

        if argument.partition(":")[0].lower() in load_bestiary():
            option = format_shell_command(["--foe", re.split("[+@]", argument)[0]])
            raise UsageError(f"For a fight, each foe needs its own --foe: {option}") from error
        raise


def list_unused_tag_warnings(party: Party, encounter: Encounter) -> list[str]:
    rule_set, feared_things = party.rule_set, list_feared_things(party)
    warnings = [
        f"+{tag} has no effect under {rule_set.title}."
        for tag in (*BOOLEAN_TAGS, "thing")
        if tag not in rule_set.horror_tags
        and any(getattr(spec, tag) for spec in encounter.horror_specs)
    ]
    things = [spec.thing for spec in encounter.horror_specs if spec.thing]
    for thing in things if "thing" in rule_set.horror_tags else ():
        if thing not in feared_things and things.count(thing) == 1:
            hint = suggest_closest_match(thing, feared_things)
            warnings.append(f'No member starts with a fear of "{thing}". {hint}'.strip())
    return warnings
