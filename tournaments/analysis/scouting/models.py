"""Learning a player's model from recorded games, and finding whom the player resembles."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bots.analysis.method import analyzer_version
from bots.analysis.saved_reviews import load_cached, store_cached
from bots.kernels import prepare
from bots.opponents.learning import (
    FEWEST_GAMES,
    Layers,
    fit_linear,
    layers_of,
    learn_model,
    score_of,
)
from bots.opponents.model import PlayerModel, included_models, parse_model
from bots.opponents.observations import Decisions, observe
from potion_ai import InputError
from potion_ai.errors import quote
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.index import Source
from potion_ai.support.digests import digest
from potion_ai.support.display_text import counted
from potion_ai.support.files.folders import cache_folder
from potion_ai.support.progress import each_with_progress
from tournaments.analysis.reviews.choosing import is_aided, own_games, sample_rows
from tournaments.analysis.reviews.reviews import replayable

_MOST_GAMES = 1000  # more would hardly change a model
_GAMES_OF_A_RIVAL, _MOST_RIVALS = 80, 30
# Another player's model is nearly as good as the player's own if it loses less than this, in log
# probability per decision.
_ALIKE = 0.1


class Resemblance(NamedTuple):
    name: str
    is_built_in: bool
    named: float  # the share of the player's moves that the other's model names
    is_alike: bool  # that model predicts the player about as well as a model of its own does


def learn_player(path: Source, name: str) -> PlayerModel:
    """Learn a model of a player from its games at `path`. The player's code is never run."""
    index = GameIndex.of(path)
    name, is_own = own_games(index, name)
    prepare()
    observed = observe_player(index, name, is_own)
    if (games := games_in(observed)) < FEWEST_GAMES:
        raise InputError(
            f"too few games to model {quote(name)}: {counted(games, 'game')} without hints, undo "
            f"or the tutor, and at least {FEWEST_GAMES} are needed"
        )
    return model_of(name, observed)


def model_of(name: str, observed: Sequence[Decisions]) -> PlayerModel:
    """Learn a model, unless the cache has the one of just these decisions."""
    arrays = (array for decisions in observed for array in vars(decisions).values())
    key = "model", name, [digest(array.tobytes()) for array in arrays]
    if (text := load_cached(*key)) is None:
        store_cached(text := learn_model(name, observed).as_json(), *key)
    return parse_model(text, cache_folder())


def observe_player(
    index: GameIndex, name: str, is_own: Any, most: int = _MOST_GAMES
) -> Sequence[Decisions]:
    """The player's decisions in a sample of the games that the mask `is_own` allows."""
    rows = sample_rows(index, most, is_own)

    def games() -> Iterator[tuple[GameRecord, list[int]]]:
        for _, record in replayable(index, each_with_progress("Reading the moves", rows), []):
            if not is_aided(record):
                yield record, [seat for seat, each in enumerate(record.players) if each == name]

    return observe(games())


def games_in(observed: Sequence[Decisions]) -> int:
    return len(np.unique(np.concatenate([each.games for each in observed])))


def resemblance(index: GameIndex, name: str, observed: Sequence[Decisions]) -> Resemblance:
    """The built-in bot or other entrant whose model makes the player's moves likeliest."""
    bot = index.players[index.names.index(name)].bot
    built_in = {model.name: layers_of(model) for model in included_models()}
    games = np.bincount(index.rows["players"].ravel() + 1, minlength=len(index.players) + 1)[1:]
    latest = {player.bot: number for number, player in enumerate(index.players)}
    numbers = sorted((n for key, n in latest.items() if key != bot), key=lambda n: -games[n])
    rivals = {
        index.names[number]: _quick_model(index, number)
        for number in each_with_progress("Comparing with the others", numbers[:_MOST_RIVALS])
    }
    # The player's own quick model learns from half of its games, and all are scored on the rest.
    unseen = [each.where(each.games % 2 == 1) for each in observed]
    own = [fit_linear(each.where(each.games % 2 == 0), kind) for kind, each in enumerate(observed)]
    others = [(other, True, layers) for other, layers in built_in.items()]
    others += [(other, False, layers) for other, layers in rivals.items() if layers]
    other, is_built_in, layers = max(others, key=lambda it: score_of(observed, it[2]).likelihood)
    is_alike = score_of(unseen, layers).likelihood > score_of(unseen, own).likelihood - _ALIKE
    return Resemblance(other, is_built_in, score_of(observed, layers).named, is_alike)


def _quick_model(index: GameIndex, player: int) -> list[Layers]:
    """A rough model of another entrant, or nothing if it has too few games."""
    name, plays = index.names[player], (index.rows["players"] == player).any(axis=1)
    games = index.rows[["id", "moves"]][sample_rows(index, _GAMES_OF_A_RIVAL, plays)].tolist()
    key = "rough model", analyzer_version(), name, games
    if (found := load_cached(*key)) is None:
        observed, found = observe_player(index, name, plays, _GAMES_OF_A_RIVAL), []
        if games_in(observed) >= FEWEST_GAMES:
            fitted = (fit_linear(each, kind) for kind, each in enumerate(observed))
            found = [[part.tolist() for part in layers] for layers in fitted]
        store_cached(found, *key)
    return [Layers(*layers) for layers in found]
