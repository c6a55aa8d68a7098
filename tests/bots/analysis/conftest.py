import numpy as np
import pytest

from bots import create_bot
from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import distinct
from bots.analysis.outcomes import Outcome
from bots.analysis.valuation import Valuation
from potion_ai import Candidate, Game, Move


class ScriptedOutcomes:
    """Searches that say what they are told to: `{"a1b1 end": 0.6}` is a line and its value.

    Each new position takes the next script. A value is the mover's, or a tuple by seat. A move that
    is not in the script is worth nothing. `rolled` has other values for rollouts, by move.
    """

    def __init__(self, searches, rolled):
        self.searches, self.rolled, self.scripts, self.steps = list(searches), rolled, {}, []

    def first_search(self, position):
        moves = sorted(position.legal_moves(), key=lambda move: -self.own(position, move))
        moves = [each.move for each in distinct(position, (Candidate(m, 0) for m in moves))]
        by_move = np.array([self.told(position, move)[1] for move in moves])
        return Valuation(moves, by_move, by_move[:, position.mover], np.zeros(len(moves)))

    def of(self, position, move, step):
        self.steps.append(step)
        line, chances = self.told(position, move)
        rolled = by_seat(position, self.rolled[str(move)]) if self.rolled else chances
        return Outcome(chances, 0.0, line, np.tile(rolled, (4 * step, 1)))

    def reply(self, position):
        return create_bot("greedy", 1).choose(position)

    def stop(self):
        pass

    def own(self, position, move):
        return self.told(position, move)[1][position.mover]

    def told(self, position, move):
        if position not in self.scripts:
            self.scripts[position] = self.searches.pop(0)
        for words, value in self.scripts[position].items():
            if (line := tuple(map(Move.parse, words.split())))[0] == move:
                return line, by_seat(position, value)
        return (move,), by_seat(position, 0.0)


def by_seat(position, value):
    if isinstance(value, tuple):
        return np.array(value)
    chances = np.full(position.rules.players, (1 - value) / (position.rules.players - 1))
    chances[position.mover] = value
    return chances


class Scripted(Analyzer):
    def __init__(self, *searches, rolled=None):
        super().__init__()
        self.outcomes = ScriptedOutcomes(searches, rolled)

    def chances(self, position):
        return [1 / position.rules.players] * position.rules.players

    chances_before_draw = quick_chances = chances


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture
def greedy_game():
    """`greedy_game(rules, seed)` is a whole game with `greedy` in every seat."""

    def play(rules, seed, bot_seed=1):
        game, bot = Game(rules, seed), create_bot("greedy", bot_seed)
        while not game.position.is_over:
            game.play(bot.choose(game.position))
        return game

    return play
