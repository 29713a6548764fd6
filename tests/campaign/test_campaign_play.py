"""Playing a campaign through `Session` and `lychgate play`."""

import json
import os
import random
import shutil

import pytest

from lychgate.campaign.hot_reload import ScenarioWatcher
from lychgate.campaign.party_lookup import load_party
from lychgate.campaign.session import Session
from lychgate.campaign.storage.store import SaveStore
from lychgate.errors import LychgateError
from lychgate.runtime.state import Settings, encode_state
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.loader import load_scenario
from support.campaign_files import CAMPAIGN, INTERLUDE, SINGLE_SCENE, format_night, write_campaign
from support.games import (
    choose_options,
    choose_random_answer,
    list_option_labels,
    list_paragraphs,
    reopen_session,
    run_command,
    start_session,
)
from support.rule_set_names import SAMPLE_RULE_SETS

NO_INTERLUDE = CAMPAIGN.replace('interlude = "house"\n', "")
QUERIES = (
    "{campaign.night}/{campaign.nights} {campaign.last} {campaign.outcome} "
    "{campaign.victories}:{campaign.defeats}"
)
CARRIED_CANDLE = '\n[[item]]\nid = "candle"\nname = "Candle"\ncarried = true\n'


def start_campaign(directory, rules="sanity", **options):
    party, save = load_party(f"watch-{rules}"), SaveStore.create_new("game")
    return Session.start_new(load_campaign(directory), party, save, seed=1, **options)


def play_parts(session, *labels):
    """Choose each of `labels`, continuing the campaign whenever it waits between parts."""
    for label in labels:
        while not session.prompt:
            session.continue_campaign()
        choose_options(session, label)
    return session


def get_ending_line(session):
    [entry] = [entry for entry in session.journal if entry.kind == "ending"]
    return entry.text, entry.result


def list_chapter_titles(session):
    return [chapter[0].text for chapter in session.list_chapters()]


def add_steps(text, steps):
    return text.replace('goto = "home"', f'do = [{steps}]\ngoto = "home"', 1)


def test_parts_are_played_in_order_and_nights_in_the_players_order(tmp_path):
    session = start_campaign(write_campaign(tmp_path))
    assert get_ending_line(session) == ("3 nights to come", "")
    session.continue_campaign()
    assert list_option_labels(session) == ["The Mill", "The Well"]
    assert session.prompt.options[1].note.splitlines() == [
        "A night at the well.",
        "About 10 minutes.",
        "Warnings: well water.",
    ]
    play_parts(session, "The Well", "Go home")
    assert get_ending_line(session) == ("Night 1 of 3: victory. Home", "10 gold, 1 XP")
    play_parts(session, "Sleep")
    assert get_ending_line(session) == ("Morning. 2 nights to come", "")
    play_parts(session, "The Mill", "Run", "Sleep", "The Crypt", "Go home")
    session.continue_campaign()
    assert list_chapter_titles(session) == [
        "The Gate", "The Well", "The House", "The Mill", "The House", "The Crypt", "Afterwards",
    ]  # fmt: skip
    assert get_ending_line(session) == ("The end of The Saga: victory", "7 days of downtime")
    assert session.party.has_ended("saga", "victory")


def test_party_plays_on_after_the_end_outside_the_campaign(tmp_path):
    directory = write_campaign(tmp_path, extra=SINGLE_SCENE.format(title="Extra", text=QUERIES))
    session = play_parts(start_campaign(directory), "The Well", "Go home", "Give up")
    session.continue_campaign()
    assert (session.campaign, session.is_downtime_next) == (None, True)
    session = reopen_session(session)
    session.begin_downtime()
    assert set(session.state.downtime.days_left.values()) == {7}
    assert "Recruit a companion" in list_option_labels(session)
    choose_options(session, "set out")
    session.begin_run(load_scenario(directory / "extra.toml"))
    assert list_paragraphs(session)[0].split() == ["0/0", "0:0"]
    assert get_ending_line(session)[0] == "The end: survived"


def test_campaign_queries_follow_the_position(tmp_path):
    texts = {
        "gate": SINGLE_SCENE.format(title="The Gate", text=QUERIES),
        "house": INTERLUDE.replace("The kettle is on.", QUERIES),
        "mill": format_night("mill").replace("You reach the mill.", QUERIES),
    }
    session = start_campaign(write_campaign(tmp_path, **texts))
    assert list_paragraphs(session)[0].split() == ["0/3", "0:0"]
    play_parts(session, "The Well", "Run", "Sleep")
    assert list_paragraphs(session)[0] == "1/3 well defeat 0:1"
    play_parts(session, "The Mill", "Go home")
    assert list_paragraphs(session)[0] == "2/3 well defeat 0:1"
    play_parts(session, "Sleep")
    assert list_paragraphs(session)[0] == "2/3 mill victory 1:1"


def test_rise_follows_the_night_number_and_survives_a_reload(tmp_path):
    def get_difficulty(session):
        scenario = session.scenario
        modifier = scenario.scenes["door"].choices[2].exit.check.modifier
        return scenario.horrors["face"].severity, modifier

    session = play_parts(start_campaign(write_campaign(tmp_path)), "The Well")
    assert get_difficulty(session) == (1, 0)
    play_parts(session, "Go home", "Sleep", "The Mill")
    assert get_difficulty(session) == (2, -1)
    assert get_difficulty(reopen_session(session)) == (2, -1)


def test_defeat_in_the_interlude_skips_to_the_epilogue(tmp_path):
    session = play_parts(start_campaign(write_campaign(tmp_path)), "The Well", "Go home", "Give up")
    session.continue_campaign()
    assert list_chapter_titles(session)[-2:] == ["The House", "Afterwards"]
    assert get_ending_line(session)[0] == "The end of The Saga: defeat"


def test_epilogue_is_played_with_no_one_left(tmp_path):
    epilogue = SINGLE_SCENE.format(title="Afterwards", text="").replace(
        'text = ""', 'text = [{ each = "one", among = "lost", text = "{one} is {one.fate}." }]'
    )
    well = add_steps(format_night("well"), '{ kill = "party" }')
    session = start_campaign(write_campaign(tmp_path, well=well, after=epilogue))
    session = reopen_session(play_parts(session, "The Well", "Go home"))
    session.continue_campaign()
    assert list_chapter_titles(session) == ["The Gate", "The Well", "Afterwards"]
    assert "Bart is dead." in list_paragraphs(session)
    assert get_ending_line(session)[0] == "The end of The Saga: defeat"
    session = reopen_session(session)
    session.begin_downtime()
    choose_options(session, "sensible")
    assert session.party.has_player_character


def test_without_an_interlude_downtime_follows_and_recruits_no_one(tmp_path):
    well = add_steps(format_night("well"), '{ kill = "leader" }')
    session = start_campaign(write_campaign(tmp_path, NO_INTERLUDE, well=well))
    play_parts(session, "The Well", "Go home")
    assert get_ending_line(session)[1] == "10 gold, 1 XP, 7 days of downtime"
    assert session.is_downtime_next
    session.begin_downtime()
    assert not any("Recruit" in label or "Hire" in label for label in list_option_labels(session))
    play_parts(session, "sensible", "set out", "The Mill")
    assert len(session.party.members) == 3


@pytest.mark.parametrize("interlude", ["", 'interlude = "house"'])
def test_campaign_without_a_finale_ends_as_its_last_night_did(tmp_path, interlude):
    text = f'[campaign]\ntitle = "Short"\nnights = ["mill"]\n{interlude}'
    session = start_campaign(write_campaign(tmp_path, text))
    play_parts(session, "The Mill", "Go home", *(["Sleep"] if interlude else []))
    assert get_ending_line(session)[0].startswith("The end of Short: victory")


@pytest.mark.parametrize("text", [CAMPAIGN, NO_INTERLUDE], ids=["interlude", "downtime"])
def test_estranged_member_walks_out_before_the_next_night(tmp_path, text):
    well = add_steps(format_night("well"), '{ bond = -3, with = "leader" }, ' * 2)
    session = start_campaign(write_campaign(tmp_path, text, well=well))
    leader_name = session.party.leader.name
    play_parts(session, "The Well", "Go home")
    if text == CAMPAIGN:
        assert not session.party.list_lost_members()
        play_parts(session, "Sleep")
    lost_members = session.party.list_lost_members()
    assert [(member.name, member.status) for member in lost_members] == [(leader_name, "quit")]


def test_undo_reverts_the_choice_of_night_and_its_outcome(tmp_path):
    session = play_parts(start_campaign(write_campaign(tmp_path)), "The Well", "Run")
    session.undo_answer()
    assert session.party.campaign.outcomes == {}
    session.undo_answer()
    assert (session.stage, session.journal, session.scenario) == ("choosing", [], None)
    play_parts(session, "The Mill", "Go home")
    assert list_paragraphs(session)[0] == "You reach the mill."
    assert reopen_session(session).party.campaign.outcomes == {"mill": "victory"}


@pytest.mark.parametrize("rules", SAMPLE_RULE_SETS)
@pytest.mark.parametrize("text", [CAMPAIGN, NO_INTERLUDE], ids=["interlude", "downtime"])
def test_reopening_at_every_point_changes_nothing(tmp_path, rules, text):
    house = INTERLUDE.replace('goto = "given-up"', 'goto = "morning"')
    directory = write_campaign(tmp_path, text, house=house)
    session = start_campaign(directory, rules, settings=Settings(manual_dice=True))
    rng, prompt_kinds = random.Random(3), set()
    while session.campaign:
        before = encode_state(session.state), session.prompt, list(session.journal)
        session = reopen_session(session)
        assert (encode_state(session.state), session.prompt, session.journal) == before
        if session.prompt:
            prompt_kinds.add(session.prompt.kind)
            is_night = "Look" in list_option_labels(session)
            session.submit_answer("Look" if is_night else choose_random_answer(session.prompt, rng))
        elif session.is_downtime_next:
            session.begin_downtime()
        else:
            session.continue_campaign()
    assert {"night", "die"} <= prompt_kinds
    assert len(session.party.campaign.outcomes) == 3


def test_carried_item_reaches_only_the_scenarios_that_declare_it(tmp_path):
    texts = {
        "well": add_steps(format_night("well"), '{ give = "candle", count = 3 }, { give = "key" }'),
        "mill": add_steps(format_night("mill"), '{ take = "candle", count = 1 }'),
        "crypt": add_steps(format_night("crypt"), '{ take = "candle" }'),
    }
    texts = {name: text + CARRIED_CANDLE for name, text in texts.items()}
    session = start_campaign(write_campaign(tmp_path, **texts))
    play_parts(session, "The Well", "Go home", "Sleep")
    assert (session.state.run.items, session.party.items) == ([], {"candle": 3})
    play_parts(session, "The Mill", "Go home", "Sleep", "The Crypt")
    assert session.state.run.get_item_counts() == {"candle": 2}
    assert play_parts(session, "Go home").party.items == {}


def test_broken_night_leaves_the_save_at_the_choice(tmp_path):
    directory = write_campaign(tmp_path)
    session = start_campaign(directory)
    (directory / "well.toml").write_text(format_night("well").replace('"rout"\n', '"x"\n', 1))
    play_parts(session, "The Well")
    assert "well.toml:" in session.runtime_error
    assert list_paragraphs(play_parts(reopen_session(session), "The Mill"))


def test_moved_campaign_resumes_in_mid_night_from_its_new_path(tmp_path):
    directory = write_campaign(tmp_path)
    session = play_parts(start_campaign(directory), "The Mill")
    (tmp_path / "new").mkdir()
    moved = shutil.move(directory, tmp_path / "new")
    with pytest.raises(LychgateError, match="The Saga, which is no longer at"):
        reopen_session(session)
    session = reopen_session(reopen_session(session, load_campaign(moved)))
    assert play_parts(session, "Go home", "Sleep").party.campaign.outcomes == {"mill": "victory"}


def test_watcher_reloads_the_campaign_file_and_the_current_night(tmp_path):
    def rewrite_file(path, text):
        path.write_text(text, encoding="utf-8")
        os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))

    directory = write_campaign(tmp_path, barn=format_night("barn"))
    session = start_campaign(directory)
    watcher = ScenarioWatcher(session)
    session.continue_campaign()
    assert not watcher.reload_if_changed()
    text = CAMPAIGN.replace('"mill"', '"barn"').replace("night = 2", "night = 1")
    rewrite_file(directory / "campaign.toml", text)
    assert watcher.reload_if_changed()
    assert list_option_labels(session) == ["The Barn", "The Well"]
    choose_options(session, "The Barn")
    assert not watcher.reload_if_changed()
    rewrite_file(directory / "barn.toml", format_night("barn").replace("Go home", "Leave"))
    assert watcher.reload_if_changed()
    assert list_option_labels(session)[0] == "Leave"
    assert session.scenario.horrors["face"].severity == 2


def test_edit_that_removes_every_open_night_ends_the_campaign(tmp_path):
    text = '[campaign]\ntitle = "Short"\nnights = ["mill", "well"]\ninterlude = "house"'
    session = play_parts(start_campaign(write_campaign(tmp_path, text)), "The Mill", "Run", "Sleep")
    session.continue_campaign()
    write_campaign(tmp_path, text.replace(', "well"', ""))
    session = reopen_session(session)
    assert (session.party.campaign.outcome, session.is_downtime_next) == ("defeat", True)


def test_policy_plays_to_the_end_in_an_order_that_depends_on_the_seed(tmp_path, run_cli):
    directory, first_nights = write_campaign(tmp_path), set()
    for seed in range(6):
        result = run_cli("play", directory, "--policy", "cautious", "--seed", seed)
        assert "The end of The Saga" in result.stdout
        first_nights |= {
            line for line in result.stdout.splitlines() if "(The Saga, night 1" in line
        }
    assert len(first_nights) == 2


def test_plain_mode_and_saves_commands_show_the_position(tmp_path, capsys, run_cli):
    arguments = "play", write_campaign(tmp_path), "--save", "a"
    stdout = run_command(capsys, *arguments, typed="2\np\n").stdout
    assert "  2. The Well\n     A night at the well." in stdout
    assert "The Saga, night 1 of 3. Still to come: The Mill; then The Crypt." in stdout
    assert "in The Well: The Saga, night 1 of 3" in run_cli("saves").stdout
    assert "Still to come: The Mill; then The Crypt." in run_cli("saves", "show", "a").stdout
    stdout = run_command(capsys, "play", "--save", "a", typed="1\n1\n").stdout
    assert "Night 2 of 3. The gate opens on one place." in stdout
    summary = json.loads(run_cli("saves", "show", "a", "--json").stdout)
    assert summary["stage"] == "choosing"
    assert (summary["campaign"]["played"], summary["campaign"]["open"]) == (
        {"well": "victory"},
        ["mill"],
    )
    assert "## The Well *(The Saga, night 1 of 3)*" in run_cli("saves", "export", "a").stdout


def test_save_in_mid_story_resumes_it_and_then_joins_with_it_played(tmp_path, capsys):
    directory = write_campaign(tmp_path)
    start_session(directory / "well.toml", "watch-sanity", save="a").close()
    result = run_command(capsys, "play", directory, "--save", "a")
    assert "The Saga begins when The Well has ended." in result.stderr
    session = Session.from_save(SaveStore("a"))
    choose_options(session, "Run")
    assert get_ending_line(session)[0] == "The end: defeat"
    session.begin_downtime()
    play_parts(session, "set out", "The Mill")
    assert list_chapter_titles(session) == ["The Well", "The Gate", "The Mill"]
    progress = session.party.campaign
    assert (progress.night, progress.outcomes) == (2, {"well": "defeat"})


def test_party_of_a_save_leaves_its_campaign_in_a_new_game(tmp_path, run_cli):
    directory = write_campaign(tmp_path)
    play_parts(start_campaign(directory), "The Well").close()
    result = run_cli("play", directory / "mill", "--party", "game", "--policy", "cautious")
    assert "The end: " in result.stdout
    assert "The House" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["saga", "--from", "door"], "is a campaign, so --from cannot"),
        (["saga", "--record", "x.test.toml"], "--record takes one scenario"),
        (["saga/mill", "--save", "game"], "which decides what comes next"),
        (["the-wake", "--save", "game"], "is another campaign"),
    ],
)
def test_options_that_cannot_apply_are_refused(workspace, run_cli, arguments, expected_text):
    start_campaign(write_campaign(workspace)).close()
    result = run_cli("play", *arguments)
    assert result.exit_code != 0
    assert expected_text in " ".join(result.stderr.split())
