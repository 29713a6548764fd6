"""A command imports only the code that it uses, which keeps its start-up short."""

import subprocess
import sys

import pytest

from lychgate.rule_sets.registry import RULE_SETS
from support.games import SALT_CELLAR, start_session

SCRIPT = """
import sys
from lychgate.cli.main import main
assert main(sys.argv[1:]) == 0
print(*sys.modules, file=sys.stderr)
"""


def list_imported_modules(*arguments):
    command = [sys.executable, "-c", SCRIPT, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


@pytest.mark.parametrize("name", RULE_SETS)
def test_odds_without_a_foe_imports_one_rule_set_and_no_combat_or_save_format(name):
    start_session(SALT_CELLAR, save="unrelated").close()
    modules = list_imported_modules("odds", f"watch-{name}", "terror:2")
    imported_names = [key for key in RULE_SETS if f"lychgate.rule_sets.{key}.character" in modules]
    assert imported_names == [name]
    assert not modules & {
        f"lychgate.rule_sets.{name}.combat",
        "lychgate.rules.combat.scheduler",
        "lychgate.campaign.storage.save_format",
        "lychgate.scenario.model",
    }


def test_check_imports_no_combat_rules_for_a_story_without_a_fight(write_scenario):
    modules = list_imported_modules("check", write_scenario())
    assert not modules & {f"lychgate.rule_sets.{name}.combat" for name in RULE_SETS}
