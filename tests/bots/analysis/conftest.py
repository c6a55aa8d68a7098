import pytest

from bots import create_bot
from potion_ai import Candidate, Move


class Scripted:
    """An analyzer that says what it is told to: `{"a1b1 end": 0.6}` is a line and its value."""

    def __init__(self, *searches, rest=0.0, error=0.0):
        self.searches, self.rest, self.error = list(searches), rest, error

    def candidates(self, position):
        told = {}
        for words, value in self.searches.pop(0).items():
            line = tuple(map(Move.parse, words.split()))
            told[line[0]] = Candidate(line[0], value, self.error, line)
        every = [told.get(move) or Candidate(move, self.rest) for move in position.legal_moves()]
        return sorted(every, key=lambda candidate: -candidate.value)

    def chances(self, position):
        return [1 / position.rules.players] * position.rules.players

    chances_before_draw = quick_chances = chances

    def reply(self, position):
        return create_bot("greedy").choose(position)


@pytest.fixture
def scripted():
    return Scripted
