import itertools
from collections import Counter

import pytest
from scipy.stats import chisquare

from potion_ai import Game, IllegalMoveError, InputError, Position, Rules


def play_to_the_end(game, pick=0):
    while not game.position.is_over:
        game.play(game.position.legal_moves()[pick])
    return game


def test_a_seed_is_a_deal():
    assert play_to_the_end(Game(seed=7)).moves == play_to_the_end(Game(seed=7)).moves
    assert len({Game(seed=seed).start for seed in (7, -7, 7 + 2**64, None)}) == 4


def test_set_up_deals_market_and_hands_by_the_players():
    start = Game(Rules(players=4), seed=1).start
    assert [len(track) for track in start.tracks] == [4] * 5
    assert (len(start.market), [len(seat.hand) for seat in start.seats]) == (4, [6] * 4)
    assert len(start.deck) == 2


def test_calm_boards_are_as_likely_as_if_whole_boards_were_redrawn():
    rules = Rules(tracks=2, depth=2, marbles_per_colour=4)
    bag = [colour for colour in range(5) for _ in range(4)]
    exact = Counter(
        len({a, b, c, d}) for a, b, c, d in itertools.permutations(bag, 4) if a != b and c != d
    )
    boards = [Game(rules, seed).start.tracks for seed in range(6000)]
    assert all(track[0] != track[1] for board in boards for track in board)
    seen = Counter(len(set("".join(board))) for board in boards)
    expected = [exact[colours] / exact.total() * 6000 for colours in (2, 3, 4)]
    assert chisquare([seen[colours] for colours in (2, 3, 4)], expected).pvalue > 0.01


def test_cards_come_in_one_order_whatever_marbles_were_drawn():
    def cards_after(tracks):
        start = Position.parse(f"{tracks} - -:-:-:0 -:-:-:0 1 brew")
        return Game(seed=3, start=start).play("end").drawn_cards

    assert cards_after("R/R/R/R/R") == cards_after("R/-/-/R/R")


def test_undo_puts_the_draws_back():
    game = play_to_the_end(Game(seed=5))
    moves = game.moves
    for _ in moves[4:]:
        game.undo()
    play_to_the_end(game, pick=-1)
    while game.moves:
        game.undo()
    assert play_to_the_end(game).moves == moves
    with pytest.raises(IllegalMoveError, match="no move to undo"):
        Game().undo()


def test_a_game_resumes_from_its_start_and_its_moves():
    played = play_to_the_end(Game(seed=5))
    resumed = Game(start=played.start, seed=5)
    for move in played.moves:
        resumed.play(move)
    assert resumed.position == played.position


@pytest.mark.parametrize("tracks", ["R/-/R/R/R", "R/R/R/R/R"])
def test_nobody_chooses_a_draw_and_trying_changes_nothing(tracks):
    start = Position.parse(f"{tracks} 1,2 -:-:-:0 -:-:-:0 1 brew")
    game = Game(seed=1, start=start)
    with pytest.raises(IllegalMoveError, match="play a bare end"):
        game.play("end:PPPP:-")
    assert game.play("end") == Game(seed=1, start=start).play("end")


def test_a_seed_is_a_whole_number():
    with pytest.raises(InputError, match="whole number"):
        Game(seed="seven")
