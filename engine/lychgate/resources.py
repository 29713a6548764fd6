"""Paths of the bundled scenarios and the bestiary, in a wheel or in a source checkout."""

from functools import cache
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel has the data inside the package; a checkout has it beside engine/.
_DATA_DIRECTORY = (
    _PACKAGE_DIRECTORY
    if (_PACKAGE_DIRECTORY / "scenarios").is_dir()
    else _PACKAGE_DIRECTORY.parent.parent
)

SCENARIOS_DIRECTORY = _DATA_DIRECTORY / "scenarios"
BESTIARY_PATH = SCENARIOS_DIRECTORY / "bestiary.toml"
DEFAULT_SCENARIO_ID = "ghoul-vigil"
DEFAULT_CAMPAIGN_ID = "the-wake"
CAMPAIGN_FILE_NAME = "campaign.toml"


def list_scenario_ids() -> list[str]:
    """Return the ids of the bundled single stories: the default first, then alphabetically."""
    ids = (path.name for path in _list_directories() if not (path / CAMPAIGN_FILE_NAME).exists())
    return sorted(ids, key=lambda name: (name != DEFAULT_SCENARIO_ID, name))


def list_campaign_ids() -> list[str]:
    """Return the ids of the bundled campaigns: the default first, then alphabetically."""
    ids = (path.name for path in _list_directories() if (path / CAMPAIGN_FILE_NAME).exists())
    return sorted(ids, key=lambda name: (name != DEFAULT_CAMPAIGN_ID, name))


@cache
def get_bundled_paths() -> dict[str, Path]:
    """Return the path of each bundled campaign, story and campaign part, by id."""
    paths = {name: SCENARIOS_DIRECTORY / name for name in list_campaign_ids() + list_scenario_ids()}
    for campaign_id in list_campaign_ids():
        for path in sorted(paths[campaign_id].iterdir()):
            is_part_file = path.suffixes == [".toml"] and path.name != CAMPAIGN_FILE_NAME
            if is_part_file or (path.is_dir() and any(path.glob("*.toml"))):
                paths[path.stem] = path
    return paths


def _list_directories() -> list[Path]:
    paths = SCENARIOS_DIRECTORY.iterdir() if SCENARIOS_DIRECTORY.is_dir() else ()
    return [path for path in paths if path.is_dir()]
