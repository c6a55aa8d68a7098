"""Running the searches of one game's review in advance, on several threads.

Threads are enough, because compiled searches release the GIL.
"""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import is_forced
from potion_ai import Candidate, Move, Position
from potion_ai.support.progress import Progress

Question = tuple[str, Position]  # the name of an analyzer's method, and its argument


class PrecomputedAnalyzer:
    """An analyzer that returns stored answers, and asks another analyzer for missing ones."""

    def __init__(self, analyzer: Analyzer, answers: dict[Question, Any]) -> None:
        self._analyzer, self._answers = analyzer, answers
        self.quick_chances = analyzer.quick_chances
        self.reply, self.stop = analyzer.reply, analyzer.stop

    def candidates(self, position: Position) -> list[Candidate]:
        return self._ask("candidates", position)

    def chances(self, position: Position) -> list[float]:
        return self._ask("chances", position)

    def chances_before_draw(self, position: Position) -> list[float]:
        return self._ask("chances_before_draw", position)

    def _ask(self, method: str, position: Position) -> list[Any]:
        if (method, position) not in self._answers:
            self._answers[method, position] = getattr(self._analyzer, method)(position)
        return list(self._answers[method, position])


def precompute_answers(
    positions: Sequence[Position],
    moves: Sequence[Move],
    create: Callable[[], Analyzer],
    threads: int,
    progress: Progress,
) -> PrecomputedAnalyzer:
    """Run the costly searches of a game. If `progress` raises an exception, they all stop."""
    # Keep the order of play: consecutive searches reach the same positions, whose values an
    # analyzer caches.
    questions: list[Question] = []
    for (before, after), move in zip(itertools.pairwise(positions), moves, strict=True):
        if not is_forced(before):
            questions.append(("candidates", before))
        if move != move.bare:
            questions += [("chances_before_draw", before), ("chances", after)]
    analyzers, thread_state = [create()], threading.local()

    def answer(question: Question) -> Any:
        if not hasattr(thread_state, "analyzer"):
            thread_state.analyzer = create()
            analyzers.append(thread_state.analyzer)
        return getattr(thread_state.analyzer, question[0])(question[1])

    pool, answers = ThreadPoolExecutor(threads, "reviewing"), dict[Question, Any]()
    try:
        for question, found in zip(questions, pool.map(answer, questions), strict=True):
            answers[question] = found
            progress(len(answers), len(questions))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for analyzer in analyzers[1:]:
            analyzer.stop()
    return PrecomputedAnalyzer(analyzers[0], answers)
