"""Test helpers: write a small scenario, drive a `Session`, and run a CLI command in process."""

import io
import random
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.cli.main import main
from lychgate.runtime.journal import AUTO_ROLL_ANSWER, INPUT_PROMPT_KIND
from lychgate.scenario.loader import load_scenario
from support.rule_set_names import SAMPLE_RULE_SETS

DATA_DIRECTORY = Path(__file__).parents[1] / "data" / "examples"
SALT_CELLAR = DATA_DIRECTORY / "salt-cellar.toml"
PARTY_FILES = {rules: DATA_DIRECTORY / f"crew-{rules}.toml" for rules in SAMPLE_RULE_SETS}
ENDING_SCENE = '\n[[scene]]\nid = "end"\ntext = "Dawn."\nending = { outcome = "survived" }\n'


def write_scenario_file(directory, body, name="story"):
    path = directory / f"{name}.toml"
    path.write_text(
        f'[scenario]\ntitle = "A story"\n{textwrap.dedent(body)}{ENDING_SCENE}', "utf-8"
    )
    return path


def start_session(path, party=PARTY_FILES["sanity"], save=None, seed=1, **options):
    party = load_party(party) if isinstance(party, str | Path) else party
    return Session.start_new(
        load_scenario(path), party, save and SaveStore.create_new(save), seed=seed, **options
    )


def reopen_session(session, scenario=None):
    session.close()
    return Session.from_save(SaveStore(session.save.name), scenario)


def choose_options(session, *labels):
    for label in labels:
        (option,) = [
            option for option in session.prompt.list_open_options() if label in option.label
        ]
        session.submit_answer(option.key)


def list_option_labels(session):
    return [option.label for option in session.prompt.list_open_options()]


def list_paragraphs(session):
    return [entry.text for entry in session.journal if entry.kind == "prose"]


def choose_random_answer(prompt, rng):
    if prompt.kind == INPUT_PROMPT_KIND:
        # The Parish Register repeats one prompt until it gets a valid answer, such as "lich".
        return rng.choice(["435", "Ada", "", "*{x}*", "lich"])
    if prompt.die_sides:
        return rng.choice([AUTO_ROLL_ANSWER, str(rng.randint(1, prompt.die_sides))])
    return rng.choice([*prompt.list_open_options(), *prompt.party_actions[:1]]).key


def play_stage(session, seed=0):
    rng = random.Random(seed)
    while session.prompt:
        session.submit_answer(choose_random_answer(session.prompt, rng))
        assert not session.runtime_error
    return session


class CommandResult(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def run_command(capsys, *arguments, typed=""):
    """Call `main` with `arguments`, and `typed` as stdin. Return the status and the output."""
    with patch("sys.stdin", io.StringIO(typed)):
        try:
            exit_code = main([str(argument) for argument in arguments])
        except SystemExit as exit_request:
            exit_code = exit_request.code
    return CommandResult(exit_code, *capsys.readouterr())
