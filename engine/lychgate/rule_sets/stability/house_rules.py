"""The house rules of Stability. A rule reads them as `member.house_rules`."""

from typing import Annotated

from msgspec import Meta, Struct


class HouseRules(Struct, frozen=True, forbid_unknown_fields=True):
    encounter_cap: Annotated[
        bool, Meta(description="An encounter's failures cost no more than its worst horror.")
    ] = True
    shaken_hinders_stability: Annotated[
        bool, Meta(description="Being shaken makes Stability tests harder too.")
    ] = True
