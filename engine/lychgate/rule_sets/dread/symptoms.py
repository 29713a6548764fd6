"""The neutral symptom of each derangement."""

from lychgate.rules.symptoms import SymptomKind

SYMPTOM_BY_DERANGEMENT: dict[str, SymptomKind] = {
    "amnesia": "blanked_clue",
    "angst": "low_odds",
    "apathy": "hidden_odds",
    "delusional": "high_odds",
    "denial": "denied_state",
    "distress": "stammered_choices",
    "flashbacks": "past_choice",
    "guilt": "insisted_role",
    "habit": "craved_choice",
    "hallucinations": "false_choice",
    "infirm": "false_injury",
    "isolation": "refused_role",
    "mood_swings": "wavering",
    "nervous": "false_alarm",
    "nightmares": "false_waking",
    "panic_disorder": "narrowed_choices",
    "phobia": "feared_choice",
    "repetition": "repeated_choice",
    "sociopath": "hidden_minds",
    "trust_issues": "doubted_choice",
}
