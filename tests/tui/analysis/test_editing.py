import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import InputError, Position, Rules
from potion_ai.moves import Spot
from potion_ai.rules.stored_rules import rule_text
from tui.analysis.position_editing import (
    read_cards,
    with_card,
    with_marble,
    with_market,
    with_seat,
    write_cards,
)

START = Position.parse("RB/RG/BY/GP/- 26,27 R:21,22:-:0 -:23,24:1:0 1 take")


def test_marbles_are_set_slide_down_and_come_out_of_the_bag():
    position = with_marble(with_marble(START, Spot(4, 3), "Y"), Spot(0, 0), "")
    assert position.tracks == ("B", "RG", "BY", "GP", "Y")
    assert (position.bag.count("R"), position.bag.count("Y")) == (10, 10)


def test_a_card_that_lies_elsewhere_changes_places():
    position = with_card(START, 26, 1)
    assert (position.market, position.seats[1].brewed) == ((1, 27), (26,))
    assert with_market(START, (21,)).seats[0].hand == (22,)


def test_an_impossible_position_is_refused():
    with pytest.raises(InputError, match="too many red"):
        with_seat(START, 1, START.seats[1]._replace(cauldron="R" * 10))


def test_cards_are_read_by_number_name_or_a_clear_part():
    assert read_cards("۱۲ 13, EMBER tonic, sun elix,", Rules()) == (12, 13, 1, 29)
    assert read_cards(write_cards(range(1, 31), Rules()), Rules()) == (*range(1, 31),)
    with pytest.raises(InputError, match="matches several cards: Ember Tonic"):
        read_cards("tonic", Rules())


@given(st.text("0123456789۲²/:,- emberTonic", max_size=60))
def test_any_text_gives_cards_and_bonuses_or_an_input_error(text):
    with contextlib.suppress(InputError):
        market = with_market(START, read_cards(text, Rules())).market
        assert set(market) <= set(range(1, 31))
    with contextlib.suppress(InputError):
        rules = Rules.from_settings({"players": 4, "starting_points": text})
        assert (
            Rules.from_settings({"players": 4, "starting_points": rule_text(rules.starting_points)})
            == rules
        )
