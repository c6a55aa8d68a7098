import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import Position
from potion_ai.moves import Move, Spot
from tui.board.move_entry import MoveEntry
from tui.board.view import Mark

TAKE = "YGRG/RB/P/BYR/- 1,13 RRBW:2,11,26:3,4:5 GG:21,22:-:0 1 take"
BREW = "YGRG/RB/P/BYR/- 1,13 RRRBBB:2,11,26:-:0 GG:21,22:-:0 1 brew"
SINGLE = "R/B/-/-/- 1,13 -:2:-:0 -:21:-:0 1 take"


def typed(position, text):
    entry = MoveEntry(Position.parse(position))
    assert all(map(entry.type, text))
    return entry


def marked(entry, mark):
    return sorted(str(spot) for spot, found in entry.marks().items() if found is mark)


def test_partners_light_up_and_the_preview_names_what_explodes():
    entry = MoveEntry(Position.parse(TAKE))
    assert entry.choose(Spot(0, 2)) is None
    assert (marked(entry, Mark.PICKED), marked(entry, Mark.PARTNER)) == (["a3"], ["b1", "d3"])
    entry.point(Spot(1, 0))
    assert marked(entry, Mark.EXPLODES) == ["a2", "a4"]
    assert entry.prompt() == "Enter takes 2 red and explodes 2 green."
    assert entry.choose(Spot(1, 0)) == Move.parse("a3b1")


def test_a_second_click_puts_a_marble_back_and_another_colour_is_picked_instead():
    entry = MoveEntry(Position.parse(TAKE))
    for spot, picked in [(Spot(0, 2), Spot(0, 2)), (Spot(0, 0), Spot(0, 0)), (Spot(0, 0), None)]:
        assert entry.choose(spot) is None
        assert entry.picked == picked


def test_typing_finishes_a_take_that_a_click_began():
    entry = MoveEntry(Position.parse(TAKE))
    entry.choose(Spot(0, 2))
    assert entry.type("b") and entry.type("1")
    assert entry.choose() == Move.parse("a3b1")


@pytest.mark.parametrize(
    ("position", "text", "move"),
    [
        (TAKE, "B1A3", "a3b1"),
        (SINGLE, "b1", "b1"),
        (BREW, "2", "brew2"),
        (BREW, "brew1", "brew1"),
        (BREW, "e", "end"),
        (BREW, "end", "end"),
    ],
)
def test_typed_moves(position, text, move):
    assert typed(position, text).choose() == Move.parse(move)


@pytest.mark.parametrize(
    ("position", "text", "cause"),
    [
        (TAKE, "a1b1", "yellow and red, not of one colour"),
        (TAKE, "a1e1", "no marble at e1"),
        (TAKE, "a1a1", "same marble twice"),
        (TAKE, "end", "must be taken first"),
        (TAKE, "axe", "is not a move"),
        (BREW, "11", "lacks RB"),
        (BREW, "21", "neither in the mover's hand nor in the market"),
    ],
)
def test_a_wrong_move_is_explained(position, text, cause):
    entry = typed(position, text)
    assert entry.choose() is None
    assert cause in entry.error


spots = st.builds(Spot, st.integers(0, 7), st.integers(0, 8))
deeds = st.one_of(
    st.tuples(st.just("type"), st.sampled_from("abcdeh0123rwn") | st.characters()),
    st.tuples(st.just("choose"), st.none() | spots | st.integers(1, 30) | st.just("end")),
    st.tuples(st.just("point"), spots | st.integers(1, 30)),
    st.tuples(st.just("step"), st.integers(-1, 1), st.integers(-1, 1)),
    st.tuples(st.sampled_from(["erase", "clear"])),
)


@given(st.sampled_from([TAKE, BREW, SINGLE]), st.lists(deeds, min_size=5, max_size=40))
def test_whatever_is_pressed_only_legal_moves_come_out(text, sequence):
    entry = MoveEntry(Position.parse(text))
    for name, *arguments in sequence:
        result = getattr(entry, name)(*arguments)
        assert not isinstance(result, Move) or result in entry.position.legal_moves()
        assert entry.prompt() and isinstance(entry.marks(), dict)
