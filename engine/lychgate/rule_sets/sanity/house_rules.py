"""The house rules of old-school Sanity. A rule reads them as `member.house_rules`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class SanityHouseRules(
    Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True
):
    encounter_cap: Annotated[
        bool, Meta(description="An encounter costs no more than its worst horror can roll.")
    ] = True
    minimum_loss: Annotated[
        int, Meta(ge=0, le=10, description="The Sanity that a horror takes even on a miss.")
    ] = 0
    shock_threshold: Annotated[
        int, Meta(ge=-30, le=0, description="A loss that leaves this Sanity or less is deep shock.")
    ] = -6
    shock_effect: Annotated[
        Literal["cower", "flee", "act"],
        Meta(description="In deep shock they cower, flee for the rest of the run, or act."),
    ] = "cower"
    shock_derangement: Annotated[
        bool, Meta(description="Deep shock brings a derangement: −1 on attacks, tests and saves.")
    ] = False
    cosmic_permanent_loss: Annotated[
        bool, Meta(description="A cosmic horror takes 1 permanent Sanity, hit or miss.")
    ] = True
    roll_under: Annotated[
        bool, Meta(description="The player rolls the d20, and holds at or under their Sanity.")
    ] = False
    recovery: Annotated[
        Literal["paid", "full"],
        Meta(description="Between runs, Sanity above 0 is paid for, or comes back in full."),
    ] = "paid"
