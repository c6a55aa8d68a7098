"""The game: rules, positions, moves and records.

The names in `__all__` are public. Submodules, and whatever starts with an underscore, are private.
"""

from typing import TYPE_CHECKING

from potion_ai.lazy import lazy_names

if TYPE_CHECKING:
    from potion_ai.cards import Card
    from potion_ai.errors import IllegalMoveError, InputError, NotationError, RulesError
    from potion_ai.game import Game
    from potion_ai.moves import Move
    from potion_ai.players import Bot, Candidate
    from potion_ai.position import Position
    from potion_ai.records import DamageWarning, GameRecord, read_games
    from potion_ai.rules import Rules
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "cards": "Card",
            "errors": "IllegalMoveError InputError NotationError RulesError",
            "game": "Game",
            "moves": "Move",
            "players": "Bot Candidate",
            "position": "Position",
            "records": "DamageWarning GameRecord read_games",
            "rules": "Rules",
        },
    )

__all__ = [
    "Bot",
    "Candidate",
    "Card",
    "DamageWarning",
    "Game",
    "GameRecord",
    "IllegalMoveError",
    "InputError",
    "Move",
    "NotationError",
    "Position",
    "Rules",
    "RulesError",
    "read_games",
]
