"""The champion: the learned network under a search, on one core or on all."""

import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bots.expectimax import Expectimax
from bots.mcts import Mcts
from bots.search.context import UNLIMITED
from bots.search.deepening import MAX_DEPTH
from bots.searcher import Searcher
from bots.weights import SHIPPED, load_weights
from potion_ai.moves import Move
from potion_ai.players import Analyst
from potion_ai.position import Position
from potion_ai.seeding import derive_seed

_MARGIN = 0.08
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
    """`depth` and `sims` each imply their search; `threads=0` is one for each core."""
    networks = load_weights(Path(weights))
    threads = threads or os.cpu_count() or 1

    def member(own_seed: int) -> Searcher:
        if sims or search == "mcts":
            return Mcts(own_seed, sims=sims or UNLIMITED, ms=ms, weights=networks)
        return Expectimax(
            own_seed,
            depth=depth or MAX_DEPTH,
            ms=ms,
            samples=4 if ms is None or ms < 100 else 8,
            margin=_MARGIN,
            slack=_TEAM_SLACK if threads > 1 else 0.0,
            weights=networks,
        )

    if threads == 1:
        return member(seed)
    return Team(seed, [member(derive_seed(seed, number)) for number in range(threads)])


class Team(Searcher):
    """Searches side by side, each imagining other draws, that pool their values."""

    def __init__(self, seed: int, members: list[Searcher]) -> None:
        super().__init__(seed, members[0]._weights)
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
