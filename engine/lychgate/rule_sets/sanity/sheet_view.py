"""Builds the `SheetView` that the user interfaces display for a `SanityCharacter`."""

from lychgate.rule_sets.sanity.character import SCORES, SanityCharacter, get_score_modifier
from lychgate.rules.sheet_view import Gauge, SheetView, format_title


def build_sheet_view(member: SanityCharacter) -> SheetView:
    conditions = {
        "Deep shock": member.cowering,
        "Paralysed": member.paralysed,
        "Held": member.is_grabbed,
        f"Drained {member.drained_levels}": member.drained_levels > 0,
        "Unnerved": member.is_unnerved,
        **{format_title(name): True for name in member.derangements},
    }
    mind = [
        ("Sanity", f"{member.sanity} of {member.permanent_sanity}"),
        ("Lost for good", str(max(0, member.wisdom - member.permanent_sanity))),
        ("Scarred by", ", ".join(map(format_title, member.scars)) or "nothing yet"),
    ]
    if member.derangements:
        names = ", ".join(map(format_title, member.derangements))
        mind.append(
            ("Deranged", f"{names}: −{member.derangement_count} on attacks, tests and saves")
        )
    if member.encounter_loss_cap:
        cap_text = f", of {member.encounter_loss_cap} at most so far"
        suffix = cap_text if member.house_rules.encounter_cap else ""
        mind.append(("This encounter", f"{member.encounter_loss} lost{suffix}"))
    if member.retainer:
        mind.append(("Morale", str(member.morale)))
    training = [
        ("Attack", f"{member.attack_bonus:+} to hit, {member.weapon} damage"),
        ("Armour class", str(member.armor_class)),
        ("Save against Death", str(member.death_save)),
        *(
            (f"Save against {format_title(name)}", str(target))
            for name, target in member.saves.items()
            if name != "death"
        ),
        ("Skills", ", ".join(member.skills) or "none"),
        ("Experience", f"{member.xp} XP"),
    ]
    if member.missile.maximum:
        training.append(("Missile", f"{member.missile_bonus:+} to hit, {member.missile} damage"))
    if member.weapon_kinds:
        training.append(("Weapons", ", ".join(member.weapon_kinds)))
    if member.holy_water:
        training.append(("Holy water", f"{member.holy_water_left} of {member.holy_water}"))
    if spells := member.class_stats.spells:
        spell_names = ", ".join(map(format_title, spells))
        training.append(("Spells", f"{spell_names} ({member.spells_left} left today)"))
    if "turn_undead" in member.abilities:
        training.append(("Abilities", "Turn Undead"))
    if entries := member.list_unsimulated_entries():
        training.append(("Not simulated", ", ".join(entries)))
    scores = {score.title(): getattr(member, score) for score in SCORES}
    return SheetView(
        archetype=f"Level {member.level} {member.class_}"
        + (", retainer" if member.retainer else ""),
        summary=", ".join(
            [f"Sanity {member.permanent_sanity}", f"{member.hit_points} hit points", *member.skills]
        ),
        mind=[Gauge("Sanity", member.sanity, member.permanent_sanity)],
        body=[Gauge("HP", member.hit_points - member.damage, member.hit_points)],
        conditions=[name for name, is_active in conditions.items() if is_active],
        sections={
            "Mind": mind,
            "Scores": [
                (name, f"{score} ({get_score_modifier(score):+})") for name, score in scores.items()
            ],
            "Training": training,
        },
    )
