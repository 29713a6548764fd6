"""`lychgate simulate CAMPAIGN`: its reports, flags, process counts, interrupts and stuck runs."""

import gc

import pytest

from lychgate.campaign.party_lookup import load_party
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.simulation import monte_carlo
from lychgate.simulation.batch.part_state import PartState
from lychgate.simulation.campaign_simulation import create_campaign_job, run_campaign_simulation
from support.campaign_files import CAMPAIGN, format_night, write_campaign

FRIGHT = """
scenario = { title = "Fright" }
horror = [{ id = "h", name = "H", fear = "terror", severity = 1 }]
[[scene]]
id = "a"
do = [{ horror = "h" }, { horror = "h" }]
ending = { outcome = "survived" }
"""
ENDLESS = """
scenario = { title = "Endless" }
scene = [{ id = "hall", choice = [{ text = "Pace" }] }]
"""


def create_job(directory, **options):
    return create_campaign_job(load_campaign(directory), load_party("watch-dread"), **options)


def test_json_has_each_night_with_the_finale_last(run_json_report, tmp_path):
    directory = write_campaign(tmp_path, mill=FRIGHT, well=FRIGHT, house=FRIGHT)
    report = run_json_report("simulate", directory, "--rules", "dread", "--runs", 500)
    first, second, finale = report["nights"]
    assert (first["reached"], first["composure"], first["lost"]) == (1, 100, 0)
    # Four members roll once, and skip the second sight. The interlude's checks are not counted.
    assert (first["checks"], first["checks_skipped"], first["triggers_fired"]) == (4, 4, 0)
    assert finale["night"] == 3 and finale["composure"] < second["composure"] < 100
    assert first["members"][0] == {"name": "Xameck", "present": 1, "composure": 100}
    assert report["outcomes"]["victory"] == report["endings"]["home"] > 0.5
    assert sum(report["endings"].values()) == pytest.approx(1)
    assert list(report["stories"]) == ["gate", "mill", "well", "house", "crypt"]
    assert report["stories"]["house"]["plays"] == pytest.approx(2, abs=0.05)


def test_reports_name_each_night_and_keep_titles_as_text(run_cli, tmp_path):
    night = format_night("well").replace("The Well", "<b>[red]Well")
    directory, page = write_campaign(tmp_path, well=night), tmp_path / "report.html"
    status, output, _ = run_cli("simulate", directory, "--runs", 200, "--html", page)
    assert status == 0
    for text in ("The Saga", "reach the finale", "Night 2", "Xameck", "house: given-up"):
        assert text in output and text in page.read_text(encoding="utf-8")
    assert "<b>[red]Well" in output
    assert "&lt;b&gt;[red]Well" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("flag", ["--from", "--example"])
def test_flag_for_one_scenario_is_refused(run_cli, tmp_path, flag):
    status, output, error = run_cli("simulate", write_campaign(tmp_path), flag, "door")
    assert (status, output) == (2, "")
    assert f"{flag} takes one scenario, and The Saga is a campaign" in error


def test_result_depends_on_the_seed_and_not_on_the_process_count(tmp_path, monkeypatch):
    monkeypatch.setattr(monte_carlo, "_MAX_BATCH_SIZE", 100)
    campaign = CAMPAIGN.replace('interlude = "house"', "")
    directory = write_campaign(
        tmp_path, campaign, mill=FRIGHT.replace('"survived"', '"survived", days = 10, gold = 100')
    )
    result = run_campaign_simulation(create_job(directory, runs=400))
    assert run_campaign_simulation(create_job(directory, runs=400), jobs=2) == result
    assert run_campaign_simulation(create_job(directory, runs=400, seed=2)).nights != result.nights


@pytest.mark.parametrize(("threshold", "expected_runs"), [(0, 200), (300, 300)])
def test_interrupt_reports_the_finished_batches_or_a_probe(
    tmp_path, monkeypatch, threshold, expected_runs
):
    def interrupt_after_threshold(completed, total):
        if completed > threshold:
            raise KeyboardInterrupt

    monkeypatch.setattr(monte_carlo, "_MAX_BATCH_SIZE", 300)
    job = create_job(write_campaign(tmp_path), runs=900)
    result = run_campaign_simulation(job, progress=interrupt_after_threshold)
    assert (result.interrupted, result.runs) == (True, expected_runs)


def test_night_that_cannot_end_is_reported_as_stuck(run_json_report, run_cli, tmp_path):
    directory = write_campaign(tmp_path, well=ENDLESS, house=FRIGHT)
    report = run_json_report("simulate", directory, "--runs", 2_000)
    assert report["stuck"] == [
        {"part": "well", "scene": "hall", "trouble": "unfinished", "share": 1}
    ]
    assert (report["unfinished"], report["nights"][-1]["reached"]) == (1, 0)
    assert 'well, at "hall"' in run_cli("simulate", directory, "--runs", 2_000).stdout


def test_party_that_has_played_every_night_goes_to_the_finale(tmp_path):
    party = load_party("watch-dread")
    party.endings = {"mill": ["home"], "well": ["rout"]}
    job = create_campaign_job(load_campaign(write_campaign(tmp_path)), party, runs=50)
    assert [(night.night, night.reached) for night in run_campaign_simulation(job).nights] == [
        (3, 1)
    ]


def test_finished_parts_are_freed(tmp_path):
    def count_parts(*_):
        part_counts.append(sum(type(item) is PartState for item in gc.get_objects()))

    part_counts = []
    gc.collect()
    run_campaign_simulation(create_job(write_campaign(tmp_path), runs=50), progress=count_parts)
    assert part_counts and not any(part_counts)
