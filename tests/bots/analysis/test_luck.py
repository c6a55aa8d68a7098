import itertools
import random
import statistics

import pytest

from bots.analysis.analyzer import Analyzer
from bots.analysis.game_review import review_moves
from bots.analysis.luck import deal_luck, draw_luck, par_of
from bots.analysis.method import Method
from potion_ai import Game, Move, Position, Rules


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer(Method(effort=0.02))


def assert_averages_zero(values):
    spread = statistics.stdev(values)
    assert spread > 0.01
    assert abs(statistics.fmean(values)) < 4 * spread / len(values) ** 0.5


def test_the_luck_of_all_the_cards_that_could_come_adds_up_to_zero(monkeypatch):
    analyzer = Analyzer(Method(effort=0.02))
    monkeypatch.setattr("bots.analysis.analyzer._DRAWS", [600] * 5)  # room for every card
    position = Position.parse("RB/RG/BY/GP/YP 26 BB:21,22:1:0 RRRRGG:23,24:2,3:0 1 brew")
    luck = [draw_luck(position, Move.parse(f"end:-:{card}"), analyzer)[0] for card in position.deck]
    assert max(luck) - min(luck) > 0.05
    assert statistics.fmean(luck) == pytest.approx(0, abs=1e-6)


def test_a_refill_that_hands_the_opponent_the_win_is_bad_luck(analyzer):
    position = Position.parse("-/BG/BY/GP/YP 29,30 -:21,22:-:0 R:1:26,27:0 1 brew")
    bad, good = (draw_luck(position, Move.parse(f"end:{m}:-"), analyzer) for m in ("RBRG", "GYGP"))
    assert bad[0] < good[0]
    assert bad[0] < 0 < bad[1]
    assert draw_luck(position, Move.parse("end"), analyzer) is None


@pytest.mark.parametrize("rules", [Rules(), Rules(players=3, explosions="collision")], ids=str)
@pytest.mark.slow
def test_luck_averages_zero_over_games_and_over_deals(analyzer, rules):
    rng, par = random.Random(1), par_of(rules)
    draws, deals = [], []
    for seed in range(150):
        game = Game(rules, seed=seed)
        deals.append(deal_luck(game.start, analyzer, par)[0])
        while not (before := game.position).is_over:
            if luck := draw_luck(before, game.play(rng.choice(before.legal_moves())), analyzer):
                assert sum(luck) == pytest.approx(0, abs=1e-5)
                draws.append(luck[before.mover])
    assert_averages_zero(draws)
    assert_averages_zero(deals)


def test_a_start_in_mid_game_is_nobodys_luck(analyzer):
    position = Position.parse("RB/RG/BY/GP/YP 26,27 RRR:1,22:28,29:0 -:23,24:-:0 1 take")
    assert deal_luck(position, analyzer, (0.5, 0.5)) == (0, 0)


@pytest.mark.slow
def test_a_players_luck_is_the_deals_and_the_draws_and_the_graph_ends_at_the_result(
    analyzer, greedy_game
):
    game = greedy_game(Rules(), seed=3, bot_seed=0)
    review = review_moves(game.start, game.moves, analyzer)
    draws = [move.luck[1] for move in review.moves if ":" in str(move.move)]
    assert review.player(1).luck == pytest.approx(review.deal_luck[1] + sum(draws))
    assert len(review.chances) == len(game.moves) + 1
    assert review.chances[-1][game.position.winners()[0]] == 1


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.slow
def test_the_graph_follows_the_losses_near_the_analyzers_values_and_the_account_adds_up(
    analyzer, greedy_game, players
):
    game = greedy_game(Rules(players=players), seed=3)
    review, exact = review_moves(game.start, game.moves, analyzer), []
    positions = list(itertools.accumulate(game.moves, Position.after, initial=game.start))
    for move in review.moves:
        before, after = (review.chances[move.number + n][move.seat] for n in (-1, 0))
        if not move.luck and move.grade.verdict != "forced":
            alone = max(analyzer.best(positions[move.number - 1]).value, move.grade.loss)
            assert before == pytest.approx(alone, abs=0.0301)
            exact.append(before - after == pytest.approx(move.grade.loss))
    assert statistics.fmean(exact) > 0.2  # at this effort the values are rough
    seats = list(map(review.player, range(players)))
    assert sum(seat.gifts for seat in seats) == pytest.approx(sum(seat.loss for seat in seats))
    assert any(seat.kingmaking for seat in seats) == (players > 2)
    assert sum(seat.unexplained for seat in seats) == pytest.approx(0, abs=1e-6)


def test_starting_whites_do_not_hide_the_luck_of_the_deal(analyzer):
    assert deal_luck(Game(Rules(starting_whites=(0, 1)), 1).start, analyzer, (0.5, 0.5))[0] != 0
