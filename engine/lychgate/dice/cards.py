"""A 54-card deck, for rules that draw cards.

A card is an int from 0 (the 2 of Clubs) to 53, ordered by rank and then suit; 52 and 53 are the
Jokers. A deck is a list of the cards not yet drawn.
"""

from functools import cache

_RANKS = [*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace"]
_SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]
_FIRST_JOKER = 52


def create_deck() -> list[int]:
    return list(range(_FIRST_JOKER + 2))


def is_joker(card: int) -> bool:
    return card >= _FIRST_JOKER


def has_both_jokers(deck: list[int]) -> bool:
    return _FIRST_JOKER in deck and _FIRST_JOKER + 1 in deck


def is_deuce(card: int) -> bool:
    return card < len(_SUITS)


def get_suit(card: int) -> str:
    return "" if is_joker(card) else _SUITS[card % len(_SUITS)]


@cache
def get_card_name(card: int) -> str:
    return "Joker" if is_joker(card) else f"{_RANKS[card // len(_SUITS)]} of {get_suit(card)}"
