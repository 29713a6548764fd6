"""The narration and help catalogs: template grammar, coverage, and selection during whole runs."""

import re
from collections import Counter
from functools import cache
from string import Formatter
from typing import get_args

import pytest

from lychgate import resources
from lychgate.campaign.party_lookup import load_party
from lychgate.party.model import Party
from lychgate.rule_sets.dread.character import DERANGEMENTS, Derangement, DreadCharacter
from lychgate.rule_sets.registry import RULE_SETS
from lychgate.rules.character import PRONOUN_FORMS, VOICES, Character, Pronouns
from lychgate.rules.grammar import is_plural_name
from lychgate.rules.themes import THEMES
from lychgate.rules.types import FEARS, Foe, FoeBody
from lychgate.runtime.autoplay import Autoplay
from lychgate.runtime.headless import play_headless
from lychgate.runtime.interpreter import Interpreter
from lychgate.runtime.journal import JournalEntry
from lychgate.runtime.message_catalog import format_message, load_help_topics, load_message_catalog
from lychgate.runtime.narration import MIN_SCENES_BETWEEN_INTRUSIONS
from lychgate.scenario.loader import load_scenario

SAMPLE_VALUES = {
    "foe": "the rat", "attack": "teeth", "seer": "Ann", "patient": "Bo", "count": 3, "round": "1.",
    "against": "", "other": "Cy",
}  # fmt: skip
SENTENCE_PLACEHOLDERS = ("cause", "lie", "description")
PROMPT_KINDS = {
    "percentile": {"round", "downtime", "die", "luck", "push"},
    "sanity": {"round", "downtime", "die"},
    "dread": {
        "round", "downtime", "die", "benny", "jaded", "response", "derangement", "recovery",
        "advance", "decisions",
    },
    "stability": {"round", "downtime", "die", "spend", "attack_spend", "decisions"},
}  # fmt: skip
SCENE_COUNT = 60
ENDING = 'ending = { outcome = "survived" }'

parametrize_rule_set = pytest.mark.parametrize("rule_set", RULE_SETS)


def list_templates(messages):
    return [*messages.lines, *(line for lines in messages.variety.values() for line in lines)]


def list_event_templates(rule_set):
    catalog = load_message_catalog(rule_set)
    return [
        (event, line)
        for event, messages in catalog.items()
        for line in filter(None, [messages.fact, *list_templates(messages)])
    ]


def find_duplicates(items):
    return [item for item, count in Counter(items).items() if count > 1]


def render_line(line, member, **text_values):
    """Give any placeholder that has no sample value a word."""
    names = {name.lower() for _, name, _, _ in Formatter().parse(line) if name}
    words = {name: "word" for name in names if name.isidentifier()}
    words = {name: word for name, word in words.items() if name not in ("name", *PRONOUN_FORMS)}
    sentences = dict.fromkeys(SENTENCE_PLACEHOLDERS, "Words.")
    return format_message(line, member, words | sentences | SAMPLE_VALUES | text_values)


@parametrize_rule_set
def test_generated_lines_are_unique(rule_set):
    catalog = load_message_catalog(rule_set)
    lines = [line for messages in catalog.values() for line in list_templates(messages)]
    assert lines
    assert find_duplicates(lines) == []


@parametrize_rule_set
def test_event_with_lines_has_a_fact_so_that_no_line_repeats(rule_set):
    catalog = load_message_catalog(rule_set)
    slots = {messages.slot for messages in catalog.values()}
    events = {key for key, item in catalog.items() if list_templates(item) and not item.fact}
    # An intrusion is skipped when it has no unused line.
    assert [event for event in events - slots if not event.startswith("intrusion_")] == []


@parametrize_rule_set
@pytest.mark.parametrize("pronouns", get_args(Pronouns))
def test_each_template_formats_to_a_sentence(rule_set, pronouns):
    member = Character(name="Ann", pronouns=pronouns)
    for _, line in list_event_templates(rule_set):
        text = render_line(line, member)
        assert re.fullmatch(r"""["']?[A-Z][^{}|]*[.?]["']?""", text), text
        assert not re.search(r"[.?] [a-z]", text), text


def render_lines(rule_set, member_name, foe):
    member = Character(name=member_name)
    return [
        render_line(line, member, foe=foe, seer=member_name)
        for _, line in list_event_templates(rule_set)
    ]


@parametrize_rule_set
def test_lower_case_names_are_capitalized_only_at_sentence_start(rule_set):
    for text in render_lines(rule_set, "the curate", "the rat"):
        assert not re.search(r'(^|[.?!] |\." )"?[a-z]', text), text
        assert not re.search(r"[a-z,] The (curate|rat)", text), text


@parametrize_rule_set
def test_verbs_agree_with_plural_foe(rule_set):
    singular_verb = r"(?!as\b|this\b)[a-z]*[a-rt-z]s\b"
    after_subject = rf"(?<!of )(?<!from )(?<! on )[Tt]he rats (only )?{singular_verb}"
    coordinated = rf"^The rats [^.]*, (and )?(then )?{singular_verb}"
    disagreement = re.compile(f"{after_subject}|{coordinated}|[Tt]here is the rats")
    texts = render_lines(rule_set, "Ann", "the rats")
    assert "The rats are not alone. Words." in texts
    assert list(filter(disagreement.search, texts)) == []


@parametrize_rule_set
def test_verbs_agree_with_singular_foe(rule_set):
    plural_verbs = {
        verb for _, line in list_event_templates(rule_set) for verb in re.findall(r"/(\w+)\}", line)
    }
    disagreement = re.compile(rf"(^|, and |\. )[Tt]he rat ({'|'.join(plural_verbs)})\b")
    texts = render_lines(rule_set, "Ann", "the rat")
    assert "The rat is not alone. Words." in texts
    assert list(filter(disagreement.search, texts)) == []


@pytest.mark.parametrize(
    "name",
    [
        "the rats", "the drowned men", "the watchmen", "the dead", "the Furies", "Grave Rats",
        "the sisters of the well", "the men-at-arms", "the rats gnawing at the door",
        "three crows", "Burke and Hare", "the sexton and his dog", "the first wolves", "rats (2)",
    ],
)  # fmt: skip
def test_plural_name_is_inferred(name):
    assert is_plural_name(name)


@pytest.mark.parametrize(
    "name",
    [
        "the abbess", "Silas", "the swarm of rats", "Dr Jenkins", "the Widow Briggs", "the omen",
        "the succubus", "the man-at-arms", "the thing that whispers", "the rats' king",
        "the black and white dog", "the drowned one", "the cyclops", "the", "???", "鼠",
    ],
)  # fmt: skip
def test_singular_name_is_inferred(name):
    assert not is_plural_name(name)


@pytest.mark.parametrize(
    ("name", "plural", "expected"),
    [("the sheep", True, "The sheep are"), ("the Bones", False, "The Bones is")],
)
def test_plural_field_overrides_inference(name, plural, expected):
    assert (
        format_message("{Foe} {is/are}", None, {"foe": Foe("x", name, (), plural=plural)})
        == expected
    )


@parametrize_rule_set
def test_verbs_agree_with_any_pronoun(rule_set):
    unconjugated_verb = r"\{[Tt]hey\} (is|are|was|were|has|have|does|do|\w+[^s\W]s)\b(?<!always)"
    plural_after_a_name = r"(^|\. )\{name\} \{\w+\|"
    disagreement = re.compile(f"{unconjugated_verb}|{plural_after_a_name}")
    assert [line for _, line in list_event_templates(rule_set) if disagreement.search(line)] == []


@parametrize_rule_set
def test_group_templates_agree_with_several_members(rule_set):
    catalog = load_message_catalog(rule_set)
    events = {name for event, item in catalog.items() if item.group for name in (event, item.group)}
    singular_verb = re.compile(r"(^|\. )\{name\} (is|has|\w*[^\Ws]s)\b")
    lines = [line for event, line in list_event_templates(rule_set) if event in events]
    assert "{name} {withstands/withstand} it." in lines
    assert list(filter(singular_verb.search, lines)) == []


@parametrize_rule_set
def test_variety_keys_are_valid(rule_set):
    known = {*FEARS, *THEMES, *get_args(FoeBody), *VOICES, *RULE_SETS[rule_set].derangements}
    known |= {"plain", "other", "recent"}
    for event, messages in load_message_catalog(rule_set).items():
        assert messages.fixed or set(messages.variety) <= known, event


@parametrize_rule_set
def test_slot_lines_are_keyed_by_theme_fear_or_body(rule_set):
    catalog = load_message_catalog(rule_set)
    assert set(catalog["horror.fails"].variety) == {*THEMES, *FEARS}
    for slot in ("foe.hits", "foe.hurt", "foe.falls"):
        assert set(catalog[slot].variety) == set(get_args(FoeBody)) - {"thing"}
        assert not catalog[slot].lines


@pytest.mark.parametrize(
    ("foe", "attack", "expected"),
    [
        ("the ghoul", "nails", "The ghoul's nails"),
        ("the rats", "teeth", "The rats' teeth"),
        ("Silas", "a spade", "Silas's spade"),
        ("the remnant", "both hands", "The remnant's hands"),
        ("the ghoul", "", "The ghoul"),
    ],
)
def test_attack_placeholder_names_the_foe_and_its_attack(foe, attack, expected):
    assert format_message("{attack}", None, {"foe": foe, "attack": attack}) == expected


@pytest.mark.parametrize("event", ["derangement", "permanent_derangement"])
def test_each_derangement_has_onset_templates(event):
    assert set(load_message_catalog("dread")[event].variety) == set(DERANGEMENTS)


@parametrize_rule_set
def test_every_rule_and_prompt_has_help(rule_set):
    topics = load_help_topics(rule_set)
    used = {messages.topic for messages in load_message_catalog(rule_set).values()} - {""}
    assert used | PROMPT_KINDS[rule_set] <= set(topics)
    assert next(iter(topics)) == "playing"


@parametrize_rule_set
def test_help_topics_are_short_and_unwrapped(rule_set):
    for name, topic in load_help_topics(rule_set).items():
        assert 30 < len(topic.text.split()) < 120, name
        assert not any("\n" in paragraph for paragraph in topic.text.split("\n\n")), name


@pytest.fixture
def play_linear_scenario(tmp_path):
    """Return a function that plays a linear scenario once for each seed, and returns the
    journals.
    """

    def play_seeds(party, seed_count, scene_count=SCENE_COUNT):
        parts = ['[scenario]\ntitle = "A walk"\nstart = "s0"']
        for index in range(scene_count):
            exit_source = f'goto = "s{index + 1}"' if index < scene_count - 1 else ENDING
            parts.append(f'[[scene]]\nid = "s{index}"\ntext = "Onward."\n{exit_source}')
        file = tmp_path / "walk.toml"
        file.write_text("\n".join(parts), encoding="utf-8")
        interpreter = Interpreter(load_scenario(file))
        return [
            play_headless(interpreter, party, seed, Autoplay()).journal
            for seed in range(seed_count)
        ]

    return play_seeds


def create_deranged_party(derangement, name="Ann"):
    return Party(
        "One", "dread", [DreadCharacter(name=name, derangements=[Derangement(derangement)])]
    )


def list_intrusions(journal):
    return [entry for entry in journal if entry.kind == "prose" and entry.text != "Onward."]


def format_templates(lines, member):
    return {format_message(line, member, {}) for line in lines}


@pytest.mark.parametrize("derangement", DERANGEMENTS)
def test_derangement_intrusions_occur_at_expected_interval(play_linear_scenario, derangement):
    party, seed_count, scene_count = create_deranged_party(derangement), 12, 30
    expected_texts = format_templates(
        list_templates(load_message_catalog("dread")[f"intrusion_{derangement}"]), party.members[0]
    )
    runs = [
        [entry.text for entry in list_intrusions(journal)]
        for journal in play_linear_scenario(party, seed_count, scene_count)
    ]
    assert len(expected_texts) >= 8
    for narrated_texts in runs:
        assert narrated_texts
        assert set(narrated_texts) <= expected_texts
        assert not find_duplicates(narrated_texts)
    mean_interval = seed_count * scene_count / sum(map(len, runs))
    assert MIN_SCENES_BETWEEN_INTRUSIONS + 2 < mean_interval < 3 * MIN_SCENES_BETWEEN_INTRUSIONS


def test_scars_and_zero_sanity_cause_intrusions(play_linear_scenario):
    party = load_party("investigator-sanity")
    member = party.members[0]
    member.sanity, member.scars = 0, list(FEARS)
    narrated_texts = {
        entry.text
        for journal in play_linear_scenario(party, 6)
        for entry in list_intrusions(journal)
    }
    for kind in ("unnerved", *(f"scar_{fear}" for fear in FEARS)):
        expected_texts = format_templates(
            load_message_catalog("sanity")[f"intrusion_{kind}"].lines, member
        )
        assert len(expected_texts) >= 8
        assert expected_texts & narrated_texts, kind


def test_healthy_member_has_no_intrusions(play_linear_scenario):
    party = Party("One", "dread", [DreadCharacter(name="Ann")])
    assert not any(map(list_intrusions, play_linear_scenario(party, 3)))


def test_delusion_variety_depends_only_on_member_name(play_linear_scenario):
    beliefs = load_message_catalog("dread")["intrusion_delusional"].variety
    selected_beliefs = set()
    for name in ("Ann", "Bart", "Joe", "Wick"):
        party = create_deranged_party("delusional", name)
        narrated_texts = {
            entry.text
            for journal in play_linear_scenario(party, 3)
            for entry in list_intrusions(journal)
        }
        (belief,) = (
            key
            for key in beliefs
            if narrated_texts & format_templates(beliefs[key], party.members[0])
        )
        selected_beliefs.add(belief)
    assert len(selected_beliefs) > 1


@pytest.mark.parametrize("scene_count", [1, SCENE_COUNT])
def test_hallucination_is_prose_until_revealed_at_ending(play_linear_scenario, scene_count):
    for journal in play_linear_scenario(create_deranged_party("hallucinations"), 8, scene_count):
        hallucinations = list_intrusions(journal)
        notes = [entry.text for entry in journal if entry.kind == "note"]
        assert hallucinations
        assert journal[-1].kind == "ending"
        assert [entry.text for entry in journal[-1 - len(hallucinations) : -1]] == notes
        for hallucination, note in zip(hallucinations, notes, strict=True):
            assert hallucination == JournalEntry(
                "prose", hallucination.text, member="Ann", is_hallucination=True
            )
            assert hallucination.text in note
            assert "Ann" in note


@cache
def play_six_member_runs(scenario, rule_set):
    interpreter, runs = Interpreter(load_scenario(scenario)), []
    for party_prefix in ("watch", "veterans"):
        party = load_party(f"{party_prefix}-{rule_set}")
        party.members = [*party.members, *load_party(f"survey-{rule_set}").members][:6]
        assert len(party.members) == 6
        runs += [play_headless(interpreter, party, seed, Autoplay()) for seed in range(5)]
    return runs


def test_sanity_loss_mark_records_its_horror():
    journals = [
        run.journal for run in play_six_member_runs(resources.DEFAULT_SCENARIO_ID, "sanity")
    ]
    loss_count = 0
    for journal in journals:
        horror = ""
        for entry in journal:
            horror = entry.text if entry.kind == "horror" else horror
            if re.match(r"Lost \d+ Sanity", entry.mark):
                loss_count += 1
                assert entry.cause == horror
    assert loss_count
