"""Changes a menu as one symptom shows it. The story's choices keep their keys and their order."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from lychgate.dice.random_source import RandomSource
from lychgate.rules.character import Character
from lychgate.rules.symptoms import SYMPTOM_TYPES, SymptomKind
from lychgate.runtime.journal import Prompt, PromptOption
from lychgate.runtime.message_catalog import format_message

EXTRA_OPTION_KEY = "\0symptom"  # cannot be the key of a story's choice
ODDS_KINDS: tuple[SymptomKind, ...] = ("low_odds", "high_odds", "hidden_odds")
_ODDS_SCALE = 0.3  # the share of the distance from 0 or 1 that distorted odds keep
_NARROWED_WORD_COUNT = 2
_MIN_BLANKED_WORD_COUNT = 3  # a shorter label would be left with no meaning
_RISK_ORDER = ("low", "", "high")


def has_odds(prompt: Prompt) -> bool:
    return any(option.success_probability is not None for option in prompt.list_open_options())


def distort_menu(
    prompt: Prompt,
    kind: SymptomKind,
    member: Character,
    previous_label: str,
    random_source: RandomSource,
) -> Prompt:
    """`previous_label` is that of the latest choice taken, or "" if there was none."""
    symptom_type, options = SYMPTOM_TYPES[kind], prompt.list_open_options()
    format_text = partial(format_message, member=member, text_values={})
    target = random_source.choose_item(options)
    if kind == "insisted_role":
        target = max(options, key=lambda option: _RISK_ORDER.index(option.risk))

    if kind in ODDS_KINDS and has_odds(prompt):
        prompt = _map_options(prompt, partial(_distort_odds, kind, member.name))
    elif symptom_type.note:
        note = format_text(symptom_type.note)
        prompt = _map_options(
            prompt,
            lambda option: (
                _add_note(option, note) if option is target or kind == "hidden_odds" else option
            ),
        )
    elif kind == "stammered_choices":
        prompt = _map_labels(prompt, _stammer_label)
    elif kind == "narrowed_choices":
        prompt = _map_labels(prompt, _narrow_label)
    elif kind == "blanked_clue":
        prompt = _map_labels(prompt, _blank_longest_word)

    if kind == "repeated_choice":
        prompt = add_extra_option(prompt, f"{previous_label or options[0].label}, again")
    elif symptom_type.extra_labels:
        label = format_text(random_source.choose_item(symptom_type.extra_labels))
        prompt = add_extra_option(prompt, label)
    return add_notice(prompt, format_text(symptom_type.notice))


def add_extra_option(prompt: Prompt, label: str) -> Prompt:
    return replace(prompt, options=(*prompt.options, PromptOption(EXTRA_OPTION_KEY, label)))


def add_notice(prompt: Prompt, notice: str) -> Prompt:
    return replace(prompt, text=f"{prompt.text} {notice}".strip())


def _map_options(prompt: Prompt, change: Callable[[PromptOption], PromptOption]) -> Prompt:
    options = (option if option.locked_reason else change(option) for option in prompt.options)
    return replace(prompt, options=tuple(options))


def _map_labels(prompt: Prompt, change: Callable[[str], str]) -> Prompt:
    return _map_options(prompt, lambda option: replace(option, label=change(option.label)))


def _add_note(option: PromptOption, note: str) -> PromptOption:
    return replace(option, note="; ".join(filter(None, (option.note, note))))


def _distort_odds(kind: SymptomKind, name: str, option: PromptOption) -> PromptOption:
    if (probability := option.success_probability) is None:
        return option
    if kind == "hidden_odds":
        return _add_note(
            replace(option, success_probability=None), f"{option.check_description}: ?%"
        )
    shown = probability * _ODDS_SCALE + (1 - _ODDS_SCALE) * (kind == "high_odds")
    return _add_note(replace(option, success_probability=shown), f"as {name} sees it")


def _stammer_label(label: str) -> str:
    first_word = label.partition(" ")[0].strip('"“,.')
    return f"{first_word}… {label}"


def _narrow_label(label: str) -> str:
    words = label.split()
    return " ".join(words[: min(_NARROWED_WORD_COUNT, max(1, len(words) - 1))]).rstrip(",.") + "…"


def _blank_longest_word(label: str) -> str:
    if len(words := list(re.finditer(r"\w+", label))) < _MIN_BLANKED_WORD_COUNT:
        return label
    longest = max(words, key=lambda word: len(word[0]))
    return f"{label[: longest.start()]}____{label[longest.end() :]}"
