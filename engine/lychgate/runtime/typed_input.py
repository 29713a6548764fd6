"""The rules of an `input` exit that both interpreters share: matching, and what a policy types."""

from lychgate.name_matching import normalize_answer
from lychgate.scenario.model import InputExit
from lychgate.text_format import sanitize_text

_WRONG_ANSWER = "something else"


def sanitize_input(text: str) -> str:
    """Return `text` as one line without control characters, safe to show and to encode."""
    return sanitize_text(text.replace("\n", " ").replace("\t", " ")).strip()


def find_answer_index(input_exit: InputExit, text: str) -> int | None:
    """Return the index of the first answer that `text` matches, or None."""
    normalized_text = normalize_answer(text)
    for index, answer in enumerate(input_exit.answers):
        if normalized_text in map(normalize_answer, answer.phrases):
            return index
    return None


def get_wrong_answer(input_exit: InputExit) -> str:
    """Return a text that matches no answer of `input_exit`."""
    phrases = {
        normalize_answer(phrase) for answer in input_exit.answers for phrase in answer.phrases
    }
    candidates = [_WRONG_ANSWER, *(f"{_WRONG_ANSWER} {number}" for number in range(len(phrases)))]
    return next(text for text in candidates if normalize_answer(text) not in phrases)
