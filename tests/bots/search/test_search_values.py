"""The searches against a plain expectimax in Python, which prunes and remembers nothing."""

import functools
import itertools
import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bots import create_bot, evaluate
from bots.analysis.analyzer import Analyzer
from bots.analysis.method import Method
from bots.players.expectimax import Expectimax
from bots.players.mcts import Mcts
from potion_ai import Card, Game, Position, Rules

# Positions with few marbles and cards left, each with refills and market draws still to come.
SMALL = Rules(
    tracks=3,
    depth=2,
    marbles_per_colour=4,
    hand_size=1,
    market_size=1,
    potions_to_end=2,
    deck=Rules().deck[:10],
)


def draws(position):
    marbles, cards = position.draws_due()
    if math.perm(len(position.bag), marbles) > 200:
        raise TooLong
    orders = Counter(itertools.permutations(position.bag, marbles))
    card_orders = list(itertools.permutations(position.deck, cards))
    for order, ways in orders.items():
        for numbers in card_orders:
            move = f"end:{''.join(order) or '-'}:{','.join(map(str, numbers)) or '-'}"
            yield position.after(move), ways / orders.total() / len(card_orders)


def best_values(position, move_values):
    """The values of the mover's best move; NaN for seats to which its best moves differ."""
    found = [move_values(position, move) for move in position.legal_moves()]
    if any(np.isnan(values[position.mover]) for values in found):
        return np.full(position.rules.players, np.nan)
    top = max(values[position.mover] for values in found)
    best = np.array([values for values in found if values[position.mover] > top - 1e-9])
    return np.where(np.ptp(best, axis=0) < 1e-9, best[0], np.nan)


class TooLong(Exception):
    """Brews put marbles back, so some small endgames are still too long for plain Python."""


@functools.cache
def true_values(position):
    if true_values.cache_info().misses > true_values.limit:
        raise TooLong
    if position.is_over:
        winners = position.winners()
        return np.array([(s in winners) / len(winners) for s in range(position.rules.players)])
    return best_values(position, true_move_values)


def truth_of(position):
    """The mover's true value of each move, or nothing if that is too long or has no one answer."""
    true_values.limit = true_values.cache_info().misses + 600
    try:
        truth = {m: true_move_values(position, m)[position.mover] for m in position.legal_moves()}
    except TooLong:
        return {}
    return {} if np.isnan(list(truth.values())).any() else truth


def true_move_values(position, move):
    if move.kind != "end":
        return true_values(position.after(move))
    return sum(true_values(after) * odds for after, odds in draws(position))


@pytest.fixture(scope="module", params=[2, 3, 4])
def endgames(request, random_game):
    games = (random_game(SMALL.replace(players=request.param), seed) for seed in range(60))
    late = (
        next((p for p in game if len(p.bag) <= 3 and p.phase == "take"), None) for game in games
    )
    return [position for position in late if position and len("".join(position.tracks)) <= 5]


@pytest.mark.slow
def test_a_search_to_the_end_finds_the_true_values(endgames):
    uncertain = 0
    for position in endgames:
        if not (truth := truth_of(position)):
            continue
        bot = Expectimax(1, depth=30, work=100_000, samples=1 << 40)
        move, value = bot.rank(position)[0]
        if len(bot.rank(position)) > 1:
            assert bot._player["ranking"]["solved"]
            assert value == pytest.approx(max(truth.values())) == truth[move]
        assert {c.move: c.value for c in bot.candidates(position)} == pytest.approx(truth)
        uncertain += 0 < max(truth.values()) < 1
    assert uncertain >= 3


@pytest.mark.parametrize("players", [2, 3, 4])
def test_pruning_never_changes_the_best_value(players, random_game):
    pruned_work = full_work = 0
    for position in itertools.islice(random_game(Rules(players=players), 3), 8, 36, 4):
        pruning, complete = Expectimax(1, depth=3), Expectimax(1, depth=3)
        complete.search["exhaustive"] = 1
        ranked, every = pruning.rank(position), complete.rank(position, every_move=True)
        if len(ranked) > 1:
            assert ranked[0][1] == pytest.approx(every[0][1], abs=1e-3)
            pruned_work, full_work = pruned_work + pruning.work, full_work + complete.work
    assert pruned_work < 0.9 * full_work


@pytest.mark.parametrize("leaves", ["heuristic", "playouts"])
@pytest.mark.slow
def test_mcts_proves_a_forced_win_and_stops(leaves, random_game):
    # No card can be paid for and the bag is empty, so the markers decide, with no chance left.
    rules = Rules(marbles_per_colour=4, marker_points=1, deck=[Card((9, 0, 0, 0, 0), 1)] * 11)
    proofs = 0
    for seed in range(60):
        position = next(p for p in random_game(rules, seed) if len("".join(p.tracks)) <= 10)
        position = position.after("end")
        truth = truth_of(position)
        if 1 in truth.values() and min(truth.values()) < 1:
            bot = Mcts(1, sims=20_000, leaves=leaves)
            move, value = bot.rank(position)[0]
            assert bot.work < 20_000
            assert value == truth[move] == 1
            proofs += 1
    assert proofs >= 5


def test_mcts_merges_takes_and_keeps_its_tree():
    position = Position.parse("RB/RB/RB/GY/GY 1,2 -:6,7:-:0 -:8,9:-:0 1 take")
    bot = Mcts(1, sims=500, leaves="playouts")
    assert (len(position.legal_moves()), len(bot.rank(position))) == (8, 4)
    after = position.after(bot.rank(position)[0][0]).after("end")
    fresh = Mcts(1, sims=500)
    bot._reply(after), fresh._reply(after)
    assert bot._player["ranking"]["size"] > fresh._player["ranking"]["size"] == 0


def test_mcts_goes_on_when_its_pools_are_full():
    bot, position = Mcts(1, sims=20), Game(seed=1).position
    bot._player["sims"] = 3000
    assert bot.choose(position) in position.legal_moves()
    assert bot.work > 3000
    assert bot._player["tree"]["nodes_used"] <= 0.75 * len(bot._table) + 1


def test_the_analyzer_answers_the_same_whatever_it_was_asked_before(random_game):
    positions = list(random_game(Rules(), 5))[:12]
    analyzer = Analyzer(Method(effort=0.02, seed=1))
    forwards = [(analyzer.candidates(p), analyzer.chances(p)) for p in positions]
    backwards = [(analyzer.candidates(p), analyzer.chances(p)) for p in reversed(positions)]
    assert forwards == backwards[::-1]
    assert all(sum(chances) == pytest.approx(1) for _, chances in forwards)


def test_chances_before_a_draw_are_the_mean_over_every_draw_where_those_are_few(monkeypatch):
    monkeypatch.setattr("bots.analysis.analyzer._DRAWS", [600] * 5)
    position = Position.parse("Y/BG/BR/R/G 1 RRYYW:17,22,27,28:25:3 BGGGGYYPPW:16,19,21:2:3 1 brew")
    analyzer = Analyzer(Method(effort=0.02))
    mean = sum(np.array(analyzer.chances(after)) * odds for after, odds in draws(position))
    assert analyzer.chances_before_draw(position) == pytest.approx(mean)


@pytest.mark.parametrize("spec", ["greedy", "champion:depth=1"])
def test_turning_the_colours_the_tracks_and_the_seats_changes_no_value(spec):
    # The standard deck turns with the colours: card n becomes card n + 1 of its recipe.
    position = Position.parse(
        "YR/BG/BR/R/GPG 1,8 RRYYW:17,22,27:26:0 BGGGGYYPP:16,19,21:2:0 1 take"
    )
    turned = Position.parse("YRY/B/GB/GY/PB 2,9 GYYYYPPRR:17,20,22:3:0 BBPPW:18,23,28:27:0 2 take")
    values = [
        sorted(c.value for c in create_bot(spec, 1).candidates(p)) for p in (position, turned)
    ]
    assert values[0] == pytest.approx(values[1], abs=1e-5)
    assert values[0][0] < values[0][-1]


def test_values_that_the_network_keeps_are_those_of_a_fresh_one(random_game):
    """The same position is worth something else under other rules."""
    standard = list(random_game(Rules(), 3))
    costly = [Position.parse(str(each), Rules(hand_penalty=3)) for each in standard]
    for positions in (standard, standard[::-1], costly):
        with ThreadPoolExecutor(1) as fresh:  # each thread has its own network
            assert (evaluate(positions) == fresh.submit(evaluate, positions).result()).all()
    assert (evaluate(costly)[9] != evaluate(standard)[9]).all()
