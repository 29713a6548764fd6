"""The msgspec schema of a campaign's playthroughs. Editors show its docstrings to writers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from lychgate.runtime.autoplay import DEFAULT_POLICY, PLAY_STYLES
from lychgate.scenario.file_schema import Identifier, NonEmptyString, describe_field
from lychgate.writer_tools.playthroughs.file_schema import RuleSetName, Seed

PolicyName = Literal[tuple(PLAY_STYLES)]  # type: ignore[valid-type]


class CampaignPlaythroughSchema(Struct, forbid_unknown_fields=True, kw_only=True):
    """One way through the campaign."""

    name: Annotated[NonEmptyString, describe_field("What it shows.")]
    nights: Annotated[
        list[Identifier], describe_field("The nights' ids, in order. The policy picks any others.")
    ] = []
    use: Annotated[
        dict[str, NonEmptyString],
        describe_field('By part, the name of the playthrough to follow: { mill = "Goes home" }.'),
    ] = {}
    ending: Annotated[
        Identifier, describe_field("The campaign's outcome, or an ending of the finale.")
    ]
    rules: Annotated[RuleSetName | None, describe_field("Default: every rule set.")] = None  # type: ignore[valid-type]
    party: Annotated[
        NonEmptyString | None, describe_field("A ready-made party, or a party file.")
    ] = None
    policy: Annotated[PolicyName, describe_field("Plays whatever no playthrough covers.")] = (  # type: ignore[valid-type]
        DEFAULT_POLICY
    )
    seed: Annotated[Seed, describe_field("Fixes the dice, and the policy's choices.")] = 0


class CampaignPlaythroughFileSchema(Struct, forbid_unknown_fields=True):
    """Playthroughs of a Lychgate campaign."""

    playthrough: Annotated[
        list[CampaignPlaythroughSchema], Meta(min_length=1), describe_field("A way through.")
    ]
