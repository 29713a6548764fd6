"""Gives a generated member a background, a want, a voice and bonds, from tables.

The entries name no century and use no pronoun, so they survive a rename or a change of pronouns.
"""

from collections.abc import Collection, Sequence
from typing import TypeVar

from lychgate.dice.random_source import SeededRandomSource
from lychgate.rules.character import VOICES, Character

T = TypeVar("T")

# (background, want)
PERSONAS = (
    (
        "A ferry hand, who once put off with one passenger too many.",
        "to learn the passenger's name",
    ),
    ("A baker's child, sent away at nine for a reason that was never given.", "to be told why"),
    ("A nurse of other people's children. None of them writes.", "to be remembered by one of them"),
    ("A deserter, from a war that ended the following week.", "to go home by the front door"),
    (
        "A bell-ringer, a little deaf, who slept through the night of the fire.",
        "to raise the alarm in time",
    ),
    (
        "A clerk of debts, who knew every family in town by what it owed.",
        "to be welcome in one house",
    ),
    ("A shepherd, who dug all one night in the wrong drift.", "to find somebody alive"),
    ("A twin. The other was the one that people liked.", "to be mistaken for nobody"),
    ("A singer at funerals, paid by the verse.", "to sing at a wedding"),
    (
        "A witness, once, whose word sent a neighbour to prison. It was very nearly true.",
        "to take back one sentence",
    ),
    (
        "A cook on a ship that came home with the stores gone and the crew short.",
        "to enjoy a meal again",
    ),
    ("A mason, who has cut four hundred names and cannot read.", "to write one letter unaided"),
    ("A foundling, named for the street.", "to meet one person with the same face"),
    ("A pedlar of cures, one of which was taken by a child.", "to do one person real good"),
    ("An innkeeper, until the road was moved.", "to see every bed slept in"),
    (
        "A gravedigger's apprentice, who heard something once and went on filling.",
        "to be sure that it was nothing",
    ),
    ("A tailor, engaged for eleven years to someone who is still abroad.", "to stop waiting"),
    ("A miner, brought up on the fifth day. Six went down.", "to deserve it"),
    ("A servant in a great house, dismissed for a theft and never searched.", "to be believed"),
    (
        "A beekeeper, who buried a whole household in one spring and forgot to tell the bees.",
        "to have someone to come home to",
    ),
)
_INITIAL_BONDS = (-1, 1, 1, 1, 2)


def assign_persona(member: Character, others: Sequence[Character]) -> None:
    """Fill in `member`, who is about to join `others`, and give each of them the same bond back.

    The draws are seeded by the member's sheet, so they leave every other random stream unchanged.
    """
    random_source = SeededRandomSource(f"persona {member!r}")

    def choose_unused(items: Sequence[T], used_items: Collection[object]) -> T:
        return random_source.choose_item(
            [item for item in items if item not in used_items] or items
        )

    used_personas = {(other.background, other.want) for other in others}
    member.background, member.want = choose_unused(PERSONAS, used_personas)
    member.voice = choose_unused(VOICES, {other.voice for other in others})
    for other in others:
        bond = random_source.choose_item(_INITIAL_BONDS)
        member.bonds[other.name] = other.bonds[member.name] = bond
