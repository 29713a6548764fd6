"""One-line descriptions of each derangement, Edge and Hindrance, for sheets and prompts."""

from lychgate.rule_sets.dread.character import DerangementName
from lychgate.rule_sets.dread.edges import Edge, Hindrance

DERANGEMENT_EFFECTS: dict[DerangementName, str] = {
    "amnesia": "the event is a blank, and that thing frightens afresh each time",
    "angst": "one benny fewer each run",
    "apathy": "never earns a benny for a response",
    "delusional": "a fixed false belief; −1 on wits tests",
    "denial": "−1 on recovery rolls for that fear",
    "distress": "−1 on Fear checks of that fear",
    "flashbacks": "a critical failure brings Shaken and a Terror check",
    "guilt": "−2 on recovery rolls for Regret",
    "habit": "−1 on presence tests, or if Major, Vigor each night against Fatigue",
    "hallucinations": "some of what you are told will be false",
    "infirm": "−2 to resist sickness, poison and exposure",
    "isolation": "takes no role while that thing is about",
    "mood_swings": "−2 on presence tests",
    "nervous": "a Terror check whenever surprised",
    "nightmares": "one night in four is sleepless, and may bring Fatigue",
    "panic_disorder": "any deuce drawn forces a response",
    "phobia": "−2 on trait rolls while that thing is about, or −4 if taken twice",
    "repetition": "three times as likely to be singled out",
    "sociopath": "no Regret checks; −2 on presence tests",
    "trust_issues": "−1 on recovery rolls, and cannot be calmed",
}
# The Edges of recruits and advances, in the order that the automatic downtime plan takes them.
EDGE_EFFECTS: dict[Edge, str] = {
    "brave": "+2 on Fear checks, except of Regret",
    "luck": "one more benny each run",
    "level_headed": "draws two cards and keeps the better",
    "nerves_of_steel": "ignores one wound's penalty",
    "brawny": "+1 Toughness",
    "block": "+1 Parry",
    "combat_reflexes": "+2 to recover from Shaken",
    "alertness": "+2 on tests of notice",
    "charismatic": "+2 on presence tests",
    "fast_healer": "+2 on natural healing",
}
# The Edges that only a party file gives.
COMBAT_EDGE_EFFECTS: dict[Edge, str] = {
    "dodge": "ranged attacks need 1 more to hit",
    "elan": "+2 on Soak rolls and on rerolls bought with a benny",
    "first_strike": "a free blow in the first round, at a foe that is coming for them",
    "frenzy": "may make two hand attacks, each at −2",
    "hard_to_kill": "ignores wound penalties on Vigor rolls against death",
    "marksman": "+2 on shots made on their own turn",
    "quick": "redraws a card of 5 or lower",
    "sweep": "may attack up to three foes, each at −2",
    "harder_to_kill": "Hard to Kill, and survives death by wounds on 4 or more of a d6",
    "improved_block": "+2 Parry",
    "improved_dodge": "ranged attacks need 2 more to hit",
    "improved_first_strike": "First Strike in every round",
    "improved_frenzy": "Frenzy with no penalty",
    "improved_level_headed": "draws three cards and keeps the best",
    "improved_nerves_of_steel": "ignores two wounds' penalties",
    "improved_sweep": "Sweep with no penalty",
}
HINDRANCE_EFFECTS: dict[Hindrance, str] = {
    "anemic": DERANGEMENT_EFFECTS["infirm"],
    "arrogant": "earns a benny for responding with Fight, once a run",
    "bad_luck": DERANGEMENT_EFFECTS["angst"],
    "habit": "−1 on presence tests",
    "major_habit": "Vigor each night against Fatigue",
    "mean": DERANGEMENT_EFFECTS["mood_swings"],
    "yellow": "−2 on Fear checks, except of Regret; a benny for Flight or Appease, once a run",
}
