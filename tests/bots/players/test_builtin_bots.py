"""What every built-in bot owes its callers."""

import itertools
import threading

import numpy as np
import pytest

from bots import create_bot
from bots.specs.kinds import LEVELS
from bots.specs.parsing import parse_spec
from potion_ai import Card, Game, IllegalMoveError, InputError, Position, Rules

SEARCHERS = [
    "greedy",
    "expectimax:depth=1",
    "expectimax:depth=3",
    "mcts:sims=1",
    "mcts:sims=200",
    "mcts:sims=1,leaves=playouts",
    "mcts:sims=200,leaves=playouts",
    "champion:depth=2",
    "champion:sims=30",
    "champion:depth=2,threads=2",
]
EVERY_KIND = ["random", "novice:care=0.5", "expectimax:depth=2", *SEARCHERS[3:], "greedy"]
ODD_RULES = [
    Rules(players=3, explosions="collision", marker_points=2),
    Rules(players=4),
    Rules(tracks=2, depth=2, marbles_per_colour=4, market_size=0),
    Rules(hand_size=10, market_size=10, potions_to_end=5, deck=[Card((1, 1, 0, 0, 0), 99, 5)] * 64),
]


def moves_played(spec, rules, seed=1):
    game, bot = Game(rules, seed=4), create_bot(spec, seed)
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    return game.moves


@pytest.mark.parametrize("spec", [spec.replace("=200", "=10") for spec in EVERY_KIND])
@pytest.mark.parametrize("rules", ODD_RULES, ids=repr)
@pytest.mark.slow
def test_the_same_seed_plays_the_same_whole_game(spec, rules):
    assert moves_played(spec, rules) == moves_played(spec, rules)


@pytest.mark.parametrize("spec", SEARCHERS)
def test_a_win_that_is_there_this_turn_is_taken(spec):
    # Only a2 with e1 joins the two purples that card 5 lacks, and it must come after card 1's star.
    start = "PYP/RGB/GBR/BRG/Y 26,27 RRR:1,5:6:0 -:2,3,4:7:0 1 take"
    game, bot = Game(start=Position.parse(start)), create_bot(spec, seed=1)
    while game.position.mover == 0 and not game.position.is_over:
        game.play(bot.choose(game.position))
    assert list(map(str, game.moves)) == ["a2e1", "brew1", "brew5"]
    assert game.position.winners() == [0]


@pytest.mark.parametrize("spec", SEARCHERS)
def test_a_third_potion_that_loses_is_left_alone(spec):
    position = Position.parse("PYP/RGB/GBR/BRG/Y 21,22 RRR:1:2,3:0 -:4:26,27:0 1 brew")
    bot = create_bot(spec, seed=1)
    assert str(bot.choose(position)) == "end"
    assert [(str(c.move), c.value) for c in bot.candidates(position)][-1] == ("brew1", 0)


@pytest.mark.parametrize("spec", EVERY_KIND)
def test_candidates_are_all_legal_moves_with_playable_lines(spec, random_game):
    bot = create_bot(spec, seed=1)
    for position in itertools.islice(random_game(Rules(players=3), 2), 0, None, 5):
        candidates = bot.candidates(position)
        assert sorted(str(c.move) for c in candidates) == sorted(map(str, position.legal_moves()))
        values = {}
        for candidate in candidates:
            assert 0 <= candidate.value <= 1
            assert candidate.line[0] == candidate.move
            after = position
            for move in candidate.line:
                after = after.after(after.with_draw(move))
            if candidate.move.kind == "take":
                same = values.setdefault(position.after(candidate.move), candidate.value)
                assert same == candidate.value


@pytest.mark.parametrize("spec", EVERY_KIND)
def test_a_finished_game_has_no_move_to_choose(spec):
    over = Position.parse("R/R/R/R/R 1 -:-:-:0 -:-:-:0 1 over")
    with pytest.raises(IllegalMoveError, match="the game is over"):
        create_bot(spec).choose(over)


@pytest.mark.parametrize("spec", ["expectimax:depth=2", "mcts:sims=100", "champion:depth=2"])
def test_a_bot_that_meets_other_rules_forgets_the_old_ones(spec):
    text = str(Game(seed=1).position)
    used, other = create_bot(spec, seed=1), Position.parse(text, Rules(deck=Rules().deck[::-1]))
    used.choose(Position.parse(text))
    assert used.candidates(other) == create_bot(spec, seed=1).candidates(other)


@pytest.mark.parametrize(
    "spec", ["expectimax:ms=3600000", "mcts:ms=3600000", "champion:ms=3600000,threads=2"]
)
def test_an_hour_of_search_stops_from_another_thread(spec):
    bot, position = create_bot(spec, 1), Game(seed=1).position
    threading.Timer(0.05, bot.stop).start()
    assert bot.choose(position) in position.legal_moves()


@pytest.mark.parametrize("kind", ["expectimax", "mcts", "champion"])
def test_the_smallest_clock_still_gives_a_move_on_the_largest_board(kind):
    rules = Rules(tracks=8, depth=9, marbles_per_colour=40, opening="as-drawn")
    position = Position.parse(
        "/".join(["RRRRRRRRR"] * 4 + ["RRRRBBBBB"] + ["B" * 9] * 3) + " 1,2 -:-:-:0 -:-:-:0 1 take",
        rules,
    )
    assert len(position.legal_moves()) == 40 * 39 / 2 + 32 * 31 / 2
    assert create_bot(f"{kind}:ms=0.1", 1).choose(position) in position.legal_moves()


def test_the_novice_chases_its_nearest_card_and_brews_even_to_lose():
    bot = create_bot("novice", seed=1)
    take = Position.parse("PYP/RGB/GBR/BRG/Y 26,27 G:3:-:0 -:2:-:0 1 take")
    assert take.after(bot.choose(take)).seats[0].cauldron.startswith("GGG")
    brew = Position.parse("PYP/RGB/GBR/BRG/Y 21,22 RRR:1:2,3:0 -:4:26,27:0 1 brew")
    assert brew.after(bot.choose(brew)).winners() == [1]


def test_levels_name_real_bots_in_rising_order():
    assert [parse_spec(level.spec).text for level in LEVELS] == [level.spec for level in LEVELS]
    assert all(weak.rating < strong.rating for weak, strong in itertools.pairwise(LEVELS))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("mcts:sim=5", 'did you mean "sims"'),
        ("mcts:sims=0", "sims must be a whole number from 1"),
        ("mcts:sims=5,SIMS=6", "given twice"),
        ("mcts:ms=nan", "ms must be a number"),
        ("champion:depth=2,sims=5", "one search only"),
        ("champion:weights=none.npz", "none.npz: the weights cannot be read"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(spec, cause):
    with pytest.raises(InputError, match=cause):
        create_bot(spec)


@pytest.mark.parametrize("kind", ["expectimax", "mcts", "champion"])
def test_a_budget_that_has_run_out_ends_even_a_turn_with_countless_orders_of_brews(kind):
    deck = [Card(np.roll((1, 0, 0, 0, 0), n).tolist(), 1 + n % 7, 5) for n in range(64)]
    sizes = {"hand_size": 10, "market_size": 10, "potions_to_end": 10, "tracks": 8, "depth": 9}
    position = Game(Rules(players=4, marbles_per_colour=40, deck=deck, **sizes), 1).position
    bot = create_bot(f"{kind}:ms=0.1", 1)
    assert bot.choose(position) in position.legal_moves()
    assert bot.work < 10_000  # a first look at every take visits hundreds of thousands


def test_a_champion_on_several_threads_tells_the_pooled_value_of_its_move():
    position, spec = Game(seed=1).position, "champion:sims=20,threads=2"
    bot = create_bot(spec, 1)
    move = bot.choose(position)
    thought = bot.report_choice(position, move)
    assert thought.value == pytest.approx(dict(create_bot(spec, 1).rank(position))[move])
    assert thought.line[0] == move
