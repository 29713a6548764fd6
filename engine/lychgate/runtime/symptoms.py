"""Schedules the members' symptoms, and shows them at a player's menus.

An *episode* is one showing of one symptom. It begins at a menu, and changes nothing that a rule or
a story reads. Policies, playthroughs and the checker get the true menu.
"""

from typing import NamedTuple

from msgspec.structs import replace

from lychgate.dice.random_source import SeededRandomSource
from lychgate.rules.character import Character
from lychgate.rules.symptoms import SUMMARY_KINDS, SYMPTOM_TYPES, Symptom, SymptomKind
from lychgate.runtime import symptom_menus
from lychgate.runtime.interactive_context import InteractiveContext
from lychgate.runtime.journal import JournalEntry, Prompt, PromptOption
from lychgate.runtime.message_catalog import format_message
from lychgate.runtime.state import GameState, RunState, SymptomEpisode
from lychgate.runtime.symptom_menus import EXTRA_OPTION_KEY, ODDS_KINDS
from lychgate.scenario.model import Scenario
from lychgate.text_format import format_percent

# Intervals and durations are counted in choices.
MAX_EPISODE_INTERVAL = 4
SCENES_PER_INTERVAL = 10  # a shorter story has its episodes sooner, and closer together
EPISODE_DURATION = 3  # of a blanked clue, or a changed summary
MAX_CLOSING_LINES = 3


class _Candidate(NamedTuple):
    member: Character
    symptom: Symptom


def request_menu_choice(
    prompt: Prompt, advised_key: str | None, context: InteractiveContext, scenario: Scenario
) -> str | None:
    """Return the answer to a story's menu, or None if the menu is to be shown again."""
    if not (context.shows_symptoms and scenario.is_night):
        return context.request_choice(prompt, advised_key)
    run = context.state.run
    _start_episode_if_due(prompt, context, scenario)
    episode = _get_active_episode(run)
    member = episode and context.state.party.find_member(episode.member_name)
    if not (episode and member):
        return context.request_choice(prompt)

    shown_prompt = _build_shown_prompt(prompt, episode, member, context, scenario)
    key = context.request_choice(shown_prompt)
    option = next((option for option in shown_prompt.options if option.key == key), None)
    if key == EXTRA_OPTION_KEY or (option and episode.kind == "doubted_choice"):
        context.discard_logged_answer()
        if option and key == EXTRA_OPTION_KEY:
            context.journal.append(JournalEntry("choice", option.label))
        _resolve_episode(episode, member, context)
        return None
    if option:
        _admit_distortion(prompt, shown_prompt, option, episode, member, context)
    return key


def narrate_unshown_symptoms(context: InteractiveContext, scenario: Scenario) -> None:
    """At an ending, give a line to symptoms for which the run had no menu."""
    if context.shows_symptoms and scenario.is_night:
        shown_kinds = {episode.kind for episode in context.state.run.symptom_episodes}
        unshown = [item for item in _list_candidates(context) if item[1].kind not in shown_kinds]
        for member, symptom in unshown[:MAX_CLOSING_LINES]:
            context.emit_event(f"symptom_{symptom.kind}", member, source=symptom.source)


def restore_blanked_item(context: InteractiveContext) -> None:
    """Call it before a typed answer, which may need any clue."""
    if episode := get_blanking_episode(context.state.run):
        _resolve_episode(episode, context.state.party.find_member(episode.member_name), context)


def get_blanking_episode(run: RunState) -> SymptomEpisode | None:
    episode = _get_active_episode(run)
    return episode if episode and episode.item_id and not run.combat else None


def get_summary_episode(run: RunState) -> SymptomEpisode | None:
    """Return the episode that changes the party's summary now. In a fight there is none."""
    episode = _get_active_episode(run)
    return episode if episode and episode.kind in SUMMARY_KINDS and not run.combat else None


def list_role_notes(member: Character) -> list[str]:
    notes = (SYMPTOM_TYPES[symptom.kind].role_note for symptom in member.list_symptoms())
    return list(filter(None, notes))


def _get_active_episode(run: RunState) -> SymptomEpisode | None:
    if not run.symptom_episodes or run.ending:
        return None
    episode = run.symptom_episodes[-1]
    return episode if run.choices_made < episode.end_choice_count else None


def _list_candidates(context: InteractiveContext) -> list[_Candidate]:
    """Return one present member for each kind of symptom, in an order that differs by run."""
    candidates = [
        _Candidate(member, symptom)
        for member in context.state.party.members
        if member.can_act
        for symptom in member.list_symptoms()
    ]
    if len(candidates) < 2:
        return candidates
    order = _create_random_source(context.state, "order").draw_permutation(len(candidates))
    return list({candidates[index].symptom.kind: candidates[index] for index in order}.values())


def _start_episode_if_due(prompt: Prompt, context: InteractiveContext, scenario: Scenario) -> None:
    run, episodes = context.state.run, context.state.run.symptom_episodes
    interval = min(MAX_EPISODE_INTERVAL, len(scenario.scenes) // SCENES_PER_INTERVAL)
    if not (candidates := _list_candidates(context)):
        return
    if episodes:
        due_count = max(episodes[-1].end_choice_count, episodes[-1].choice_count + max(1, interval))
    else:
        due_count = _create_random_source(context.state, "start").draw_index(interval + 1)
    if run.choices_made < due_count:
        return
    # Kinds that have not been shown go first.
    candidates.sort(key=lambda item: sum(episode.kind == item[1].kind for episode in episodes))
    for member, (kind, source) in candidates:
        item_id = _find_blankable_item(run, scenario) if kind == "blanked_clue" else ""
        is_partial = (kind == "blanked_clue" and not item_id) or (
            kind in ODDS_KINDS and not symptom_menus.has_odds(prompt)
        )
        if _is_kind_due(run, kind, is_partial, may_be_partial=run.choices_made >= 2 * interval):
            duration = EPISODE_DURATION if item_id or kind in SUMMARY_KINDS else 1
            start = run.choices_made
            episode = SymptomEpisode(
                kind, source, member.name, start, start + duration, is_partial, item_id
            )
            episodes.append(episode)
            _narrate_onset(episode, member, context)
            return


def _is_kind_due(run: RunState, kind: SymptomKind, is_partial: bool, may_be_partial: bool) -> bool:
    """Allow one episode of a kind, after at most one partial one: that has no odds or clue."""
    episodes = [episode for episode in run.symptom_episodes if episode.kind == kind]
    if is_partial:
        return may_be_partial and not episodes
    return all(episode.is_partial for episode in episodes)


def _find_blankable_item(run: RunState, scenario: Scenario) -> str:
    """Return the id of the latest held item that has text, a clue if there is one, or ""."""
    items = [item for key in reversed(run.items) if (item := scenario.items.get(key)) and item.text]
    return min(items, key=lambda item: item.kind != "clue").id if items else ""


def _narrate_onset(episode: SymptomEpisode, member: Character, context: InteractiveContext) -> None:
    if episode.kind == "false_alarm":
        context.emit_event("symptom_false_horror")
    elif episode.kind == "false_waking":
        context.emit_event("symptom_dream")
        _resolve_episode(episode, member, context)
    elif not SYMPTOM_TYPES[episode.kind].is_concealed:
        context.emit_event(f"symptom_{episode.kind}", member, source=episode.source)


def _build_shown_prompt(
    prompt: Prompt,
    episode: SymptomEpisode,
    member: Character,
    context: InteractiveContext,
    scenario: Scenario,
) -> Prompt:
    is_first_menu = context.state.run.choices_made == episode.choice_count
    if episode.item_id:
        item = scenario.items.get(episode.item_id)
        label = format_message(SYMPTOM_TYPES[episode.kind].extra_labels[0], member, {})
        notice = f"In the casebook, this has gone blank: {item.name if item else episode.item_id}."
        return symptom_menus.add_notice(symptom_menus.add_extra_option(prompt, label), notice)
    if not is_first_menu:
        return prompt
    random_source = _create_random_source(context.state, f"menu {episode.choice_count}")
    labels = (entry.text for entry in reversed(context.journal) if entry.kind == "choice")
    previous_label = next(labels, "").rstrip(".")
    return symptom_menus.distort_menu(prompt, episode.kind, member, previous_label, random_source)


def _admit_distortion(
    prompt: Prompt,
    shown_prompt: Prompt,
    option: PromptOption,
    episode: SymptomEpisode,
    member: Character,
    context: InteractiveContext,
) -> None:
    """Once the player has taken the story's choice `option`, say what was false in the menu."""
    true_probability = next(
        other.success_probability for other in prompt.options if other.key == option.key
    )
    if true_probability is not None and option.success_probability not in (None, true_probability):
        chance = format_percent(true_probability)
        context.emit_event("symptom_true_odds", member, source=episode.source, chance=chance)
    elif episode.kind == "false_alarm":
        _resolve_episode(episode, member, context)
    elif SYMPTOM_TYPES[episode.kind].is_concealed:
        label = shown_prompt.options[-1].label
        context.emit_event("symptom_untaken_choice", member, source=episode.source, label=label)


def _resolve_episode(
    episode: SymptomEpisode, member: Character | None, context: InteractiveContext
) -> None:
    run = context.state.run
    run.symptom_episodes[-1] = replace(episode, end_choice_count=run.choices_made)
    if member:
        context.emit_event(f"symptom_{episode.kind}_ends", member, source=episode.source)


def _create_random_source(state: GameState, purpose: str) -> SeededRandomSource:
    return SeededRandomSource(f"{state.seed} symptoms {state.chapter} {purpose}")
