"""`StrictArgumentParser` rejects a single-valued option that is repeated with another value."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "play --seed 1 --seed 2",
        "simulate cold-chain --party watch-dread --party=watch-sanity",
        "odds watch-sanity terror:1 --policy random --policy cautious",
        "check cold-chain --save a --save b",
        "map cold-chain --format text --format dot",
        "new party --roll 2 --roll 3",
        "schema --party dread --party sanity",
    ],
)
def test_option_repeated_with_another_value_is_a_usage_error(run_in_workspace, command):
    result = run_in_workspace(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert "given twice" in result.stderr


def test_option_repeated_with_the_same_value_is_accepted(run_in_workspace):
    assert run_in_workspace("schema", "--party", "dread", "--party", "DREAD").exit_code == 0
