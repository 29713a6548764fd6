"""Prints how the bundled stories and the campaign end under each rule set, in Markdown.

uv run python benchmarks/story_balance.py [--only stories|campaign] [--rules NAME ...] [--runs N]
"""

from argparse import ArgumentParser

from lychgate import resources
from lychgate.campaign.party_lookup import load_party, select_party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.metrics import CHECKS, CHECKS_SKIPPED, TRIGGERS_FIRED
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.scenario.loader import load_scenario
from lychgate.simulation.campaign_simulation import create_campaign_job, run_campaign_simulation
from lychgate.simulation.monte_carlo import run_simulation
from lychgate.simulation.results import SimulationJob

CAMPAIGN_HEADERS = (
    "Rules",
    "Reach the finale",
    "Victory",
    "Victory, random",
    "Someone gone",
    "Composure, night 2 and finale",
    "Most checks skipped",
    "Fewest triggers, from night 3",
)


def print_row(*cells):
    cells = (f"{cell:.0%}" if isinstance(cell, float) else cell for cell in cells)
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def format_story_cell(scenario, rules, run_count):
    """Return the win rates of a random party, a cautious party and a cautious investigator."""
    party = select_party(None, rules, scenario.parties)
    cases = (
        (party, "random"),
        (party, "cautious"),
        (load_party(f"investigator-{rules}"), "cautious"),
    )
    jobs = (SimulationJob(scenario, party, Autoplay(policy), run_count) for party, policy in cases)
    return " / ".join(f"{100 * run_simulation(job).outcomes['victory']:.0f}" for job in jobs)


def print_story_table(rule_names, run_count):
    print_header("Story", *(f"`{rules}`" for rules in rule_names))
    for scenario in map(load_scenario, resources.list_scenario_ids()):
        cells = (format_story_cell(scenario, rules, run_count) for rules in rule_names)
        print_row(scenario.title, *cells)


def print_campaign_table(rule_names, run_count):
    campaign = load_campaign("the-wake")
    print_header(*CAMPAIGN_HEADERS)
    for rules in rule_names:
        party = select_party(None, rules, campaign.parties)
        cautious, random = (
            run_campaign_simulation(
                create_campaign_job(campaign, party, autoplay=Autoplay(policy), runs=run_count)
            )
            for policy in ("cautious", "random")
        )
        nights = cautious.nights
        metrics = [night.metrics for night in nights]
        print_row(
            f"`{rules}`",
            nights[-1].reached,
            cautious.outcomes["victory"],
            random.outcomes["victory"],
            nights[-1].lost,
            f"{nights[1].composure:.0f}, {nights[-1].composure:.0f}",
            max(item[CHECKS_SKIPPED] / (item[CHECKS] + item[CHECKS_SKIPPED]) for item in metrics),
            f"{min(item[TRIGGERS_FIRED] for item in metrics[2:]):.1f}",
        )


def main():
    parser = ArgumentParser(description="Measure the bundled stories and the campaign.")
    parser.add_argument("--only", choices=("stories", "campaign"))
    parser.add_argument("--rules", nargs="+", default=list(RULE_SETS), choices=list(RULE_SETS))
    parser.add_argument("--runs", type=int, default=2000, help="default: 2000")
    args = parser.parse_args()
    if args.only != "campaign":
        print_story_table(args.rules, args.runs)
        print()
    if args.only != "stories":
        print_campaign_table(args.rules, args.runs)


if __name__ == "__main__":
    main()
