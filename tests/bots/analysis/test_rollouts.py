import contextlib
import functools
import itertools
import json
import random

import numpy as np
import pytest

from bots import create_bot, evaluate, rollout
from bots.analysis.analyzer import Analyzer
from bots.analysis.method import Method
from bots.analysis.racing import rank_by_rollouts
from bots.play.lineup import play_moves
from potion_ai import Game, InputError, Position, Rules

# Seat 1 wins at once by a1b1 and brew1. After anything else, seat 2 does.
DECISIVE = Position.parse("RBG/RGB/BYP/GPY/YPB 26,27 R:1,22:29,30:0 RRGG:2,6:21,28:0 1 take")
TINY = Rules(tracks=2, depth=2, marbles_per_colour=4, hand_size=3, market_size=1, potions_to_end=1)


def draws(position):
    """Every `end` with its probability, by drawing one marble or card after another."""
    marbles, cards = position.draws_due()

    def extend(drawn, pile, wanted):
        if len(drawn) == wanted:
            yield drawn, 1.0
            return
        for item in set(pile):
            rest = list(pile)
            rest.remove(item)
            for whole, odds in extend((*drawn, item), rest, wanted):
                yield whole, odds * pile.count(item) / len(pile)

    for some, odds in extend((), position.bag, marbles):
        for dealt, more in extend((), position.deck, cards):
            yield f"end:{''.join(some) or '-'}:{','.join(map(str, dealt)) or '-'}", odds * more


def exact(policy):
    @functools.cache
    def value(position):
        if value.cache_info().misses > 1500:
            raise OverflowError
        if position.is_over:
            return (0 in position.winners()) / len(position.winners())
        moves, total = policy(position), 0.0
        for move in moves:
            ways = draws(position) if move.kind == "end" else [(move, 1.0)]
            total += sum(odds * value(position.after(way)) for way, odds in ways) / len(moves)
        return total

    return value


@pytest.fixture(scope="module")
def solved():
    """Late positions whose result is open, with each bot's true chances from them."""
    greedy = create_bot("greedy", 1)
    policies = {
        "greedy": lambda position: [greedy.choose(position)],
        "random": Position.legal_moves,
    }
    found = {bot: [] for bot in policies}
    for seed, (bot, policy) in itertools.product(range(200), policies.items()):
        game, value = Game(TINY, seed), exact(policy)
        positions = [game.position for _ in play_moves(game, [greedy] * 2)]
        with contextlib.suppress(OverflowError):
            for position in reversed(positions * (len(found[bot]) < 2)):
                if 0.1 < value(position) < 0.9 and value(position) != 0.5:
                    found[bot].append((position, value(position)))
                    break
    return found


@pytest.mark.parametrize("bot", ["greedy", "random"])
@pytest.mark.slow
def test_rollouts_find_exactly_solved_chances_and_their_errors_cover_them(solved, bot):
    misses = []
    for position, truth in solved[bot]:
        result = rollout(position, 20_000, bot, seed=1)
        assert result.chances[0] == pytest.approx(truth, abs=4 * result.errors[0] + 1e-9)
        assert result.errors[0] < 0.006
        results = (rollout(position, 200, bot, seed, jobs=1) for seed in range(100))
        misses += [abs(each.chances[0] - truth) / each.errors[0] for each in results]
    assert len(misses) == 200
    assert 0.9 <= np.mean(np.array(misses) < 1.96) <= 0.995


@pytest.mark.parametrize("bot", ["random", "mcts:sims=5"])
def test_a_rollout_is_the_same_on_any_number_of_cores(bot):
    position, games = Game(Rules(players=3), 1).position, 20_000 if bot == "random" else 200
    one, two, other = (
        rollout(position, games, bot, s, jobs=j) for s, j in ((1, 1), (1, 2), (2, 2))
    )
    assert one.chances.tolist() == two.chances.tolist() != other.chances.tolist()
    assert one.chances.sum() == pytest.approx(1)


def test_taking_the_luck_out_narrows_the_error():
    result = rollout(Game(seed=3).position, 2000)
    assert result.errors[0] < 0.9 * np.sqrt(result.chances.prod() / 2000)


def test_a_clear_order_ends_the_rollouts_early():
    rounds = []
    analyzer = Analyzer(Method(effort=0.02, bot="greedy"))
    best, second, *_ = rank_by_rollouts(
        DECISIVE, 10**6, analyzer, progress=lambda done, total: rounds.append(done)
    )
    assert (str(best.move), best.value, max(rounds)) == ("a1b1", 1, 0)
    assert second.value < 0.9


@pytest.mark.parametrize("flags", [[], ["--rollout", "--games=200", "--bot=greedy"]])
def test_analyze_ranks_every_move_of_a_position(run_potion, flags):
    status, output, _ = run_potion("analyze", DECISIVE, "--json", *flags)
    found = json.loads(output)["candidates"]
    assert sorted(each["move"] for each in found) == sorted(map(str, DECISIVE.legal_moves()))
    assert (status, found[0]["move"], found[0]["value"], found[0]["error"]) == (0, "a1b1", 1, 0)
    assert "The best move is a1b1, with 100%" in run_potion("analyze", DECISIVE, *flags)[1]


def test_many_positions_are_valued_in_one_call(random_game):
    positions = [p for depth in (4, 5) for p in random_game(Rules(players=3, depth=depth), 1)]
    chances = evaluate(positions)
    assert chances.shape == (len(positions), 3)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert np.flatnonzero(chances[-1]).tolist() == positions[-1].winners()
    place = random.Random(0).randrange(len(positions))
    assert evaluate([positions[place]]).tolist() == [chances[place].tolist()]
    assert evaluate([DECISIVE]).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rollout(DECISIVE, 1), "from 2 to"),
        (lambda: rollout(str(DECISIVE)), "takes a Position"),
        (lambda: rollout(DECISIVE, bot="champion:threads=2"), "on one thread"),
        (lambda: evaluate(DECISIVE), "a list of positions"),
        (lambda: evaluate([DECISIVE, Game(Rules(players=3)).position]), "same number of players"),
    ],
)
def test_bad_arguments_are_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.slow
def test_soft_rollouts_have_little_variance_and_are_the_same_on_any_number_of_cores():
    start, method = Game(seed=3).position, Method(effort=0.02)
    one, two = (rank_by_rollouts(start, 8, Analyzer(method), jobs=n) for n in (1, 2))
    assert one == two
    games = Analyzer(method).outcomes.of(start, one[0].move, 1, range(64)).games
    assert games.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert 0 < games[:, 0].std() < 0.3  # plain wins and losses would give nearly 0.5


def test_a_rolled_out_move_may_end_the_game():
    best = rank_by_rollouts(DECISIVE, 8, Analyzer(Method(effort=0.02)), jobs=1)[0]
    end = functools.reduce(Position.after, best.line, DECISIVE)
    assert (best.value, end.winners()) == (1, [DECISIVE.mover])
