"""The neutral symptom of each scar and derangement, of being unnerved, and of a permanent loss."""

from lychgate.rules.symptoms import Symptom, SymptomKind
from lychgate.rules.types import Fear

SYMPTOM_BY_SCAR: dict[Fear, Symptom] = {
    "nausea": Symptom("false_injury", "Scar of Nausea"),
    "terror": Symptom("false_alarm", "Scar of Terror"),
    "regret": Symptom("insisted_role", "Scar of Regret"),
    "trauma": Symptom("past_choice", "Scar of Trauma"),
}
SYMPTOM_BY_DERANGEMENT: dict[str, SymptomKind] = {
    "angst": "low_odds",
    "apathy": "hidden_odds",
    "delusional": "high_odds",
    "denial": "denied_state",
    "nightmares": "false_waking",
    "trust_issues": "doubted_choice",
}
UNNERVED_SYMPTOM = Symptom("false_choice", "Unnerved")
PERMANENT_LOSS_SYMPTOM = Symptom("blanked_clue", "Lost Sanity")
