"""A game's searches, done beforehand on every core. Compiled searches do not hold the GIL."""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bots.analysis.grades import is_forced
from bots.analysis.interface import Evaluator
from potion_ai import Candidate, Move, Position
from potion_ai.support.progress import Progress

Question = tuple[str, Position]  # a method of an evaluator, and what it is asked about


class Prepared:
    """An evaluator that has the costly answers of one game ready."""

    def __init__(self, evaluator: Evaluator, answers: dict[Question, Any]) -> None:
        self._evaluator, self._answers = evaluator, answers
        self.quick_chances, self.reply, self.stop = (
            evaluator.quick_chances,
            evaluator.reply,
            evaluator.stop,
        )

    def candidates(self, position: Position) -> list[Candidate]:
        return self._ask("candidates", position)

    def chances(self, position: Position) -> list[float]:
        return self._ask("chances", position)

    def chances_before_draw(self, position: Position) -> list[float]:
        return self._ask("chances_before_draw", position)

    def _ask(self, method: str, position: Position) -> list[Any]:
        if (method, position) not in self._answers:
            self._answers[method, position] = getattr(self._evaluator, method)(position)
        return list(self._answers[method, position])


def prepare_answers(
    positions: Sequence[Position],
    moves: Sequence[Move],
    make: Callable[[], Evaluator],
    threads: int,
    progress: Progress,
) -> Prepared:
    """If `progress` raises, every search is stopped."""
    # In the order of play: neighbours look at the same positions, whose values an evaluator keeps.
    questions: list[Question] = []
    for (before, after), move in zip(itertools.pairwise(positions), moves, strict=True):
        if not is_forced(before):
            questions.append(("candidates", before))
        if move != move.bare:
            questions += [("chances_before_draw", before), ("chances", after)]
    made, of_thread = [make()], threading.local()

    def answer(question: Question) -> Any:
        if not hasattr(of_thread, "evaluator"):
            of_thread.evaluator = make()
            made.append(of_thread.evaluator)
        return getattr(of_thread.evaluator, question[0])(question[1])

    pool, answers = ThreadPoolExecutor(threads, "reviewing"), dict[Question, Any]()
    try:
        for question, found in zip(questions, pool.map(answer, questions), strict=True):
            answers[question] = found
            progress(len(answers), len(questions))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for evaluator in made[1:]:
            evaluator.stop()
    return Prepared(made[0], answers)
