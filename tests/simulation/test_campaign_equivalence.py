"""The campaign simulator agrees with `Session`, and both agree with results worked out by hand."""

import tomllib
from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean, pvariance

import pytest
import tomli_w

from lychgate.campaign.party_lookup import load_party
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.runtime.autoplay import Autoplay
from lychgate.scenario.campaign_loader import load_campaign
from lychgate.simulation.campaign_simulation import create_campaign_job
from support.equivalence.campaign_measurement import measure_session, measure_simulator
from support.equivalence.measurement import compute_tolerance, enumerate_moments, find_mismatches
from support.rule_set_names import SAMPLE_RULE_SETS

RUN_COUNT = 4_000
TRIO = ('name = "Ann", leader = true', 'name = "Bob", want = "to sleep"', 'name = "Cal"')
ENDINGS = """
    [[scene]]
    id = "won"
    ending = { outcome = "victory", gold = 10, xp = 10 }
    [[scene]]
    id = "lost"
    ending = { outcome = "defeat" }"""
CARRIED = 'item = [{ id = "salt", name = "Salt", carried = true }]'


def format_part(steps="", ending='outcome = "survived"', before=""):
    return f'{before}\n[[scene]]\nid = "a"\ndo = [{steps}]\nending = {{ {ending} }}'


def format_fork(left_steps="", right_steps="", before=""):
    """Two equally likely choices, which lead to the endings "won" and "lost"."""
    return f"""{before}
        [[scene]]
        id = "a"
        choice = [{{ text = "L", do = [{left_steps}], goto = "won" }},
                  {{ text = "R", do = [{right_steps}], goto = "lost" }}]
        {ENDINGS}"""


@dataclass
class CampaignCase:
    """`parts` has the TOML of each part. Those not named "gate" or "house" are the nights.

    If `conditions` is not empty, a finale runs `finale_steps` and then evaluates each of its keys.
    Its values are their probabilities. `expected` has metrics of `campaign_measurement`.
    """

    name: str
    parts: dict[str, str]
    conditions: dict[str, float] = field(default_factory=dict)
    expected: dict[str, float] = field(default_factory=dict)
    rule_sets: tuple[str, ...] = SAMPLE_RULE_SETS
    members: tuple[str, ...] = TRIO
    finale_steps: str = ""
    finale_before: str = ""
    rises: tuple[dict, ...] = ()
    party_fields: dict = field(default_factory=dict)

    def build_job(self, rules, directory):
        documents = {name: tomllib.loads(text) for name, text in self.parts.items()}
        keys = {"title": "Test", "nights": sorted(documents.keys() - {"gate", "house"})}
        if self.conditions:
            documents["end"] = self._build_finale()
        for kind, name in (("prologue", "gate"), ("interlude", "house"), ("finale", "end")):
            keys |= {kind: name} if name in documents else {}
        for name, document in documents.items():
            document.setdefault("scenario", {})["title"] = name
        members = [tomllib.loads(f"m = {{ {member} }}")["m"] for member in self.members]
        documents["campaign"] = {"campaign": keys | {"rise": list(self.rises)}}
        documents["test.party"] = {"name": "Test party", "rules": rules, "member": members}
        for name, document in documents.items():
            (directory / f"{name}.toml").write_text(tomli_w.dumps(document), encoding="utf-8")
        party = load_party(str(directory / "test.party.toml"))
        for name, value in self.party_fields.items():
            setattr(party, name, value)
        campaign = load_campaign(directory / "campaign.toml")
        return create_campaign_job(campaign, party, autoplay=Autoplay("random"))

    def _build_finale(self):
        steps = tomllib.loads(f"do = [{self.finale_steps}]")
        scenes = [{"id": "a", **steps, "goto": "test-0"}]
        for index, condition in enumerate(self.conditions):
            next_id = f"test-{index + 1}"
            branches = [{"if": condition, "to": f"true-{index}"}, {"to": next_id}]
            scenes += [{"id": f"test-{index}", "goto": branches}]
            scenes += [{"id": f"true-{index}", "goto": next_id}]
        scenes.append({"id": f"test-{len(self.conditions)}", "ending": {"outcome": "victory"}})
        return tomllib.loads(self.finale_before) | {"scene": scenes}

    def list_expected_metrics(self):
        shares = enumerate(self.conditions.values())
        return self.expected | {f"scene end true-{index}": share for index, share in shares}


# fmt: off
CASES = [
    CampaignCase(
        "campaign_queries_follow_each_runs_order_and_outcomes",
        {"one": format_fork(), "two": format_part(ending='outcome = "victory"'),
         "house": format_part()},
        {"campaign.last == 'one'": 1 / 2, "campaign.outcome == 'defeat'": 1 / 4,
         "campaign.victories == 2": 1 / 2, "campaign.defeats == 1": 1 / 2,
         "campaign.night == 3 and campaign.nights == 3": 1}),
    CampaignCase(
        "endings_and_kept_values_are_per_run",
        {"one": format_fork('{ set = "n = 7" }, { give = "key" }', "{ set = \"s = 'b'\" }",
                            before="""vars = { n = 1, s = "a" }
                                item = [{ id = "key", name = "Key" }]
                                scenario = { keep = ["n", "s", "key"] }"""),
         "two": format_part("""{ set = "seen = ended('one') and recall('one', 'n', 9) != 9" }""",
                            before='vars = { seen = false }\nscenario = { keep = ["seen"] }'),
         "house": format_part()},
        {"ended('one', 'won')": 1 / 2, "ended() and ended('two') and not ended('end')": 1,
         "ended('one', 'won') == (recall('one', 'n', 0) == 7)": 1,
         "recall('one', 's', '') == 'b'": 1 / 2, "recall('one', 'key', false)": 1 / 2,
         "recall('one', 'n', 'text') == 'text'": 1, "recall('two', 'seen', false)": 1 / 2}),
    CampaignCase(
        "gold_xp_and_carried_items_pass_between_parts",
        {"gate": format_part('{ give = "salt", count = 2 }', before=CARRIED),
         "one": format_fork('{ take = "salt", count = 1 }', before=CARRIED),
         "house": format_part('{ set = "party.gold = party.gold - 4" }')},
        {"count('salt') == 2": 1 / 2, "count('salt') == 3": 1 / 2, "party.gold == 6": 1 / 2,
         "leader.can_train == (party.gold == 6)": 1},
        {"gold 2": 3}, finale_before=CARRIED, party_fields={"items": {"salt": 1}}),
    CampaignCase(
        "the_lost_leave_the_party_and_the_dead_are_buried",
        {"one": format_fork('{ kill = "leader" }', '{ leave = "leader" }',
                            before='scenario = { place = "the mill" }'),
         "house": format_part('{ kill = "leader", if = "party.buried == 1" }')},
        {"party.size == 1 and party.buried == 2": 1 / 2, "party.lost == 0": 1,
         "leader.name == 'Cal'": 1 / 2, "buried.name == 'Bob' and buried.want == 'to sleep'": 1 / 2,
         "buried.dead and buried.health == 0 and buried.lost_at == 'house'": 1 / 2},
        {"lost": 1 / 2}),
    CampaignCase(
        "triggers_last_are_eased_by_care_and_are_buried_with_the_dead",
        {"gate": format_part(
             ", ".join(f'{{ trigger = "{theme}", cause = "It" }}'
                       for theme in ("water", "water", "water", "fire")),
             before='scenario = { place = "the gate" }'),
         "one": format_fork('{ kill = "leader" }'), "house": format_part("{ care = 1 }")},
        {"leader.depth('water') == 2 and leader.depth('fire') == 1": 1,
         "leader.place() == 'the gate' and leader.theme == 'water'": 1,
         "buried.theme == 'water' and buried.depth() == 3": 1 / 2, "buried.triggered()": 1 / 2},
        members=('name = "Ann"', 'name = "Bob"')),
    CampaignCase(
        "a_departed_member_is_never_the_leader",
        {"one": format_part('{ kill = "leader" }')},
        {"leader.name == 'Bob' and party.lost == 2": 1}, finale_steps='{ leave = "party" }',
        finale_before='scenario = { wipe = "test-0" }'),
    CampaignCase(
        "it_ends_early_with_no_player_character_or_a_defeat_in_the_interlude",
        {"one": format_fork("", '{ kill = "party" }'),
         "house": format_fork()},
        {"true": 1 / 4}, {"outcome defeat": 3 / 4, "scene house a": 1 / 2, "reached 2": 1 / 4}),
    CampaignCase(
        "without_a_finale_the_last_night_decides",
        {"one": format_fork(), "two": format_part(), "house": format_part()},
        expected={"outcome survived": 1 / 2, "outcome victory": 1 / 4, "scene house a": 2}),
    CampaignCase(
        "nights_that_the_party_has_played_are_not_played_again",
        {"one": format_fork(), "two": format_part()},
        {"campaign.victories == 1 and campaign.night == 3 and campaign.last == 'two'": 1},
        {"scene one a": 0, "reached 2": 1}, party_fields={"endings": {"one": ["won"]}}),
    CampaignCase(
        "an_estranged_member_walks_out_after_the_interlude",
        {"one": format_fork('{ bond = -3, who = "leader", with = "party" }'),
         "house": format_part()},
        {"party.size == 2 and leader.name == 'Bob' and party.buried == 0": 1 / 2},
        {"lost": 1 / 2}),
    CampaignCase(
        "the_rise_applies_by_night_number",
        {"one": """[[scene]]
             id = "a"
             test = { trait = "strength", success = "won", failure = "lost" }
             """ + ENDINGS,
         "two": format_part()},
        expected={"scene one won": (10 / 20 + 7 / 20) / 2}, rule_sets=("sanity",),
        members=('name = "Ann"',), rises=({"night": 2, "modifier": -3},)),
    # Gold for one day, which the worst off takes. Bob's 5 idle days restore 1.
    CampaignCase(
        "downtime_treats_the_worst_first_within_the_gold",
        {"one": format_part(ending='outcome = "survived", gold = 199, days = 5')},
        {"leader.composure >= 50": 1 / 2, "party.gold == 99": 1},
        {"composure 2": (45 + 70) / 2}, ("sanity",),
        ('name = "Ann", leader = true, sanity = 1', 'name = "Bob", sanity = 6')),
    CampaignCase(
        "downtime_takes_advances_and_cures_a_derangement",
        {"one": format_part(ending='outcome = "survived", gold = 50, days = 5, xp = 5')},
        {"leader.trait('will') == 1 and not leader.can_train and party.gold == 0": 1,
         "not leader.deranged('apathy')": 1 - 7 / 8 * 31 / 36},
        rule_sets=("dread",), members=('name = "Ann", derangements = [{ name = "apathy" }]',)),
]
# fmt: on


@pytest.mark.parametrize(
    ("case", "rules"),
    [
        pytest.param(case, rules, id=f"{case.name}-{rules}")
        for case in CASES
        for rules in case.rule_sets
    ],
)
def test_both_interpreters_give_the_known_result(case, rules, tmp_path):
    job = case.build_job(rules, tmp_path)
    exact = enumerate_moments(lambda: measure_session(job))
    expected = case.list_expected_metrics()
    assert {metric: exact.means[metric] for metric in expected} == pytest.approx(expected)
    sampled = measure_simulator(job, RUN_COUNT)
    tolerances = {
        metric: compute_tolerance(exact.variances[metric], RUN_COUNT)
        for metric in exact.means | sampled
    }
    assert not find_mismatches(exact.means, sampled, tolerances)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_minds_wear_down_alike_over_several_nights(rules, tmp_path):
    night = format_part(
        '{ horror = "h" }, { harm = 1, who = "random" }, { horror = "g" }',
        'outcome = "survived", xp = 5',
        """horror = [{ id = "h", name = "H", fear = "terror", severity = 4, themes = ["water"] },
                     { id = "g", name = "G", fear = "terror", severity = 5, cosmic = true }]""",
    )
    house = format_part(
        '{ heal = 1 }, { pick = "x", prefer = "x.composure < 70" }, { care = 3, who = "x" },'
        '{ train = "party" }'
    )
    conditions = ("leader.deranged()", "leader.scarred()", "party.size < 3", "party.triggered()")
    parts = {"one": night, "two": night, "three": night, "house": house}
    job = CampaignCase("", parts, dict.fromkeys(conditions, 0)).build_job(rules, tmp_path)
    samples = [measure_session(job, seed) for seed in range(80)]
    sampled = measure_simulator(job, RUN_COUNT)
    columns = {metric: [sample[metric] for sample in samples] for metric in sampled}
    means = Counter({metric: fmean(values) for metric, values in columns.items()})
    tolerances = {
        # A rare event may be absent from `samples`, whose variance is then 0.
        metric: compute_tolerance(max(1e-6, pvariance(values)), len(samples))
        for metric, values in columns.items()
    }
    assert means["composure 4"] < 95
    assert not find_mismatches(means, sampled, tolerances)
