"""The champion: the learned network under a search, on one core or on all."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bots.players.expectimax import Expectimax
from bots.players.mcts import Mcts
from bots.players.searcher import Searcher
from bots.search.context import UNLIMITED
from bots.search.deepening import MAX_DEPTH
from bots.system.cores import usable_cores
from bots.weights import SHIPPED, Weights, load_weights
from potion_ai.moves import Move
from potion_ai.players import Analyst
from potion_ai.position import Position
from potion_ai.seeding import derive_seed

_MARGIN = 0.08
_LATE = 10  # marbles left on the tracks and in the bag
_EXACT_DRAWS = 64
_SOLVER_WORK_PER_SIM = 4
_TEAM_SLACK = 0.04  # a team compares its members' favourites, so each needs true values for them


def create_champion(
    seed: int,
    *,
    ms: float | None = None,
    depth: int | None = None,
    sims: int | None = None,
    search: str | None = None,
    threads: int = 1,
    weights: str | Path = SHIPPED,
) -> Analyst:
    """`depth` implies expectimax; `threads=0` is one for each core."""
    networks = load_weights(Path(weights))
    threads = threads or usable_cores()

    def member(own_seed: int) -> Searcher:
        if depth or search == "expectimax":
            slack = _TEAM_SLACK if threads > 1 else 0.0
            return Expectimax(
                own_seed,
                depth=depth or MAX_DEPTH,
                ms=ms,
                samples=4,
                margin=_MARGIN,
                slack=slack,
                weights=networks,
            )
        kind = Mcts if search == "mcts" else SolvingMcts
        return kind(own_seed, sims=sims or UNLIMITED, ms=ms, weights=networks)

    if threads == 1:
        return member(seed)
    return Team(seed, [member(derive_seed(seed, number)) for number in range(threads)])


class SolvingMcts(Mcts):
    """MCTS that first gives a third of its budget to solving a late position exactly."""

    def __init__(self, seed: int, *, sims: int, ms: float | None, weights: Weights) -> None:
        super().__init__(seed, sims=sims, ms=ms, weights=weights)
        work = min(UNLIMITED, _SOLVER_WORK_PER_SIM * sims)
        self._solver = Expectimax(seed, ms=ms and ms / 3, work=work, samples=_EXACT_DRAWS)

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        start = time.perf_counter()
        self._adopt(position.rules)
        if len(position.bag) + sum(map(len, position.tracks)) <= _LATE:
            ranked = self._solver.rank(position, every_move=every_move)
            # In a lost position every move is level, and MCTS finds the one that resists longest.
            if self._solver.has_solved and ranked[0][1] > 0:
                return ranked
        left = self._ms and max(self._ms - 1000 * (time.perf_counter() - start), 0.0)
        return self._grow(position, left)

    def stop(self) -> None:
        super().stop()
        self._solver.stop()


class Team(Searcher):
    """Searches side by side, each imagining other draws, that pool their values."""

    def __init__(self, seed: int, members: list[Searcher]) -> None:
        super().__init__(seed, members[0]._weights, members[0]._ms)
        self._members = members

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        self._adopt(position.rules)
        with ThreadPoolExecutor(len(self._members)) as pool:
            rankings = list(
                pool.map(lambda m: m.rank(position, every_move=every_move), self._members)
            )
        tables = [dict(ranking) for ranking in rankings]
        means = {move: statistics.fmean(table[move] for table in tables) for move in tables[0]}
        favourites = {ranking[0][0] for ranking in rankings}
        return sorted(means.items(), key=lambda pair: (pair[0] not in favourites, -pair[1]))

    def stop(self) -> None:
        for member in self._members:
            member.stop()

    def _reply(self, position: Position) -> Move:
        return self._members[0]._reply(position)

    def _forget(self) -> None:
        """Each member notices new rules by itself."""
