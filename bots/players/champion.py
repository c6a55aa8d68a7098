"""The champion: a search with the learned network, on one or more threads."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bots.evaluation.weights import SHIPPED, load_weights
from bots.players.expectimax import Expectimax
from bots.players.mcts import Mcts
from bots.players.searcher import Ranked, Searcher, with_equal_moves
from bots.processes.cores import usable_cores
from bots.search.context import UNLIMITED
from bots.search.expectimax_root import MAX_DEPTH
from bots.search.player import CHOOSE, NO_MOVE, OBVIOUS
from potion_ai.internal import engine_code
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

EXPLORATION = 0.05  # a third of the heuristic's, because the network is more accurate
_MARGIN = 0.08
_EXACT_DRAWS = 64
_SOLVER_WORK_PER_SIM = 4
_TEAM_SLACK = 0.04  # each member needs exact values for the other members' best moves


def create_champion(
    seed: int,
    *,
    ms: float | None = None,
    depth: int | None = None,
    sims: int | None = None,
    search: str | None = None,
    threads: int = 1,
    weights: str | Path = SHIPPED,
) -> Searcher:
    """Build a champion. `depth` implies expectimax, and `threads=0` means one thread per core."""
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
        return Mcts(
            own_seed,
            sims=sims or UNLIMITED,
            ms=ms,
            exploration=EXPLORATION,
            weights=networks,
            solver=None if search else endgame_solver(own_seed, ms, sims),
            thorough=True,
        )

    if threads == 1:
        return member(seed)
    return Team([member(derive_seed(seed, number)) for number in range(threads)])


def endgame_solver(seed: int, ms: float | None, sims: int | None) -> Expectimax:
    """The exact search that goes with this budget. It gets a third of the time."""
    work = min(UNLIMITED, _SOLVER_WORK_PER_SIM * (sims or UNLIMITED))
    return Expectimax(seed, ms=ms and ms / 3, work=work, samples=_EXACT_DRAWS)


class Team(Searcher):
    """Several searches on parallel threads, which sample different draws and average their values.

    The threads are Python's, so a team has no `Player` record and cannot play in the compiled game
    loop.
    """

    def __init__(self, members: list[Searcher]) -> None:
        self.members = members
        self._pooled: Ranked = []  # the last ranking; empty if the move needed no search
        self.address, self.size = 0, sum(member.size for member in members)

    def __getstate__(self) -> None:
        """Each member pickles its own random state."""

    def new_game(self, seed: int) -> None:
        for number, member in enumerate(self.members):
            member.new_game(derive_seed(seed, number))

    def use_rules(self, rules: Rules) -> None:
        for member in self.members:
            member.use_rules(rules)

    def stop(self) -> None:
        for member in self.members:
            member.stop()

    def rank(self, position: Position, *, every_move: bool = False) -> Ranked:
        with ThreadPoolExecutor(len(self.members)) as pool:
            rankings = list(
                pool.map(lambda member: member.rank(position, every_move=every_move), self.members)
            )
        tables = [dict(ranking) for ranking in rankings]
        means = {move: statistics.fmean(table[move] for table in tables) for move in tables[0]}
        favourites = {ranking[0][0] for ranking in rankings}
        return sorted(means.items(), key=lambda pair: (pair[0] not in favourites, -pair[1]))

    def report_choice(self, position: Position, move: Move) -> Candidate:
        """The pooled value, with the line that the first member expects."""
        first = self.members[0].report_choice(position, move)
        return Candidate(move, dict(self._pooled).get(move, first.value), line=first.line)

    def run_task(self, task: int, position: Position) -> int:
        move = self.members[0].run_task(OBVIOUS if task == CHOOSE else task, position)
        if task == CHOOSE:
            self._pooled = (
                with_equal_moves(position, self.rank(position)) if move == NO_MOVE else []
            )
            return engine_code(self._pooled[0][0]) if self._pooled else move
        return move
