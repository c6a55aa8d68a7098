"""A class that makes several moves for one question plays, prints and forfeits as any other."""

import pytest

from bots.external.early_moves import EARLY_SECONDS, note_move, split_notes
from potion_ai import read_games
from tournaments import Plan, run_tournament

# The bot stops its process's clock, so that every move is quick on any machine.
BOT = """
    import os, random, time
    time.perf_counter = lambda: 0.0
    class Mine:
        def __init__(self, fault=""):
            self.fault, self.moves = fault, 0
        def choose(self, position):
            self.moves += 1
            print("move", self.moves, end="")
            if self.fault and self.moves == 6:
                return eval(self.fault)
            return random.choice(position.legal_moves())
"""
FAULTS = {
    "exception": "1/0",
    "exit": "os._exit(0)",
    "illegal move": "'h8h9'",
    "timeout": "time.sleep(1000)",
}


@pytest.fixture
def play(write, tmp_path):
    def play(out, fault="", **settings):
        file = write(f"{out}.py", BOT.replace('fault=""', f"fault={fault!r}"))
        plan = Plan.of([f"mine={file}:Mine", "greedy"], deals=1, **settings)
        run_tournament(plan, tmp_path / out, jobs=1, report=False)
        return list(read_games(tmp_path / out))

    return play


def printed(game):
    return [thought.text for thought in game.thoughts if thought]


@pytest.mark.slow
def test_whole_turns_give_the_same_moves_and_output_as_single_moves(play):
    turns, single = play("turns"), play("single", clock="1000")
    assert [game.moves for game in turns] == [game.moves for game in single]
    assert list(map(printed, turns)) == list(map(printed, single))
    assert printed(turns[0])[:3] == ["move 1", "move 2", "move 3"]


@pytest.mark.slow
@pytest.mark.parametrize("reason", FAULTS)
def test_a_fault_in_the_middle_of_a_turn_keeps_the_moves_before_it(play, reason):
    games = play("out", FAULTS[reason], move_timeout=2)
    assert any(game.moves[-1].kind != "end" for game in games)
    for game in games:
        assert (game.players[game.forfeit.seat], game.forfeit.reason) == ("mine", reason)
        assert printed(game) == [f"move {number}" for number in range(1, 6)]
        assert "move 5move 6" in game.forfeit.detail


def test_forged_notes_are_limited_in_number_and_in_time():
    note = note_move("a1", 0.009)
    assert split_notes(b"x" + note + b"y" + note, 1) == ([(b"x", "a1", EARLY_SECONDS)], b"y" + note)
