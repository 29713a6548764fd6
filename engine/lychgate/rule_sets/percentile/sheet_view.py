"""Builds the `SheetView` that the user interfaces display for a `PercentileCharacter`."""

from lychgate.rule_sets.percentile.character import (
    CHARACTERISTICS,
    MAX_PERCENTAGE,
    PercentileCharacter,
)
from lychgate.rules.sheet_view import Gauge, SheetView, format_title
from lychgate.text_format import capitalize_first

_WARNING_MARGIN = 5  # at or below it, the panel shows `daily_margin`


def build_sheet_view(member: PercentileCharacter) -> SheetView:
    occupation = capitalize_first(member.occupation or "investigator")
    summary = [f"Sanity {member.sanity}", f"Luck {member.luck}", f"{member.hit_points} hit points"]
    sections = {
        "Mind": _list_mind_rows(member),
        "Characteristics": [
            (key.title(), _format_value(getattr(member, key))) for key in CHARACTERISTICS
        ],
        "Skills": [
            (format_title(name), _format_value(value) + ", marked" * marks)
            for name, value in member.skills.items()
            for marks in [member.successful_skills.count(name)]
        ],
        "Fights": _list_combat_rows(member),
    }
    return SheetView(
        archetype=occupation + ", retainer" * member.retainer,
        summary=", ".join([*summary, *member.skills]),
        mind=[
            Gauge("Sanity", member.sanity, max(1, member.sanity, member.baseline_sanity)),
            Gauge("Luck", member.luck, MAX_PERCENTAGE),
        ],
        body=[Gauge("HP", member.hit_points_left, member.hit_points)],
        conditions=_list_conditions(member),
        sections={heading: rows for heading, rows in sections.items() if rows},
    )


def _format_value(value: int) -> str:
    return f"{value} ({value // 2}/{value // 5})"


def _list_conditions(member: PercentileCharacter) -> list[str]:
    is_near_threshold = member.is_below_baseline and 0 < member.daily_margin <= _WARNING_MARGIN
    conditions = {
        "Dying": member.is_dying,
        "Unconscious": member.is_unconscious and not member.is_dying and member.status != "dead",
        "Paralysed": member.is_paralysed,
        f"Bout: {member.bout}": member.is_in_bout,
        "Indefinitely insane": member.insanity == "indefinite",
        "Temporarily insane": member.insanity == "temporary",
        "Major wound": member.major_wound,
        "Held": member.is_grabbed,
        f"{member.daily_margin} from breaking": is_near_threshold
        and member.insanity != "indefinite",
        "Phobia": member.phobia,
        "Mania": member.mania,
    }
    return [label for label, is_active in conditions.items() if is_active]


def _list_mind_rows(member: PercentileCharacter) -> list[tuple[str, str]]:
    margin = f"losing {member.daily_margin} more brings indefinite insanity"
    rows = {
        "Sanity": f"{member.sanity}; care restores it to {member.baseline_sanity}",
        "Today": margin if member.insanity != "indefinite" else "",
        "Insanity": f"{member.insanity}; any loss brings a bout" if member.is_insane else "",
        "Mythos": f"{member.mythos}; Sanity cannot pass {member.max_sanity}",
        "Luck": str(member.luck),
        "Phobia": member.phobia,
        "Mania": member.mania,
        "Scarred by": ", ".join(map(format_title, member.scars)),
        "Experience": f"{member.xp} XP",
    }
    return [(label, text) for label, text in rows.items() if text]


def _list_combat_rows(member: PercentileCharacter) -> list[tuple[str, str]]:
    shots = f"{member.ammunition - member.shots_fired} of {member.ammunition} shots"
    firearm = f"{member.firearms_skill}%, {member.firearm} damage, {shots}"
    rows = {
        "Melee": f"{member.fighting_skill}%, {member.melee_damage} damage",
        "Gun": firearm if member.firearm.maximum else "",
        "When attacked": "fights back" if member.fights_back else f"dodges, {member.dodge_skill}%",
        "Armour": str(member.armor or ""),
        "Weapons": ", ".join(member.weapon_kinds),
    }
    return [(label, text) for label, text in rows.items() if text]
