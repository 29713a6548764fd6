"""Matching of save and party names, ambiguous references, and uniqueness of recruit names."""

import re
import shlex
import shutil

import pytest

from lychgate import resources
from lychgate.campaign.catalog import list_available_parties, list_saves_cached
from lychgate.campaign.party_lookup import describe_party_source, load_party, select_party
from lychgate.campaign.storage.paths import get_save_directory
from lychgate.campaign.storage.store import SaveLockedError, SaveStore, list_save_names
from lychgate.dice.random_source import SeededRandomSource
from lychgate.errors import UsageError
from lychgate.party import generation
from lychgate.rule_sets.registry import RULE_SETS, get_bundled_party_files
from support.games import PARTY_FILES, SALT_CELLAR, run_command, start_session


@pytest.mark.parametrize(
    ("name", "typed_name"),
    [("ada", "Ada"), ("Zoë’s", "zoë's"), ("夜\u3000番", "夜 番"), ("می\u200cروم", "میروم")],
)
def test_save_name_matches_as_typed(capsys, name, typed_name):
    start_session(SALT_CELLAR, save=name).close()
    assert run_command(capsys, "play", "--save", typed_name).exit_code == 0
    assert list_save_names() == [name]
    with pytest.raises(SaveLockedError):
        SaveStore(name).copy_to(typed_name)


def test_one_word_of_save_name_does_not_match():
    start_session(SALT_CELLAR, save="Ada Grey").close()
    assert not SaveStore("ada").exists()


def test_saves_differing_in_case_are_both_reachable(saves_directory):
    for seed, name in enumerate(["ada", "Ada"]):
        session = start_session(SALT_CELLAR, seed=seed)
        SaveStore(name, get_save_directory(name)).write(
            session.game.checkpoint, 1, session.journal, session.settings
        )
    assert [SaveStore(name).read().get_state().seed for name in ("ada", "Ada")] == [0, 1]
    with pytest.raises(UsageError, match='"Ada" or "ada"'):
        SaveStore("ADA")


@pytest.mark.parametrize("name", ["-x", "it's $HOME"])
def test_resume_hint_runs(capsys, name):
    hint = run_command(capsys, "play", SALT_CELLAR, f"--save={name}").stderr.split("lychgate ")[-1]
    assert run_command(capsys, *shlex.split(hint)).exit_code == 0
    assert list_save_names() == [name]


def test_list_and_export_actions(capsys):
    start_session(SALT_CELLAR, save="s").close()
    assert run_command(capsys, "saves", "list").stdout.startswith("s  ")
    assert run_command(capsys, "saves", "export", "s") == run_command(
        capsys, "saves", "journal", "s"
    )


@pytest.mark.parametrize(
    ("name", "other_source"),
    [("friday", "the file friday.party.toml"), ("watch-dread", "the ready-made party watch-dread")],
)
def test_ambiguous_party_is_refused_with_working_spellings(
    capsys, tmp_path, monkeypatch, name, other_source
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PARTY_FILES["dread"], "friday.party.toml")
    start_session(SALT_CELLAR, save=name).close()
    exit_code, _, error = run_command(capsys, "play", SALT_CELLAR, "--party", name)
    spellings = [line.split()[0] for line in error.splitlines()[1:]]
    assert exit_code == 2
    assert list(map(describe_party_source, spellings)) == [f'the save "{name}"', other_source]
    assert [load_party(spelling).rules for spelling in spellings] == ["sanity", "dread"]
    for spelling in spellings:
        assert run_command(capsys, "play", SALT_CELLAR, "--party", spelling).exit_code == 0


def test_every_offered_party_loads_despite_name_conflicts(saves_directory):
    for name in ("friday", "watch-dread"):
        start_session(SALT_CELLAR, save=name).close()
    shutil.copy(PARTY_FILES["dread"], saves_directory / "friday.party.toml")
    for listing in list_available_parties(list_saves_cached()):
        assert load_party(listing.name) == listing.party
        assert listing.kind != "save" or SaveStore(listing.name).exists()
    assert select_party(None, "dread", {}).rules == "dread"


def test_recruit_names_are_absent_from_bundled_content():
    files = [
        *resources.SCENARIOS_DIRECTORY.rglob("*.toml"),
        *get_bundled_party_files().values(),
    ]
    texts = (file.read_text("utf-8") for file in files if not file.name.endswith(".test.toml"))
    tokens = set(re.findall(r"\w+", " ".join(texts)))
    names = {name for name, _ in generation._NAMES} | set(generation._SURNAMES.split())
    assert names & tokens == set()


def test_recruits_share_no_given_name_until_names_run_out():
    names, random_source = ["maud hale"], SeededRandomSource("names")
    for _ in range(60):
        names.append(generation.generate_recruit(RULE_SETS["sanity"], random_source, names).name)
    given_names = [name.split()[0].lower() for name in names[: len(generation._NAMES)]]
    assert (len(set(given_names)), len(set(names))) == (len(given_names), len(names))
