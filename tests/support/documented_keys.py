"""The documented keys of each `--json` output, as schemas for `find_schema_errors`.

A schema is a type, a `{key: schema}` object that may have further keys, a `{str: schema}` mapping,
or a `[schema]` array.
"""

NUMBER = int | float
HARMS = {
    "sanity": (
        "deep_shock",
        "permanent_loss",
        "mad",
        "flees",
        "failed",
        "unnerved",
        "morale_check",
    ),
    "dread": ("permanent_derangement", "severe_reaction", "failed", "derangement", "jaded"),
}
SAMPLED = {"runs": int, "seed": int, "margin": NUMBER}
FIGHT_RESULTS = dict.fromkeys(("won", "fled", "lost"), NUMBER)
ODDS = {"exact": bool, "horrors": [str]}
ODDS_WITH_FIGHT = ODDS | SAMPLED | {"foes": {str: int}, "fight": FIGHT_RESULTS}
SIMULATE = SAMPLED | {
    "scenario": str,
    "interrupted": bool,
    "endings": {str: NUMBER},
    "outcomes": dict.fromkeys(("victory", "survived", "defeat"), NUMBER),
    "scenes": {str: NUMBER},
    "choices": [{"scene": str, "key": str, "text": str, "times": NUMBER}],
    "fights": {str: FIGHT_RESULTS},
    "sources": [{"scene": str}],
    "unreached": list,
    "untaken": list,
    "unfinished": NUMBER,
    "stuck": list,
    "examples": [{"seed": int | None, "command": str | None}],  # null if no seed was found
}
CHECK = {
    "errors": int,
    "warnings": int,
    "problems": [
        dict.fromkeys(("path", "severity", "code", "message", "fix", "source"), str)
        | {"line": int, "column": int}
    ],
    "unread": [str],
}
BOXES_BY_FEAR = dict.fromkeys(("nausea", "terror", "regret", "trauma"), int)
COMMON_MEMBER_KEYS = {
    "name": str,
    "pronouns": str,
    "leader": bool,
    "retainer": bool,
    "xp": int,
    "fate": str,
    "history": [{"scenario": str, "mark": str, "cause": str}],
}
PARTY_FILE_KEYS = {
    "sanity": {
        **dict.fromkeys(("strength", "dexterity", "constitution"), int),
        **dict.fromkeys(("intelligence", "wisdom", "charisma"), int),
        **dict.fromkeys(("level", "permanent_sanity", "sanity", "morale"), int),
        **dict.fromkeys(("hit_points", "armor_class", "damage"), int),
        "class": str,
        "weapon": str,
        "skills": [str],
        "scars": [str],
    },
    "dread": {
        **dict.fromkeys(("agility", "smarts", "spirit", "strength", "vigor", "weapon"), str),
        "skills": {str: str},
        "edges": [str],
        "hindrances": [str],
        "gun": bool,
        "armor": int,
        "wounds": int,
        "distress": BOXES_BY_FEAR,
        "jaded": BOXES_BY_FEAR,
        "derangements": [
            {"name": str, "fear": str, "permanent": bool, "thing": str, "cause": str, "major": bool}
        ],
    },
}


def build_risk_schema(rule_set, can_die=True):
    """Return the keys common to `odds` and `simulate`."""
    harms = (*HARMS[rule_set], "dies") if can_die else HARMS[rule_set]
    member = {"name": str, "chances": dict.fromkeys(harms, NUMBER), "dies_or_breaks": NUMBER}
    if rule_set == "sanity":
        member |= {"mean_loss": NUMBER, "loss_spread": [NUMBER]}
    return {
        "rules": str,
        "policy": {"name": str, "bennies": str, "jaded": str},
        "verdict": {"grade": str, "words": str},
        "members": [member],
        "party": dict.fromkeys(harms, NUMBER),
        "dies_or_breaks": NUMBER,
        "how_many": {harm: [NUMBER] for harm in harms},
        "sources": [{"cause": str, "harms": {str: NUMBER}}],
    }


def build_save_schema(rule_set):
    """Return the keys of `saves show` that do not depend on the save format."""
    return {
        **dict.fromkeys(("name", "rules", "party", "stage", "scenario", "scene"), str),
        **dict.fromkeys(("seed", "runs", "gold"), int),
        "variables": {str: int | bool | str},
        "items": [str],
        "members": [COMMON_MEMBER_KEYS | PARTY_FILE_KEYS[rule_set]],
        "departed": [{"name": str, "pronouns": str, "fate": str}],
        "endings": {str: [str]},
    }


def find_schema_errors(value, schema, path="$"):
    """Yield a message for each key of `schema` that `value` lacks or holds with another type."""
    expected_type = type(schema) if isinstance(schema, dict | list) else schema
    # Exact types, because isinstance(True, int) holds.
    if type(value) not in getattr(expected_type, "__args__", (expected_type,)):
        yield f"{path}: expected {expected_type}, got {value!r}"
    elif isinstance(schema, list):
        for index, element in enumerate(value):
            yield from find_schema_errors(element, schema[0], f"{path}[{index}]")
    elif isinstance(schema, dict):
        for key, key_schema in expand_mapping_schema(value, schema).items():
            if key in value:
                yield from find_schema_errors(value[key], key_schema, f"{path}.{key}")
            else:
                yield f"{path}.{key}: missing"


def select_documented_keys(value, schema):
    """Return `value` without the keys that `schema` does not list."""
    if isinstance(schema, list):
        return [select_documented_keys(element, schema[0]) for element in value]
    if isinstance(schema, dict):
        key_schemas = expand_mapping_schema(value, schema)
        return {key: select_documented_keys(value[key], key_schemas[key]) for key in key_schemas}
    return value


def expand_mapping_schema(value, schema):
    return dict.fromkeys(value, schema[str]) if str in schema else schema
