"""The mental illnesses, the one that each horror causes, and their neutral symptoms."""

from typing import Literal, get_args

from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import Fear, Horror

Illness = Literal["obsession", "nightmares", "guilt", "flashbacks", "delusion", "amnesia"]
ILLNESSES: tuple[Illness, ...] = get_args(Illness)

_ILLNESS_BY_FEAR: dict[Fear, Illness] = {
    "nausea": "obsession",
    "terror": "nightmares",
    "regret": "guilt",
    "trauma": "flashbacks",
}
SYMPTOM_BY_ILLNESS: dict[Illness, Symptom] = {
    "obsession": Symptom("repeated_choice", "Obsession"),
    "nightmares": Symptom("false_waking", "Nightmares"),
    "guilt": Symptom("insisted_role", "Guilt"),
    "flashbacks": Symptom("past_choice", "Flashbacks"),
    "delusion": Symptom("false_choice", "Delusion"),
    "amnesia": Symptom("blanked_clue", "Amnesia"),
}
SHAKEN_SYMPTOM = Symptom("stammered_choices", "Shaken")


def get_illness(horror: Horror) -> Illness:
    if horror.cosmic:
        return "amnesia"
    return "delusion" if horror.weird else _ILLNESS_BY_FEAR[horror.fear]
