"""A few pictures. After a change that is meant, run pytest with --snapshot-update and look."""

import asyncio

import pytest

from bots.kernels import prepare
from potion_ai import Position
from tui.app import PotionApp
from tui.board import Board
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.play.screen import PlayScreen

TWO = "YGRG/RB/PYBY/BYR/G 1,13 RRBW:11,26:3,4:5 GGYP:8,21,22:2:1 1 take"
FOUR = (
    "YGRG/RB/PYBY/BYR/G 1,2,3,4 RRRB:5,6,7,8,9,10:-:1 GG:11,12,13,14,15,16:-:0 "
    "YYPPW:17,18,19,20,21:22:2 BB:23,24,25,26,27,28:-:0 1 brew"
)


def test_home(snap_compare, monkeypatch):
    prepare()
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert snap_compare(PotionApp())


@pytest.mark.parametrize(
    ("position", "keys", "size", "has_colour"),
    [(TWO, "a3b1", (80, 24), True), (TWO, "a3b1", (80, 24), False), (FOUR, "1", (150, 44), True)],
    ids=["preview", "no-colour", "four-players"],
)
@pytest.mark.slow
def test_play(snap_compare, monkeypatch, position, keys, size, has_colour):
    prepare()
    monkeypatch.delenv("NO_COLOR", raising=False)
    if not has_colour:
        monkeypatch.setenv("NO_COLOR", "1")
    start = Position.parse(position)
    players = seat_players(["person"] * start.rules.players, "You")

    async def enter_a_move(pilot):
        async with asyncio.timeout(90):
            while not any(board.entry for board in pilot.app.screen.query(Board)):
                await pilot.pause(0.01)
        await pilot.press(*keys)
        assert pilot.app.screen.board.entry.move in start.legal_moves()

    app = PotionApp(lambda: PlayScreen(LiveGame.begin(players, start)))
    assert snap_compare(app, terminal_size=size, run_before=enter_a_move)
