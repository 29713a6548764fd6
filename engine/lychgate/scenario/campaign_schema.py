"""The msgspec schema of a campaign file. Docstrings and descriptions are shown by editors."""

from typing import Annotated

from msgspec import Meta

from lychgate.rules.types import MAX_SEVERITY
from lychgate.scenario.file_schema import (
    BaseSchema,
    CheckModifier,
    Identifier,
    NonEmptyString,
    describe_field,
)

MAX_NIGHTS = 50

PartReference = Annotated[str, Meta(min_length=1, max_length=1_000)]


class RiseSchema(BaseSchema):
    """What is harder from one night on, until a later entry replaces this one."""

    night: Annotated[
        int, Meta(ge=1, le=MAX_NIGHTS + 1), describe_field("The first night that it applies to.")
    ]
    severity: Annotated[
        int,
        Meta(ge=0, le=MAX_SEVERITY - 1),
        describe_field(f"Added to every horror's severity, up to {MAX_SEVERITY}."),
    ] = 0
    modifier: Annotated[CheckModifier, describe_field("Added to every test.")] = 0
    unusual: Annotated[bool, describe_field("Being hardened does not spare the roll.")] = False


class CampaignSchema(BaseSchema):
    """What the campaign is, and the scenarios that it joins."""

    title: Annotated[NonEmptyString, describe_field("Its name.")]
    nights: Annotated[
        tuple[PartReference, ...],
        Meta(min_length=1, max_length=MAX_NIGHTS),
        describe_field("Bundled ids, or paths beside this file. The player picks the order."),
    ]
    id: Annotated[
        Identifier | None, describe_field("What saves know it by. Default: the file's name.")
    ] = None
    author: Annotated[str, describe_field("Who wrote it.")] = ""
    version: Annotated[str, describe_field('Its version, such as "1.1".')] = ""
    summary: Annotated[str, describe_field("A line or two for the picker.")] = ""
    warnings: Annotated[tuple[str, ...], describe_field("Content warnings.")] = ()
    party: Annotated[
        dict[str, Identifier], describe_field("By rule set: a bundled party, or a party file.")
    ] = {}
    prologue: Annotated[PartReference | None, describe_field("Played once, first.")] = None
    interlude: Annotated[
        PartReference | None, describe_field("Played after each night, in place of downtime.")
    ] = None
    finale: Annotated[
        PartReference | None, describe_field("Played when every night has been played.")
    ] = None
    epilogue: Annotated[
        PartReference | None, describe_field("Played at any end of the campaign.")
    ] = None
    rise: Annotated[tuple[RiseSchema, ...], describe_field("What is harder on later nights.")] = ()


class CampaignFileSchema(BaseSchema):
    """A Lychgate campaign."""

    campaign: Annotated[CampaignSchema, describe_field("What the campaign is.")]
