"""Generates random characters with unique names, for downtime and the party editor."""

from collections.abc import Collection

from lychgate.dice.random_source import RandomSource
from lychgate.name_matching import normalize_name
from lychgate.rules.character import Character, Pronouns
from lychgate.rules.rule_set import AnyRuleSet

# No name here appears in a bundled scenario or a ready-made party.
_GIVEN_NAMES: dict[Pronouns, str] = {
    "he": "Anselm Barnaby Caspar Dunstan Emeka Fintan Gregor Hamid Idris Josef Lazlo Osric Ulric",
    "she": "Agnes Brid Constance Dagny Edith Farida Gudrun Hester Ines Katrin Maud Nkechi Odile",
    "they": "Ash Corin Ellis Jory Lark Merrit Sasha Tam",
}
_SURNAMES = (
    "Ashby Brandt Coyle Dacre Farrow Gresley Hale Ibsen Kemp Lund Marl Nye Oyelaran Pike Rudd"
)
_NAMES = [(name, pronouns) for pronouns, names in _GIVEN_NAMES.items() for name in names.split()]


def generate_recruit(
    rule_set: AnyRuleSet, random_source: RandomSource, used_names: Collection[str] = ()
) -> Character:
    """Return a character whose given name is in none of `used_names`.

    When every given name is in use, surnames are appended until the full name is unique.
    """
    normalized_names = set(map(normalize_name, used_names))
    used_name_parts = {part for name in normalized_names for part in name.split()}
    unused = [entry for entry in _NAMES if normalize_name(entry[0]) not in used_name_parts]
    name, pronouns = random_source.choose_item(_NAMES)
    if unused and (name, pronouns) not in unused:
        name, pronouns = random_source.choose_item(unused)
    while normalize_name(name) in normalized_names:
        name = f"{name} {random_source.choose_item(_SURNAMES.split())}"
    member = rule_set.generate_character(random_source, name)
    member.pronouns = pronouns
    return member
