"""A model of a player, and its file. docs/reference/formats.md describes the file.

Parsing a bot's spec reads the file, so the compiled code is imported only on use.
"""

import functools
import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field

from bots.opponents import layout as at
from potion_ai.errors import InputError, quote
from potion_ai.records.public import public_name
from potion_ai.support.files.folders import data_folder, find_file, seeds_folder
from potion_ai.support.files.outputs import foreign, write_output
from potion_ai.support.files.user_files import read_text, validate
from potion_ai.support.seeds import derive_seed

if TYPE_CHECKING:
    from bots.opponents.policy import Predictor
    from potion_ai import Move, Position

_FORMAT, _VERSION = "potion player model", 1
_MAX_BYTES = 1 << 20
_KIND_OF_LEVEL = {"brewer": "greedy", "alchemist": "mcts"}  # the other levels have their own models

_Share = Annotated[float, Field(ge=0, le=1)]
_Weight = Annotated[float, Field(ge=-1000, le=1000)]
_Units = Annotated[list[_Weight], Field(min_length=at.UNITS, max_length=at.UNITS)]
_Knots = Annotated[list[_Weight], Field(min_length=len(at.KNOTS), max_length=len(at.KNOTS))]
_Layer = Annotated[list[_Units], Field(min_length=at.INPUTS, max_length=at.INPUTS)]


class Fit(BaseModel, frozen=True):
    """How well a model predicts the unforced decisions of games that it did not learn from."""

    games: int = Field(ge=0)
    decisions: int = Field(ge=0)
    named: _Share  # the share of decisions in which its likeliest move was played
    by_network: _Share  # the same for the best turn by the champion's network
    confidence: _Share  # the mean probability that it gave its likeliest move


class _File(BaseModel):
    name: str
    games: int = Field(ge=0)
    held_out: Fit
    calibration: tuple[_Knots, _Knots]
    outputs: tuple[_Units, _Units]
    weights: tuple[_Layer, _Layer]


@dataclass(frozen=True)
class PlayerModel:
    """Predicts one player's moves, under any rules and at any table."""

    name: str
    games: int  # that it learned from
    held_out: Fit
    calibration: Any = field(repr=False)
    outputs: Any = field(repr=False)
    weights: Any = field(repr=False)

    def predict(self, position: "Position") -> "dict[Move, float]":
        """The probability of each legal move. They add up to 1, unless the game is over."""
        from potion_ai import Position

        if not isinstance(position, Position):
            raise InputError(f"predict takes a Position, not {quote(position)}")
        return {} if position.is_over else self._predictor.predict(position)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write the model. Without `force`, only another model's file is replaced."""
        text = replace(self, name=public_name(self.name)).as_json()
        return write_output(Path(path), text + "\n", objection_to_replacing, force)

    def as_json(self) -> str:
        stored = _File.model_validate(vars(self)).model_dump()
        return json.dumps({"format": _FORMAT, "version": _VERSION, **stored}, separators=(",", ":"))

    @property
    def parameters(self) -> tuple[Any, Any, Any]:
        return self.weights, self.outputs, self.calibration

    @property
    def digest(self) -> str:
        """The same for all models that predict alike."""
        return f"{derive_seed(json.dumps(self.parameters)):016x}"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_predictor"}

    @functools.cached_property
    def _predictor(self) -> "Predictor":
        from bots.opponents.policy import Predictor

        return Predictor(0, self.parameters)


def load_model(path: str | os.PathLike[str]) -> PlayerModel:
    """Read a model's file, or the included model of a built-in bot such as `greedy`."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"load_model takes the name of a file, not {quote(path)}")
    if not os.path.lexists(path := find_model(path)):
        raise InputError(f"{path}: there is no such model; `potion profile --model` makes one")
    return parse_model(read_text(path, _MAX_BYTES), path)


def parse_model(text: str, path: Path) -> PlayerModel:
    """Read the result of `as_json`. Errors name `path`."""
    try:
        stored = json.loads(text)
    except (json.JSONDecodeError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
        raise InputError(f"{path}: not a model from `potion profile --model`, or damaged")
    if isinstance(version := stored.get("version"), int) and version > _VERSION:
        raise InputError(f"{path}: written by a newer version of Potion AI: please upgrade")
    if version != _VERSION:
        raise InputError(f"{path}: the version must be the number {_VERSION}, not {quote(version)}")
    return PlayerModel(**dict(validate(_File, stored, path)))


def find_model(name: str | os.PathLike[str], beside: Path = Path()) -> Path:
    """Find the user's file, or else an included model, or else one that the app has saved."""
    found, typed = find_file(name, "models", beside), os.fspath(name)
    of_level = seeds_folder() / "models" / f"{_KIND_OF_LEVEL.get(typed.lower(), '')}.model"
    return next(
        filter(os.path.isfile, (found, of_level, _saved_models() / f"{typed}.model")), found
    )


def included_models() -> list[PlayerModel]:
    """The models of the built-in bots."""
    return list(map(load_model, sorted((seeds_folder() / "models").glob("*.model"))))


def keep_model(model: PlayerModel) -> str:
    """Save a model in the data folder, where saved games find it. Return its name for a spec."""
    model.save(_saved_models() / f"{model.digest}.model", force=True)
    return model.digest


def _saved_models() -> Path:
    return data_folder() / "models"


def objection_to_replacing(path: Path) -> str:
    try:
        load_model(path.absolute())
    except InputError:
        return foreign("player model")
    return ""
