"""Parses a horror of an encounter, such as `terror:3+weird@Name` or `terror:3+loss=1d8`."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from lychgate.errors import UsageError
from lychgate.gm_tools import encounter_stats
from lychgate.gm_tools.encounter import BOOLEAN_TAGS, HorrorSpec
from lychgate.name_matching import find_matching_names, normalize_name
from lychgate.rule_sets.registry import DEFAULT_RULE_SET_NAME
from lychgate.rules.types import FEARS, MAX_SEVERITY, Fear, RuleSetStats
from lychgate.text_format import format_list, suggest_closest_match

_TAGS = (*BOOLEAN_TAGS, "thing")
_TAG_SEPARATOR = re.compile(r"\+(?!\s*[dD]?\d)")  # in 1d6+2 or 1d6+d4, the + belongs to the dice
_TRAILING_TAG_PATTERN = re.compile(
    r"\s*\+\s*([a-z]\w*+(?:\s*=(?:[^+]|\+d?\d)*+)?)\s*$", re.IGNORECASE
)
_SEVERITIES = [str(severity) for severity in range(1, MAX_SEVERITY + 1)]
_SHORT_FORM_FEAR: Fear = "terror"
_SYNTAX_HINT = "A horror is FEAR:SEVERITY, such as terror:3, terror:4+weird or regret:1@Name."


def parse_horror_spec(
    text: str,
    member_names: Sequence[str],
    feared_things: Sequence[str] = (),
    rules: str = DEFAULT_RULE_SET_NAME,
) -> HorrorSpec:
    """Parse FEAR:SEVERITY[+TAG...][@NAME] under the rule set `rules`, or raise `UsageError`.

    NAME must match one of `member_names`. A +thing takes its spelling from `feared_things`.
    """
    horror_text, at_sign, witness_text = text.partition("@")
    head, *tags = _TAG_SEPARATOR.split(horror_text)
    while witness_text not in member_names and (
        match := _TRAILING_TAG_PATTERN.search(witness_text)
    ):
        tags.append(match[1])
        witness_text = witness_text[: match.start()]
    try:
        spec = _apply_tags(_parse_head(head, rules), tags, rules)
        witness = _find_witness(witness_text, member_names) if at_sign else ""
    except ValueError as error:
        message = f'"{text[:60]}" is not a horror: {error}'.strip()
        raise UsageError(f"{message}\n{_SYNTAX_HINT}") from None
    return replace(spec, witness=witness, thing=_match_thing(spec.thing, feared_things))


def replace_stats(spec: HorrorSpec, text: str, rules: str) -> HorrorSpec:
    """Return `spec` with the table in `text`: KEY=VALUE pairs, a short form, or "" for none."""
    text = text.strip().removeprefix("+")
    try:
        if re.match(r"[dD]?\d", text) and text not in _SEVERITIES:
            parsed = _parse_head(f"{spec.fear}:{text}", rules)
            return replace(spec, severity=parsed.severity, stats=parsed.stats)
        values = _parse_tags(_TAG_SEPARATOR.split(text) if text else [])
        return replace(spec, stats=_parse_stats(values, rules))
    except ValueError as error:
        raise UsageError(f'"{text[:60]}" cannot be used: {error}'.strip()) from None


def _parse_head(head: str, rules: str) -> HorrorSpec:
    """Parse FEAR:SEVERITY, FEAR:SHORT_FORM or SHORT_FORM."""
    fear_text, colon, level_text = (part.strip() for part in head.lower().partition(":"))
    if not colon and fear_text not in FEARS:
        level_text = fear_text
    fear = next((fear for fear in FEARS if fear == fear_text), None)
    if fear and level_text in _SEVERITIES:
        return HorrorSpec(fear, int(level_text))
    if fear or not colon:
        parse = partial(encounter_stats.parse_short_form, text=level_text)
        try:
            short_form = parse(rules)
        except ValueError as error:
            raise ValueError(f"{error}.") from None
        if short_form:
            severity, table = short_form
            return HorrorSpec(fear or _SHORT_FORM_FEAR, severity, stats=((rules, table),))
        if hint := encounter_stats.describe_accepting_rule_sets(parse, rules):
            raise ValueError(f"it needs a severity from 1 to {MAX_SEVERITY}. {hint}")
    if fear:
        raise ValueError(f"it needs a severity from 1 to {MAX_SEVERITY}.")
    hint = suggest_closest_match(fear_text, FEARS)
    raise ValueError(f"the fears are {format_list(FEARS)}. {hint}")


def _parse_tags(tags: Sequence[str]) -> dict[str, str | None]:
    """Return the value of each key, or None if it has no "="."""
    values: dict[str, str | None] = {}
    for tag in tags:
        key, equals, text = (part.strip() for part in tag.partition("="))
        value = text if equals else None
        if values.setdefault(key.lower(), value) != value:
            raise ValueError(f"it has more than one +{key.lower()[:40]}.")
    return values


def _apply_tags(spec: HorrorSpec, tags: Sequence[str], rules: str) -> HorrorSpec:
    values = _parse_tags(tags)
    if "thing" in values and not values["thing"]:
        raise ValueError("+thing needs a name, as in +thing=ghoul.")
    for tag in BOOLEAN_TAGS:
        if values.get(tag) is not None:
            raise ValueError(f"+{tag} takes no value.")
    stats_values = {key: value for key, value in values.items() if key not in _TAGS}
    for _, table in spec.stats:
        for key, value in encounter_stats.get_stats_values(table).items():
            if stats_values.setdefault(key, str(value)) != str(value):
                raise ValueError(f"it has more than one {key}.")
    return replace(
        spec,
        thing=values.get("thing") or "",
        stats=_parse_stats(stats_values, rules),
        **{tag: tag in values for tag in BOOLEAN_TAGS},
    )


def _parse_stats(values: dict[str, str | None], rules: str) -> RuleSetStats:
    if not values:
        return ()
    texts = {key: "true" if value is None else value for key, value in values.items()}
    parse = partial(encounter_stats.parse_stats, texts=texts)
    try:
        return ((rules, parse(rules)),)
    except ValueError as error:
        keys = encounter_stats.list_stats_keys(rules)
        reason, hint = str(error), encounter_stats.describe_accepting_rule_sets(parse, rules)
        if unknown_keys := [key for key in texts if key not in keys]:
            forms = [*BOOLEAN_TAGS, "thing=NAME", *(f"{key}=VALUE" for key in keys)]
            reason = f"only {format_list(forms, 'or')} can follow a +"
            hint = hint or suggest_closest_match(unknown_keys[0], [*_TAGS, *keys])
        elif bare_keys := [key for key, value in values.items() if not value]:
            reason = f"+{bare_keys[0]} needs a value, after an ="
        raise ValueError(f"{reason.rstrip('.')}. {hint}") from None


def _find_witness(text: str, member_names: Sequence[str]) -> str:
    names = find_matching_names(text.strip(), member_names)
    if len(names) != 1:
        choices = format_list(names or member_names, "or")
        raise ValueError(f"after the @, name one member who can set out: {choices}.")
    return names[0]


def _match_thing(thing: str, feared_things: Sequence[str]) -> str:
    if thing in feared_things:
        return thing
    key = normalize_name(thing)
    return next((feared for feared in feared_things if normalize_name(feared) == key), key)
