import contextlib
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import IllegalMoveError, InputError, Move, NotationError, Position, Rules

BREW = "Y/BG/BR/R/- 1 RRYYW:17,22,27,28:25:3 BGGGGYYPPW:16,19,21:2:3 1 brew"
TAKE = "Y/BG/BR/R/GYP 1,3 RR:17,22:-:0 -:16,19:-:0 1 take"


def test_any_case_and_order_read_as_the_written_form():
    untidy = "\ufeff y/bg/br/r/-  1 wyRyr:28,17,27,22:25:3\tWBGGGGYYPP:21,19,16:2:3 1 BREW\r\n"
    assert str(Position.parse(untidy)) == BREW
    assert str(Move.parse("C1B1")) == "b1c1"
    assert str(Move.parse("END:-:-")) == "end"


def test_the_text_decides_the_players_and_with_them_the_market():
    position = Position.parse("Y/B/B/R/G 1 -:-:-:0 -:-:-:0 -:-:-:0 3 brew", Rules(depth=5))
    assert position.rules == Rules(players=3, depth=5)
    assert position.draws_due() == (0, 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("RRYYW", "R" * 11, "too many red marbles: 13"),
        ("BG/", "BGBGB/", "track b is too long"),
        ("R/-", "R", "5 tracks, but 4"),
        ("Y/", "W/", "track a must be letters of RBGYP"),
        (" 1 RR", " 31 RR", "from 1 to 30"),
        (" 1 RR", " 22 RR", "card 22 is repeated"),
        ("1 brew", "3 brew", "the mover must be a number from 1 to 2"),
        ("brew", "final3", "finalN must be a number from 1 to 2"),
        ("brew", "dance", "take, brew, finalN or over"),
        (":25:", ":23,24,25:", "so the game is over"),
        (":25:", ":20,23,24,25:", "4 potions, but 3 end the game"),
        (":25:3", ":25:-1", "markers of seat 1"),
        (":25:3", ":25:³", "markers of seat 1"),
        ("RRYYW", "W" * 1000, "limit of 999 whites"),
        ("RRYYW", "W" * 6000, "at most 5000 characters"),
        (":2:3", ":2", "cauldron:hand:brewed:markers"),
        (" BGGGGYYPPW:16,19,21:2:3", "", "2 to 4 seats"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(NotationError, match=cause):
        Position.parse(BREW.replace(old, new, 1))


def test_nothing_can_be_taken_from_empty_tracks():
    with pytest.raises(NotationError, match="every track is empty"):
        Position.parse("-/-/-/-/- 1 -:-:-:0 -:-:-:0 1 take")


@pytest.mark.parametrize(
    ("text", "move", "cause"),
    [
        (TAKE, "a1b1", "yellow and blue"),
        (TAKE, "a1a2", "no marble at a2"),
        (TAKE, "a1h9", "no marble at h9"),
        (TAKE, "a1", "two marbles of one colour must be taken"),
        (TAKE, "end", "marbles must be taken first"),
        (TAKE, "end:R:-", "marbles must be taken first"),
        (BREW, "b1c1", "time to brew"),
        (BREW, "brew16", "neither in the mover's hand nor in the market"),
        (BREW, "brew17", "lacks BBBGGPP, and holds 1 of the 7 whites"),
        (BREW, "end", "draws 4 marble.s. and 1 card"),
        (BREW, "end:RGB:12", "draws 4 marble"),
        (BREW, "end:RGBY:17", "card 17 is not in the deck"),
        (BREW.replace("RRYY", "R" * 9), "end:RRGB:12", "the bag holds 1 red, not 2"),
        (BREW.replace("brew", "final2"), "brew1", "from the hand only"),
        (BREW.replace("brew", "over"), "end", "the game is over"),
    ],
)
def test_an_illegal_move_is_refused_with_its_cause(text, move, cause):
    with pytest.raises(IllegalMoveError, match=cause):
        Position.parse(text).after(move)


@pytest.mark.parametrize("move", ["", "a1a1", "a0", "i1", "brew0", "brew65", "end:W:-", None, 7])
def test_what_is_no_move_cannot_be_read(move):
    with pytest.raises(NotationError):
        Position.parse(BREW).after(move)


def test_whites_pay_only_what_colours_cannot_and_stars_come_back():
    after = Position.parse(BREW).after("brew1")
    assert after.seats[0].cauldron == "YYW"
    assert after.bag.count("R") == 10
    assert after.scores() == [8 + 2 + 1 - 4, 2 + 1 - 3]
    assert after.winners() == []


@pytest.mark.parametrize("dice", [random.Random(1), np.random.default_rng(1)])
def test_a_random_draw_follows_the_bag(dice):
    position = Position.parse(BREW)
    draws = [position.with_draw("end", dice) for _ in range(3000)]
    for place in (0, 3):
        seen = Counter(move.drawn_marbles[place] for move in draws)
        for colour, marbles in Counter(position.bag).items():
            assert seen[colour] / 3000 == pytest.approx(marbles / len(position.bag), abs=0.025)
    assert {move.drawn_cards[0] for move in draws} == set(position.deck)


@given(
    st.lists(
        st.tuples(st.integers(0, 70), st.integers(0, 3), st.text("RW-:,/ 019٣aß\0", max_size=4)),
        max_size=3,
    ),
    st.text(max_size=12)
    | st.from_regex(
        r"(end:?[rgw-]{0,5}:?[0-9,-]{0,6}|brew[0-9]{0,4}|[a-i0-9]{2,4})", fullmatch=True
    ),
)
@pytest.mark.slow
def test_mangled_text_is_read_consistently_or_refused(edits, move):
    text = BREW
    for at, cut, insert in edits:
        text = text[:at] + insert + text[at + cut :]
    try:
        position = Position.parse(text)
    except NotationError:
        position = Position.parse(BREW)
    with contextlib.suppress(InputError):
        position = position.after(move)
    assert Position.parse(str(position)) == position
