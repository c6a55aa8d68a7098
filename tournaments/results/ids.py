"""The ids of a tournament's games, which follow from its stored plan."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from potion_ai.records.entrants import entrants_in_plan
from potion_ai.support.progress import each_with_progress
from potion_ai.support.seeds import derive_seed
from tournaments.planning.schedule import Schedule

if TYPE_CHECKING:
    from potion_ai.records import GameIndex
    from potion_ai.records.rows import Rows

_CONDITIONS = ("seed", "rules", "openings", "clock")
_PART = 1 << 14
_MOST_REPEATS = 2  # of one seating in a deal


class GameIds:
    def __init__(self, stored: dict[str, Any]) -> None:
        self._key = derive_seed(stored["seed"], *(str(stored.get(key)) for key in _CONDITIONS))
        current, _ = entrants_in_plan(stored)
        self._bots = {entrant.name: entrant.key for entrant in current}
        self.marks = {entrant.name: entrant.mark for entrant in current}

    def of(self, deal: int, repeat: int, players: Iterable[str]) -> int:
        return derive_seed(self._key, deal, repeat, *map(self._bots.__getitem__, players))

    def own_rows(self, index: "GameIndex", schedule: Schedule | None = None) -> "Rows":
        """The games of this tournament's current versions, whichever file of its folder has them.

        With a schedule they get their slots in it, since a run of other bots may have saved them.
        """
        import numpy as np

        names = {player: name for name, player in index.entered.items()}
        by_player = [names.get(player, "") for player in range(len(index.players))]
        rows, keys = index.rows, [self._bots.get(name, 0) for name in by_player]
        entered = list(schedule.names) if schedule else []
        numbers = [entered.index(name) if name in entered else -1 for name in by_player]
        slots = np.full(len(rows), -1)
        for first in each_with_progress("Finding the saved games", range(0, len(rows), _PART)):
            columns = (
                rows[name][first : first + _PART].tolist() for name in ("id", "deal", "players")
            )
            for place, (id, deal, seats) in enumerate(zip(*columns, strict=True), first):
                players = [player for player in seats if player >= 0]
                for repeat in range(_MOST_REPEATS):
                    if id == derive_seed(self._key, deal, repeat, *map(keys.__getitem__, players)):
                        table = tuple(map(numbers.__getitem__, players))
                        slots[place] = schedule.slot_of(deal, table, repeat) if schedule else 0
                        break
        own = rows[slots >= 0]
        if schedule:
            own["slot"] = slots[slots >= 0]
        return own
