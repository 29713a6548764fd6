"""`run_simulation` and `lychgate simulate`: results, example seeds, determinism and interrupts."""

import multiprocessing
import shlex
from pathlib import Path

import pytest
from rich.cells import cell_len

from lychgate.campaign.party_lookup import load_party
from lychgate.gm_tools.reports.sections import format_rate_per_hundred
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.scenario.loader import load_scenario
from lychgate.shell_command import format_shell_command
from lychgate.simulation import monte_carlo
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob
from support.scenario_generator import write_scenario

TENTH_BED = Path(__file__).parents[2] / "docs" / "examples" / "the-tenth-bed"
FORK_SCENE = (
    'id = "fork", choice = [{ text = "Left", goto = "left" }, { text = "Right", goto = "end" }]'
)
CONDITIONAL_EXIT = 'goto = [{ if = "%s", to = "end" }, { to = "wrong" }]'
FAILURE_SCENE = 'id = "wrong", ending = { outcome = "defeat" }'
VARS = 'vars = { n = 0, big = 1000000000, word = "a" }'
CLOCKS = """clock = [
    { id = "a", size = 2, goto = "rung", event = [{ at = 1, do = [{ set = "n += 1" }] }] },
    { id = "b", size = 1, goto = "end" },
]"""


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(monte_carlo, "_MAX_BATCH_SIZE", 100)


@pytest.mark.parametrize(
    ("steps", "condition"),
    [
        ('{ set = "n = big * big % 17" }', "n == 15"),
        ('{ set = "n = -7 // 2" }, { set = "party.gold -= 999" }', "n == -4 and party.gold == 0"),
        ("""{ set = "word = 'longer' if n == 0 else word" }""", "word == 'longer'"),
        ('{ kill = "leader" }', "leader.name == 'Bart' and party.lost == 1"),
        ('{ pick = "x", if = "false" }, { kill = "x" }', "party.size == 4 and not x.present"),
        ('{ leave = "party" }, { pick = "x" }, { rejoin = "random" }', "party.size == 1"),
        ('{ pick = "x", except = "leader", prefer = "x.retainer" }', "x.retainer"),
        (
            '{ pick = "x", except = "leader", prefer = "x.name == \'Xameck\'" }',
            "x.name != 'Xameck'",
        ),
    ],
)
def test_deterministic_steps_give_same_result_in_every_run(write_scenario, steps, condition):
    path = write_scenario(
        f'id = "start", do = [{steps}], {CONDITIONAL_EXIT % condition}', FAILURE_SCENE, before=VARS
    )
    scenario, party = load_scenario(path), load_party("watch-sanity")
    assert run_simulation(SimulationJob(scenario, party, runs=50)).endings["end"] == 1
    assert play_headless(Interpreter(scenario), party, 1, Autoplay()).state.run.scene == "end"


def test_full_clocks_fire_in_order_and_events_run_once(write_scenario, run_json_report):
    ticks = '{ tick = "a", by = 2 }, { tick = "b" }'
    path = write_scenario(
        f'id = "start", do = [{ticks}], goto = "wrong"',
        'id = "rung", do = [{ tick = "a", by = -2 }, { tick = "a" }], goto = "wrong"',
        FAILURE_SCENE,
        before=f"{VARS}\n{CLOCKS}",
    )
    report = run_json_report("simulate", path, "--runs", 10)
    assert report["scenes"] == {"start": 1, "rung": 1, "wrong": 0, "end": 1}
    assert report["unreached"] == ["wrong"]


@pytest.mark.parametrize(
    ("scene_keys", "reason"),
    [
        ('choice = [{ text = "Wait", once = true }]', "no choice"),
        ('goto = [{ if = "n == 0", to = "left" }, { to = "end" }]', "loop"),
        ("return = true", "no call"),
        ('call = { to = "left", then = "end" }', "calls"),
        ('do = [{ set = "big += 1" }], goto = "end"', "number"),
    ],
)
def test_stuck_run_is_counted_and_example_command_reproduces_it(
    write_scenario, run_json_report, run_cli, scene_keys, reason
):
    report = run_json_report(
        "simulate",
        write_scenario(FORK_SCENE, f'id = "left", {scene_keys}', before=VARS),
        "--runs",
        400,
    )
    [stuck] = report["stuck"]
    assert (stuck["scene"], stuck["trouble"]) == ("left", reason)
    assert stuck["share"] == pytest.approx(1 - report["endings"]["end"]) == report["scenes"]["left"]
    exit_code, _, stderr = run_cli(*shlex.split(report["examples"][0]["command"])[1:])
    assert exit_code == 1
    assert '"left"' in stderr


def test_run_is_unfinished_only_above_max_choices(write_scenario, monkeypatch):
    monkeypatch.setattr("lychgate.simulation.batch.interpreter.MAX_CHOICES", 30)
    for wait_count, expected_reasons in ((29, []), (30, ["unfinished"])):
        wait = f'{{ text = "Wait", if = "n < {wait_count}", do = [{{ set = "n += 1" }}] }}'
        leave = f'{{ text = "Go", if = "n == {wait_count}", goto = "end" }}'
        scenario = load_scenario(
            write_scenario(f'id = "a", choice = [{wait}, {leave}]', before=VARS)
        )
        simulation = run_simulation(SimulationJob(scenario, load_party("watch-dread"), runs=5))
        assert [stuck.reason for stuck in simulation.stuck] == expected_reasons


def test_example_commands_reproduce_their_endings(run_json_report, run_cli):
    options = "--party", "veterans-dread", "--bennies", "never", "--jaded", "never"
    report = run_json_report(
        "simulate", "ghoul-vigil", *options, "--policy", "reckless", "--runs", 200
    )
    scenes = load_scenario("ghoul-vigil").scenes
    examples = [
        example
        for example in report["examples"]
        if example["kind"] == "ending" and example["command"]
    ]
    assert examples
    for example in examples:
        exit_code, stdout, _ = run_cli(*shlex.split(example["command"])[1:])
        assert exit_code == 0
        assert scenes[example["key"]].title in stdout[stdout.index("The end:") :]


def test_unreachable_or_unknown_example_is_reported(write_scenario, run_cli):
    path = write_scenario('id = "a", goto = "end"')
    assert "no run where someone flees" in run_cli("simulate", path, "--example", "flees")[1]
    exit_code, _, stderr = run_cli("simulate", path, "--example", "ende")
    assert exit_code == 2
    assert 'Did you mean "end"?' in stderr


def test_seed_search_finds_requested_rare_scene(write_scenario, run_json_report):
    rare_exit = """do = [{ set = "n = roll('1d200')" }], """ + CONDITIONAL_EXIT % "n > 1"
    path = write_scenario(f'id = "a", {rare_exit}', 'id = "wrong", goto = "end"', before=VARS)
    example = run_json_report("simulate", path, "--example", "wrong")["examples"][-1]
    result = play_headless(
        Interpreter(load_scenario(path)), load_party("watch-sanity"), example["seed"], Autoplay()
    )
    assert "wrong" in result.state.run.visits


@pytest.mark.parametrize("party", ["watch-sanity", "veterans-dread"])
def test_seeded_result_is_independent_of_process_count_and_cache(
    tmp_path, small_batches, monkeypatch, party
):
    job = SimulationJob(
        load_scenario(write_scenario(tmp_path, 3)), load_party(party), runs=500, seed=9
    )
    single_process_result = run_simulation(job)
    assert run_simulation(job, jobs=3) == single_process_result
    monkeypatch.setattr(monte_carlo, "_MAX_TABLE_CACHE_SIZE", 0)
    assert run_simulation(job) == single_process_result
    assert (
        run_simulation(SimulationJob(job.scenario, job.party, runs=500, seed=10)).risks
        != single_process_result.risks
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_interrupt_returns_completed_runs(write_scenario, small_batches, jobs):
    def report_progress(completed_count, total_count):
        if completed_count == 200:
            raise KeyboardInterrupt

    scenario = load_scenario(write_scenario(FORK_SCENE, 'id = "left", goto = "end"'))
    simulation = run_simulation(
        SimulationJob(scenario, load_party("watch-sanity"), runs=1000), jobs, report_progress
    )
    assert (simulation.runs, simulation.endings) == (200, {"end": 1})


def test_harm_is_attributed_to_scene_and_horror(write_scenario, run_json_report, write_party):
    horror = 'horror = [{ id = "h", name = "The face", fear = "terror", severity = 1 }]'
    path = write_scenario(
        FORK_SCENE, 'id = "left", do = [{ horror = "h" }], goto = "end"', before=horror
    )
    report = run_json_report(
        "simulate", path, "--party", write_party("sanity", 'name = "A"'), "--runs", 40_000
    )
    [source] = report["sources"]
    assert (source["scene"], source["cause"]) == ("left", "The face")
    assert source["harms"]["failed"] == report["members"][0]["chances"]["failed"]
    assert source["harms"]["failed"] == pytest.approx(0.5 * 0.55, abs=2 * report["margin"])
    assert report["members"][0]["mean_loss"] == pytest.approx(0.5 * 0.55 * 1.5, abs=0.02)


def test_start_scene_with_saved_party_leaves_save_unchanged(
    run_json_report, run_cli, saves_directory
):
    run_cli("play", "ghoul-vigil", "--policy", "cautious", "--seed", 2, "--save", "mine")
    before = {path: path.read_bytes() for path in saves_directory.rglob("*") if path.is_file()}
    ending_id = load_scenario("ghoul-vigil").list_endings()[0].id
    report = run_json_report(
        "simulate", "ghoul-vigil", "--party", "mine", "--from", ending_id, "--runs", 10
    )
    assert report["endings"][ending_id] == 1
    assert run_json_report("odds", "mine", "terror:1")["members"]
    assert before == {
        path: path.read_bytes() for path in saves_directory.rglob("*") if path.is_file()
    }


def test_report_fits_80_columns_and_lists_unreached_content(write_scenario, run_cli):
    locked_choice = '{ text = "Fly \\u001b[2J", if = "n > 0", goto = "sky" }'
    menu = f'id = "a", choice = [{{ text = "Walk", goto = "end" }}, {locked_choice}]'
    stdout = run_cli("simulate", write_scenario(menu, 'id = "sky", goto = "end"', before=VARS))[1]
    assert "1 scene never reached\nsky" in stdout
    assert "a: Fly ␛[2J" in stdout
    stdout = run_cli("simulate", "cold-chain", "--runs", 200)[1]
    assert max(map(cell_len, stdout.splitlines())) <= 80


def test_report_names_policy_before_rating(write_scenario, run_cli):
    path = write_scenario(FORK_SCENE, 'id = "left", goto = "end"')
    assert "at random" in run_cli("simulate", path, "--policy", "random")[1].partition("Gentle")[0]
    stdout = run_cli("simulate", path)[1]
    assert "cautiously" in stdout.partition("Gentle")[0] and "at random" not in stdout


def test_seed_search_retries_with_larger_budget(write_scenario, run_json_report, monkeypatch):
    monkeypatch.setattr("lychgate.simulation.seed_search._INITIAL_BUDGET", 1)
    report = run_json_report(
        "simulate", write_scenario(FORK_SCENE, 'id = "left", goto = "wrong"', FAILURE_SCENE)
    )
    assert [bool(example["command"]) for example in report["examples"]] == [True, True]


def test_second_interrupt_before_any_run_prints_a_message(write_scenario, run_cli, monkeypatch):
    def raise_interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(monte_carlo._Worker, "_simulate_runs", raise_interrupt)
    assert run_cli("simulate", write_scenario()) == (
        130,
        "",
        "Stopped before the report was ready.\n",
    )


def test_workers_support_spawn_start_method(monkeypatch):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    job = SimulationJob(
        load_scenario(TENTH_BED), load_party("watch-dread"), runs=2_000
    )  # several batches
    assert run_simulation(job, jobs=2) == run_simulation(job)


def test_shell_command_quoting_depends_on_platform(monkeypatch):
    arguments = ["play", r"tales\well.toml", "The Well"]
    monkeypatch.setattr("sys.platform", "linux")
    assert shlex.split(format_shell_command(arguments)) == arguments
    monkeypatch.setattr("sys.platform", "win32")
    assert format_shell_command(arguments) == r'play tales\well.toml "The Well"'


def test_nonzero_probability_is_not_rounded_to_zero():
    assert [format_rate_per_hundred(count / 1000) for count in (0, 1, 5, 6)] == [
        "–",
        "<1",
        "<1",
        "1",
    ]
