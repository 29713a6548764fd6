"""`lychgate odds`: reports the outcome probabilities of one encounter, or compares `--vs`
versions.
"""

import re
import shlex
from argparse import ArgumentError, ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from lychgate.campaign.party_lookup import describe_party_source, load_party
from lychgate.cli.options import (
    MAX_SEED,
    add_answer_options,
    add_set_option,
    create_autoplay,
    create_integer_parser,
    list_unused_answer_warnings,
    parse_set_option,
)
from lychgate.cli.output import (
    MAX_RUNS,
    create_terminal_report,
    get_cpu_count,
    print_json,
    show_progress,
    tune_process_for_simulation,
)
from lychgate.errors import UsageError
from lychgate.gm_tools.encounter import Encounter
from lychgate.gm_tools.encounter_arguments import list_unused_tag_warnings, parse_encounter
from lychgate.party.house_rules import get_house_rules, override_house_rules
from lychgate.party.model import Party
from lychgate.rule_sets.registry import list_flag_decision_types
from lychgate.runtime.autoplay import DEFAULT_POLICY, PLAY_STYLES
from lychgate.text_format import format_list

if TYPE_CHECKING:
    from lychgate.gm_tools.encounter_odds import EncounterOdds

_APOSTROPHE_IN_WORD = re.compile(r"(?<=\w)'(?=\w)")
_MAX_VS_COUNT = 25  # versions are labelled A to Z


def configure_parser(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument("party", metavar="PARTY", help="a ready-made party, a party file or a save")
    _add_version_options(parser)
    add_argument(
        "--vs",
        action="append",
        metavar='"..."',
        help="another version: its own horrors, --foe, --party, --set or answers; can be repeated",
    )
    add_argument(
        "--runs",
        type=create_integer_parser(1, MAX_RUNS),
        metavar="N",
        help="of a fight; default: 2,500",
    )
    add_argument(
        "--seed", type=create_integer_parser(0, MAX_SEED), metavar="N", help="fix a fight's dice"
    )
    add_argument("--json", action="store_true", help="print the whole result as JSON")


def _add_version_options(parser: ArgumentParser) -> None:
    add_argument = parser.add_argument
    # With nargs="*", argparse would refuse horrors that come after an option.
    horrors_action = add_argument(
        "horrors",
        nargs="+",
        metavar="HORROR",
        help="FEAR:SEVERITY, such as terror:3, nausea:4+weird, trauma:5+cosmic, terror:2+sudden, "
        "terror:3+thing=ghoul or regret:1@Name; +KEY=VALUE sets one of the rule set's own numbers, "
        "as in terror:3+loss=1d8, and a d100 loss can stand alone: 0/1d6",
    )
    horrors_action.required = False
    add_argument(
        "--foe",
        action="append",
        metavar="ID[:N]",
        help="then a fight with these from the bestiary, which makes the odds sampled",
    )
    add_argument(
        "--policy",
        type=str.lower,
        choices=list(PLAY_STYLES),
        help=f"how soon they flee a fight; default: {DEFAULT_POLICY}",
    )
    add_answer_options(parser)
    add_set_option(parser)


@tune_process_for_simulation()
def run_command(args: Namespace) -> int:
    if len(args.vs or ()) > _MAX_VS_COUNT:
        raise UsageError(f"--vs can be given at most {_MAX_VS_COUNT} times.")
    overrides = [_parse_overrides(vs_value) for vs_value in args.vs or ()]
    versions = [args, *(Namespace(**vars(args) | override) for override in overrides)]
    parties = _load_parties(args, overrides)
    encounters = [
        parse_encounter(version.horrors or (), version.foe or (), party)
        for version, party in zip(versions, parties, strict=True)
    ]
    from lychgate.gm_tools.reports.odds_report import (
        add_comparison_report,
        add_odds_report,
        build_odds_json,
    )
    from lychgate.gm_tools.reports.sections import add_warnings

    all_odds = list(map(_compute_version_odds, versions, parties, encounters))
    warnings = _list_warnings(args, overrides, parties, encounters)
    if args.json:
        reports = list(map(build_odds_json, all_odds))
        comparison = {"vs": reports[1], "versions": reports} if overrides else {}
        print_json(reports[0] | comparison | {"warnings": warnings})
        return 0
    report = create_terminal_report()
    if overrides:
        add_comparison_report(report, all_odds)
    else:
        add_odds_report(report, all_odds[0])
    add_warnings(report, warnings)
    print(report)
    return 0


def _load_parties(args: Namespace, overrides: list[dict[str, Any]]) -> list[Party]:
    """Return each version's party. It inherits each `--set` key that its rule set declares."""
    first_party = load_party(args.party)
    shared_values = parse_set_option(args.set, first_party.rule_set)
    parties = []
    for override in ({}, *overrides):
        party = load_party(override["party"]) if "party" in override else first_party
        declared_keys = get_house_rules(party.rule_set) if shared_values else {}
        values = {key: value for key, value in shared_values.items() if key in declared_keys}
        values |= parse_set_option(override.get("set"), party.rule_set, "In --vs: ")
        parties.append(override_house_rules(party, values).copy_for_new_run())
    return parties


def _list_warnings(
    args: Namespace,
    overrides: list[dict[str, Any]],
    parties: list[Party],
    encounters: list[Encounter],
) -> list[str]:
    """Return a warning for each option or tag that affects none of the versions it applies to."""
    warnings = []
    decision_flags = [decision_type.flag for decision_type in list_flag_decision_types()]
    for key in ("runs", "seed", "policy", *decision_flags):
        inheriting_indexes = [
            0,
            *(index for index, override in enumerate(overrides, 1) if key not in override),
        ]
        scopes = [("", getattr(args, key), inheriting_indexes)]
        scopes += [
            ("In --vs: ", override.get(key), [index]) for index, override in enumerate(overrides, 1)
        ]
        for prefix, value, indexes in scopes:
            if value is None:
                continue
            if key in decision_flags:
                answers = Namespace(**{key: value})
                rule_sets = [parties[index].rule_set for index in indexes]
                warnings += [
                    prefix + warning for warning in list_unused_answer_warnings(answers, rule_sets)
                ]
            elif not any(encounters[index].foes for index in indexes):
                warnings.append(f"{prefix}--{key} has no effect without a fight.")
    for party, encounter in zip(parties, encounters, strict=True):
        warnings += list_unused_tag_warnings(party, encounter)
    return list(dict.fromkeys(warnings))


def _parse_overrides(vs_value: str) -> dict[str, Any]:
    """Parse one `--vs` value into the options that it overrides."""
    parser = ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    _add_version_options(parser)
    parser.add_argument("--party")
    # An apostrophe inside a word, as in O'Neil, is no quote. NUL cannot occur in an argument.
    lexer = shlex.shlex(_APOSTROPHE_IN_WORD.sub("\0", vs_value), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        arguments = [token.replace("\0", "'") for token in lexer]
        parsed_args, unknown_arguments = parser.parse_known_args(arguments)
    except (ArgumentError, ValueError) as error:
        raise UsageError(f"In --vs: {error}.") from None
    explicit_options = {key: value for key, value in vars(parsed_args).items() if value is not None}
    if unknown_arguments or not explicit_options:
        decision_flags = (f"--{decision_type.flag}" for decision_type in list_flag_decision_types())
        accepted_flags = format_list(["--foe", "--party", "--policy", "--set", *decision_flags])
        raise UsageError(
            f"--vs takes horrors, then any of {accepted_flags}, "
            'all in one pair of quotes: --vs "terror:4 --foe ghoul:3".'
        )
    flags = [token.partition("=")[0] for token in arguments if token.startswith("--")]
    for flag in flags:
        if flag not in ("--foe", "--set") and flags.count(flag) > 1:
            raise UsageError(f"In --vs: {flag} is given twice. Give each version its own --vs.")
    return explicit_options


def _compute_version_odds(args: Namespace, party: Party, encounter: Encounter) -> "EncounterOdds":
    from lychgate.gm_tools.encounter_odds import compute_odds

    explicit_options = {
        key: getattr(args, key) for key in ("runs", "seed") if getattr(args, key) is not None
    }
    with show_progress("Working") as progress:
        result = compute_odds(
            party,
            encounter,
            create_autoplay(args),
            jobs=get_cpu_count(),
            progress=progress,
            **explicit_options,
        )
    return replace(result, party_source=describe_party_source(args.party))
