"""Names of spells, abilities and saves on a sheet: those that the rules read, and near misses."""

from lychgate.rules.skills import RuleSkills, get_skill_key

SPELLS = ("cure_light_wounds", "remove_fear", "magic_missile")
ABILITIES = ("turn_undead",)
SAVES = ("death", "poison", "paralysis", "spells")


def normalize_entry(key: str, entry: str, known_names: tuple[str, ...]) -> str:
    """Return the element of `known_names` that `entry` spells, or else `entry` as typed.

    Raise ValueError, which names the party-file `key`, if `entry` is empty or a near miss.
    """
    if entry in known_names:
        return entry
    name_by_key = {name.replace("_", ""): name for name in known_names}
    entry_key = get_skill_key(entry.replace("_", " ").replace("-", " "))
    if not entry_key:
        raise ValueError(f"{key} has an empty entry")
    if intended_key := RuleSkills(tuple(name_by_key)).find_intended_skill(entry_key):
        intended_name = name_by_key[intended_key].replace("_", " ")
        raise ValueError(
            f'"{entry}" in {key} is a near miss of "{intended_name}", which the rules read'
        )
    return name_by_key.get(entry_key) or " ".join(entry.split())


def normalize_entries(key: str, entries: list[str], known_names: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(normalize_entry(key, entry, known_names) for entry in entries))


def normalize_saves(saves: dict[str, int]) -> dict[str, int]:
    normalized_saves: dict[str, int] = {}
    for entry, target in saves.items():
        if (name := normalize_entry("saves", entry, SAVES)) in normalized_saves:
            raise ValueError(f'saves has "{name}" twice')
        normalized_saves[name] = target
    return normalized_saves
