"""The analyzer: it values positions and compares moves for reviews, hints, the tutor and puzzles.

A move's loss depends only on the position, the move and the `Method`, so every screen that asks
gets the same figure. The effort grows in steps:

1. One search of the position finds the contenders for the best move.
2. Each contender gets a search of its own, and so does the move in question.
3. If that move seems to lose something, both it and the best move get a longer search and
   rollouts. This repeats with more effort until the verdict is clear.
"""

import functools
import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from bots.analysis.method import Method
from bots.analysis.outcomes import STEPS, Outcome, Outcomes
from bots.analysis.rollouts import standard_error
from bots.analysis.valuation import Floats, States, Valuation, soft_mean
from bots.analysis.verdicts import SOUND_LOSS, SUSPECT_LOSS, Evidence, Verdict, band_of, blend
from bots.analysis.win_chances import evaluate
from bots.players.searcher import expected_line, move_keys
from potion_ai.internal import engine_code
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.support.seeds import derive_seed

_CONTENDERS, _CONTENDER_MARGIN = 3, 0.05
# At effort 1, the draws that are valued by the network alone, by the best turn, and by searches
# with these shares of the first search's work.
_DRAWS = 4096, 1024, 200, 56, 7
_SEARCH_SHARES = 0.012, 0.1, 1.0


@dataclass(frozen=True)
class Comparison:
    """One move against the best move of its position."""

    best: Candidate
    played: Candidate
    verdict: Verdict
    stake: float  # what the worst move would lose
    effect: tuple[float, ...] = ()  # what choosing this move gives each seat; the mover gets -loss
    chances: tuple[float, ...] = ()  # each seat's, while the mover is still choosing

    @property
    def loss(self) -> float:
        return self.best.value - self.played.value


class Analyzer:
    """Threads may share an analyzer, and then share the searches that it remembers.

    Given a `pool` of threads, it searches several moves at once. That changes no figure.
    """

    def __init__(self, method: Method | None = None, pool: Executor | None = None) -> None:
        self.method = method or Method()
        self.outcomes = Outcomes(self.method)
        self._pool = pool

    def chances(self, position: Position) -> list[float]:
        """Each seat's winning chances, which add up to 1. They are exact once the game is over."""
        if position.is_over:
            return self.quick_chances(position)
        return list(self.outcomes.first_search(position).chances.tolist())

    def chances_before_draw(self, position: Position) -> list[float]:
        """An unbiased estimate of the mean of `chances` over what `end` could draw here.

        This is multilevel Monte Carlo. The network takes the mean over many draws. Each costlier
        estimator then adds its mean difference from the previous one, over fewer draws.
        """
        position.with_draw("end")  # raises an error if `end` is not legal
        valuer, rules = self.outcomes.valuer, position.rules

        def by_search(share: float, states: States) -> Floats:
            drawn = (Position(state.tobytes(), rules) for state in states)
            return np.array([self.outcomes.passing_search(each, share).chances for each in drawn])

        estimators: list[Callable[[States], Floats]] = [
            functools.partial(valuer.by_network, rules, after_best_turn=False),
            functools.partial(valuer.by_network, rules, after_best_turn=True),
            *(functools.partial(by_search, share) for share in _SEARCH_SHARES),
        ]
        mean = np.zeros(rules.players)
        for level, count in enumerate(_DRAWS):
            most = max(1, round(count * self.method.effort**0.75))
            seed = derive_seed(self.method.seed, str(position), level)
            states, weights = valuer.draws_at(position, most, seed)
            gain = estimators[level](states) - (estimators[level - 1](states) if level else 0)
            mean += (weights[:, None] * gain).sum(axis=0)
        return list(mean.tolist())

    def quick_chances(self, position: Position) -> list[float]:
        """A rougher estimate than `chances`, quick enough for thousands of positions."""
        return list(evaluate([position])[0].tolist())

    def reply(self, position: Position) -> Move:
        """A good move, found quickly."""
        return self.outcomes.reply(position)

    def best(self, position: Position) -> Candidate:
        """The best move. It is the one that every comparison in this position uses."""
        contenders = self._contenders(position)
        move = max(contenders, key=lambda each: contenders[each].chances[position.mover])
        chances, error, line, _ = contenders[move]
        return Candidate(move, float(chances[position.mover]), error, line)

    def compare(self, position: Position, move: Move) -> Comparison:
        """Compare a legal move, without its draw, with the best move."""
        mover, root = position.mover, self.outcomes.first_search(position)
        best, alike = self.best(position), self.representatives(position)[move]
        better, worse = self._outcomes_of(position, (best.move, alike), 0)
        known = {each: outcome.chances for each, outcome in self._contenders(position).items()}
        gap, error = better.chances - worse.chances, math.hypot(better.error, worse.error)
        verdict, games = band_of(gap[mover]), np.zeros((0, len(gap)))
        is_suspect = gap[mover] >= (SOUND_LOSS if self.method.rollouts else SUSPECT_LOSS)
        for step in range(1, len(STEPS)) if is_suspect else ():
            better, worse = self._outcomes_of(position, (best.move, alike), step)
            games = np.concatenate([games, better.games - worse.games])
            searched, rolled = better.chances - worse.chances, games.mean(axis=0)
            evidence = Evidence(searched[mover], rolled[mover], standard_error(games[:, mover]))
            gap, error, verdict = blend(searched, rolled), evidence.error, evidence.verdict
            if evidence.is_clear and not self.method.rollouts:
                break
        loss = 0.0 if verdict == "best" else min(float(gap[mover]), 1.0)
        value = max(best.value, loss)
        known[alike] = known[best.move] - gap
        line = self.line_of(position, move, worse.line)
        effect = _effect(root, known, alike, mover, loss)
        return Comparison(
            Candidate(best.move, value, best.error, better.line),
            Candidate(move, value - loss, error if loss else worse.error, line),
            verdict,
            max(value - float(root.by_move[:, mover].min()), loss),
            effect,
            with_share(known[alike] - effect, mover, value),
        )

    def candidates(
        self, position: Position, also: Iterable[Move] = (), checked: int = 5
    ) -> list[Candidate]:
        """Every legal move, best first.

        The `checked` best moves and those in `also` get a full comparison. The others keep
        the rough values of the first search.
        """
        if position.is_over:
            return []
        root, best = self.outcomes.first_search(position), self.best(position)
        alike, rough = self.representatives(position), best.value - root.by_move[:, position.mover]
        losses = dict(zip(root.moves, rough.clip(0).tolist(), strict=True)) | {best.move: 0.0}
        errors = dict(zip(root.moves, root.errors.tolist(), strict=True))
        lines: dict[Move, tuple[Move, ...]] = {}
        wanted = [alike[move] for move in also]
        while True:
            ranked = sorted(root.moves, key=lambda move: (losses[move], move != best.move))
            pending = [move for move in (*wanted, *ranked[:checked]) if move not in lines]
            if not pending:
                break
            move, compared = pending[0], self.compare(position, pending[0])
            losses[move], errors[move] = compared.loss, compared.played.error
            lines[move] = compared.played.line
        value = max(best.value, *losses.values())
        return [
            Candidate(
                move,
                value - losses[alike[move]],
                errors[alike[move]],
                self.line_of(position, move, lines.get(alike[move], ())),
            )
            for move in sorted(alike, key=lambda it: (ranked.index(alike[it]), it != alike[it]))
        ]

    def representatives(self, position: Position) -> dict[Move, Move]:
        """For each legal move, the equal move that the searches list."""
        keys, root = move_keys(position), self.outcomes.first_search(position)
        listed = {keys[engine_code(move)]: move for move in root.moves}
        return {move: listed[keys[engine_code(move)]] for move in position.legal_moves()}

    def line_of(self, position: Position, move: Move, line: tuple[Move, ...]) -> tuple[Move, ...]:
        """The line of an equal move, if it fits this move. Otherwise a line of quick replies."""
        if line and is_same(position, move, line[0]):
            return move, *line[1:]
        return expected_line(position, move, self.reply)

    def stop(self) -> None:
        """Make the current searches and all later ones return at once. Any thread may call this."""
        self.outcomes.stop()

    def _contenders(self, position: Position) -> dict[Move, Outcome]:
        root = self.outcomes.first_search(position)
        close = int((root.merits >= root.merits[0] - _CONTENDER_MARGIN).sum())
        moves = root.moves[: 1 if root.merits[0] >= 1 else min(close, _CONTENDERS)]
        return dict(zip(moves, self._outcomes_of(position, moves, 0), strict=True))

    def _outcomes_of(self, position: Position, moves: Iterable[Move], step: int) -> list[Outcome]:
        search = functools.partial(self.outcomes.of, position, step=step)
        return list(self._pool.map(search, moves) if self._pool else map(search, moves))


def is_same(position: Position, move: Move, other: Move) -> bool:
    """Whether two legal moves lead to the same position."""
    are_takes = move.kind == other.kind == "take"
    return move == other or (are_takes and position.after(move) == position.after(other))


def with_share(chances: Iterable[float], seat: int, share: float) -> tuple[float, ...]:
    """Give a seat this chance, cut to 0 to 1. The others share the rest in their proportions."""
    own = min(max(share, 0.0), 1.0)
    others = [max(float(chance), 1e-12) * (each != seat) for each, chance in enumerate(chances)]
    scale = (1 - own) / sum(others)
    return tuple(own if each == seat else scale * chance for each, chance in enumerate(others))


def _effect(
    root: Valuation, known: dict[Move, Floats], move: Move, mover: int, loss: float
) -> tuple[float, ...]:
    """Each seat's chances after the move, minus its chances while the mover was still choosing."""
    by_move, merits = root.by_move.copy(), root.merits.copy()
    for each, chances in known.items():
        by_move[root.moves.index(each)] = chances
        merits[root.moves.index(each)] = chances[mover]
    top = known[move][mover] + loss
    before = soft_mean(by_move, merits.clip(None, top))
    effect = known[move] - before
    # The mean includes moves that are slightly worse than the best. The other seats get that
    # remainder back in proportion to their chances.
    others = np.maximum(before, 1e-9) * (np.arange(len(before)) != mover)
    effect += (effect[mover] + loss) * others / others.sum()
    effect[mover] = -loss
    return tuple(effect.tolist())
