"""The neutral symptoms, to which `Character.list_symptoms` maps a rule set's conditions.

A symptom changes only what the player is shown, so the simulator has no counterpart.
`runtime/symptoms.py` schedules them. Their lines are the events `symptom_KIND` and, for
those that the player sees end, `symptom_KIND_ends`, in `narration/symptoms.toml`.
"""

from typing import Literal, NamedTuple

SymptomKind = Literal[
    "blanked_clue", "low_odds", "hidden_odds", "high_odds", "denied_state",
    "stammered_choices", "past_choice", "insisted_role", "craved_choice", "false_choice",
    "false_injury", "refused_role", "wavering", "false_alarm", "false_waking",
    "narrowed_choices", "feared_choice", "repeated_choice", "hidden_minds", "doubted_choice",
]  # fmt: skip


class Symptom(NamedTuple):
    kind: SymptomKind
    source: str  # the display name of the condition that causes it


class SymptomType(NamedTuple):
    """The text of one kind of symptom. All but `description` are narration templates."""

    description: str  # for the character sheet
    notice: str = ""  # above the menu
    note: str = ""  # beside one choice
    role_note: str = ""  # beside the member's name at a `pick`
    extra_labels: tuple[str, ...] = ()  # for a last choice that is not the story's
    is_concealed: bool = False  # the member is not named until the menu is answered


SYMPTOM_TYPES: dict[SymptomKind, SymptomType] = {
    "blanked_clue": SymptomType(
        "an entry of the casebook, or the words of a choice, go blank for a while",
        notice="{name} has lost part of this.",
        extra_labels=("Go over it again with {name}",),
    ),
    "low_odds": SymptomType(
        "the odds shown are sometimes too low",
        note="{name} is sure that it will go wrong",
    ),
    "hidden_odds": SymptomType(
        "the odds are sometimes not shown",
        notice="{name} sees no difference between these.",
        note="all the same to {name}",
    ),
    "high_odds": SymptomType(
        "the odds shown are sometimes too high",
        note="{name} has had a sign that this cannot fail",
    ),
    "denied_state": SymptomType(
        "the party's summary sometimes shows their mind unmarked",
        notice="For now, the party's summary shows {name} as {they} {claims|claim} to be.",
    ),
    "stammered_choices": SymptomType("the choices sometimes come out in a stammer"),
    "past_choice": SymptomType(
        "a menu sometimes has a choice from the night that it happened",
        extra_labels=(
            "Get everyone out, before it happens again",
            "Shout the warning, in time, this time",
            "Go back for the one who was behind you",
        ),
        is_concealed=True,
    ),
    "insisted_role": SymptomType(
        "asks for every role, and for the worst of a choice",
        note="{name} asks to be the one who pays for it",
        role_note="begs to be the one",
    ),
    "craved_choice": SymptomType(
        "a menu sometimes has a choice that is only the craving",
        extra_labels=("Let {name} step away for a minute", "Look the other way, for {name}"),
    ),
    "false_choice": SymptomType(
        "a menu sometimes has a choice that is not there",
        extra_labels=(
            "Follow the child with the lantern",
            "Answer the woman who is calling you",
            "Take the other door, the one that stands open",
            "Ask the man in the wet coat what he wants",
            "Go towards the singing",
            "Pick up the key that is lying at your feet",
        ),
        is_concealed=True,
    ),
    "false_injury": SymptomType(
        "the party's summary sometimes shows an illness in place of their health",
        notice="For now, the party's summary shows {name} as ill as {they} {feels|feel}.",
    ),
    "refused_role": SymptomType(
        "asks to be given no role, and sometimes drops out of the party's summary",
        notice="For now, the party's summary cannot tell you how {name} is.",
        role_note="asks to be left alone",
    ),
    "wavering": SymptomType(
        "sometimes argues both for and against a choice",
        note="{name} was all for this a moment ago, and now will not hear of it",
    ),
    "false_alarm": SymptomType(
        "a horror is sometimes announced when there is none",
        is_concealed=True,
    ),
    "false_waking": SymptomType(
        "a dream sometimes takes the place of the story",
    ),
    "narrowed_choices": SymptomType(
        "the choices are sometimes cut short, until they get their breath",
        extra_labels=("Stop, and help {name} to breathe",),
    ),
    "feared_choice": SymptomType(
        "sometimes pleads against a choice, for no reason that is in the story",
        note="{name} pleads against it: what {they} {fears|fear} lies that way",
    ),
    "repeated_choice": SymptomType(
        "a menu sometimes offers a choice over again",
        is_concealed=True,
    ),
    "hidden_minds": SymptomType(
        "the party's summary sometimes shows no one's state of mind",
        notice="For now, the party's summary shows what {name} sees: bodies, and no minds.",
    ),
    "doubted_choice": SymptomType(
        "a choice must sometimes be made twice",
        is_concealed=True,
    ),
}
# These last for several choices, and change the party's summary. A sheet is always true.
SUMMARY_KINDS: tuple[SymptomKind, ...] = (
    "denied_state", "false_injury", "refused_role", "hidden_minds",
)  # fmt: skip
