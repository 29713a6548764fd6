"""The house rules of Creeping Dread. A rule reads them as `member.house_rules`."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_BOXES = 5


class DreadHouseRules(
    Struct, frozen=True, cache_hash=True, omit_defaults=True, forbid_unknown_fields=True
):
    bennies: Annotated[
        int, Meta(ge=0, le=10, description="A Wild Card's bennies at the start of each run.")
    ] = 3
    boxes: Annotated[
        int, Meta(ge=1, le=MAX_BOXES, description="The boxes of Distress for each fear.")
    ] = 3
    jaded_skips_checks: Annotated[
        bool, Meta(description="Jaded above a horror's penalty passes without a roll.")
    ] = True
