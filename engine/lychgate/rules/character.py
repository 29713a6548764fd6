"""`Character`, the base class of each rule set's character, with its statuses and pronouns.

The engine reads a character only through the members defined here.
"""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from lychgate.rules.symptoms import Symptom
from lychgate.rules.types import Response

CharacterStatus = Literal[
    "present", "away", "waiting", "fled", "out", "quit", "coma", "mad", "dead"
]
Pronouns = Literal["he", "she", "they", "it"]
Name = Annotated[str, Meta(min_length=1, max_length=40, description="What the story calls them.")]

MAX_XP = 10**9
MAX_BOND = 3
HARDENED_HORROR_COUNT = 3
Bond = Annotated[int, Meta(ge=-MAX_BOND, le=MAX_BOND)]
Voice = Literal["", "dry", "devout", "blunt", "gentle", "proud", "anxious"]
VOICES: tuple[Voice, ...] = get_args(Voice)[1:]

# Sentinel default for a field whose value is computed from other fields.
DERIVED = -(10**9)

PERMANENT_STATUSES: tuple[CharacterStatus, ...] = ("quit", "coma", "mad", "dead")
STATUS_LABELS: dict[CharacterStatus, str] = {
    "away": "Away",
    "waiting": "Waiting",
    "fled": "Fled",
    "out": "Senseless",
    "quit": "Quit",
    "coma": "In a coma",
    "mad": "Mad",
    "dead": "Dead",
}
PRONOUN_FORMS = ("they", "them", "their", "theirs", "themself")
_PRONOUNS = {
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "they": PRONOUN_FORMS,
}


class Character(Struct, kw_only=True, tag_field="rules", forbid_unknown_fields=True):
    """A party member. A rule set subclasses it, with the rule set's name as the `tag`.

    A field with a `description` is a party-file key; the others are runtime state. All fields
    are saved. An overridden property or method must depend only on this character's fields and
    change none, because the simulator caches its results.
    """

    name: Name
    pronouns: Annotated[Pronouns, Meta(description="he, she, they or it.")] = "they"
    leader: Annotated[bool, Meta(description="Leads while present.")] = False
    retainer: Annotated[bool, Meta(description="Hired help, not a player character.")] = False
    xp: Annotated[int, Meta(ge=0, le=MAX_XP, description="Experience points.")] = 0
    status: CharacterStatus = "present"
    failed_last_horror: bool = False
    response: Response | Literal[""] = ""  # to the latest horror
    horror_impact: int = 0  # of the latest horror: 0, or SCARRED, DERANGED or BROKEN
    withstood_horror_count: int = 0  # severe themed ones, up to HARDENED_HORROR_COUNT
    # Triggers, by theme. Separate dicts let a traced rule read one depth and no text.
    trigger_depths: dict[str, int] = {}
    trigger_causes: dict[str, str] = {}
    trigger_places: dict[str, str] = {}
    faced_themes: list[str] = []  # each theme that the member has ever faced down
    current_place: str = ""  # of the latest run with themes
    waiting_theme: str = ""  # while "waiting": the theme that the member will not go near
    background: Annotated[
        str, Meta(max_length=400, description="Who they were before, in a sentence or two.")
    ] = ""
    want: Annotated[
        str, Meta(max_length=120, description='Completes "They want", as in: to be forgiven.')
    ] = ""
    voice: Annotated[Voice, Meta(description=f"How they speak: {', '.join(VOICES)}.")] = ""
    bonds: Annotated[
        dict[str, Bond], Meta(description="From -3 to 3, by the name of another member.")
    ] = {}
    # What the member holds against, or owes to, another, by name. An empty string is none.
    grudges: dict[str, str] = {}
    debts: dict[str, str] = {}
    lost_at: str = ""  # the place of the run in which the member was permanently lost

    @property
    def is_present(self) -> bool:
        return self.status == "present"

    @property
    def can_act(self) -> bool:
        """Whether the member can roll and fight now. It must imply `is_present`."""
        return self.is_present

    @property
    def can_continue(self) -> bool:
        """Whether the member is a player character who may act again in this run."""
        return not self.retainer and self.status in ("present", "away", "waiting")

    @property
    def injury(self) -> float:
        """Physical harm, from 0 (unhurt) to 1 (the most that can be taken)."""
        return 0.0

    @property
    def composure(self) -> float:
        """Mental health, from 1 (unaffected) down to 0."""
        return 1.0

    @property
    def target_weight(self) -> int:
        """The positive weight of this member in a random choice of victim or role."""
        return 1

    @property
    def avoids_roles(self) -> bool:
        """Whether the member is assigned a role only if no other member is eligible."""
        return False

    @property
    def is_hardened(self) -> bool:
        """Whether the member has withstood so much that they have stopped feeling it."""
        return self.withstood_horror_count >= HARDENED_HORROR_COUNT

    @property
    def can_advance(self) -> bool:
        """Whether the member has earned an advance that they have not taken."""
        return False

    @property
    def deepest_theme(self) -> str:
        """The theme of the deepest trigger, the first by name on a tie, or "" if none."""
        depths = {theme: depth for theme, depth in self.trigger_depths.items() if depth}
        return max(sorted(depths), key=depths.__getitem__, default="")

    def get_trigger_depth(self, theme: str = "") -> int:
        """Return the depth of the trigger on `theme`, or of the deepest if it is empty."""
        return self.trigger_depths.get(theme or self.deepest_theme, 0)

    def has_skill(self, skill: str) -> bool:
        """Return whether the sheet lists `skill`, ignoring case and spacing."""
        return False

    def get_trait_rating(self, trait: str) -> int:
        """Return one of the scenario language's `TRAITS` from −2 to 3, where 0 is ordinary."""
        return 0

    def list_unsimulated_entries(self) -> list[str]:
        """Return the sheet's entries that are kept and shown, but that no rule reads."""
        return []

    def find_house_rule_conflicts(self) -> dict[tuple[str, ...], str]:
        """Map the key path of each sheet value that the house rules forbid to the cause."""
        return {}

    def has_scar(self, fear: str = "") -> bool:
        """Return whether `fear`, or any fear if it is empty, has left a lasting effect."""
        return False

    def has_derangement(self, name: str = "") -> bool:
        """Return whether the derangement `name`, or any if it is empty, is in effect."""
        return False

    def list_intrusion_kinds(self) -> list[str]:
        """Return the kinds of intrusion to narrate. Each needs an `intrusion_KIND` event."""
        return []

    def list_symptoms(self) -> list[Symptom]:
        """Map the conditions in effect to neutral symptoms, with no kind listed twice."""
        return []

    def list_forgotten_causes(self) -> list[str]:
        """Return the names of the horrors to hide in this member's history."""
        return []

    def get_pronoun(self, form: str) -> str:
        """Return the pronoun for `form`, one of PRONOUN_FORMS, capitalized if `form` is."""
        word = _PRONOUNS[self.pronouns][PRONOUN_FORMS.index(form.lower())]
        return word.capitalize() if form[0].isupper() else word

    def conjugate_verb(self, singular: str, plural: str) -> str:
        return plural if self.pronouns == "they" else singular

    def get_leader_priority(self) -> int:
        """Return a sort key: the first member with the lowest value is the leader."""
        return 4 * (not self.is_present) + 2 * self.retainer + (not self.leader)
