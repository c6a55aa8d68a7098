"""A fixed workload for the engine and the searches: its speed, and a signature of its results."""

import hashlib
import time
from dataclasses import dataclass

from bots.evaluation.weights import SHIPPED, load_weights
from bots.play.lineup import Lineup, Setup
from bots.players.expectimax import Expectimax
from bots.players.mcts import Mcts
from bots.players.searcher import Searcher
from bots.specs.sources import BuiltIn
from potion_ai import Game
from potion_ai.engine.chance import local_chance, seed_chance
from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.legal import play_out
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state
from potion_ai.engine.turn import leaders
from potion_ai.internal import engine_rules, engine_state

_PLAYOUTS_PER_DEAL = 1000
_SEARCHES, _SIMULATIONS = 50, 10_000


@dataclass(frozen=True)
class Bench:
    """Rates on one core. The signature changes only when a search behaves differently."""

    playouts_per_second: float
    simulations_per_second: float
    expectimax_positions_per_second: float
    champion_positions_per_second: float
    mcts_simulations_per_second: float  # by the heuristic, as `mcts` plays
    greedy_games_per_second: float
    moves_per_playout: float
    signature: str


def run_bench(scale: float = 1.0) -> Bench:
    """At scale 1: a million playouts, and 50 plain searches of 10,000 simulations."""
    jit.load(_random_games)
    results: list[object] = []
    deals = max(1, round(1000 * scale))
    start, moves = time.process_time(), 0
    for deal in range(deals):
        position = Game(seed=deal).position
        state, rules = engine_state(position), engine_rules(position.rules)
        counts = _random_games(state, rules, _PLAYOUTS_PER_DEAL, deal)
        results.append(counts)
        moves += counts[0]
    seconds = _since(start)

    def rate(bot: Searcher) -> float:
        """Positions per second. As in the C baseline, one bot is reused with a cleared table."""
        start, work = time.process_time(), 0
        for deal in range(max(1, round(_SEARCHES * scale))):
            bot.clear_table()
            ranked = bot.rank(Game(seed=deal).position)
            results.append((bot.work, [(str(move), f"{value:.4f}") for move, value in ranked]))
            work += bot.work
        return work / _since(start)

    weights = load_weights(SHIPPED)
    rates = (
        deals * _PLAYOUTS_PER_DEAL / seconds,
        rate(Mcts(0, sims=_SIMULATIONS, leaves="playouts")),
        rate(Expectimax(0, depth=3)),
        rate(Mcts(0, sims=1000, weights=weights, thorough=True)),
    )
    signature = hashlib.sha256(repr(results).encode()).hexdigest()[:12]
    other_rates = _simulation_rate(max(1, round(_SEARCHES * scale))), _greedy_rate(10 * deals)
    return Bench(*rates, *other_rates, moves / (deals * _PLAYOUTS_PER_DEAL), signature)


def _simulation_rate(searches: int) -> float:
    bot, positions = Mcts(0, sims=1000), [Game(seed=deal).position for deal in range(4 * searches)]
    start = time.process_time()
    for position in positions:
        bot.rank(position)
    return 1000 * len(positions) / _since(start)


def _greedy_rate(games: int) -> float:
    lineup, bots = Lineup(), [BuiltIn("greedy", {})] * 2
    setups = [Setup(Game(seed=deal), bots, (0, 0)) for deal in range(games)]
    list(lineup.play(setups[:1]))
    start = time.process_time()
    list(lineup.play(setups))
    return games / _since(start)


def _since(start: float) -> float:
    """The processor time since `start`, and never 0. Windows counts it in steps of 16 ms."""
    return max(time.process_time() - start, time.get_clock_info("process_time").resolution, 1e-3)


@jit.long_entry
def _random_games(position: bytes, rules: PackedRules, games: int, seed: int) -> tuple[int, int]:
    """Play random games. Return their total moves, and the games that seat 0 won alone."""
    chance = local_chance()
    seed_chance(chance, seed, ~seed)
    moves = wins = 0
    for _ in range(games):
        state = clone(as_state(position))
        moves += play_out(state, rules, chance)
        wins += leaders(state, rules) == 1
    return moves, wins
