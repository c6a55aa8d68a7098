"""What every built-in bot is made of: a `Player` record, and the entry of its kind."""

import copy
import threading
from typing import Any, Self, cast

import numpy as np

from bots.evaluation.weights import Weights
from bots.search.context import UNLIMITED
from bots.search.player import CHOOSE, Player, ask, ask_without_gil, start_game
from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.addresses import address_of
from potion_ai.engine.state import State
from potion_ai.errors import IllegalMoveError
from potion_ai.internal import engine_rules, engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules
from potion_ai.support.seeds import derive_seed

_CACHE_LINE = 64
_POSITION_AT = cast(Any, Player.dtype.fields)["position"][1]


class CompiledBot:
    """Python and the compiled game loop ask it by the same entry.

    A search writes to the record without the GIL, so the public methods hold `_lock`. The record
    holds addresses, so a copy is built anew from the same arguments and given the random state.
    """

    _lock: threading.RLock
    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        bot = super().__new__(cls)
        bot._lock, bot._arguments = threading.RLock(), (arguments, options)
        return bot

    def __init__(self, entry: Any, weights: Weights | None = None, **fields: Any) -> None:
        self._ask = ask_without_gil if jit.is_long(entry) else ask
        jit.load(start_game, self._ask)
        space = np.zeros(Player.dtype.itemsize + _CACHE_LINE, np.uint8)
        block = space[-space.ctypes.data % _CACHE_LINE :][: Player.dtype.itemsize]
        self.address, self.size = block.ctypes.data, block.nbytes
        self._player: Player = block.view(Player.dtype)[0]
        self._position = block.data[_POSITION_AT:][: State.dtype.itemsize]
        self._search = self._player["search"]
        self._weights = weights
        self._helper: CompiledBot | None = None
        self._table: Any = np.zeros(0, np.uint8)
        self._rules: Rules | None = None
        usual = {"entry": address_of(entry), "nanoseconds": UNLIMITED, "work": UNLIMITED}
        for name, value in (usual | fields).items():
            self._player[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (type(self), *self._arguments), self.__getstate__()

    def __getstate__(self) -> tuple[Any, ...] | None:
        with self._lock:
            return self._search["chance"].copy(), self._search["seed"]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._search["chance"], self._search["seed"] = state

    def __copy__(self) -> Self:
        return copy.deepcopy(self)  # two bots must not share a helper

    def seeds_from(self, seed: int) -> tuple[int, int]:
        """The seeds of its random choices, and of the cards that its search imagines."""
        return derive_seed(seed, "search"), derive_seed(seed, "cards")

    def new_game(self, seed: int) -> None:
        """Make it what a bot built with this seed would be."""
        start_game(self.address, *self.seeds_from(seed))
        for bot in filter(None, (self, self._helper)):
            bot._search["stopped"] = 0

    def adopt(self, rules: Rules) -> None:
        if rules is self._rules or rules == self._rules:
            return
        evaluation = self._search["evaluation"]
        if self._weights:  # first, since weights for other table sizes are refused
            evaluation["network"] = self._weights.network(rules.players)
            evaluation["learned"] = 1
        if self._rules is not None:
            scene = evaluation["scene"]
            scene["cached_races"]["key"] = scene["cached_outlooks"]["race"]["key"] = 0
            if self._weights:
                evaluation["answers"]["key"] = 0
            self._forget()
        self._search["rules"] = engine_rules(rules)
        if self._helper:
            self._helper.adopt(rules)
        self._rules = rules

    def choose(self, position: Position) -> Move:
        if position.is_over:
            raise IllegalMoveError("there is no move to choose: the game is over")
        with self._lock:
            return move_of(self._do(CHOOSE, position))

    def stop(self) -> None:
        self._search["stopped"] = 1
        if self._helper:
            self._helper.stop()

    def _do(self, task: int, position: Position) -> int:
        self.adopt(position.rules)
        self._position[:] = engine_state(position)
        self._player["task"] = task
        return self._ask(self.address)

    def _consult(self, helper: "CompiledBot") -> None:
        self._helper, self._player["helper"] = helper, helper.address
        self.size += helper.size

    def _keep_table(self, table: Any) -> None:
        self._table, player = table, self._player
        player["table"], player["table_size"] = table.ctypes.data, len(table)
        player["table_bytes"] = table.nbytes
        self.size += table.nbytes

    def _forget(self) -> None:
        """Drop what earlier searches found."""
        self._table.view(np.uint8).fill(0)
        self._player["tree"]["nodes_used"] = self._player["tree"]["edges_used"] = 0


def _build(kind: type[CompiledBot], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return kind(*arguments, **options)


def nanoseconds(ms: float | None) -> int:
    return UNLIMITED if ms is None else int(ms * 1e6)
