"""Simulated games against a player's clone: what preparation gains, and which advice pays."""

import functools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bots.analysis.method import analyzer_version
from bots.analysis.rollouts import standard_error
from bots.analysis.saved_reviews import load_cached, store_cached
from bots.opponents import layout as at
from bots.opponents.model import PlayerModel
from bots.play.lineup import Lineup, Setup
from bots.play.luck_meter import create_luck_meter
from bots.processes.cores import count_jobs
from bots.specs.sources import BuiltIn
from potion_ai import Game, Rules
from potion_ai.records.codec import rules_key
from potion_ai.rules.cards import COLOURS
from potion_ai.support.progress import waiting_for
from potion_ai.support.seeds import derive_seed
from tournaments.stats.intervals import Z95, Estimate, Floats

SIMS = 60  # of both champions
_PREPARED_GAMES, _SCREENING_GAMES, _CONFIRMING_GAMES = 1600, 700, 4000  # at full scale
_FEWEST_GAMES = 24
_CONFIRMED = 3  # the most pieces of advice that get a second test
_RISK = 0.05  # of giving any advice that does not pay
_LUCK_WEIGHT = 0.8
_GAMES_IN_A_TASK = 48
_LEANING = 0.2  # the logits of winning chances that a follower gives up for its advice


class Tip(NamedTuple):
    """A piece of advice, as a leaning toward the moves that have more of one input."""

    words: str
    kind: int
    column: int
    weight: float = 1.0


_TIPS = {
    "empty_tracks": Tip("Empty a track when you can.", at.TAKES, at.FORMS * at.EMPTIED),
    "keep_tracks": Tip("Avoid emptying a track.", at.TAKES, at.FORMS * at.EMPTIED, -1),
    "explode": Tip("Take the explosions that are on offer.", at.TAKES, at.FORMS * at.MARBLES),
    "leave_explosions": Tip(
        "Do not fear leaving explosions on the tracks.", at.TAKES, at.FORMS * at.LEFT_OPEN, 0.5
    ),
    "deny": Tip(
        "Take the colours that this player's hand needs.", at.TAKES, at.FORMS * at.RIVAL_NEEDS, 0.5
    ),
    "aim_high": Tip("Collect for the richest card.", at.TAKES, at.FORMS * at.RICHEST_NEEDS),
    "wait": Tip("Wait for better cards before you brew.", at.BREWS, at.FORMS * at.IS_END),
    "hurry": Tip("Brew as soon as you can.", at.BREWS, at.FORMS * at.IS_END, -1),
    "market": Tip("Brew from the market first.", at.BREWS, at.FORMS * at.FROM_MARKET),
    **{
        f"take_{colour}": Tip(f"Take {colour} first.", at.TAKES, at.COLOURS_AT + number)
        for number, colour in enumerate(COLOURS)
    },
}


class Gain(NamedTuple):
    """How much more often a bot beats the clone with some help, on the same deals."""

    key: str
    advice: str
    without: float  # its share of the wins without the help
    gain: Estimate
    games: int  # for each of the two


class Sparring:
    """Plays a bot from each seat in turn, with the clone in all other seats."""

    def __init__(
        self, model: PlayerModel, rules: Rules, scale: float, seed: int, jobs: int | None = None
    ) -> None:
        self._model, self._rules, self._scale, self._seed = model, rules, scale, seed
        self._jobs = count_jobs(jobs)
        self._clone, self._thread_state = BuiltIn("clone", {"model": model}), threading.local()

    def preparation(self) -> Gain:
        """What the champion gains by searching with the model."""
        plain = BuiltIn("champion", {"sims": SIMS})
        prepared = BuiltIn("champion", {"sims": SIMS, "against": self._model})
        shares = self._play({"plain": plain, "prepared": prepared}, "preparation", _PREPARED_GAMES)
        return _gain("prepared", "", shares["prepared"], shares["plain"], Z95)

    def advice(self) -> list[Gain]:
        """Try every tip, and keep those of the best that also pay on fresh deals."""
        bots = {key: self._follower(tip) for key, tip in {"": None, **_TIPS}.items()}
        screened = self._play(bots, "screening", _SCREENING_GAMES)
        best = sorted(_TIPS, key=lambda key: -screened[key].mean())[:_CONFIRMED]
        shares = self._play({key: bots[key] for key in ("", *best)}, "advice", _CONFIRMING_GAMES)
        strictly = NormalDist().inv_cdf(1 - _RISK / _CONFIRMED)
        gains = [_gain(key, _TIPS[key].words, shares[key], shares[""], strictly) for key in best]
        return sorted((it for it in gains if it.gain.low > 0), key=lambda it: -it.gain.value)

    def _follower(self, tip: Tip | None) -> BuiltIn:
        """The best turn by the champion's network, with the tip's leaning."""
        weights = np.zeros((2, at.INPUTS, at.UNITS))
        weights[:, at.FORMS * at.NETWORK, 0] = 1
        if tip:
            weights[tip.kind, tip.column, 0] = _LEANING * tip.weight
        model = replace(self._model, weights=weights, outputs=0, calibration=0)
        return BuiltIn("clone", {"model": model, "likeliest": True})

    def _play(self, bots: dict[str, BuiltIn], stage: str, games: int) -> dict[str, Floats]:
        """Each bot's share of each win, without luck. All the bots get the same deals."""
        games = max(round(games * self._scale), _FEWEST_GAMES)
        games += -games % self._rules.players
        model = self._model.digest
        key = stage, analyzer_version(), model, rules_key(self._rules), games, self._seed, *bots
        if (found := load_cached(*key)) is None:
            firsts = range(0, games, _GAMES_IN_A_TASK)
            parts = [range(first, min(first + _GAMES_IN_A_TASK, games)) for first in firsts]
            tasks, found = [(bot, part) for bot in bots.values() for part in parts], []
            pool = ThreadPoolExecutor(self._jobs)
            try:
                with waiting_for(f"Playing against the clone ({stage})") as progress:
                    for shares in pool.map(functools.partial(self._play_part, stage), tasks):
                        found += shares
                        progress(len(found), games * len(bots))
            finally:
                pool.shutdown(cancel_futures=True)
            store_cached(found, *key)
        return dict(zip(bots, np.reshape(found, (len(bots), games)), strict=True))

    def _play_part(self, stage: str, task: tuple[BuiltIn, range]) -> list[float]:
        if not hasattr(self._thread_state, "lineup"):
            self._thread_state.lineup = Lineup(create_luck_meter())
        (bot, numbers), seats = task, range(self._rules.players)
        setups = [
            Setup(
                Game(self._rules, derive_seed(self._seed, "sparring", stage, number)),
                [bot if seat == number % len(seats) else self._clone for seat in seats],
                [derive_seed(self._seed, number, seat) for seat in seats],
            )
            for number in numbers
        ]
        games = (game for some in self._thread_state.lineup.play(setups) for game in some)
        return [
            game.shares[number % len(seats)] - _LUCK_WEIGHT * game.luck[number % len(seats)]
            for number, game in zip(numbers, games, strict=True)
        ]


def _gain(key: str, advice: str, helped: Floats, alone: Floats, z: float) -> Gain:
    gain, margin = float((helped - alone).mean()), z * standard_error(helped - alone)
    without = float(alone.mean().clip(0, 1))
    return Gain(key, advice, without, Estimate(gain, gain - margin, gain + margin), len(alone))
