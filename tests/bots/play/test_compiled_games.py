"""The compiled game loop plays what the same bots play a move at a time."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from bots import create_bot
from bots.evaluation.outlook import NO_PLAN, SOON, Outlook, Race, fill_outlook, fill_race
from bots.play.lineup import Lineup, Setup, play_moves
from bots.play.loop import LETTERS_PER_MOVE, LONGEST_GAME
from bots.players.searcher import move_keys
from bots.specs.parsing import parse_spec
from potion_ai import Card, Game, Position, Rules, read_games
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.marbles import COLOURS, LANE, LANE_MASK
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state
from tournaments import Plan, run_tournament

SPECS = [
    "random",
    "novice:care=0.3",
    "greedy",
    "expectimax:depth=2",
    "mcts:sims=40",
    "mcts:sims=60,leaves=playouts",
    "champion:sims=30",
    "champion:sims=10,threads=2",
]
WORTHLESS = [Card((n % 3, 1, n % 2, 0, n % 4), n % 2, n % 6) for n in range(40)]
RULE_SETS = [
    Rules(),
    Rules(players=3, explosions="collision", opening="as-drawn", starting_whites=(5, 0, 3)),
    Rules(players=4, tracks=8, depth=3, deck=WORTHLESS, hand_penalty=0, potions_to_end=2),
]


@pytest.mark.parametrize("rules", RULE_SETS, ids=range(3))
@pytest.mark.slow
def test_bots_that_are_used_again_play_like_fresh_ones(rules):
    dice, sources = random.Random(1), {spec: parse_spec(spec).source for spec in SPECS}
    tables = [dice.choices(SPECS, k=rules.players) for _ in range(24)]
    seeds = [[dice.getrandbits(dice.choice([8, 63])) for _ in table] for table in tables]
    setups = [
        Setup(Game(rules, deal), [sources[spec] for spec in table], seeds[deal])
        for deal, table in enumerate(tables)
    ]
    outcomes = [outcome for some in Lineup().play(setups) for outcome in some]
    for deal, (table, outcome) in enumerate(zip(tables, outcomes, strict=True)):
        game = Game(rules, deal)
        list(play_moves(game, list(map(create_bot, table, seeds[deal]))))
        assert outcome.moves == " ".join(map(str, game.moves))
        assert outcome.scores == game.position.scores()
        assert outcome.winners == sum(1 << seat for seat in game.position.winners())
        assert (len(outcome.microseconds), sum(outcome.by_seat)) == (
            len(game.moves),
            sum(outcome.microseconds),
        )


def test_a_tournament_saves_the_same_records_by_either_loop(tmp_path):
    def games(**settings):
        plan = Plan.of(SPECS[:3], rules=RULE_SETS[1], deals=4, **settings)
        folder = run_tournament(plan, tmp_path / str(len(settings)), jobs=1, report=False).folder
        return [vars(game) | {"times": len(game.times), "run": ""} for game in read_games(folder)]

    assert games() == games(move_timeout=1000)


@pytest.mark.parametrize("seed", [0, 5, 2**32, 2**63 - 1, 2**70, -3])
def test_random_plays_each_legal_move_equally_often(seed):
    position, bot = Game(seed=1).position, create_bot("random", seed)
    counts = Counter(bot.choose(position) for _ in range(3000))
    assert chisquare([counts[move] for move in position.legal_moves()]).pvalue > 0.001


def test_the_novice_plays_each_of_its_best_moves_equally_often():
    position = Position.parse("RB/RB/RB/B/B 26,27 R:1:-:0 -:2:-:0 1 take")
    bot = create_bot("novice", 1)
    counts = Counter(bot.choose(position) for _ in range(3000))
    assert len(counts) > 2
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_novice_that_always_takes_care_plays_as_greedy_does(random_game):
    novice, greedy = create_bot("novice:care=1", 1), create_bot("greedy", 2)
    for position in random_game(Rules(), 3):
        assert position.is_over or novice.choose(position) == greedy.choose(position)


@entry
def both_surveys(
    position: bytes, rules: PackedRules, seat: int, more: int, race: Race, outlook: Outlook
) -> None:
    state = as_state(position)
    fill_race(state, rules, seat, state.cauldrons[seat] + more, race)
    fill_outlook(state, rules, seat, state.cauldrons[seat] + more, outlook)


@pytest.mark.parametrize("rules", RULE_SETS, ids=range(3))
@pytest.mark.slow
def test_the_shortcuts_of_the_searches_agree_with_the_long_ways(rules, random_game):
    race, outlook = Race.new(), Outlook.new()
    for position in (each for seed in range(12) for each in random_game(rules, seed)):
        both_surveys(position._state, rules._packed, position.mover, 0, race, outlook)
        assert race == outlook["race"]
        if position.phase == "take":
            moves, keys = position.legal_moves(), move_keys(position)
            pairs = {(keys[m._code], tuple(sorted(position.after(m).tracks))) for m in moves}
            assert len(pairs) == len(dict(pairs)) == len({tracks for _, tracks in pairs})
            assert len(create_bot("greedy", 1).rank(position)) == len(pairs)


def test_an_outlook_knows_what_it_would_be_after_a_pair_of_each_colour(random_game):
    rules, race, now, then, endings = Rules(), Race.new(), Outlook.new(), Outlook.new(), 0
    for position in (each for seed in range(12) for each in random_game(rules, seed)):
        given = position._state, rules._packed, position.mover
        both_surveys(*given, 0, race, now)
        for colour in range(COLOURS):
            both_surveys(*given, 2 << LANE * colour, race, then)
            expected = [then[name][:SOON].tolist() for name in ("going_on", "ending")]
            lanes = now["after_pair"] >> LANE * colour & LANE_MASK
            assert (lanes + NO_PLAN).tolist() == expected
            endings += then["ending"][0] > now["ending"][0]
    assert endings > 10


def test_the_logs_have_room_for_games_that_brew_every_marble_again_and_again():
    deck = [Card((6, 6, 6, 6, 6), 1)] * 64
    sizes = {"hand_size": 10, "market_size": 10, "potions_to_end": 10, "marbles_per_colour": 40}
    rules, bots = (
        Rules(players=4, tracks=2, depth=2, deck=deck, **sizes),
        [parse_spec("novice").source] * 4,
    )
    setups = (Setup(Game(rules, deal), bots, range(4)) for deal in range(300))
    games = [game for some in Lineup().play(setups) for game in some]
    assert len(games) == 300
    assert 500 < max(len(game.microseconds) for game in games) <= LONGEST_GAME
    assert all(len(game.moves) < LETTERS_PER_MOVE * len(game.microseconds) for game in games)
