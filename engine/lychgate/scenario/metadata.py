"""`ScenarioMetadata`: what the scenario picker displays. See `loader.read_metadata`."""

from msgspec import Struct

from lychgate.text_format import capitalize_first


class ScenarioMetadata(Struct, frozen=True):
    """The subset of `Scenario` fields that is available without compiling the scenes."""

    id: str
    source: str
    title: str
    summary: str
    warnings: tuple[str, ...]
    minutes: int
    parties: dict[str, str]
    author: str = ""
    version: str = ""


def format_byline(author: str, version: str) -> str:
    """Return "By AUTHOR, version VERSION", without whichever part is empty."""
    parts = (author and f"by {author}", version and f"version {version}")
    return capitalize_first(", ".join(filter(None, parts)))
