"""Ranking the moves of a position by rollouts, which stop early for clearly worse moves."""

import math
from concurrent.futures import ThreadPoolExecutor
from statistics import NormalDist

import numpy as np

from bots.analysis.analyzer import Analyzer
from bots.analysis.outcomes import Outcome
from bots.analysis.rollouts import MAX_GAMES, Floats, standard_error
from bots.processes.cores import count_jobs
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.cards import check_range
from potion_ai.support.progress import Progress, no_progress

_FIRST_ROUND = 128  # games for each move; each later round doubles the total
_LARGEST_TASK = 1024  # games
_RISK = 0.01  # the accepted probability of dropping the best move early
_SEARCH_STEP = 1  # the search whose tree guides the games


def rank_by_rollouts(
    position: Position,
    games: int,
    analyzer: Analyzer,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Candidate]:
    """Rank the legal moves by rollouts with the same draws, best first.

    A move that is clearly worse than the best gets no more games, and the rollouts stop when one
    move is left.
    """
    games = check_range("the games of a rollout", games, 2, MAX_GAMES)
    alike = analyzer.representatives(position)
    values = {alike[move]: np.zeros(0) for move in alike}
    lines: dict[Move, tuple[Move, ...]] = {}
    # Bonferroni correction: each comparison in each round could drop the best move.
    comparisons = (games // _FIRST_ROUND).bit_length() * (len(values) - 1) + 1
    z_limit, playing, done = NormalDist().inv_cdf(1 - _RISK / comparisons), list(values), 0

    def play(task: tuple[Move, range]) -> Outcome:
        return analyzer.outcomes.of(position, task[0], _SEARCH_STEP, task[1])

    pool = ThreadPoolExecutor(count_jobs(jobs))
    try:
        while done < games and (len(playing) > 1 or not done):
            numbers = range(done, done := min(max(2 * done, _FIRST_ROUND), games))
            parts = [
                numbers[at : at + _LARGEST_TASK] for at in range(0, len(numbers), _LARGEST_TASK)
            ]
            tasks = [(move, part) for part in parts for move in playing]
            for (move, part), outcome in zip(tasks, pool.map(play, tasks), strict=True):
                progress(part.start, games)
                values[move] = np.append(values[move], outcome.games[:, position.mover])
                lines[move] = outcome.line
            best = values[max(playing, key=lambda move: values[move].mean())]
            playing = [it for it in playing if not _is_clearly_worse(best - values[it], z_limit)]
    except BaseException:
        analyzer.stop()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    found = [
        Candidate(
            move,
            float(np.clip(values[alike[move]].mean(), 0, 1)),
            standard_error(values[alike[move]]),
            analyzer.line_of(position, move, lines[alike[move]]),
        )
        for move in alike
    ]
    return sorted(found, key=lambda candidate: -candidate.value)


def _is_clearly_worse(gaps: Floats, z_limit: float) -> bool:
    """Test the paired differences. Pad the error by 1/n, so that a small sample drops no move."""
    return bool(gaps.mean() > z_limit * math.hypot(standard_error(gaps), 1 / len(gaps)))
