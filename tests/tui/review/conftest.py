import pytest

from potion_ai import Game, Position
from potion_ai.records import GameRecord, save_game

# The first player wins at once by a1b1 and brew1. After anything else, the second one does.
DECISIVE = "RBG/RGB/BYP/GPY/YPB 26,27 R:1,22:29,30:0 RRGG:2,6:21,28:0 1 take"


@pytest.fixture
def lost_game(tmp_path):
    """The path and the record of a game that a person threw away at move 1."""
    game = Game(start=Position.parse(DECISIVE), seed=0)
    for move in ("c2d3", "end", "a1b1", "brew6"):
        game.play(move)
    tags = {"people": [0], "specs": ["person", "greedy"], "date": "2030-01-02T03:04:05"}
    record = GameRecord.of(game, ["[/x]<b>\x1b[2J", "=1+1"], tags=tags)
    save_game(tmp_path / "game.potion", record)
    return tmp_path / "game.potion", record
