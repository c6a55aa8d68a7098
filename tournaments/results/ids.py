"""The ids of a tournament's games, which follow from its stored plan."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from potion_ai.seeding import derive_seed

if TYPE_CHECKING:
    from potion_ai.records import GameIndex
    from potion_ai.records.rows import Rows

_CONDITIONS = ("seed", "rules", "openings", "clock")
_MOST_REPEATS = 2  # of one seating in a deal


class GameIds:
    def __init__(self, stored: dict[str, Any]) -> None:
        self._key = derive_seed(stored["seed"], *(str(stored.get(key)) for key in _CONDITIONS))
        self._bots = {
            bot["name"]: derive_seed(bot["name"], bot["settings"], bot["version"])
            for bot in stored["bots"]
        }

    def of(self, deal: int, repeat: int, players: Iterable[str]) -> int:
        return derive_seed(self._key, deal, repeat, *map(self._bots.__getitem__, players))

    def own_rows(self, index: "GameIndex") -> "Rows":
        """The games that this tournament played, whichever file holds them now."""
        import numpy as np

        rows, keys = index.rows, [self._bots.get(name, 0) for name in index.names]
        is_own = np.zeros(len(rows), bool)
        for first in range(0, len(rows), 1 << 14):
            part = rows[first : first + (1 << 14)]
            columns = (part[name].tolist() for name in ("id", "deal", "players"))
            for place, (id, deal, players) in enumerate(zip(*columns, strict=True), first):
                bots = [keys[player] for player in players if player >= 0]
                for repeat in range(_MOST_REPEATS):
                    if id == derive_seed(self._key, deal, repeat, *bots):
                        is_own[place] = True
                        break
        return rows if is_own.all() else rows[is_own]
