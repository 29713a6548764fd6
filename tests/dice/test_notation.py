"""Parsing and formatting of dice notation, and the order of the card deck."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lychgate.dice import cards
from lychgate.dice.notation import Dice


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("1d6", Dice(6)),
        ("D8", Dice(8)),
        (" 1d6 + 2 ", Dice(6, bonus=2)),
        ("2d4−1", Dice(4, 4, bonus=-1)),
        ("d%", Dice(100)),
        ("1d8+1d6", Dice(8, 6)),
        ("3", Dice(bonus=3)),
    ],
)
def test_parse_accepts_notation_variants(text, dice):
    assert Dice.parse(text) == dice


@pytest.mark.parametrize("text", ["", " ", "d", "six", "1d6 2", "1d6-1d4", "1d6+", "9**9"])
def test_invalid_notation_error_gives_example(text):
    with pytest.raises(ValueError, match='like "1d6"'):
        Dice.parse(text)


@pytest.mark.parametrize("text", ["d1", "d1001", "0d6", "100000d6", "60d6+60d4", "1d6+99999"])
def test_out_of_range_dice_error_names_limit(text):
    with pytest.raises(ValueError, match="limit"):
        Dice.parse(text)


@given(st.lists(st.sampled_from([4, 6, 8]), min_size=1, max_size=5), st.integers(-9, 9))
def test_str_and_parse_round_trip(sides, bonus):
    dice = Dice.parse("+".join(f"d{side}" for side in sides) + f"{bonus:+}")
    assert Dice.parse(str(dice)) == dice
    assert dice.maximum == sum(sides) + bonus


def test_deck_is_ordered_by_rank_then_suit_with_two_jokers():
    names = [cards.get_card_name(card) for card in sorted(cards.create_deck(), reverse=True)]
    aces = [f"Ace of {suit}" for suit in ("Spades", "Hearts", "Diamonds", "Clubs")]
    assert names[:7] == ["Joker", "Joker", *aces, "King of Spades"]
    assert (names[-1], len(names), len(set(names))) == ("2 of Clubs", 54, 53)
    assert sum(map(cards.is_deuce, cards.create_deck())) == 4
