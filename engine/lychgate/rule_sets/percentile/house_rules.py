"""The house rules of Percentile Sanity."""

from typing import Annotated

from msgspec import Meta, Struct


class PercentileHouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    luck_spends: Annotated[bool, Meta(description="Luck can buy a failed test.")] = True
    pushed_rolls: Annotated[bool, Meta(description="A failed test can be pushed once.")] = True
    cap_per_thing: Annotated[
        bool, Meta(description="In one run, one thing costs no more than its worst loss can roll.")
    ] = True
    temporary_threshold: Annotated[
        int, Meta(ge=1, le=99, description="The loss to one horror that risks temporary insanity.")
    ] = 5
