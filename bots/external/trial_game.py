"""A game that an external bot plays against itself, to show which data it reads in mid-game."""

import contextlib
import time

from bots.external.data_files import DataFiles
from bots.external.faults import BotError
from bots.external.hosting import Hosts
from bots.external.identity import Identity
from bots.specs.sources import ExternalSource
from potion_ai import Game, Rules

_SECONDS = 20.0  # after which a slow bot is asked for no further move


def identity_after_a_game(source: ExternalSource, rules: Rules) -> Identity:
    """Raises `BotError` if the bot cannot load. A fault in the game only ends the game."""
    data_files, game = DataFiles(source), Game(rules, seed=0)
    with contextlib.closing(Hosts([source], _SECONDS)) as hosts:
        host = hosts.seat([0])[0]
        host.new_game(0)
        deadline = time.monotonic() + _SECONDS
        with contextlib.suppress(BotError):
            while not game.position.is_over and time.monotonic() < deadline:
                game.play(host.choose(game.position))
        assert host.identity is not None
        return host.identity._replace(data=data_files.update(host.take_opened()))
