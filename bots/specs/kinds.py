"""The built-in kinds of bot, and the app's levels. Numba is not imported until a bot is built."""

import math
import os
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bots.evaluation.weights import SHIPPED, load_weights, weights_digest
from bots.processes.cores import usable_cores
from potion_ai.errors import InputError, quote, unknown
from potion_ai.support.digests import file_digest
from potion_ai.support.typed_input import normalize_input

if TYPE_CHECKING:
    from bots.players.compiled import CompiledBot

Settings = dict[str, Any]
_SEARCH_OF = {"depth": "expectimax", "sims": "mcts"}
_BEST_RESPONSE = "opponents.best_response:create_best_response"
_MODEL_OPTIONS = ("model", "against")
FILE_OPTIONS = ("weights", *_MODEL_OPTIONS)  # their values are files


@dataclass(frozen=True)
class Option:
    """One `key=value` of a bot's spec."""

    type: type[int] | type[float] | type[str]
    help: str
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()

    @property
    def allowed(self) -> str:
        if self.type is str:
            return " or ".join(self.choices) or "a file"
        return f"{self.low:,} to {self.high:,}"

    def parse(self, key: str, text: str) -> int | float | str:
        text = text.strip()
        text = text if self.type is str and not self.choices else normalize_input(text)
        if self.choices:
            if text.lower() not in self.choices:
                raise InputError(f"{key} must be {' or '.join(self.choices)}, not {quote(text)}")
            return text.lower()
        if self.type is str:
            return text
        try:
            number = float(self.type(text[:40]))
        except ValueError:
            number = math.nan
        if len(text) > 40 or not self.low <= number <= self.high:
            what = "a whole number" if self.type is int else "a number"
            raise InputError(
                f"{key} must be {what} from {self.low} to {self.high}, not {quote(text)}"
            )
        return int(number) if number.is_integer() else number


@dataclass(frozen=True)
class Kind:
    """A kind of built-in bot. `budget` applies if a spec sets none of `ms`, `sims` and `depth`.

    Raise `revision` whenever the bot would choose other moves, so that results treat it as a new
    version.
    """

    revision: int
    summary: str
    options: Mapping[str, Option]
    budget: Settings
    factory_name: str  # module:name in `bots`, called with a seed and the options

    def parse_options(self, given: Mapping[str, str], beside: Path = Path()) -> Settings:
        """Parse and check a spec's options. File names are relative to `beside`."""
        settings: Settings = {}
        for key, text in given.items():
            if key.lower() not in self.options:
                raise InputError(unknown("option", key, self.options))
            if key.lower() in settings:
                raise InputError(f"the option {quote(key.lower())} is given twice")
            settings[key.lower()] = self.options[key.lower()].parse(key.lower(), str(text))
        implied = {_SEARCH_OF[key] for key in settings.keys() & _SEARCH_OF}
        if len(implied | {settings[key] for key in settings.keys() & {"search"}}) > 1:
            raise InputError("depth belongs to expectimax and sims to mcts: give one search only")
        if "weights" in settings:
            settings["weights"] = str(beside / os.path.expanduser(settings["weights"]))  # noqa: PTH111
            load_weights(Path(settings["weights"]))
        if "model" in self.options and "model" not in settings:
            raise InputError("a clone needs model=FILE, from `potion profile --model FILE`")
        if "against" in settings and "expectimax" in {*implied, settings.get("search")}:
            raise InputError("against needs the champion's mcts search: give ms or sims, not depth")
        for key in settings.keys() & _MODEL_OPTIONS:
            settings[key] = _checked_model(settings[key], beside)
        return settings if settings.keys() & {"ms", "sims", "depth"} else self.budget | settings

    def build(self, seed: int, settings: Settings) -> "CompiledBot":
        return self.factory(settings)(seed, **settings)

    def factory(self, settings: Settings) -> Callable[..., "CompiledBot"]:
        name = _BEST_RESPONSE if "against" in settings else self.factory_name
        make: Callable[..., CompiledBot] = pkgutil.resolve_name(f"bots.{name}")
        return make

    def version(self, settings: Settings) -> str:
        """A string that changes with the code or the weights that decide this bot's moves."""
        models = "".join(
            f"-{file_digest(Path(settings[key])).hex()[:12]}"
            for key in settings.keys() & _MODEL_OPTIONS
        )
        if not self.uses_network:
            return str(self.revision)
        team = f"-{usable_cores()}" if settings.get("threads") == 0 else ""
        weights = weights_digest(Path(settings.get("weights", SHIPPED)))
        return f"{self.revision}-{weights}{team}{models}"

    @property
    def uses_network(self) -> bool:
        return not self.options.keys().isdisjoint(FILE_OPTIONS)


def _checked_model(name: str, beside: Path) -> str:
    """The path of a model's file. The name of a built-in bot or a level means its included one."""
    from bots.opponents.model import find_model, load_model  # pydantic is slow to import

    path = find_model(name, beside)
    load_model(path)
    return str(path)


_MS = Option(float, "milliseconds for one decision", 0.1, 3_600_000)
_SIMS = Option(int, "simulations for one decision", 1, 1_000_000_000)
_DEPTH = Option(int, "turns to look ahead, its own included", 1, 40)

KINDS = {
    "random": Kind(2, "any legal move", {}, {}, "players.random_bot:RandomBot"),
    "novice": Kind(
        2,
        "plays like a beginner",
        {"care": Option(float, "the share of decisions that it makes as greedy does", 0, 1)},
        {},
        "players.novice:Novice",
    ),
    "greedy": Kind(1, "the best whole turn by a heuristic", {}, {}, "players.greedy:Greedy"),
    "expectimax": Kind(
        1,
        "looks some turns ahead, averaging over draws",
        {
            "depth": _DEPTH,
            "ms": _MS,
            "samples": Option(int, "draws tried where there are many", 2, 1024),
            "margin": Option(float, "skip moves that look this much worse; 1 skips none", 0, 1),
        },
        {"depth": 3},
        "players.expectimax:Expectimax",
    ),
    "mcts": Kind(
        1,
        "Monte Carlo tree search",
        {
            "sims": _SIMS,
            "ms": _MS,
            "exploration": Option(float, "the constant of the upper confidence bound", 0, 4),
            "leaves": Option(str, "how a new node is valued", choices=("heuristic", "playouts")),
        },
        {"sims": 1000},
        "players.mcts:Mcts",
    ),
    "champion": Kind(
        4,
        "a search with a network trained by self-play",
        {
            "ms": _MS,
            "depth": _DEPTH,
            "sims": _SIMS,
            "search": Option(
                str,
                "use only this search, without the endgame solver",
                choices=("expectimax", "mcts"),
            ),
            "threads": Option(int, "parallel searches; 0 means one for each core", 0, 256),
            "weights": Option(str, "a file from `potion train`"),
            "against": Option(str, "a model of the opponent, or a built-in bot's name"),
        },
        {"ms": 50},
        "players.champion:create_champion",
    ),
    "clone": Kind(
        1,
        "plays like a modelled player",
        {"model": Option(str, "a file from `potion profile --model`")},
        {},
        "opponents.clone:create_clone",
    ),
}


class Level(NamedTuple):
    name: str
    spec: str
    rating: int  # Elo at two players, with greedy at 1000; from `python -m benchmarks levels`
    about: str


LEVELS = (
    Level("Beginner", "novice:care=0.4", 800, "Aims for one card, and brews as soon as it can."),
    Level("Apprentice", "novice:care=0.7", 900, "Plans its turn, but often makes a hasty move."),
    Level("Brewer", "greedy", 1000, "Finds its best turn, but never looks at your reply."),
    Level("Alchemist", "mcts:sims=100", 1100, "Looks a few turns ahead, at your replies too."),
    Level("Champion", "champion:sims=2000", 1200, "Searches with a network trained by self-play."),
)

# Ratings by spec. The first spec is the top level in games saved by release 3d94091.
RATINGS = {"champion:ms=1000,threads=0": 1200} | {level.spec: level.rating for level in LEVELS}
