"""`lychgate play`: starts or resumes a `Session`, and runs it in the app or in plain mode."""

import gc
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from pathlib import Path

from lychgate import resources
from lychgate.campaign.command_hints import format_party_option, format_save_option
from lychgate.campaign.party_lookup import find_party_file, require_rule_set, select_party
from lychgate.campaign.session import Session, require_scene
from lychgate.campaign.storage.store import SaveStore
from lychgate.cli.options import (
    add_answer_options,
    add_run_options,
    add_set_option,
    apply_set_option,
    create_autoplay,
    get_strategy_names,
)
from lychgate.cli.terminal import supports_full_screen
from lychgate.errors import UsageError
from lychgate.gc_control import pause_garbage_collection
from lychgate.party.house_rules import describe_house_rules
from lychgate.runtime.autoplay import PLAY_STYLES, Autoplay
from lychgate.runtime.state import GameState, Settings
from lychgate.scenario.campaign_loader import load_campaign, load_story
from lychgate.scenario.campaign_model import Campaign
from lychgate.scenario.discovery import resolve_scenario_argument
from lychgate.scenario.loader import load_scenario
from lychgate.scenario.model import Scenario
from lychgate.ui.plain.console import QuitRequested, print_error, prompt_for_index
from lychgate.ui.plain.game import PlainGame


def configure_parser(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument(
        "scenario",
        nargs="?",
        metavar="SCENARIO",
        help="a scenario or a campaign: a bundled id, a .toml file, a folder or a zip",
    )
    add_run_options(parser)
    add_argument("--save", metavar="NAME", help="go on with this save, or start it")
    add_argument("--plain", action="store_true", help="prose and numbered options, with no app")
    add_argument(
        "--dice", type=str.lower, choices=["auto", "manual"], help="manual: roll real dice"
    )
    add_argument("--ironman", action="store_true", help="no undo, for good")
    add_argument(
        "--watch", action="store_true", help="reload the scenario whenever a file of it is saved"
    )
    add_argument(
        "--policy", type=str.lower, choices=list(PLAY_STYLES), help="it plays itself, in plain mode"
    )
    add_argument(
        "--record", metavar="FILE", help="add this game to a *.test.toml file, as a playthrough"
    )
    add_answer_options(parser)
    add_set_option(parser)


def run_command(args: Namespace) -> int:
    is_plain = args.plain or args.policy or not supports_full_screen()
    with pause_garbage_collection():
        story = load_story(resolve_scenario_argument(args.scenario)) if args.scenario else None
        if story:
            require_scene(story, args.scene)
        is_resuming = args.save is not None and SaveStore(args.save).exists()
        saved_state = (
            SaveStore(args.save).read_without_journal().get_state() if is_resuming else None
        )
        # Read from the save, because resuming an edited scenario may itself end the run.
        is_between_runs = saved_state is not None and saved_state.stage != "run"
        record_session = _create_recorder(args, story, is_resuming) if args.record else nullcontext
        session = (
            _resume_session(args, story, saved_state)
            if saved_state
            else _start_session(args, story)
        )
        gc.freeze()  # avoids two collector passes over the scenario before the first prompt
    next_scenario = story if is_between_runs and isinstance(story, Scenario) else None
    with closing(session), record_session(session):
        if is_plain:
            _run_plain_mode(session, args, is_resuming, is_between_runs, next_scenario)
        else:
            from lychgate.ui.tui import run_game

            run_game(
                session, upcoming=next_scenario, scene=args.scene, seed=args.seed, watch=args.watch
            )
    for notice in session.take_notices():
        print_error(notice)
    if session.save and session.save.exists():
        print_error(f"\nTo go on: lychgate play {format_save_option(session.save.name)}")
    return 0


def _create_recorder(
    args: Namespace, story: Scenario | Campaign | None, is_resuming: bool
) -> Callable[[Session], AbstractContextManager[object]]:
    from lychgate.writer_tools.playthroughs.recorder import Recorder

    if is_resuming:
        raise UsageError(f'--record needs a new game, and the save "{args.save}" is under way.')
    if args.set:
        raise UsageError(
            "A playthrough cannot hold --set. "
            "Put the house rules in a party file's [house_rules], and record with --party."
        )
    if isinstance(story, Campaign):
        raise UsageError(
            f"--record takes one scenario, and {story.title} is a campaign. Name one of its parts."
        )
    scenario = story or load_scenario(resources.DEFAULT_SCENARIO_ID)
    return Recorder(
        Path(args.record), scenario, args.party, args.rules, args.scene, print_error
    ).record_session


def _start_session(args: Namespace, story: Scenario | Campaign | None) -> Session:
    story = story or load_scenario(resources.DEFAULT_SCENARIO_ID)
    require_scene(story, args.scene)
    party = apply_set_option(
        args, select_party(args.party, args.rules, story.parties)
    ).copy_for_new_run()
    return Session.start_new(
        story,
        party,
        SaveStore.create_with_unique_name(party.name)
        if args.save is None
        else SaveStore.create_new(args.save),
        seed=args.seed,
        settings=_apply_setting_options(args, Settings()),
        scene=args.scene,
        autoplay=_get_optional_autoplay(args),
        history_save=SaveStore(args.party)
        if args.party and not find_party_file(args.party)
        else None,
    )


def _resume_session(
    args: Namespace, story: Scenario | Campaign | None, state: GameState
) -> Session:
    party = state.party
    _reject_leaving_campaign(args, story, state)
    require_rule_set(party, args.rules)
    if args.set:
        raise UsageError(
            f'--set needs a new game, and the save "{args.save}" keeps the house rules that it '
            f"began with. To take its party into a new game, use {format_party_option(args.save)}."
        )
    if args.party:
        print_error(f'The save "{args.save}" goes on with its own party, {party.name}.')
    session = Session.from_save(SaveStore(args.save), story)
    _apply_setting_options(args, session.settings)
    if isinstance(story, Campaign) and not session.campaign:
        if session.party.has_ended(story.id):
            print_error(f"{party.name} has finished {story.title}, and plays on after it.")
        else:
            with ExitStack() as cleanup:
                cleanup.callback(session.close)
                session.join_campaign(story)
                cleanup.pop_all()
            if session.stage == "run":
                print_error(f"{story.title} begins when {state.run.title} has ended.")
    return session


def _reject_leaving_campaign(
    args: Namespace, story: Scenario | Campaign | None, state: GameState
) -> None:
    """In a campaign, a scenario argument can only be the new source of the current run."""
    progress = state.party.campaign
    is_new_run = state.stage != "run" and (isinstance(story, Scenario) or args.scene)
    if progress and not progress.is_finished and is_new_run:
        raise UsageError(
            f'The save "{args.save}" is in the campaign {progress.title}, which decides what '
            f"comes next. Go on with: lychgate play {format_save_option(args.save)}\n"
            f"To take its party into another game, use {format_party_option(args.save)}."
        )


def _apply_setting_options(args: Namespace, settings: Settings) -> Settings:
    settings.ironman |= args.ironman
    if args.dice:
        settings.manual_dice = args.dice == "manual"
    settings.default_answers |= get_strategy_names(args)
    return settings


def _get_optional_autoplay(args: Namespace) -> Autoplay | None:
    return create_autoplay(args) if args.policy else None


def _run_plain_mode(
    session: Session,
    args: Namespace,
    is_resuming: bool,
    is_between_runs: bool,
    next_scenario: Scenario | None,
) -> None:
    game = PlainGame(session, args.watch)
    is_in_campaign = session.campaign is not None
    if house_rules := describe_house_rules(session.party.house_rules):
        print_error(house_rules)
    with suppress(QuitRequested):
        if is_resuming:
            game.print_recap(is_between_runs)
            session.game.autoplay = _get_optional_autoplay(args)
            session.apply_settings()
        if is_between_runs and not is_in_campaign:
            if session.stage == "ended":
                session.begin_downtime(persist=False)
            game.play_stage()
            story = next_scenario or _select_next_story(session)
            if isinstance(story, Scenario):
                session.begin_run(story, args.scene, args.seed)
            else:
                require_scene(story, args.scene)
                session.join_campaign(story)
        game.play_campaign(args.seed)


def _select_next_story(session: Session) -> Scenario | Campaign:
    """Prompt for a bundled story or campaign. Autoplay takes the first story that has not ended."""
    party = session.party
    scenario_ids = sorted(resources.list_scenario_ids(), key=party.has_ended)
    if session.game.autoplay:
        return load_scenario(scenario_ids[0])
    from lychgate.gm_tools.scenario_danger import describe_dangers

    scenarios = list(map(load_scenario, scenario_ids))
    labels = [
        f"{scenario.title}, about {scenario.minutes} minutes. {scenario.summary} "
        f"Warnings: {', '.join(scenario.warnings)}. "
        f"Danger: {danger}"
        for scenario, danger in zip(scenarios, describe_dangers(scenarios, party), strict=True)
    ]
    campaigns = [
        load_campaign(name) for name in resources.list_campaign_ids() if not party.has_ended(name)
    ]
    labels += [
        f"{campaign.title}, a campaign of {campaign.night_count} nights. {campaign.summary} "
        f"Warnings: {', '.join(campaign.warnings)}."
        for campaign in campaigns
    ]
    index = None
    while index is None:
        index = prompt_for_index("Where does the gate open next?", labels)
    stories: list[Scenario | Campaign] = [*scenarios, *campaigns]
    return stories[index]
