"""All that a profile learns from a player's model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bots.analysis.method import Method
from bots.analysis.summary import ReviewedGame
from bots.opponents.learning import FEWEST_GAMES
from bots.opponents.model import PlayerModel
from potion_ai.records import GameIndex
from tournaments.analysis.scouting.models import (
    Resemblance,
    games_in,
    model_of,
    observe_player,
    resemblance,
)
from tournaments.analysis.scouting.sparring import Gain, Sparring
from tournaments.analysis.scouting.style import describe_style
from tournaments.analysis.scouting.traps import Trap, find_traps
from tournaments.planning.defaults import REVIEWED_GAMES
from tournaments.stats.intervals import estimate_to_json

# A model from fewer games than this is rough, so it gets fewer simulated games, down to a share.
_WELL_MODELLED, _LEAST_SHARE = 200, 0.25


@dataclass(frozen=True)
class Scouting:
    model: PlayerModel
    style: Sequence[str]
    resembles: Resemblance
    preparation: Gain | None = None  # None, like the rest, if no game was reviewed
    advice: Sequence[Gain] = ()
    traps: Sequence[Trap] = ()

    def as_dict(self) -> dict[str, Any]:
        return {
            "games": self.model.games,
            "held_out": self.model.held_out.model_dump(),
            "style": list(self.style),
            "resembles": self.resembles._asdict(),
            "preparation": self.preparation and _gain_as_dict(self.preparation),
            "advice": list(map(_gain_as_dict, self.advice)),
            "traps": [trap.as_dict() for trap in self.traps],
        }


def scout(
    index: GameIndex,
    name: str,
    is_own: Any,
    reviewed: Sequence[ReviewedGame],
    method: Method,
    jobs: int | None,
) -> Scouting | None:
    """Model the player, unless it has too few games. The effort follows that of the reviews."""
    observed = observe_player(index, name, is_own)
    if games_in(observed) < FEWEST_GAMES:
        return None
    model = model_of(name, observed)
    known = model, describe_style(model, observed), resemblance(index, name, observed)
    if not reviewed:
        return Scouting(*known)
    scale = method.effort * min(len(reviewed) / REVIEWED_GAMES, 1)
    scale *= min(max(model.games / _WELL_MODELLED, _LEAST_SHARE), 1)
    sparring = Sparring(model, reviewed[-1].record.rules, scale, method.seed, jobs)
    traps = find_traps(model, ((game.number, game.record) for game in reviewed), method)
    return Scouting(*known, sparring.preparation(), sparring.advice(), traps)


def _gain_as_dict(found: Gain) -> dict[str, Any]:
    return found._asdict() | estimate_to_json("gain", found.gain)
