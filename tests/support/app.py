"""Drives the real app. Tests reach this through the `start_app` fixture:

async def test_something(start_app):
    async with start_app(lambda: ReplayScreen(path, game_id)) as user:
        await user.press("right")
        await user.until(lambda: "brewed" in user.text)
"""

import asyncio
import contextlib
import os
import time

from textual.app import active_app
from textual.geometry import Offset
from textual.pilot import Pilot

from bots.kernels import prepare
from tui.app import PotionApp
from tui.board import Board
from tui.board.view import targets_of
from tui.common.settings import Settings

PATIENCE = int(os.environ.get("PATIENCE", 90))  # seconds; only a failing test waits this long


class User(Pilot):
    """Textual's pilot, which can also read the screen, wait for something, and make moves."""

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        """All that the top screen shows."""
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    async def until(self, condition):
        """Wait for it, and for the layout of what came with it: a frame may show only a part."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.app.is_running, "the app has closed"
            assert time.monotonic() < deadline, f"still waiting, and the screen shows\n{self.text}"
            await asyncio.sleep(0.01)
        if self.app.is_running:
            await wait_for_messages()
            await self.pause(0)

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def reaches(self, screen_class):
        """Wait until a screen of this class is on top and laid out, and return it."""
        await self.until(lambda: isinstance(self.screen, screen_class) and self.screen.is_mounted)
        await self.pause()
        return self.screen

    async def type_move(self, move):
        await self.press(*str(move), "enter")

    async def is_asked(self):
        """Wait until the board asks for a move, and return its position."""
        await self.until(lambda: any(board.entry for board in self.screen.query(Board)))
        return self.screen.query_one(Board).position

    async def play_to_the_end(self, choose, enter=None):
        """Make the people's moves as `choose(position)` says, until a dialog opens."""
        screen = self.screen
        while True:
            await self.until(lambda: screen.board.entry or self.screen is not screen)
            if self.screen is not screen:
                return await self.pause()
            entry = screen.board.entry
            await (enter or self.type_move)(choose(entry.position))
            await self.until(lambda entry=entry: screen.board.entry is not entry)

    async def click_move(self, move):
        board = self.screen.query_one(Board)
        for target in targets_of(move):
            await self.click(board, offset=offset_of(board, target))


def offset_of(board, target):
    """The offset at which a click hits `target`."""
    if target == "end":
        return Offset(board._prompt.targets["end"].x + 1, board.size.height - 1)
    x, y = board._canvas.targets[target].center
    return Offset(int(x), int(y)) - board.scroll_offset


async def wait_for_messages(*_):
    """Let the event loop turn until a key has bubbled all the way, and its messages too."""
    app, quiet_turns = active_app.get(), 0
    for _ in range(200):
        await asyncio.sleep(0)
        nodes = [app, *(app.screen.walk_children(with_self=True) if app.screen_stack else ())]
        quiet_turns = 0 if any(node.message_queue_size for node in nodes) else quiet_turns + 1
        if quiet_turns == 3:
            return


@contextlib.asynccontextmanager
async def run_app(first_screen=None, size=(80, 24), **settings):
    """Start the app and yield its `User`. Animations are off unless asked for."""
    prepare()
    Settings(**vars(Settings.load()) | {"animations": False} | settings).save()
    app = PotionApp(first_screen)
    async with app.run_test(size=size, notifications=True):
        user = User(app)
        await user.until(lambda: app.engine_is_ready and len(app.screen_stack) > 1)
        await user.pause()
        yield user
        await user.pause()  # a key that is still on its way would meet a closed app


def play_without_brewing(position):
    """Choose a move that brews nothing, so that the player never wins."""
    return position.legal_moves()[-1]
