"""Resolves a party reference, such as the value of `--party`, to a `Party`.

A reference is a bundled party id, a file path, a user party id or a save name. The storage modules
are imported lazily, to keep start-up fast for commands that read no save.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from lychgate import source_files
from lychgate.campaign.command_hints import SAVE_PREFIX
from lychgate.campaign.storage.paths import get_saves_directory
from lychgate.errors import LychgateError, UsageError
from lychgate.name_matching import normalize_name
from lychgate.party.file_format import read_party_file
from lychgate.party.model import Party
from lychgate.rule_sets.registry import (
    DEFAULT_RULE_SET_NAME,
    get_bundled_party_files,
    list_bundled_party_ids,
)
from lychgate.scenario.discovery import PARTY_SUFFIX
from lychgate.shell_command import quote_argument
from lychgate.text_format import format_list, format_suggestion, suggest_closest_match

DEFAULT_PARTY_ID_TEMPLATE = "watch-{rules}"
READY_MADE_PREFIX = "ready-made:"


def get_user_party_path(party_id: str) -> Path:
    """Return the path for a party created in the app, in the saves directory."""
    return get_saves_directory() / f"{party_id}{PARTY_SUFFIX}"


def list_user_party_files() -> dict[str, Path]:
    files = sorted(get_saves_directory().glob(f"*{PARTY_SUFFIX}"))
    return {file.name.removesuffix(PARTY_SUFFIX): file for file in files}


def find_party_file(reference: str | Path) -> Path | None:
    if isinstance(reference, str):
        party_id = reference.removeprefix(READY_MADE_PREFIX)
        if party_id in list_bundled_party_ids():
            return get_bundled_party_files()[party_id]
    if source_files.is_file(reference):
        return Path(reference)
    return list_user_party_files().get(str(reference))


def load_party(reference: str | Path) -> Party:
    """Load the party as stored. Use `Party.copy_for_new_run` before starting a run with it."""
    if isinstance(reference, str) and (spellings := find_conflicting_spellings(reference)):
        choices = (
            f"\n  {quote_argument(spelling)}  for {describe_party_source(spelling)}"
            for spelling in spellings
        )
        raise UsageError(f'The party "{reference}" is ambiguous. Type one of:{"".join(choices)}')
    if file := find_party_file(reference):
        return read_party_file(file)
    from lychgate.campaign.storage.store import SaveStore, list_save_names

    save = SaveStore(str(reference))
    if save.exists():
        return save.read().get_state().party
    ids = list_bundled_party_ids()
    if os.path.isfile(file_name := f"{reference}{PARTY_SUFFIX}"):  # noqa: PTH113
        advice = format_suggestion(file_name)
    else:
        advice = suggest_closest_match(
            str(reference), [*ids, *list_user_party_files(), *list_save_names()]
        )
    advice = advice or f"Give a party file, a save, or one of {format_list(ids, 'or')}."
    raise LychgateError(f'There is no party "{reference}". {advice}')


def load_declared_party(reference: str) -> Party:
    """Load a party that a scenario or a default names. A save never shadows one."""
    return load_party(find_party_file(reference) or reference)


def find_conflicting_spellings(reference: str) -> list[str]:
    """If `reference` matches a save and another party, return an unambiguous spelling of each."""
    if reference.startswith((SAVE_PREFIX, READY_MADE_PREFIX, "./")):
        return []
    if Path(reference).is_absolute() or not _may_match_save(reference):
        return []
    from lychgate.campaign.storage.store import SaveStore

    if not (save := SaveStore(reference)).exists():
        return []
    key = normalize_name(reference)
    spellings = [
        READY_MADE_PREFIX + party_id for party_id in list_bundled_party_ids() if party_id == key
    ]
    files = [Path(reference), *Path().glob("*.toml"), *list_user_party_files().values()]
    matches: dict[Path, str] = {}
    for file in files:
        stem = file.name.removesuffix(PARTY_SUFFIX).removesuffix(".toml")
        if (file == Path(reference) or normalize_name(stem) == key) and _is_party_file(file):
            matches.setdefault(file.resolve(), format_file_reference(file))
    spellings += matches.values()
    return [SAVE_PREFIX + save.name, *spellings] if spellings else []


def _may_match_save(reference: str) -> bool:
    """Rule out a save by the directory names alone, without importing the save format."""
    key = normalize_name(reference)
    try:
        names = [directory.name for directory in get_saves_directory().iterdir()]
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    # A directory with a hash in its name can hold a save of any name.
    return any("~" in name or normalize_name(name) == key for name in names)


def format_file_reference(file: Path) -> str:
    return str(file) if file.is_absolute() else f"./{file}"


def _is_party_file(file: Path) -> bool:
    if not os.path.isfile(file):  # noqa: PTH113
        return False
    with suppress(LychgateError):
        return file.name.endswith(PARTY_SUFFIX) or bool(read_party_file(file))
    return False


def describe_party_source(reference: str | Path) -> str:
    """Return a noun phrase for the file, save or ready-made party that `load_party` reads."""
    file = find_party_file(reference)
    if file is None:
        from lychgate.campaign.storage.store import SaveStore

        return f'the save "{SaveStore(str(reference)).name}"'
    if file in get_bundled_party_files().values():
        return f"the ready-made party {file.stem}"
    return f"the file {file}"


def select_party(
    reference: str | None, rules: str | None, scenario_parties: Mapping[str, str]
) -> Party:
    """Resolve `--party` and `--rules`. `scenario_parties` maps rule sets to default references."""
    if reference is None:
        rules = rules or next(iter(scenario_parties), DEFAULT_RULE_SET_NAME)
        party = load_declared_party(_get_default_reference(rules, scenario_parties))
        if party.rules == rules:
            return party
        if rules in scenario_parties:
            raise LychgateError(
                f"The scenario names {scenario_parties[rules]} as its party for {rules}, "
                f"but that party plays under {party.rules}."
            )
        from lychgate.party.derivation import derive_party

        return derive_party(party, rules)
    party = load_party(reference)
    require_rule_set(party, rules)
    return party


def describe_default_party(rules: str, scenario_parties: Mapping[str, str]) -> str:
    """Return a noun phrase for the party that `select_party` returns without a reference."""
    reference = _get_default_reference(rules, scenario_parties)
    source = describe_party_source(find_party_file(reference) or reference)
    is_derived = rules not in scenario_parties and reference in scenario_parties.values()
    return f"sheets derived from {source}" if is_derived else source


def _get_default_reference(rules: str, scenario_parties: Mapping[str, str]) -> str:
    """Return the party declared for `rules`, else the counterpart of the first declared party.

    If that one has no ready-made counterpart, return its own reference, to derive a party from.
    """
    if rules in scenario_parties:
        return scenario_parties[rules]
    if not scenario_parties:
        return DEFAULT_PARTY_ID_TEMPLATE.format(rules=rules)
    reference, bundled_ids = next(iter(scenario_parties.values())), list_bundled_party_ids()
    counterpart_id = f"{reference.rpartition('-')[0]}-{rules}"
    return counterpart_id if counterpart_id in bundled_ids else reference


def require_rule_set(party: Party, rules: str | None) -> None:
    if rules and party.rules != rules:
        raise UsageError(
            f"{party.name} plays under {party.rules}, so --rules {rules} cannot apply."
        )
