"""What follows a move, by searches and rollouts in steps of growing effort.

Every search is remembered by its position, so the search of a game's move is also the search of the
game's next position. Threads may share one `Outcomes`.
"""

import functools
import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bots.analysis.method import ROLLOUT_BOT, Method
from bots.analysis.rollouts import BotRollouts
from bots.analysis.valuation import Floats, Valuation, Valuer
from bots.analysis.win_chances import evaluate
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.support.seeds import derive_seed

# For each step, at effort 1: the positions that a search visits, and the further rollouts.
STEPS = (32_000, 0), (48_000, 192), (96_000, 768)
_REPLY_WORK = 300
_FEWEST_GAMES = 4
_REMEMBERED = 1024  # searches


class Outcome(NamedTuple):
    chances: Floats  # by seat, as the search found them
    error: float  # a rough standard error of these
    line: tuple[Move, ...]  # the move and the expected play, up to the first draw
    games: Floats  # each seat's result with its luck removed, in a row for each rollout


class _Search(NamedTuple):
    valuation: Valuation
    line: tuple[Move, ...]
    games: Floats


class Outcomes:
    def __init__(self, method: Method) -> None:
        self._method = method
        self._search = functools.lru_cache(_REMEMBERED)(self._search_anew)
        self._thread_state, self._is_stopped = threading.local(), False
        self._stoppers: list[Callable[[], None]] = []

    @property
    def valuer(self) -> Valuer:
        """This thread's valuer."""
        if not hasattr(self._thread_state, "valuer"):
            self._thread_state.valuer = Valuer(max(self._work_at(-1), _REPLY_WORK))
            self._stop_too(self._thread_state.valuer.stop)
        valuer: Valuer = self._thread_state.valuer
        return valuer

    def first_search(self, position: Position) -> Valuation:
        return self._search(position, None, 0, range(0)).valuation

    def passing_search(self, position: Position, share: float) -> Valuation:
        """The first search with a share of its work, for a position that will not come again."""
        work = int(share * self._work_at(0))
        return self.valuer.search_from(position, work, self._seed_at(0), None)

    def reply(self, position: Position) -> Move:
        return self.valuer.search_from(position, _REPLY_WORK, self._seed_at(0), None).moves[0]

    def of(self, position: Position, move: Move, step: int, games: range | None = None) -> Outcome:
        """Search a move, and play the step's rollouts, or else the games with these numbers."""
        games = self._games_at(step) if games is None else games
        line: list[Move] = []
        forced = [move]
        while len(forced) == 1 and not (forced[0].kind == "end" and any(position.draws_due())):
            line.append(forced[0])
            position = position.after(forced[0])
            forced = position.legal_moves()
        if position.is_over:
            result = evaluate([position])
            return Outcome(result[0], 0.0, tuple(line), result.repeat(len(games), axis=0))
        only = forced[0] if len(forced) == 1 else None
        valuation, rest, results = self._search(position, only, step, games)
        return Outcome(valuation.chances, float(valuation.errors[0]), (*line, *rest), results)

    def stop(self) -> None:
        self._is_stopped = True
        for stop in self._stoppers[:]:
            stop()

    def _stop_too(self, stop: Callable[[], None]) -> None:
        self._stoppers.append(stop)
        if self._is_stopped:
            stop()

    def _work_at(self, step: int) -> int:
        return int(STEPS[step][0] * self._method.effort)

    def _seed_at(self, step: int) -> int:
        """Each step samples other draws, so the luck that made a move a suspect does not recur."""
        return derive_seed(self._method.seed, "step", step)

    def _games_at(self, step: int) -> range:
        counts = [n and max(_FEWEST_GAMES, round(n * self._method.effort)) for _, n in STEPS]
        counts[-1] = max(counts[-1], self._method.rollouts - sum(counts[:-1]))
        return range(sum(counts[:step]), sum(counts[: step + 1]))

    def _search_anew(
        self, position: Position, only: Move | None, step: int, games: range
    ) -> _Search:
        valuer, method = self.valuer, self._method
        valuation = valuer.search_from(position, self._work_at(step), self._seed_at(step), only)
        line = valuer.line_in_tree(position, valuation.moves[0])
        if method.bot == ROLLOUT_BOT or not games:
            return _Search(valuation, line, valuer.roll_out(position, only, games))
        with BotRollouts(position, method.bot, method.seed, jobs=1) as rollouts:
            self._stop_too(stop := rollouts.stop)
            results = np.concatenate(list(rollouts.play(only, games)))
            self._stoppers.remove(stop)
        return _Search(valuation, line, results)
