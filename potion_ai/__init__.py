"""The game: rules, positions, moves and records.

The names in `__all__` are public. Submodules, and whatever starts with an underscore, are private.
"""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from potion_ai.errors import IllegalMoveError, InputError, NotationError, RulesError
    from potion_ai.game import Bot, Game
    from potion_ai.moves import Candidate, Move
    from potion_ai.position import Position
    from potion_ai.records import DamageWarning, GameRecord, read_games
    from potion_ai.rules.cards import Card
    from potion_ai.rules.house_rules import Rules
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "rules.cards": "Card",
            "errors": "IllegalMoveError InputError NotationError RulesError",
            "game": "Bot Game",
            "moves": "Candidate Move",
            "position": "Position",
            "records": "DamageWarning GameRecord read_games",
            "rules.house_rules": "Rules",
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
